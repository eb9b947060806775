"""A real PostgreSQL server, on a free port."""

import os
import shutil
import signal
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

import psycopg
import pytest

from tests.support.host import PATIENCE, free_port, wait_until

# PostgreSQL refuses to run as root.
AS_USER = {"user": "nobody"} if os.geteuid() == 0 else {}


def programs():
    """The folder of the server's programs, which Debian keeps off the PATH."""
    found = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    return Path(found).resolve().parent


class Postgres:
    def __init__(self, folder):
        self.folder, self.port, self.made = folder, free_port(), 0
        if AS_USER:
            shutil.chown(folder, **AS_USER)
        options = ["--auth=trust", "--username=tests", "--encoding=UTF8", "--locale=C", "--no-sync"]
        assert self._spawn("initdb", *options).wait() == 0

    def _spawn(self, program, *options):
        return subprocess.Popen(
            [programs() / program, "-D", self.folder, *options],
            cwd=self.folder,
            stdout=subprocess.DEVNULL,
            **AS_USER,
        )

    def url(self, database="postgres"):
        return f"postgres://tests@127.0.0.1:{self.port}/{database}"

    def start(self):
        options = ["-h", "127.0.0.1", "-p", str(self.port), "-k", "", "-c", "fsync=off"]
        self.process = self._spawn("postgres", *options)
        wait_until(self._answers, "PostgreSQL")
        return self

    def _answers(self):
        with suppress(psycopg.OperationalError):
            return self.sql(self.url(), "SELECT 1")

    def stop(self):
        """A fast shutdown, as a package upgrade makes: every connection is cut."""
        self.process.send_signal(signal.SIGINT)
        self.process.wait(PATIENCE)

    def sql(self, url, statement):
        with psycopg.connect(url, autocommit=True) as connection:
            cursor = connection.execute(statement)
            return cursor.description and cursor.fetchall()

    def new_database(self):
        self.made += 1
        self.sql(self.url(), f"CREATE DATABASE db{self.made}")
        return self.url(f"db{self.made}")

    def env(self, *, shared=False):
        """For a Host on new databases. `shared` puts the audit in the same one as the rest."""
        main = self.new_database()
        audit = main if shared else self.new_database()
        return {"BOTHARNESS_DATABASE_URL": main, "BOTHARNESS_AUDIT_DATABASE_URL": audit}


@pytest.fixture(scope="session")
def postgres_server():
    # Not under pytest's own folder, which another user cannot enter.
    with tempfile.TemporaryDirectory(prefix="botharness-postgres-") as folder:
        server = Postgres(folder).start()
        yield server
        server.stop()


@pytest.fixture
def postgres(postgres_server):
    """A test may stop it."""
    yield postgres_server
    if postgres_server.process.poll() is not None:
        postgres_server.start()
