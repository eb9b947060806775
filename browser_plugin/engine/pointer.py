"""The mouse: clicking and hovering."""

from collections.abc import Sequence

from browser_plugin.engine import keys
from browser_plugin.engine.cdp import Json, ProtocolError
from browser_plugin.engine.errors import BrowserError
from browser_plugin.engine.frame import World
from browser_plugin.engine.step import Step
from browser_plugin.engine.tab import Tab

Point = tuple[float, float]

BUTTONS = {"left": 1, "right": 2, "middle": 4}


def event(kind: str, point: Point, **more: object) -> Json:
    return {"type": kind, "x": point[0], "y": point[1], **more}


async def press(
    tab: Tab, point: Point, button: str = "left", count: int = 1, modifiers: int = 0
) -> None:
    # A move that is awaited alone costs a frame; with the press behind it, nothing.
    events = [event("mouseMoved", point, modifiers=modifiers)]
    for number in range(1, count + 1):
        shared = {"button": button, "clickCount": number, "modifiers": modifiers}
        events.append(event("mousePressed", point, buttons=BUTTONS[button], force=0.5, **shared))
        events.append(event("mouseReleased", point, buttons=0, **shared))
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
    await step.tab.input("dispatchMouseEvent", event("mouseMoved", point))
