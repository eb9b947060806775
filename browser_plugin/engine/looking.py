"""Tells a session what its tab holds: all of it, a part, or what has changed."""

import asyncio
from dataclasses import dataclass

from browser_plugin.engine import changes, excerpts, reports
from browser_plugin.engine.errors import BrowserError
from browser_plugin.engine.excerpts import DEFAULT_CHARS
from browser_plugin.engine.notation import quoted, safe_cut
from browser_plugin.engine.observation import Observation, observe
from browser_plugin.engine.seat import Seat
from browser_plugin.engine.settling import SETTLE_LIMIT
from browser_plugin.engine.tab import Interrupted, Tab

WAIT_POLL = 0.03
LOADING = "The next page is still loading. Observe again, or go elsewhere with browser_open."


@dataclass(frozen=True)
class Query:
    max_chars: int = DEFAULT_CHARS
    cursor: str | None = None
    ref: str | None = None
    find: str | None = None


def joined(*parts: str | None) -> str:
    return "\n".join(filter(None, parts))


def news(seat: Seat, tab: Tab) -> str:
    """What happened around the page since the Bot was last told."""
    notes = list(tab.notes)
    notes += [
        f"A new tab opened: {popup.id} {reports.label(popup)}. Select it with browser_tabs."
        for popup in tab.popups
        if not popup.ended
    ]
    notes += [f'The download "{n}" is under way.' for n in seat.browser.downloads.under_way(tab)]
    if tab.chooser:
        notes.append("A file chooser is open: give it files with browser_upload.")
    tab.notes.clear()
    tab.popups.clear()
    return joined(*notes, reports.dialog(tab.blocker) if tab.blocker else "")


def _page(seat: Seat, tab: Tab, seen: Observation, query: Query) -> str:
    top = joined(news(seat, tab), reports.heading(tab))
    text, start = seen.text, seen.viewport if len(seen.text) > query.max_chars else 0
    if query.find:
        text, start = excerpts.matching(text, query.find), 0
        if not text:
            return joined(top, "Nothing on the page matches.")
    if query.cursor:
        start = excerpts.offset_of(query.cursor, text)
    shown = excerpts.stretch(text, start, query.max_chars, len(top) + 1)
    return joined(top, seat.view(tab).show(shown) or "(The page is empty.)")


async def page(seat: Seat, tab: Tab, query: Query = Query()) -> str:
    view = seat.view(tab)
    human_inputs = tab.human_inputs.count
    # Chrome holds back every request to a page that is being replaced.
    deadline = asyncio.get_running_loop().time() + SETTLE_LIMIT
    await tab.activity.until(lambda: tab.blocker or not tab.activity.arriving, deadline)
    if tab.failed or tab.activity.arriving:
        view.human_inputs = human_inputs
        why = LOADING if tab.activity.arriving else str(reports.failure(tab))
        return joined(news(seat, tab), reports.heading(tab), why)
    control = view.control(tab, query.ref) if query.ref else None
    try:
        seen = await tab.unless_interrupted(observe(tab, control))
    except Interrupted:
        return joined(reports.heading(tab), news(seat, tab))
    finally:
        view.human_inputs = human_inputs
    if not control:
        view.rebase(tab, seen)
    return _page(seat, tab, seen, query)


async def look(seat: Seat, query: Query) -> str:
    """An observation. Having no tab is no failure, or a session could never observe afresh."""
    if not (seat.tab or seat.find()):
        return "No page is open. Use browser_open."
    return await page(seat, seat.current(), query)


def changed(
    seat: Seat, tab: Tab, seen: Observation, most: int = DEFAULT_CHARS, scrolled: bool = False
) -> str:
    """The difference from what the session last read, or the page itself if it is a new one."""
    view = seat.view(tab)
    before, url = view.baseline, view.url
    view.rebase(tab, seen)
    moved = url != tab.url or scrolled
    if not before or before.document != seen.document:
        return _page(seat, tab, seen, Query(most))
    if moved and len(seen.text) > DEFAULT_CHARS and before.viewport != seen.viewport:
        return _page(seat, tab, seen, Query(most))
    text = changes.describe(before.text, seen.text)
    if len(text) > DEFAULT_CHARS:
        text = text[: safe_cut(text, 0, DEFAULT_CHARS - excerpts.FOOTER_ROOM)].rstrip("\n")
        text += "\n(More has changed: use browser_observe.)"
    told = joined(news(seat, tab), reports.heading(tab) if url != tab.url else "", view.show(text))
    return told or "Nothing on the page changed."


async def wait(seat: Seat, text: str | None, gone: str | None, seconds: float) -> str:
    """Waits until the page shows `text` and not `gone`, or with neither, for the whole time."""
    tab, now = seat.current(), asyncio.get_running_loop().time
    deadline = now() + seconds

    async def watch() -> Observation:
        if not (text or gone):
            await asyncio.sleep(seconds)
        while True:
            began = now()
            seen = await observe(tab)
            missing = text and not excerpts.holds(seen.text, text)
            if not missing and not (gone and excerpts.holds(seen.text, gone)):
                return seen
            if now() >= deadline:
                what = f"{quoted(text)} did not appear" if text and missing else "It is still there"
                raise BrowserError(
                    "timeout", f"{what} after {seconds:g} s. Observe the page, or wait again."
                )
            # A large page is read less often, so that reading does not starve it.
            await asyncio.sleep(max(WAIT_POLL, 2 * (now() - began)))

    try:
        seen = await tab.unless_interrupted(watch())
    except Interrupted:
        raise BrowserError(
            "dialog_open", joined("The wait ended early.", news(seat, tab))
        ) from None
    return joined(
        "It is there." if text else "It is gone." if gone else "", changed(seat, tab, seen)
    )
