"""The advisory lock that makes a Host the only one on a PostgreSQL database."""

import secrets
import signal
import threading

from django.db import Error, connections

RENEW_SECONDS = 1

# After a break in the network, the server may still hold the lock for our own old connection.
_END_OLD_CONNECTION = """SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity
WHERE application_name = current_setting('application_name') AND pid <> pg_backend_pid()"""


class DatabaseLock:
    """The lock ends with its connection, as when PostgreSQL restarts, so it is taken again."""

    def __init__(self) -> None:
        self.lost = False
        self._name = f"botharness host {secrets.token_hex(8)}"
        self._connection = connections.create_connection("default")
        self._connection.inc_thread_sharing()
        self._released = threading.Event()
        self._keeper = threading.Thread(target=self._keep, name="database-lock", daemon=True)

    def acquire(self) -> bool:
        if taken := self._take():
            self._keeper.start()
        else:
            self._connection.close()
        return taken

    def release(self) -> None:
        self._released.set()
        self._keeper.join(5)

    def _take(self) -> bool:
        with self._connection.cursor() as cursor:
            cursor.execute("SELECT set_config('application_name', %s, false)", [self._name])
            cursor.execute(_END_OLD_CONNECTION)
            cursor.execute("SELECT pg_try_advisory_lock(hashtext('botharness host'))")
            return bool(cursor.fetchone()[0])

    def _keep(self) -> None:
        while not (self.lost or self._released.wait(RENEW_SECONDS)):
            if not self._connection.is_usable():
                self._take_again()
        self._connection.close()
        if self.lost:
            signal.raise_signal(signal.SIGTERM)

    def _take_again(self) -> None:
        self._connection.close()
        try:
            self.lost = not self._take()
        except Error:
            self._connection.close()
