"""Rows as JSON Lines or CSV, oldest first, a small batch at a time."""

import csv
import io
import re
from collections.abc import AsyncIterator, Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Any

import orjson
from asgiref.sync import sync_to_async

from audit.models import Row
from audit.queries import Selection

CONTENT_TYPES = {"jsonl": "application/jsonl", "csv": "text/csv; charset=utf-8"}
FIELDS = (
    *("time", "kind", "bot", "session", "root_role", "actor", "tool"),
    *("url", "site", "summary", "outcome", "duration_ms"),
)
# A few milliseconds of work, so that the Host's loop never waits longer for the interpreter.
BATCH = 250

# Some spreadsheets also start a cell after a semicolon, and some read full-width signs.
_FORMULA = re.compile(r'(^|;)(?=[\s"]*[=+\-@＝＋－＠])')


def chunks(rows: Selection, format: str) -> Iterator[bytes]:
    if format == "csv":
        yield _csv([FIELDS])
    for batch in _batches(rows):
        yield _csv(map(_cells, batch)) if format == "csv" else b"".join(map(_line, batch))


async def stream(rows: Selection, format: str) -> AsyncIterator[bytes]:
    """Under ASGI, Django would read a plain iterator to its end before sending any of it."""
    if format == "csv":
        yield b"\xef\xbb\xbf"  # Without the mark, Excel does not read a file as UTF-8.
    source = chunks(rows, format)
    while chunk := await sync_to_async(lambda: next(source, b""))():
        yield chunk


def _batches(rows: Selection) -> Iterator[list[Sequence[Any]]]:
    """Short queries hold no snapshot open, and the export ends while Bots keep writing."""
    newest = Row.objects.order_by("id").values_list("id", flat=True).last() or 0
    rows = rows.within(before=newest + 1)
    while batch := list(rows.oldest_first().values_list("id", *FIELDS)[:BATCH]):
        rows = rows.within(after=batch[-1][0])
        yield [(time.isoformat(timespec="microseconds"), *rest) for _, time, *rest in batch]


def _line(values: Sequence[Any]) -> bytes:
    row = dict(zip(FIELDS, values, strict=True))
    row["summary"] = orjson.Fragment(row["summary"])
    return orjson.dumps(row, option=orjson.OPT_APPEND_NEWLINE)


def _cells(values: Sequence[Any]) -> list[Any]:
    time, *texts, duration = values
    return [time, *map(_defused, texts), duration]


@lru_cache(maxsize=1024)  # Most cells repeat, and the search is most of a CSV's cost.
def _defused(text: str) -> str:
    return _FORMULA.sub(r"\1'", text)


def _csv(rows: Iterable[Sequence[Any]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue().encode()
