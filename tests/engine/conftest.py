"""The engine alone on real Chromium, for what needs Chrome's own word or a fault put into it."""

import pytest

from browser_plugin.engine.browser import Browser
from browser_plugin.engine.owner import Owner
from browser_plugin.engine.targets.config import TargetConfig
from browser_plugin.engine.targets.local import LocalTarget
from browser_plugin.engine.url_policy import OwnAddress


@pytest.fixture
async def seat(tmp_path):
    runtime = await LocalTarget(TargetConfig(home=tmp_path, headless=True)).start("default")
    browser = await Browser.attach(runtime, own=OwnAddress(1), on_change=lambda owner: None)
    yield browser.seat(Owner("bot", tmp_path / "files"), "session")
    await browser.close()
