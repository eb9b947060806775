"""The mouse: clicking and hovering."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from browser_plugin.engine import keys
from browser_plugin.engine.cdp import Json, ProtocolError
from browser_plugin.engine.errors import BrowserError
from browser_plugin.engine.frame import Control, World
from browser_plugin.engine.step import Step, in_viewport
from browser_plugin.engine.tab import Tab

Point = tuple[float, float]

BUTTONS = {"left": 1, "right": 2, "middle": 4}
APPROACHES, FRAME_TIME = 40, 1 / 60


class Buttons(NamedTuple):
    button: str = "left"
    clicks: int = 1
    modifiers: int = 0


def event(kind: str, point: Point, **more: object) -> Json:
    return {"type": kind, "x": point[0], "y": point[1], **more}


async def press(
    tab: Tab,
    point: Point,
    how: Buttons,
    follow: Callable[[], Awaitable[Point | None]] | None = None,
) -> None:
    """`follow` is asked, once the button is down, whether the target has moved, and where to."""
    button, count, modifiers = how
    for watcher in tab.press_watchers:
        watcher(*point)
    # A move that is awaited alone costs a frame; with the press behind it, nothing.
    events = [event("mouseMoved", point, modifiers=modifiers)]
    for number in range(1, count + 1):
        shared = {"button": button, "clickCount": number, "modifiers": modifiers}
        events.append(event("mousePressed", point, buttons=BUTTONS[button], force=0.5, **shared))
        if follow and number == 1:
            try:
                await tab.input("dispatchMouseEvent", *events)
                point, events = await follow() or point, []
            except BaseException:
                # The button must not stay down, and off the page its release clicks nothing.
                tab.send_input("dispatchMouseEvent", event("mouseReleased", (-1, -1), **shared))
                raise
        events.append(event("mouseReleased", point, buttons=0, **shared))
    await tab.input("dispatchMouseEvent", *events)


async def _follow(control: Control) -> Point | None:
    with suppress(ProtocolError):
        if moved := await control.world.call("followPress"):
            return await in_viewport(control.frame, moved, control.ref)
    return None


async def _approach(tab: Tab, control: Control, found: Json, point: Point) -> None:
    """Moves the pointer until Chrome delivers it to the right place in an embedded frame."""
    for _ in range(APPROACHES):
        await control.world.call("expectPointer")
        await tab.input("dispatchMouseEvent", event("mouseMoved", point))
        if await control.world.call("pointerArrived", found):
            return
        await asyncio.sleep(FRAME_TIME)


async def press_control(
    step: Step, control: Control, found: Json, point: Point, how: Buttons
) -> None:
    """Presses a control that `reach` found and is guarding."""
    if control.frame.session is not step.tab.session:
        await _approach(step.tab, control, found, point)
    follow = partial(_follow, control) if found["blurs"] else None
    await press(step.tab, point, how, follow)
    await _check_landing(step, control.world)


async def _check_landing(step: Step, world: World) -> None:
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


async def on_screen(step: Step, point: Point) -> Point:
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
        point = await on_screen(step, where)
        step.done = f"Clicked at {point[0]:g}, {point[1]:g}."
        return await press(step.tab, point, Buttons(button, count, held))
    control = step.control(where)
    found = await step.reach(control, enabled=True, guard=True)
    point = await in_viewport(control.frame, found, control.ref)
    step.done = f"Clicked {control.ref}."
    await press_control(step, control, found, point, Buttons(button, count, held))


async def hover(step: Step, ref: str) -> None:
    control = step.control(ref)
    point = await step.point_on(control)
    step.done = f"The pointer is on {control.ref}."
    await step.tab.input("dispatchMouseEvent", event("mouseMoved", point))
