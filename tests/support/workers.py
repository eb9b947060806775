"""A real Redis server, and real `botharness worker` processes."""

import shutil
import socket
import subprocess
from contextlib import suppress

import pytest

from tests.support.host import PATIENCE, free_port, wait_until


class Redis:
    def __init__(self, folder):
        self.folder, self.port = folder, free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"
        self.env = {"BOTHARNESS_REDIS_URL": self.url}

    def start(self):
        command = ["redis-server", "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]
        self.process = subprocess.Popen(command, cwd=self.folder, stdout=subprocess.DEVNULL)
        wait_until(self._listens, "Redis")
        return self

    def _listens(self):
        with suppress(OSError), socket.create_connection(("127.0.0.1", self.port)):
            return True

    def stop(self):
        self.process.kill()
        self.process.wait()


@pytest.fixture
def redis(tmp_path_factory):
    assert shutil.which("redis-server"), "Install redis-server; `make test` does."
    server = Redis(tmp_path_factory.mktemp("redis")).start()
    yield server
    server.stop()


@pytest.fixture
def start_worker():
    """`start_worker(host)` gives the process, once it takes tasks."""
    made = []

    def start(host):
        log = host.folder / f"worker-{len(made)}.log"
        with log.open("w") as output:
            command = [*host.command, "worker"]
            made.append(subprocess.Popen(command, env=host.env, stdout=output, stderr=output))
        wait_until(lambda: "is ready" in log.read_text(), "the worker")
        return made[-1]

    yield start
    for worker in made:
        worker.kill()
        worker.wait(PATIENCE)
