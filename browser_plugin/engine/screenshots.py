"""Pictures of a tab, in CSS pixels, with secrets hidden. They are never written to disk."""

import asyncio
from functools import partial

from browser_plugin.engine import looking, reports
from browser_plugin.engine.cdp import Json
from browser_plugin.engine.errors import BrowserError
from browser_plugin.engine.frame import Control, Frame, World
from browser_plugin.engine.frames import within_patience
from browser_plugin.engine.seat import Seat
from browser_plugin.engine.step import in_viewport
from browser_plugin.engine.tab import Interrupted, Tab

#: The longest side of a picture, in pixels.
LONGEST_SIDE = 12_000
QUALITY = 75


async def _dress(frame: Frame, marks: bool, whole: bool, dressed: set[World]) -> Json:
    dressed.add(world := await frame.world())
    metrics: Json = await world.call("dressForPicture", marks and world.prefix, whole)
    if not metrics["dressed"]:
        dressed.remove(world)
    return metrics


async def _box(control: Control) -> tuple[float, float, float, float]:
    box = await control.world.call("partBox", control.target)
    middle = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
    x, y = await in_viewport(control.frame, middle, control.ref)
    return x - box["width"] / 2, y - box["height"] / 2, box["width"], box["height"]


async def _capture(
    tab: Tab, control: Control | None, whole: bool, marks: bool, dressed: set[World]
) -> tuple[str, str]:
    box = await _box(control) if control else None
    metrics, *_ = await asyncio.gather(
        *(within_patience(f, partial(_dress, f, marks, whole, dressed)) for f in tab.frames)
    )
    assert metrics
    left, top, width, height = box or (0, 0, *metrics["view"])
    x, y = left + metrics["x"], top + metrics["y"]
    if whole and not box:
        x, y, (width, height) = 0, 0, metrics["page"]
    cut = f" It is cut at {LONGEST_SIDE} px." if max(width, height) > LONGEST_SIDE else ""
    width, height = min(width, LONGEST_SIDE), min(height, LONGEST_SIDE)
    options: Json = {}
    if box or whole or metrics["density"] != 1:
        clip = {"x": x, "y": y, "width": width, "height": height, "scale": 1 / metrics["density"]}
        beyond = width > metrics["view"][0] or height > metrics["view"][1]
        options = {"clip": clip, "captureBeyondViewport": beyond}
    shot = await tab.session.send(
        "Page.captureScreenshot", format="jpeg", quality=QUALITY, optimizeForSpeed=True, **options
    )
    return f"Screenshot, {width:.0f} by {height:.0f}.{cut}", shot["data"]


async def screenshot(seat: Seat, ref: str | None, whole: bool, marks: bool) -> tuple[str, str]:
    """Gives words and a base64 JPEG. With marks, the words are the page that names the refs."""
    tab = seat.current()
    control = seat.view(tab).control(tab, ref) if ref else None
    page = await looking.page(seat, tab) if marks else reports.heading(tab)
    dressed: set[World] = set()
    try:
        words, picture = await tab.unless_interrupted(_capture(tab, control, whole, marks, dressed))
    except Interrupted:
        raise BrowserError("dialog_open", looking.news(seat, tab)) from None
    finally:
        for world in dressed:
            world.send("undress")
    return looking.joined(words, page), picture
