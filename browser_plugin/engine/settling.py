"""Waits for what an action caused, and for nothing else."""

import asyncio
from functools import partial

from browser_plugin.engine.cdp import DEADLINE, ProtocolError
from browser_plugin.engine.errors import BrowserError
from browser_plugin.engine.frame import Frame
from browser_plugin.engine.frames import within_patience
from browser_plugin.engine.tab import Tab

#: How long a site may take to begin its answer, in seconds.
NAVIGATION_LIMIT = 30.0
#: How long a page may go on working after an action, or after it arrived.
SETTLE_LIMIT = 5.0

NOTES = {
    "limit": f"The page was still busy after {SETTLE_LIMIT:.0f} s. Use browser_wait for more.",
    "loop": "The page keeps updating by itself.",
    "timer": "The page has set a timer, so more may follow.",
}


async def _settle_frame(frame: Frame, seconds: float) -> set[str]:
    try:
        world = await frame.world()
        outcome = await world.call("settle", seconds * 1000, deadline=seconds + DEADLINE)
    except ProtocolError:
        return {"replaced"}
    return {fact for fact, holds in outcome.items() if holds}


async def _arrive(tab: Tab, deadline: float) -> None:
    now = asyncio.get_running_loop().time
    while not await tab.activity.until(lambda: not tab.activity.arriving, min(deadline, now() + 2)):
        # The silence may be Chrome's own, which an unanswered request then shows.
        tab.session.connection.root.post("Browser.getVersion")
        if now() < deadline:
            continue
        await tab.session.send("Page.stopLoading")
        raise BrowserError(
            "timeout",
            f"The site did not answer within {NAVIGATION_LIMIT:.0f} s, and loading was stopped. "
            "It may have received the request: observe before trying again.",
        )


async def settle(tab: Tab) -> str:
    """Gives a note if the page was left unfinished. An action runs into the limit only once."""
    now, activity = asyncio.get_running_loop().time, tab.activity
    last_arrival, deadline = now() + NAVIGATION_LIMIT, now() + SETTLE_LIMIT * (not activity.gave_up)
    while True:
        if activity.arriving:
            await _arrive(tab, last_arrival)
            deadline = min(now(), last_arrival) + SETTLE_LIMIT
            tab.frames.main.begin_entering()
        await activity.until(lambda: activity.quiet or activity.arriving, deadline)
        if activity.arriving:
            continue
        if (left := deadline - now()) <= 0:
            activity.gave_up = True
            return NOTES["limit"]
        version, frames = activity.version, list(tab.frames)
        outcomes = await asyncio.gather(
            *(within_patience(f, partial(_settle_frame, f, left), left) for f in frames)
        )
        facts = {fact for outcome in outcomes for fact in outcome or ()}
        if "download" in facts:
            activity.expect_download()
        # What one frame has just finished may have set another to work.
        again = "replaced" in facts or ("worked" in facts and len(frames) > 1)
        if activity.version == version and not again:
            activity.gave_up = "limit" in facts
            return next((note for fact, note in NOTES.items() if fact in facts), "")
