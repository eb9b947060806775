"""Applications that nobody here wrote, served on loopback."""

import os
import socket
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.support.host import free_port, wait_until

PYTHON_DOCS = Path("/usr/share/doc/python3.11/html")


def _listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def served(arguments, **options):
    """Runs Python with `arguments(port)`, and gives the address once it listens."""
    port = free_port()
    command = [sys.executable, *map(str, arguments(port))]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, **quiet, **options) as process:
        try:
            wait_until(lambda: _listens(port), f"{command} to listen")
            yield f"http://127.0.0.1:{port}"
        finally:
            process.terminate()


@pytest.fixture(scope="session")
def python_docs():
    if not PYTHON_DOCS.is_dir() and not os.environ.get("CI"):
        pytest.skip("Debian's python3.11-doc is not installed")
    server = ["-m", "http.server", "-b", "127.0.0.1", "-p", "HTTP/1.1", "-d", PYTHON_DOCS]
    with served(lambda port: [*server, port]) as url:
        yield url


@pytest.fixture
def django_admin(tmp_path):
    """Its database is `db` in the test's tmp_path."""
    script = Path(__file__).parents[1] / "apps" / "library_site.py"
    inherited = {key: value for key, value in os.environ.items() if "DJANGO" not in key}
    with served(lambda port: [script, tmp_path, port], env=inherited) as url:
        yield f"{url}/admin/"


@contextmanager
def served_jupyterlab(folder):
    def arguments(port):
        yield from ("-m", "jupyterlab", "--no-browser", "--allow-root", "--ip=127.0.0.1")
        yield from (f"--port={port}", "--IdentityProvider.token=", "--LabApp.news_url=None")
        yield "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"
        yield "--LabApp.extension_manager=readonly"

    home = {"HOME": str(folder), "PATH": os.environ["PATH"]}
    with served(arguments, cwd=folder, env=home) as url:
        yield f"{url}/lab"


@pytest.fixture
def jupyterlab(tmp_path):
    with served_jupyterlab(tmp_path) as url:
        yield url
