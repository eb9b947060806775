"""The web UI in a real browser: Playwright on the system's Chromium."""

import shutil
from contextlib import AsyncExitStack

import pytest

from tests.support.host import PATIENCE

CHROMIUM_NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
MAC_CHROME = "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"
QUIET = ["--disable-background-networking", "--disable-component-update", "--no-proxy-server"]


def system_chromium():
    return next(filter(None, map(shutil.which, CHROMIUM_NAMES)), MAC_CHROME)


async def serious_findings(page):
    """What axe-core holds against the page as it is now."""
    from axe_playwright_python.async_playwright import Axe

    violations = (await Axe().run(page)).response["violations"]
    return [
        (found["id"], [node["html"][:200] for node in found["nodes"]])
        for found in violations
        if found["impact"] in ("serious", "critical")
    ]


def _watch(page, faults):
    def on_console(message):
        if "Content Security Policy" in message.text:
            faults.append(message.text)

    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("console", on_console)


@pytest.fixture
async def open_ui():
    """`page = await open_ui(human, "/bots/x/", width=390, color_scheme="dark")`

    Other words go to Playwright's context. A script error or a breach of the Content Security
    Policy fails the test; `open_ui.faults` holds them.
    """
    from playwright.async_api import async_playwright, expect

    expect.set_options(timeout=PATIENCE * 1000 / 2)
    async with AsyncExitStack() as stack:
        playwright = await stack.enter_async_context(async_playwright())
        browser = await playwright.chromium.launch(executable_path=system_chromium(), args=QUIET)
        stack.push_async_callback(browser.close)

        async def open_page(human, path="/", *, width=1440, height=900, **options):
            size = {"width": width, "height": height}
            context = await browser.new_context(base_url=human.url, viewport=size, **options)
            cookies = [{"name": k, "value": v, "url": human.url} for k, v in human.cookies.items()]
            await context.add_cookies(cookies)
            page = await context.new_page()
            _watch(page, open_page.faults)
            await page.goto(path)
            return page

        open_page.faults = []
        yield open_page
    assert open_page.faults == []
