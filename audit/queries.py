"""Reads whose cost follows the rows shown, not the rows stored: no counts and no offsets."""

import heapq
from collections.abc import Mapping
from operator import attrgetter

from django.db import connections
from django.db.models import Q, QuerySet, TextField
from django.db.models.functions import Cast
from django.db.models.lookups import Exact

from audit.models import Kind, Row
from audit.router import DATABASE

MAX_CHOICES = 1000
_PROBE = 5000


def matching(values: Mapping[str, str], rows: QuerySet[Row] | None = None) -> QuerySet[Row]:
    """Rows with all these values, read through the index of the rarest."""
    rows = Row.objects.all() if rows is None else rows
    if len(values) < 2:
        return rows.filter(**values)
    rarest = min(values, key=lambda field: _density(rows.filter(**{field: values[field]})))
    others = (_unindexed(field, value) for field, value in values.items() if field != rarest)
    return rows.filter(*others, **{rarest: values[rarest]})


def _density(rows: QuerySet[Row]) -> int:
    """The further back a value's first few thousand rows reach, the rarer it is."""
    return next(iter(rows.order_by("-id").values_list("id", flat=True)[_PROBE : _PROBE + 1]), 0)


def _unindexed(field: str, value: str) -> Q:
    # SQLite knows nothing of how common a value is. The cast hides the index from it, and
    # PostgreSQL, which does know, sees through the cast.
    return Q(Exact(Cast(field, TextField()), value))


def choices(field: str) -> list[str]:
    """A column's distinct values, by hopping along its index: DISTINCT would read all of it."""
    column = connections[DATABASE].ops.quote_name(field)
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
        self._own = Row.objects.filter(session=session)
        self.first = self._own.earliest("id")
        self.last = self._own.latest("id")

    def rows(self, after: int, limit: int) -> list[Row]:
        parts = (
            rows.filter(id__gt=after).order_by("id")[:limit] for rows in (self._own, self._around())
        )
        return list(heapq.merge(*parts, key=attrgetter("id")))[:limit]

    def _around(self) -> QuerySet[Row]:
        rows = Row.objects.filter(
            _unindexed("bot", self.first.bot) | _unindexed("bot", ""),
            session="",
            id__gt=self.first.id,
        )
        end = self._end()
        return rows if end is None else rows.filter(id__lte=end)

    def _end(self) -> int | None:
        """A session lasts until it is ended, or the next Host starts."""
        ended = matching({"session": self.first.session, "tool": "session_ended"})
        restarts = matching({"tool": "host_started", "kind": Kind.LIFECYCLE})
        if ended.exists():
            return self.last.id
        return (
            restarts.filter(id__gt=self.last.id).order_by("id").values_list("id", flat=True).first()
        )
