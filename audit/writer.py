"""The one writer: a thread with its own connection, which retries a row until it is stored."""

import logging
import threading
import time
from collections.abc import Callable
from datetime import datetime
from itertools import islice
from typing import NamedTuple

from django.db import Error, connections

logger = logging.getLogger(__name__)

BATCH = 500
LONGEST_RETRY_SECONDS = 0.5


class Values(NamedTuple):
    """A row's columns, already redacted."""

    id: int
    time: datetime
    kind: str
    bot: str
    session: str
    root_role: str
    actor: str
    tool: str
    url: str
    site: str
    summary: str
    outcome: str
    duration_ms: float | None


_COLUMNS = ", ".join(f'"{name}"' for name in Values._fields)
_PLACES = "(" + ", ".join(["%s"] * len(Values._fields)) + ")"
_CHANGES = ", ".join(
    f"{name} = excluded.{name}"
    for name in ("actor", "url", "site", "summary", "outcome", "duration_ms")
)


def store(database: str, rows: list[Values]) -> None:
    """One statement, so one commit, and safe to repeat. The ORM would triple its cost."""
    connection = connections[database]
    adapt = connection.ops.adapt_datetimefield_value
    places = ", ".join([_PLACES] * len(rows))
    with connection.cursor() as cursor:
        cursor.execute(
            f"INSERT INTO audit_row ({_COLUMNS}) VALUES {places} "
            f"ON CONFLICT (id) DO UPDATE SET {_CHANGES}",
            [value for row in rows for value in (row.id, adapt(row.time), *row[2:])],
        )


class _Job(NamedTuple):
    row: Values
    on_stored: Callable[[], None] | None


class Writer:
    """Rows that arrive during one commit share the next."""

    def __init__(self, database: str) -> None:
        self._database = database
        self._jobs: dict[int, _Job] = {}
        self._changed = threading.Condition()
        self._thread: threading.Thread | None = None

    @property
    def backlog(self) -> int:
        return len(self._jobs)

    def put(self, row: Values, on_stored: Callable[[], None] | None = None) -> None:
        """Never waits for the database. A newer state of a row replaces one still unstored."""
        with self._changed:
            self._jobs[row.id] = _Job(row, on_stored)
            # No thread survives a fork, as into a Celery worker.
            if self._thread is None or not self._thread.is_alive():
                self._thread = threading.Thread(target=self._run, name="audit", daemon=True)
                self._thread.start()
            self._changed.notify_all()

    def flush(self, timeout: float) -> bool:
        with self._changed:
            return self._changed.wait_for(lambda: not self._jobs, timeout)

    def _run(self) -> None:
        failures = 0
        while True:
            batch = self._next_batch()
            try:
                store(self._database, [job.row for job in batch])
            except Error as error:
                self._recover(error, failures)
                failures += 1
            else:
                failures = 0
                self._settle(batch)

    def _next_batch(self) -> list[_Job]:
        with self._changed:
            self._changed.wait_for(lambda: self._jobs)
            return list(islice(self._jobs.values(), BATCH))

    def _settle(self, batch: list[_Job]) -> None:
        with self._changed:
            for job in batch:
                if self._jobs[job.row.id] is job:
                    del self._jobs[job.row.id]
            self._changed.notify_all()
        for job in batch:
            if job.on_stored:
                job.on_stored()

    def _recover(self, error: Error, failures: int) -> None:
        if not failures:
            logger.error("The audit cannot be written, so Bots cannot act. Retrying: %s", error)
        connections[self._database].close()
        time.sleep(min(0.02 * failures, LONGEST_RETRY_SECONDS))
