"""A Human's navigation. Unlike a Bot's it waits for nothing: they can see the page arrive."""

import asyncio

from browser_plugin.engine import url_policy
from browser_plugin.engine.browser import Browser
from browser_plugin.engine.errors import BrowserError
from browser_plugin.engine.owner import Owner
from browser_plugin.engine.tab import Tab


async def go(browser: Browser, owner: Owner, tab: Tab | None, typed: str) -> None:
    url = url_policy.destination(typed)
    if refusal := await asyncio.shield(browser.guard.verdict(url)):
        raise BrowserError(refusal.code, refusal.message)
    tab = tab or await browser.tabs.open(owner)
    await tab.session.send("Page.navigate", url=url)


async def travel(tab: Tab, way: str) -> None:
    if way == "reload":
        await tab.session.send("Page.reload")
        return
    history = await tab.session.send("Page.getNavigationHistory")
    index = history["currentIndex"] + (1 if way == "forward" else -1)
    if not 0 <= index < len(history["entries"]):
        raise BrowserError("no_history", f"This tab has no page to go {way} to.")
    await tab.session.send("Page.navigateToHistoryEntry", entryId=history["entries"][index]["id"])
