"""The lock that makes a Host the only one on its home."""

import json
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.db import connection
from filelock import FileLock, Timeout

from botharness.database_lock import DatabaseLock


class AlreadyRunning(Exception):
    pass


@contextmanager
def only_host(wait: float = 0.5) -> Iterator[None]:
    """The wait lets a command that is only looking at the lock get out of the way."""
    lock = FileLock(settings.HOME / "host.lock")
    try:
        lock.acquire(wait)
    except Timeout:
        raise AlreadyRunning from None
    try:
        with _only_host_of_database():
            yield
    finally:
        lock.release()


@contextmanager
def _only_host_of_database() -> Iterator[None]:
    """Two homes can name one PostgreSQL database."""
    if connection.vendor != "postgresql":
        yield
        return
    lock = DatabaseLock()
    if not lock.acquire():
        raise AlreadyRunning
    try:
        yield
    finally:
        lock.release()
    if lock.lost:
        raise AlreadyRunning


def note_address(host: str, port: int) -> None:
    (settings.HOME / "host.json").write_text(json.dumps({"version": 1, "host": host, "port": port}))


def last_address() -> tuple[str, int]:
    """Where the Host listens, or last did."""
    path = settings.HOME / "host.json"
    noted = json.loads(path.read_text()) if path.exists() else {}
    return noted.get("host", "127.0.0.1"), noted.get("port", 8000)
