import io
import stat
import sys
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from browser_plugin.engine.errors import BrowserError
from browser_plugin.engine.targets import install
from browser_plugin.engine.targets.config import TargetConfig
from browser_plugin.engine.targets.discovery import find_chrome
from browser_plugin.engine.targets.local import LocalTarget
from tests.support.human import eventually

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="PATH does not hide /Applications")


def program(path, script=""):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)
    return path


def test_snap_builds_are_passed_over(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    (tmp_path / "chromium").symlink_to(program(tmp_path / "snap"))
    program(tmp_path / "chromium-browser", 'exec /snap/bin/chromium "$@"')
    assert find_chrome() is None
    edge = program(tmp_path / "microsoft-edge")
    assert find_chrome() == edge


def test_a_mac_application_is_found_and_can_be_named(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("HOME", str(tmp_path))
    chrome = program(tmp_path / "Applications/Google Chrome.app/Contents/MacOS/Google Chrome")
    assert find_chrome() == find_chrome(" ~/Applications/Google Chrome.app/ ") == chrome


def test_a_wrong_configured_path_is_not_replaced_by_another_chrome(tmp_path):
    with pytest.raises(BrowserError, match="chrome_path"):
        find_chrome(str(tmp_path / "missing"))


@pytest.mark.parametrize(
    ("output", "code", "advice"),
    [
        ("[1:FATAL:zygote_host_impl_linux.cc] No usable sandbox!", "sandbox_blocked", "apparmor.d"),
        (
            "chrome: error while loading shared libraries: libnss3.so: no",
            "launch_failed",
            "libnss3",
        ),
        ("[1:ERROR:ozone.cc] Missing X server or DISPLAY", "launch_failed", "headless"),
        ("[1:ERROR:other.cc] Something new.", "launch_failed", "start: Something new. A Human"),
    ],
)
async def test_a_failed_launch_says_why_and_what_to_do(tmp_path, output, code, advice):
    chrome = program(tmp_path / "chrome", f"echo '{output}' >&2; exit 1")
    with pytest.raises(BrowserError, match=advice) as refusal:
        await LocalTarget(TargetConfig(tmp_path, chrome_path=str(chrome))).start("default")
    assert refusal.value.code == code


def archive():
    """Laid out as Chrome for Testing is, with a link and a mode, around this machine's Chrome."""
    data = io.BytesIO()
    script = f'#!/bin/sh\nPATH=/usr/bin:/bin exec "{find_chrome()}" "$@"\n'
    with zipfile.ZipFile(data, "w") as bundle:
        for name, mode, content in (
            (install.PROGRAM, stat.S_IFLNK | 0o777, "real"),
            (f"chrome-{install.BUILD}/real", stat.S_IFREG | 0o755, script),
            (f"chrome-{install.BUILD}/resources.pak", stat.S_IFREG | 0o644, bytes(500_000)),
        ):
            member = zipfile.ZipInfo(name)
            member.external_attr = mode << 16
            bundle.writestr(member, content)
    return data.getvalue()


@pytest.fixture
def mirror(tmp_path):
    """Serves half of `body`, and the rest once `finish` is set."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.paths.append(self.path)
            self.send_response(200)
            self.send_header("Content-Length", len(server.body))
            self.end_headers()
            self.wfile.write(server.body[: (half := len(server.body) // 2 + 1)])
            server.finish.wait()
            self.wfile.write(server.body[half:])

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.body, server.finish, server.paths = archive(), threading.Event(), []
        url = f"http://127.0.0.1:{server.server_port}"
        server.env = {"PATH": str(tmp_path), "BOTHARNESS_CHROME_MIRROR": url}
        threading.Thread(target=server.serve_forever, args=(0.02,)).start()
        yield server
        server.finish.set()
        server.shutdown()


async def test_with_no_chrome_the_first_call_installs_one_with_progress(
    mirror, make_host, make_bot, site
):
    bot = await make_bot(host := make_host(env=mirror.env))
    other = await make_bot(host, profile="other")
    calls = [each.start("browser_open", url=site.page("Hello")) for each in (bot, other)]

    async def half_way():
        text = await bot.human.page(bot) + await other.human.page(other)
        return f"Installing Chrome {install.VERSION}" in text and 'value="50"' in text

    await eventually(half_way, "the progress to show")
    mirror.finish.set()
    assert ["Hello" in (await call).text for call in calls] == [True, True]
    assert mirror.paths == [f"/{install.VERSION}/{install.BUILD}/chrome-{install.BUILD}.zip"]


def test_a_broken_download_leaves_nothing_and_can_be_tried_again(mirror, make_host):
    host = make_host(env=mirror.env, start=False)
    mirror.finish.set()
    mirror.body, whole = mirror.body[:1000], mirror.body
    assert "downloading one failed" in host.run("install-chrome", check=False).stderr
    assert not list((host.home / "chrome").iterdir())
    mirror.body = whole
    done = host.run("install-chrome")
    assert "100%" in done.stderr
    assert done.stdout.strip() == str(install.installed(host.home))
