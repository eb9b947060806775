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

AT_LIMIT = (
    f"The page was still busy after {SETTLE_LIMIT:.0f} s. Use browser_wait if you need more of it."
)
UPDATING = "The page keeps updating by itself."


async def _settle_frame(frame: Frame, seconds: float) -> str:
    try:
        world = await frame.world()
        outcome: str = await world.call("settle", seconds * 1000, deadline=seconds + DEADLINE)
    except ProtocolError:
        return "replaced"
    return outcome


async def _arrive(tab: Tab, deadline: float) -> None:
    if not await tab.activity.until(lambda: not tab.activity.arriving, deadline):
        await tab.session.send("Page.stopLoading")
        raise BrowserError(
            "timeout",
            f"The site did not answer within {NAVIGATION_LIMIT:.0f} s, and loading was stopped. "
            "It may have received the request: observe before trying again.",
        )


async def settle(tab: Tab) -> str:
    """Gives a note if the page was left unfinished."""
    now, activity = asyncio.get_running_loop().time, tab.activity
    last_arrival, deadline = now() + NAVIGATION_LIMIT, now() + SETTLE_LIMIT
    downloads = tab.downloads
    while True:
        if activity.arriving:
            await _arrive(tab, last_arrival)
            deadline = min(now(), last_arrival) + SETTLE_LIMIT
        await activity.until(lambda: activity.quiet or activity.arriving, deadline)
        if activity.arriving:
            continue
        if (left := deadline - now()) <= 0:
            return AT_LIMIT
        version = activity.version
        outcomes = await asyncio.gather(
            *(within_patience(f, partial(_settle_frame, f, left), left) for f in tab.frames)
        )
        if "downloading" in outcomes and downloads == tab.downloads:
            downloads = -1
            activity.promise("download")
        if activity.version == version and "replaced" not in outcomes:
            return AT_LIMIT if "limit" in outcomes else UPDATING if "updating" in outcomes else ""
