"""The real engine pulls from a registry that the test serves on loopback."""

import asyncio
import gzip
import hashlib
import io
import json
import os
import re
import tarfile
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import docker
import pytest

from tests.support.human import eventually
from tests.targets.helpers import entry, panel

MANIFEST = "application/vnd.docker.distribution.manifest.v2+json"


def digest(data):
    return f"sha256:{hashlib.sha256(data).hexdigest()}"


def make_image(architecture):
    """A manifest, a configuration and one layer."""
    with tarfile.open(fileobj=(tar := io.BytesIO()), mode="w") as files:
        member = tarfile.TarInfo("noise")
        member.size = 4 << 20
        files.addfile(member, io.BytesIO(os.urandom(member.size)))
    rootfs = {"type": "layers", "diff_ids": [digest(tar.getvalue())]}
    config = json.dumps({"os": "linux", "architecture": architecture, "rootfs": rootfs}).encode()
    layer = gzip.compress(tar.getvalue(), 0)

    def describe(kind, data):
        return {
            "mediaType": f"application/vnd.docker.{kind}",
            "size": len(data),
            "digest": digest(data),
        }

    manifest = {
        "schemaVersion": 2,
        "mediaType": MANIFEST,
        "config": describe("container.image.v1+json", config),
        "layers": [describe("image.rootfs.diff.tar.gzip", layer)],
    }
    return json.dumps(manifest).encode(), config, layer


@pytest.fixture
def registry(engine):
    """Holds back the second half of the layer until `finish` is set."""
    manifest, _, layer = parts = make_image(engine.version()["Arch"])
    blobs = {"": b"{}", **{digest(part): part for part in parts}}

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            body = blobs.get(self.path.rpartition("/")[2])
            self.send_response(200 if body else 404)
            self.send_header("Content-Type", MANIFEST)
            self.send_header("Content-Length", len(body or b""))
            self.end_headers()
            return body or b""

        def do_GET(self):
            body = self.do_HEAD()
            self.wfile.write(body[: (half := len(body) // 2)])
            if body is layer:
                server.finish.wait()
            self.wfile.write(body[half:])

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.repository = f"127.0.0.1:{server.server_port}/chrome"
        server.image, server.finish = f"{server.repository}@{digest(manifest)}", threading.Event()
        threading.Thread(target=server.serve_forever, args=(0.02,)).start()
        yield server
        server.finish.set()
        server.shutdown()
    with suppress(docker.errors.NotFound):
        engine.images.remove(server.image)


async def shows(host, pattern):
    async def found():
        return re.search(pattern, await panel(host, "image"))

    await eventually(found, pattern)


async def test_a_pull_from_the_settings_page_shows_its_failure_or_progress_and_a_bot_is_told(
    registry, make_container_host, make_bot
):
    bot = await make_bot(host := await make_container_host(container_image=registry.repository))
    await bot.human.do("/settings/targets/image/pull/")
    await shows(host, "could not be pulled.*Not pulled")

    await bot.human.change_settings(container_image=registry.image)
    await bot.human.do("/settings/targets/image/pull/")
    await shows(host, r"Pulling: \d+%")
    assert (await bot.call("browser_tabs", action="list")).code == "image_pulling"
    assert "being pulled" in await entry(bot)
    assert "already being pulled" in host.run("pull-image", check=False).stderr
    registry.finish.set()
    await shows(host, "Ready 4")


async def test_a_pull_from_the_command_line_shows_progress_and_a_bot_is_told(
    registry, make_container_host, make_bot
):
    bot = await make_bot(host := await make_container_host(container_image=registry.image))
    pull = asyncio.create_task(asyncio.to_thread(host.run, "pull-image"))
    await shows(host, r"Pulling: \d+%")
    assert (await bot.call("browser_tabs", action="list")).code == "image_pulling"
    registry.finish.set()
    figures = [int(n) for n in re.findall(r"Pulling: (\d+)%", (await pull).stderr)]
    assert figures == sorted(figures)
    assert figures[0] < figures[-1] == 100
    await shows(host, "Ready")
