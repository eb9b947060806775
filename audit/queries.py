"""Reads whose cost follows the rows shown, not the rows stored: no counts and no offsets."""

import heapq
from dataclasses import dataclass, field, replace
from operator import attrgetter
from typing import Self

from django.db import connections
from django.db.models import Q, QuerySet, TextField
from django.db.models.functions import Cast
from django.db.models.lookups import Exact

from audit import ids
from audit.models import Row
from audit.router import DATABASE

MAX_CHOICES = 1000
_PROBE = 5000


@dataclass(frozen=True)
class Selection:
    """Rows between two ids. SQLite seeks by one bound at each end, so each is given it once."""

    rows: QuerySet[Row] = field(default_factory=Row.objects.all)
    after: int = -1
    before: int = ids.END

    def within(self, after: int = -1, before: int = ids.END) -> Self:
        return replace(self, after=max(self.after, after), before=min(self.before, before))

    def oldest_first(self) -> QuerySet[Row]:
        return self.rows.filter(id__gt=self.after, id__lt=self.before).order_by("id")

    def newest_first(self) -> QuerySet[Row]:
        return self.oldest_first().reverse()

    def where(self, **values: str) -> Self:
        """Reads through the index of the rarest of the values."""
        rarest = min(values, key=lambda name: self._density(name, values[name]), default=None)
        tests = (Q((n, v)) if n == rarest else _unindexed(n, v) for n, v in values.items())
        return replace(self, rows=self.rows.filter(*tests))

    def _density(self, name: str, value: str) -> int:
        """The further back a value's newest few thousand rows reach, the rarer it is."""
        found = self.newest_first().filter(**{name: value}).values_list("id", flat=True)
        return next(iter(found[_PROBE : _PROBE + 1]), 0)


def _unindexed(name: str, value: str) -> Q:
    # SQLite knows nothing of how common a value is. The cast hides the index from it, and
    # PostgreSQL, which does know, sees through the cast.
    return Q(Exact(Cast(name, TextField()), value))


def choices(name: str) -> list[str]:
    """A column's distinct values, by hopping along its index: DISTINCT would read all of it."""
    column = connections[DATABASE].ops.quote_name(name)
    with connections[DATABASE].cursor() as cursor:
        cursor.execute(
            f"""WITH RECURSIVE hops(value) AS (
                SELECT MIN({column}) FROM audit_row WHERE {column} > ''
                UNION ALL
                SELECT (SELECT MIN({column}) FROM audit_row WHERE {column} > value)
                FROM hops WHERE value IS NOT NULL
            ) SELECT value FROM hops WHERE value IS NOT NULL LIMIT %s""",
            [MAX_CHOICES],
        )
        return [value for (value,) in cursor.fetchall()]


class Timeline:
    """A session's rows, with what happened meanwhile to its Bot and to the whole installation."""

    def __init__(self, session: str) -> None:
        self._own = Selection().where(session=session)
        self.first = self._own.rows.earliest("id")
        self.last = self._own.rows.latest("id")

    def rows(self, after: int, limit: int) -> list[Row]:
        parts = (part.within(after).oldest_first()[:limit] for part in (self._own, self._around()))
        return list(heapq.merge(*parts, key=attrgetter("id")))[:limit]

    def _around(self) -> Selection:
        concerned = _unindexed("bot", self.first.bot) | _unindexed("bot", "")
        return Selection(Row.objects.filter(concerned, session=""), self.first.id, self._end())

    def _end(self) -> int:
        """A session lasts until it is ended, or the next Host starts."""
        if Selection().where(session=self.first.session, tool="session_ended").rows.exists():
            return self.last.id
        restart = Selection(after=self.last.id).where(tool="host_started").oldest_first().first()
        return restart.id + 1 if restart else ids.END
