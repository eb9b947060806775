"""Reads a tab: one walk in each visible frame, joined into one text."""

import asyncio
import re
from dataclasses import dataclass
from functools import partial

from browser_plugin.engine.cdp import Json, ProtocolError
from browser_plugin.engine.frame import Control
from browser_plugin.engine.frames import within_patience
from browser_plugin.engine.notation import CONTROL, FRAME, VIEWPORT, escape
from browser_plugin.engine.tab import Tab
from browser_plugin.engine.walking import walk

MODAL = "(A modal dialog is open, and blocks the rest of the page.)"
MODAL_IN_FRAME = "(A modal dialog is open in a frame, and blocks the rest of that frame.)"
BEHIND_MODAL = "(Behind the modal, and blocked until it closes:)"
SILENT_FRAME = "(A frame here does not answer.)"
ATTEMPTS = 5

_PLACEHOLDER = re.compile(f"{FRAME}(\\w+){FRAME}")


@dataclass(frozen=True)
class Observation:
    text: str
    #: Where in the text the viewport begins.
    viewport: int
    #: The ref prefix of the main frame's document, which tells one document from the next.
    document: str


async def observe(tab: Tab, part: Control | None = None) -> Observation:
    """Reading changes nothing, so it starts over if the page navigates meanwhile."""
    for _ in range(0 if part else ATTEMPTS - 1):
        try:
            return await _observe(tab, None)
        except ProtocolError:
            continue
    return await _observe(tab, part)


async def _observe(tab: Tab, part: Control | None) -> Observation:
    frame, target = (part.frame, part.target) if part else (tab.frames.main, None)
    world = await frame.world()
    walked = await walk(tab, frame, target)
    if not frame.parent:
        tab.retitle(walked["title"])
    text = escape(tab.secrets.mask(await _join(tab, walked))).replace(CONTROL, "[")
    marked = text.find(VIEWPORT)
    viewport = marked if marked >= 0 else int(len(text) * walked["scrolled"])
    text = text.replace(VIEWPORT, "")
    line = text.rfind("\n", 0, viewport) + 1
    start = 0 if walked["modal"] is not None else line if viewport - line < 2000 else viewport
    return Observation(text, start, world.prefix)


async def _join(tab: Tab, walked: Json) -> str:
    text: str = walked["text"]
    if walked["modal"] is not None:
        text = "\n".join((MODAL, walked["modal"], BEHIND_MODAL, text))
    if FRAME not in text:
        return text
    pieces = _PLACEHOLDER.split(text)
    pieces[1::2] = await asyncio.gather(*map(partial(_embedded, tab), pieces[1::2]))
    return "".join(pieces)


async def _embedded(tab: Tab, frame_id: str) -> str:
    frame = tab.frames.get(frame_id)
    walked = await within_patience(frame, partial(walk, tab, frame)) if frame else None
    if not walked:
        return SILENT_FRAME
    return (await _join(tab, walked)).replace(VIEWPORT, "").replace(MODAL, MODAL_IN_FRAME, 1)
