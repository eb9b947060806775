"""One action in progress: what it works on, and what it has done so far."""

from dataclasses import dataclass

from browser_plugin.engine import settling
from browser_plugin.engine.cdp import Json
from browser_plugin.engine.excerpts import DEFAULT_CHARS
from browser_plugin.engine.frame import Control, Frame
from browser_plugin.engine.tab import Tab
from browser_plugin.engine.view import View


@dataclass
class Step:
    tab: Tab
    view: View
    #: How much of a new page the result shows.
    max_chars: int = DEFAULT_CHARS
    #: Whether the action is there to bring another part of the page into view.
    scrolls: bool = False
    #: What has been done, set just before the input that does it: a dialog may end the action
    #: at any moment after, and the result must then be true. None until then.
    done: str | None = None
    #: Set where the action's own words are not the whole of it, as when a dialog cut typing short.
    unfinished: str = ""
    _settled: str | None = None

    def control(self, ref: str) -> Control:
        return self.view.control(self.tab, ref)

    async def settle(self) -> str:
        """Settles once: an action that ends by reading the page calls this first."""
        if self._settled is None:
            self._settled = await settling.settle(self.tab)
        return self._settled

    async def reach(self, control: Control, **options: bool) -> Json:
        found: Json = await self.tab.work(control.world, "reach", control.target, options)
        return found

    async def point_on(self, control: Control) -> tuple[float, float]:
        """A point in the tab's viewport at which the control really is."""
        found = await self.reach(control, anywhere=True)
        return await in_viewport(control.frame, found, control.ref)


async def in_viewport(frame: Frame, point: Json, ref: str) -> tuple[float, float]:
    while frame.parent:
        point = await (await frame.parent.world()).call("throughFrame", frame.id, point, ref)
        frame = frame.parent
    return point["x"], point["y"]
