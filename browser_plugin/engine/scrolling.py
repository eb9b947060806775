"""Scrolling a page, a pane or a frame, and saying how far it went."""

from contextlib import suppress

from browser_plugin.engine import pointer
from browser_plugin.engine.cdp import Json, ProtocolError
from browser_plugin.engine.step import Step, in_viewport

_ENDS = {"up": "top", "down": "bottom", "left": "left end", "right": "right end"}


def _told(direction: str, scrolled: Json) -> str:
    end = f"at the end ({_ENDS[direction]})"
    if not scrolled["moved"]:
        return f"Did not move: already {end}."
    rest = f"{scrolled['left']} px more" if scrolled["left"] > 1 else end
    return f"Scrolled {direction} {scrolled['moved']} px; {rest}."


async def scroll(step: Step, direction: str, amount: int | None, ref: str | None) -> None:
    tab, control = step.tab, step.control(ref) if ref else None
    frame, target = (control.frame, control.target) if control else (tab.frames.main, None)
    step.scrolls = True
    while True:
        world = await frame.world()
        way = await tab.work(world, "scrollPane", target, direction, amount)
        if not (inner := tab.frames.get(way.get("frame", ""))):
            break
        frame, target = inner, None
    if "wheel" in way:
        point = await in_viewport(frame, way["wheel"], "the pane")
        axis = "deltaY" if direction in ("up", "down") else "deltaX"
        turn = {"deltaX": 0, "deltaY": 0, axis: way["distance"]}
        step.done = f"Turned the wheel {direction}; the page decides what that moves."
        return await tab.input("dispatchMouseEvent", pointer.event("mouseWheel", point, **turn))
    step.done = f"Scrolled {direction}."
    # What is left is only known once the page has drawn what the scroll revealed.
    await step.settle()
    with suppress(ProtocolError):
        step.done = _told(direction, await world.call("scrolled") or {"moved": 0})
