"""Dragging, whether the page follows the pointer or uses HTML's drag and drop."""

from contextlib import suppress

from browser_plugin.engine.cdp import Json
from browser_plugin.engine.errors import BrowserError
from browser_plugin.engine.pointer import Point, event, on_screen
from browser_plugin.engine.step import Step
from browser_plugin.engine.tab import Tab

DRAG_STEPS = 8


class _Drag:
    """A press that moves. If the page starts an HTML drag, Chrome hands it to us to carry."""

    def __init__(self, tab: Tab, point: Point) -> None:
        self.tab, self.point = tab, point
        self.data: Json | None = None
        self._entered = False

    def intercepted(self, started: Json) -> None:
        self.data = started["data"]

    async def mouse(self, kind: str, buttons: int = 1) -> None:
        clicks = int(kind != "mouseMoved")
        held = event(kind, self.point, button="left", buttons=buttons, clickCount=clicks)
        await self.tab.input("dispatchMouseEvent", held)

    async def carry(self, kind: str) -> None:
        await self.tab.input("dispatchDragEvent", event(kind, self.point, data=self.data))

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
            return await step.point_on(step.control(where))
        return await on_screen(step, where)

    tab = step.tab
    # Found before the press where it can be: what is dragged comes to cover its destination.
    end = await locate(destination)
    origin = await locate(source)
    if apart := await locate(destination) != end:
        origin = await locate(source)
    carried = _Drag(tab, origin)
    tab.session.on("Input.dragIntercepted", carried.intercepted)
    await tab.session.send("Input.setInterceptDrags", enabled=True)
    step.unfinished = "The drag was begun and not finished."
    try:
        await tab.input("dispatchMouseEvent", event("mouseMoved", origin))
        await carried.mouse("mousePressed")
        if apart:
            await carried.move((origin[0] + 8, origin[1] + 8), 2)
            end = await locate(destination)
        await carried.move(end, DRAG_STEPS)
        step.done, step.unfinished = "Dragged.", ""
        await carried.release()
    except BaseException:
        if step.unfinished and not tab.blocker:
            carried.point = origin
            with suppress(BrowserError):
                await (carried.carry("dragCancel") if carried.data else carried.release())
        raise
    finally:
        tab.session.off("Input.dragIntercepted", carried.intercepted)
        tab.session.post("Input.setInterceptDrags", enabled=False)
