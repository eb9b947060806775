"""The mouse: clicking, hovering, dragging and scrolling."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress

from browser_plugin.engine import keys
from browser_plugin.engine.cdp import Json, ProtocolError
from browser_plugin.engine.errors import BrowserError
from browser_plugin.engine.frame import World
from browser_plugin.engine.settling import settle
from browser_plugin.engine.step import Step
from browser_plugin.engine.tab import Tab

Point = tuple[float, float]

BUTTONS = {"left": 1, "right": 2, "middle": 4}
DRAG_STEPS = 8


def _event(kind: str, point: Point, **more: object) -> Json:
    return {"type": kind, "x": point[0], "y": point[1], **more}


async def press(
    tab: Tab, point: Point, button: str = "left", count: int = 1, modifiers: int = 0
) -> None:
    # A move that is awaited alone costs a frame; with the press behind it, nothing.
    events = [_event("mouseMoved", point, modifiers=modifiers)]
    for number in range(1, count + 1):
        shared = {"button": button, "clickCount": number, "modifiers": modifiers}
        events.append(_event("mousePressed", point, buttons=BUTTONS[button], force=0.5, **shared))
        events.append(_event("mouseReleased", point, buttons=0, **shared))
    for watcher in tab.press_watchers:
        watcher(*point)
    await tab.input("dispatchMouseEvent", *events)


async def check_landing(step: Step, world: World) -> None:
    """Fails unless the press reached the element that was guarded."""
    if step.tab.activity.arriving:
        return
    try:
        await world.call("checkLanding")
    except ProtocolError:
        return  # The click took the document away.
    except BrowserError as error:
        if error.code in ("covered", "missed"):
            step.done = None
        raise


async def _on_screen(step: Step, point: Point) -> Point:
    width, height = await (await step.tab.frames.main.world()).call("viewport")
    if not (0 <= point[0] < width and 0 <= point[1] < height):
        raise BrowserError(
            "invalid_arguments",
            f"That point is outside the viewport, which is {width} by {height}. Scroll first.",
        )
    return point


async def click(
    step: Step,
    where: str | Point,
    button: str = "left",
    count: int = 1,
    modifiers: Sequence[str] = (),
) -> None:
    held = sum({keys.MODIFIERS[keys.modifier(name).key] for name in modifiers})
    if not isinstance(where, str):
        point = await _on_screen(step, where)
        step.done = f"Clicked at {point[0]:g}, {point[1]:g}."
        return await press(step.tab, point, button, count, held)
    control = step.control(where)
    point = await step.reach(control, enabled=True, guard=True)
    step.done = f"Clicked {control.ref}."
    await press(step.tab, point, button, count, held)
    await check_landing(step, control.world)


async def hover(step: Step, ref: str) -> None:
    control = step.control(ref)
    point = await step.reach(control, anywhere=True)
    step.done = f"The pointer is on {control.ref}."
    await step.tab.input("dispatchMouseEvent", _event("mouseMoved", point))


class _Drag:
    """A press that moves. If the page starts an HTML drag, Chrome hands it to us to carry."""

    def __init__(self, tab: Tab, point: Point) -> None:
        self.tab, self.point = tab, point
        self.data: Json | None = None
        self._entered = False

    def intercepted(self, event: Json) -> None:
        self.data = event["data"]

    async def mouse(self, kind: str, buttons: int = 1) -> None:
        clicks = int(kind != "mouseMoved")
        event = _event(kind, self.point, button="left", buttons=buttons, clickCount=clicks)
        await self.tab.input("dispatchMouseEvent", event)

    async def carry(self, kind: str) -> None:
        await self.tab.input("dispatchDragEvent", _event(kind, self.point, data=self.data))

    async def move(self, to: Point, steps: int) -> None:
        (x, y), (end_x, end_y) = self.point, to
        for number in range(1, steps + 1):
            self.point = (x + (end_x - x) * number / steps, y + (end_y - y) * number / steps)
            if not self.data:
                await self.mouse("mouseMoved")
            if self.data:
                await self.carry("dragOver" if self._entered else "dragEnter")
                self._entered = True

    async def release(self) -> None:
        if self.data:
            await self.carry("dragOver")
            await self.carry("drop")
        else:
            await self.mouse("mouseReleased", buttons=0)


async def drag(step: Step, source: str | Point, destination: str | Point) -> None:
    async def locate(where: str | Point) -> Point:
        if isinstance(where, str):
            return await step.reach(step.control(where), anywhere=True)
        return await _on_screen(step, where)

    tab = step.tab
    await locate(destination)
    carried = _Drag(tab, origin := await locate(source))
    # Found before the press where it can be: what is dragged comes to cover its destination.
    end = await locate(destination)
    apart = await locate(source) != origin or await locate(destination) != end
    carried.point = origin = await locate(source)
    tab.session.on("Input.dragIntercepted", carried.intercepted)
    await tab.session.send("Input.setInterceptDrags", enabled=True)
    step.unfinished = "The drag was begun and not finished."
    try:
        await tab.input("dispatchMouseEvent", _event("mouseMoved", origin))
        await carried.mouse("mousePressed")
        if apart:
            await carried.move((origin[0] + 8, origin[1] + 8), 2)
            end = await locate(destination)
        await carried.move(end, DRAG_STEPS)
        step.done, step.unfinished = "Dragged.", ""
        await carried.release()
    except BaseException:
        with suppress(BrowserError):
            carried.point = origin
            letting_go = carried.carry("dragCancel") if carried.data else carried.release()
            await asyncio.wait_for(letting_go, None) if not tab.blocker else letting_go.close()
        raise
    finally:
        tab.session.off("Input.dragIntercepted", carried.intercepted)
        tab.session.post("Input.setInterceptDrags", enabled=False)


_ENDS = {"up": "top", "down": "bottom", "left": "left end", "right": "right end"}


async def scroll(step: Step, direction: str, amount: int | None, ref: str | None) -> None:
    control = step.control(ref) if ref else None
    world = control.world if control else await step.tab.frames.main.world()
    await world.call("scrollPane", control and control.target, direction, amount)
    step.done = f"Scrolled {direction}."
    # What is left is only known once the page has drawn what the scroll revealed.
    await settle(step.tab)
    with suppress(ProtocolError):
        scrolled = await world.call("scrolled")
        moved = f"Scrolled {direction} {scrolled['moved']} px" if scrolled["moved"] else ""
        end = f"at the end ({_ENDS[direction]})"
        rest = f"{scrolled['left']} px more" if scrolled["left"] > 1 else end
        step.done = f"{moved}; {rest}." if moved else f"Did not move: already {end}."
