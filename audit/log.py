"""How the rest of the product writes to the audit. Everything is redacted on the way in."""

import asyncio
import atexit
import logging
import time
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime

from audit import ids
from audit.models import INTERRUPTED, OK, RUNNING, Kind, Row
from audit.redaction import redact_summary, redact_url, storable
from audit.router import DATABASE
from audit.writer import Values, Writer

logger = logging.getLogger(__name__)

Summary = Mapping[str, object]

STORE_SECONDS = 5.0
#: Rows held in memory while the database is away. Callers should refuse work once it is `full()`.
MAX_BACKLOG = 100_000

_writer = Writer(DATABASE)


class AuditUnavailable(Exception):
    """The row could not be stored, so its action must not run."""

    code = "audit_unavailable"
    message = (
        "The audit cannot be written (its database is locked, full or down), so this call did "
        "not run. Try again; if it lasts, ask a Human to read the Host's log."
    )


class Entry:
    """One row, timed from now. `await begin()` before the action and `finish()` after it.

    A refusal needs only `finish()`.
    """

    def __init__(
        self,
        tool: str,
        *,
        kind: Kind = Kind.CALL,
        bot: str = "",
        session: str = "",
        root_role: str = "",
        actor: str = "",
        url: str = "",
        summary: Summary | None = None,
    ) -> None:
        now = datetime.now(UTC)
        self._started = time.perf_counter()
        self._summary = summary or {}
        self._row = Values(
            id=ids.new(now),
            time=now,
            kind=kind.value,
            bot=storable(bot),
            session=storable(session),
            root_role=storable(root_role),
            actor=storable(actor),
            tool=storable(tool),
            summary=redact_summary(self._summary),
            outcome=RUNNING,
            duration_ms=None,
            **redact_url(url)._asdict(),
        )

    async def begin(self, *, actor: str = "") -> None:
        """Returns once the row is committed. `actor` is the Human who allowed the call."""
        if actor:
            self._row = self._row._replace(actor=storable(actor))
        loop = asyncio.get_running_loop()
        stored = asyncio.Event()

        def wake() -> None:
            with suppress(RuntimeError):  # The loop has closed.
                loop.call_soon_threadsafe(stored.set)

        _writer.put(self._row, wake)
        try:
            async with asyncio.timeout(STORE_SECONDS):
                await stored.wait()
        except TimeoutError:
            self.finish(AuditUnavailable.code)
            raise AuditUnavailable(AuditUnavailable.message) from None
        except asyncio.CancelledError:
            self.finish("cancelled")
            raise

    def finish(self, outcome: str = OK, *, url: str = "", summary: Summary | None = None) -> None:
        """Never waits or fails. `url` replaces the row's, and `summary` adds to it."""
        row = self._row
        if url:
            row = row._replace(**redact_url(url)._asdict())
        if summary:
            row = row._replace(summary=redact_summary({**self._summary, **summary}))
        elapsed = round((time.perf_counter() - self._started) * 1000, 2)
        duration = elapsed if row.kind == Kind.CALL else None
        self._row = row._replace(outcome=storable(outcome), duration_ms=duration)
        _writer.put(self._row)


def decision(
    event: str,
    *,
    actor: str,
    bot: str = "",
    session: str = "",
    root_role: str = "",
    url: str = "",
    summary: Summary | None = None,
    outcome: str = OK,
) -> None:
    """What a Human did."""
    Entry(
        event, kind=Kind.DECISION, actor=actor, bot=bot, session=session, root_role=root_role
    ).finish(outcome, url=url, summary=summary)


def lifecycle(
    event: str,
    *,
    bot: str = "",
    session: str = "",
    root_role: str = "",
    summary: Summary | None = None,
    outcome: str = OK,
) -> None:
    """What happened to a browser, a session or the Host."""
    Entry(event, kind=Kind.LIFECYCLE, bot=bot, session=session, root_role=root_role).finish(
        outcome, summary=summary
    )


def full() -> bool:
    return _writer.backlog >= MAX_BACKLOG


def mark_interrupted() -> int:
    """Closes the rows that a dead Host left open. Blocks; call it before serving."""
    return Row.objects.filter(outcome=RUNNING).update(outcome=INTERRUPTED)


def recent(bot: str, limit: int = 20) -> list[Row]:
    """Newest first. Blocks."""
    return list(Row.objects.filter(bot=bot).order_by("-id")[:limit])


@atexit.register
def flush() -> None:
    """Blocks until every row so far is stored, or says how many are not."""
    if not _writer.flush(STORE_SECONDS):
        logger.error("%d audit rows could not be stored.", _writer.backlog)
