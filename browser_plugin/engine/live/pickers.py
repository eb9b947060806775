"""Catches what Chrome would open outside the picture: select lists, pickers and file choosers."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from weakref import WeakSet

from browser_plugin.engine.cdp import Json, Reply
from browser_plugin.engine.errors import BrowserError
from browser_plugin.engine.frame import Frame, World, value_of
from browser_plugin.engine.frames import within_patience
from browser_plugin.engine.tab import Tab
from browser_plugin.engine.window import A_YEAR

NO_FILES = (
    "Files cannot be chosen from this view. Put the file in a folder that is shared with the Bot, "
    "and ask it to upload it."
)


class Pickers:
    def __init__(
        self, tab: Tab, tell: Callable[[Json], object], changed: Callable[[], object]
    ) -> None:
        self._tab, self._tell, self._changed = tab, tell, changed
        self._worlds: WeakSet[World] = WeakSet()
        self._open: tuple[World, Json] | None = None
        self._withdrawn = False
        tab.intercept_choosers(True)
        tab.session.on("Page.fileChooserOpened", self._refuse_chooser)

    @property
    def open(self) -> Json | None:
        """The picker that the Human has asked for, while its document lasts."""
        if self._open and any(frame.entered is self._open[0] for frame in self._tab.frames):
            return self._open[1]
        return None

    async def attend(self) -> None:
        """Listens in every frame that has come since this was last called."""
        if new := [frame for frame in self._tab.frames if frame.entered not in self._worlds]:
            await asyncio.gather(*map(self._attend, new))

    async def answer(self, value: str | None) -> None:
        opened, self._open = self._open, None
        if opened and value is not None:
            await opened[0].call("answerPicker", value)

    def withdraw(self) -> None:
        self._withdrawn = True
        self._tab.frames.tell("humanLeaves")
        self._tab.session.off("Page.fileChooserOpened", self._refuse_chooser)
        self._tab.intercept_choosers(not self._tab.runtime.has_window)
        self._tab.chooser = None

    async def _attend(self, frame: Frame) -> None:
        with suppress(BrowserError):
            world = await within_patience(frame, frame.world)
            if world and not self._withdrawn:
                self._worlds.add(world)
                arrived = world.send("humanArrives")
                self._listen(world)
                await within_patience(frame, lambda: arrived)

    def _listen(self, world: World) -> None:
        world.send("nextHumanWish", deadline=A_YEAR).add_done_callback(partial(self._heard, world))

    def _heard(self, world: World, reply: Reply) -> None:
        if self._withdrawn or reply.exception() or not (wish := value_of(reply.result())):
            return
        if wish["type"] == "focus":
            self._tell(wish)
        else:
            self._open = world, wish
            self._changed()
        self._listen(world)

    def _refuse_chooser(self, _: Json) -> None:
        self._tell({"type": "notice", "text": NO_FILES})
