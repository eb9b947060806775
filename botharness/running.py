"""The lock that makes a Host the only one on its home."""

import json
from collections.abc import Iterator
from contextlib import closing, contextmanager

from django.conf import settings
from django.db import connections
from filelock import FileLock, Timeout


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
    with closing(connections.create_connection("default")) as connection:
        if connection.vendor == "postgresql":
            with connection.cursor() as cursor:
                cursor.execute("SELECT pg_try_advisory_lock(hashtext('botharness host'))")
                if not cursor.fetchone()[0]:
                    raise AlreadyRunning
        yield


def note_address(host: str, port: int) -> None:
    (settings.HOME / "host.json").write_text(json.dumps({"version": 1, "host": host, "port": port}))


def last_address() -> tuple[str, int]:
    """Where the Host listens, or last did."""
    path = settings.HOME / "host.json"
    noted = json.loads(path.read_text()) if path.exists() else {}
    return noted.get("host", "127.0.0.1"), noted.get("port", 8000)
