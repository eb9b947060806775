"""A real `botharness serve`, in a process of its own, on a scratch home."""

import json
import os
import re
import shutil
import signal
import socket
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest

COMMAND = [sys.executable, "-m", "botharness"]
PATIENCE = 60


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def pauses(what, patience, longest=0.3):
    """Seconds between looks. They grow, since looking takes CPU from what is waited for."""
    deadline, pause = time.monotonic() + patience, 0.03
    while time.monotonic() < deadline:
        yield pause
        pause = min(pause * 1.3, longest)
    raise AssertionError(f"Gave up waiting for {what}")


def wait_until(check, what="the condition", patience=PATIENCE, **pace):
    """Poll until `check()` is true, and return what it gave."""
    waits = pauses(what, patience, **pace)
    while not (value := check()):
        time.sleep(next(waits))
    return value


class Host:
    def __init__(self, folder, env=None, command=COMMAND):
        self.folder = Path(folder)
        self.folder.mkdir(parents=True, exist_ok=True)
        self.home = self.folder / "home"
        self.command = command
        # With no display Chrome is headless, so tests open no windows on a developer's screen.
        inherited = {k: v for k, v in os.environ.items() if k not in ("DISPLAY", "WAYLAND_DISPLAY")}
        self.env = {**inherited, "BOTHARNESS_HOME": str(self.home), **(env or {})}
        self.port = 0
        self.process = None
        self.link = None
        self.admin = None

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    @property
    def ws_url(self):
        return f"ws://127.0.0.1:{self.port}"

    @property
    def log(self):
        """All that the Host has written to standard error, across restarts."""
        return (self.folder / "host.log").read_text()

    def run(self, *arguments, check=True, input=None):
        """Run a `botharness` command on this home."""
        command = [*self.command, *map(str, arguments)]
        done = subprocess.run(
            command, env=self.env, cwd=self.folder, input=input, capture_output=True, text=True
        )
        assert not check or done.returncode == 0, done.stderr
        return done

    def configure(self, **config):
        """For a stopped Host. While it runs, use `human.change_settings`."""
        if config:  # In one process, since starting one is most of a command's cost.
            calls = (f"call_command('config', {k!r}, {str(v)!r})" for k, v in config.items())
            script = "\n".join(("from django.core.management import call_command", *calls))
            self.run("shell", "--no-imports", "-c", script)

    def start(self):
        output = self.folder / "host.out"
        with output.open("w") as stdout, (self.folder / "host.log").open("a") as stderr:
            self.process = subprocess.Popen(
                [*self.command, "serve", "--port", str(self.port)],
                env=self.env,
                cwd=self.folder,
                stdin=subprocess.DEVNULL,
                stdout=stdout,
                stderr=stderr,
            )
        # It looks often, because the benchmark times this.
        self.link = wait_until(lambda: self._printed_link(output), "the Host's link", longest=0.03)
        self.port = json.loads((self.home / "host.json").read_text())["port"]
        return self

    def _printed_link(self, output):
        assert self.process.poll() is None, f"The Host ended:\n{self.log}"
        found = re.search(r"(\S+/sign-in/\S+)\n", output.read_text())
        return found and found[1]

    def stop(self, with_signal=signal.SIGTERM):
        """Returns the exit status."""
        if self.process is None:
            return None
        self.process.send_signal(with_signal)
        try:
            return self.process.wait(PATIENCE)
        finally:
            self.process.kill()

    def kill(self):
        return self.stop(signal.SIGKILL)

    def restart(self):
        """On the same port; Humans stay signed in."""
        self.stop()
        return self.start()

    def audit(self):
        """Every audit row so far, oldest first. The newest may be a moment late."""
        if "BOTHARNESS_AUDIT_DATABASE_URL" in self.env:
            return [json.loads(line) for line in self.run("audit", "export").stdout.splitlines()]
        # Tests poll this, and the command takes half a second to start.
        with closing(sqlite3.connect(self.home / "logs.db")) as database:
            database.row_factory = sqlite3.Row
            rows = database.execute("SELECT * FROM audit_row ORDER BY id").fetchall()
        return [{**row, "summary": json.loads(row["summary"])} for row in rows]


@pytest.fixture(scope="session")
def host(tmp_path_factory):
    """Shared by a process's tests: do not stop it, change its settings or give it a password."""
    shared = Host(tmp_path_factory.mktemp("host"))
    try:
        yield shared.start()
    finally:
        shared.stop()


@pytest.fixture(scope="session")
def empty_databases(tmp_path_factory):
    """Migrating is a quarter of a new Host's start."""
    first = Host(tmp_path_factory.mktemp("host"))
    first.run("bot", "list")
    return list(first.home.glob("*.db*"))


@pytest.fixture
def make_host(tmp_path_factory, empty_databases):
    """`make_host(env={...}, start=True, port=0, auto_allow=True, ...)`: other words are config.

    One that is started on SQLite begins with `empty_databases`.
    """
    made = []

    def make(*, env=None, start=True, port=0, **config):
        made.append(own := Host(tmp_path_factory.mktemp("host"), env))
        own.port = port
        if start and "BOTHARNESS_DATABASE_URL" not in own.env:
            own.home.mkdir()
            for database in empty_databases:
                shutil.copy(database, own.home)
        own.configure(**config)
        return own.start() if start else own

    yield make
    for own in made:
        own.stop()
