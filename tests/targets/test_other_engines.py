import asyncio
import hashlib
import json
import ssl
import subprocess
from contextlib import suppress

import pytest

from tests.targets.helpers import SIGN_IN, signed_in


def test_the_current_docker_context_is_honoured(engine_link, make_host, tmp_path):
    folder = tmp_path / "contexts/meta" / hashlib.sha256(b"other").hexdigest()
    folder.mkdir(parents=True)
    endpoints = {"docker": {"Host": engine_link.env["DOCKER_HOST"], "SkipTLSVerify": False}}
    context = {"Name": "other", "Metadata": {}, "Endpoints": endpoints}
    (folder / "meta.json").write_text(json.dumps(context))
    (tmp_path / "config.json").write_text('{"currentContext": "other"}')
    env = {"DOCKER_CONFIG": str(tmp_path), "DOCKER_HOST": ""}
    host = make_host(env=env, start=False, container_image="no-such-image")
    assert "ok      Docker" in host.run("doctor").stdout
    engine_link.cut()
    assert "No Docker engine answers" in host.run("doctor").stdout


@pytest.fixture
async def remote_engine(engine_link, tmp_path):
    """The settings for the real engine behind TLS, which admits only this test's certificate."""
    key, certificate = tmp_path / "key.pem", tmp_path / "cert.pem"
    request = "openssl req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /CN=test"
    names = ["-addext", "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", certificate]
    subprocess.run([*request.split(), *names], check=True, capture_output=True)
    (tmp_path / "ca.pem").symlink_to(certificate)
    tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH, cafile=certificate)
    tls.load_cert_chain(certificate, key)
    tls.verify_mode = ssl.CERT_REQUIRED

    async def copy(reader, writer):
        with suppress(OSError):
            while data := await reader.read(1 << 16):
                writer.write(data)
                await writer.drain()
        writer.close()

    async def forward(reader, writer):
        engine_reader, engine_writer = await asyncio.open_unix_connection(engine_link.path)
        await asyncio.gather(copy(reader, engine_writer), copy(engine_reader, writer))

    server = await asyncio.start_server(forward, "127.0.0.1", 0, ssl=tls)
    yield {
        "DOCKER_HOST": f"tcp://127.0.0.1:{server.sockets[0].getsockname()[1]}",
        "DOCKER_TLS_VERIFY": "1",
        "DOCKER_CERT_PATH": str(tmp_path),
    }
    server.close()


async def test_on_a_remote_engine_everything_works_but_the_desktop_view(
    remote_engine, make_container_host, make_bot, container_site
):
    bot = await make_bot(host := await make_container_host(env=remote_engine))
    page = SIGN_IN + '<input type=file aria-label=File oninput="this.after(files[0].size)">'
    ref = (await bot.open(container_site.page(page))).ref("button", "File")
    (bot.files_folder / "data").write_bytes(bytes(3_000_000))
    assert "3000000" in (await bot.do("browser_upload", path="data", ref=ref)).text
    assert (await bot.do("browser_screenshot")).images
    await bot.human.stop_browser(bot)
    assert await signed_in(bot, container_site)
    await bot.human.stop_browser(bot)
    assert "no Desktop view" in (await asyncio.to_thread(host.run, "doctor")).stdout
