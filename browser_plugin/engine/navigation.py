"""Going to pages, and between tabs."""

import asyncio
from contextlib import suppress
from functools import partial

from browser_plugin.engine import acting, looking, reports, url_policy
from browser_plugin.engine.cdp import ProtocolError, Unanswered
from browser_plugin.engine.errors import BrowserError
from browser_plugin.engine.excerpts import DEFAULT_CHARS
from browser_plugin.engine.looking import joined
from browser_plugin.engine.notation import quoted
from browser_plugin.engine.seat import Seat
from browser_plugin.engine.settling import NAVIGATION_LIMIT
from browser_plugin.engine.step import Step
from browser_plugin.engine.tab import Interrupted, Tab

#: A page that is silent for this long, in seconds, is frozen and gives way to a new tab.
FROZEN_AFTER = 3.0


async def _is_frozen(tab: Tab) -> bool:
    if tab.blocker:
        return False
    if tab.activity.arriving:
        await tab.session.send("Page.stopLoading")
    try:
        await tab.unless_interrupted(
            tab.session.send("Runtime.evaluate", FROZEN_AFTER, expression="0")
        )
    except (ProtocolError, Interrupted):
        return False
    except BrowserError:
        return True
    return False


async def _go(step: Step, url: str, max_chars: int) -> None:
    tab, step.max_chars = step.tab, max_chars
    step.view.baseline = None
    try:
        went = await tab.session.send("Page.navigate", NAVIGATION_LIMIT, url=url)
    except ProtocolError:
        raise BrowserError("invalid_arguments", "Chrome cannot read that address.") from None
    except Unanswered:
        return  # Settling finds the navigation still pending, and stops it.
    except asyncio.CancelledError:
        if tab.blocker:
            step.done = ""
        else:
            tab.session.post("Page.stopLoading")
        raise
    if went.get("isDownload"):
        tab.activity.expect_download()
    elif went.get("errorText") == "net::ERR_ABORTED":
        raise BrowserError(
            "navigation_failed", "The address gave no page to show. The tab is as it was."
        )
    step.done = ""


async def open_url(
    seat: Seat, text: str, *, new_tab: bool = False, max_chars: int = DEFAULT_CHARS
) -> str:
    url = url_policy.destination(text)
    if refusal := await asyncio.shield(seat.browser.guard.verdict(url)):
        raise BrowserError(refusal.code, refusal.message)
    tab = None if new_tab else seat.to_navigate()
    if tab and await _is_frozen(tab):
        seat.browser.tabs.close(tab)
        tab = None
    tab = tab or seat.select(await seat.browser.tabs.open(seat.owner))
    acting.check_free(seat, tab)
    return await acting.run(seat, tab, partial(_go, url=url, max_chars=max_chars))


async def _travel(step: Step, action: str) -> None:
    tab = step.tab
    history = await tab.session.send("Page.getNavigationHistory")
    index = history["currentIndex"] + {"back": -1, "forward": 1, "reload": 0}[action]
    entries = history["entries"]
    if not 0 <= index < len(entries) or entries[index]["url"] == "about:blank":
        raise BrowserError("no_history", f"This tab has no page to {_VERBS[action]}.")
    step.done = _DONE[action]
    tab.activity.promise(tab.target_id)
    if action == "reload":
        await tab.session.send("Page.reload")
    else:
        await tab.session.send("Page.navigateToHistoryEntry", entryId=entries[index]["id"])


_VERBS = {"back": "go back to", "forward": "go forward to", "reload": "reload"}
_DONE = {"back": "Went back.", "forward": "Went forward.", "reload": "Reloaded."}


async def travel(seat: Seat, action: str) -> str:
    tab = seat.current()
    acting.check_free(seat, tab)
    return await acting.run(seat, tab, partial(_travel, action=action))


def list_tabs(seat: Seat) -> str:
    current = seat.find()
    lines = [
        f"{tab.id}{' (current)' if tab is current else ''} {reports.label(tab)}"
        for tab in seat.browser.tabs_of(seat.owner)
    ]
    return joined(*lines) or "You have no tabs. Use browser_open."


def _named(seat: Seat, name: str | None) -> Tab:
    if name is None:
        return seat.current()
    wanted = "t" + name.strip().lower().removeprefix("t")
    for tab in seat.browser.tabs_of(seat.owner):
        if tab.id == wanted:
            return tab
    raise BrowserError("no_tab", joined(f"You have no tab {quoted(name, 20)}.", list_tabs(seat)))


async def select_tab(seat: Seat, name: str) -> str:
    return await looking.page(seat, seat.select(_named(seat, name)))


async def close_tab(seat: Seat, name: str | None) -> str:
    tab = _named(seat, name)
    with suppress(ProtocolError):
        await seat.browser.tabs.close(tab)
    return joined(f"Closed {tab.id}.", list_tabs(seat))
