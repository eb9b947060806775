import json
import subprocess

import pytest

from browser_plugin.engine.targets.config import TargetConfig
from browser_plugin.engine.targets.local import LocalTarget
from tests.support.human import eventually


@pytest.fixture
def display(monkeypatch):
    with subprocess.Popen(["Xvfb", "-displayfd", "1"], stdout=subprocess.PIPE, text=True) as server:
        monkeypatch.setenv("DISPLAY", f":{server.stdout.readline().strip()}")
        yield
        server.terminate()


async def ask(runtime, method, **params):
    runtime.send(json.dumps({"id": 1, "method": method, "params": params}).encode() + b"\0")
    reply = b""
    while not reply.endswith(b"\0"):
        reply += await runtime.receive()
    return json.loads(reply[:-1])["result"]


async def visit(config, url):
    """Whether Chrome had a window, and the tabs that it had once `url` was loaded."""
    runtime = await LocalTarget(config).start("default")

    async def tabs():
        pages = (await ask(runtime, "Target.getTargets", filter=[{"type": "page"}]))["targetInfos"]
        return any(page["title"] == "Loaded" for page in pages) and [page["url"] for page in pages]

    try:
        await ask(runtime, "Target.createTarget", url=url)
        agent = (await ask(runtime, "Browser.getVersion"))["userAgent"]
        assert runtime.has_window == ("Headless" not in agent)
        return runtime.has_window, await eventually(tabs)
    finally:
        await runtime.stop()


@pytest.mark.parametrize("headless", [False, True])
async def test_a_display_gives_a_window_unless_set_otherwise_and_old_tabs_stay_closed(
    display, tmp_path, site, headless
):
    for url in (site.page("<title>Loaded</title>") for _ in range(2)):
        assert await visit(TargetConfig(tmp_path, headless=headless), url) == (not headless, [url])
