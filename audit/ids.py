"""Row ids that are also times.

The process that makes a row names it, so a write can be retried without doubling it. And as ids
sort by time, every index that ends in the id also serves a range of dates.
"""

import secrets
from datetime import UTC, datetime, timedelta
from itertools import count

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_PER_MICROSECOND = 1024
#: Above every id.
END = 2**63 - 1
_serial = count(secrets.randbelow(_PER_MICROSECOND))


def first_at(time: datetime) -> int:
    """The lowest id that a row made at `time` or later can have."""
    microseconds = (time - _EPOCH) // timedelta(microseconds=1)
    return max(0, min(microseconds * _PER_MICROSECOND, END))


def new(time: datetime) -> int:
    return first_at(time) + next(_serial) % _PER_MICROSECOND
