"""Carries a Human's input to one tab, in order, for as long as they drive it."""

import asyncio
from collections import deque
from collections.abc import Callable
from contextlib import suppress

from browser_plugin.engine.cdp import Json
from browser_plugin.engine.errors import BrowserError
from browser_plugin.engine.live.hands import Hands
from browser_plugin.engine.live.messages import Input, Mouse, Touch, Wheel
from browser_plugin.engine.live.pickers import Pickers
from browser_plugin.engine.live.screencast import Feed
from browser_plugin.engine.tab import Interrupted, Tab

MOST_WAITING = 1000


class Driver:
    def __init__(
        self, tab: Tab, feed: Feed, tell: Callable[[Json], object], changed: Callable[[], object]
    ) -> None:
        self.tab = tab
        self.pickers = Pickers(tab, tell, changed)
        self._feed = feed
        self._hands = Hands(tab)
        self._waiting: deque[Input] = deque()
        self._news = asyncio.Event()
        self._carrier = asyncio.create_task(self._keep_carrying())
        self._stopped = False

    def take(self, message: Input) -> None:
        if self._waiting and (both := _merged(self._waiting[-1], message)):
            self._waiting[-1] = both
        elif len(self._waiting) >= MOST_WAITING:
            raise BrowserError("busy", "The page is not taking input. Wait for it, or reload it.")
        else:
            self._waiting.append(message)
        self._news.set()

    def stop(self) -> None:
        """What is still waiting never reaches the page, and what is held is let go."""
        self._stopped = True
        self._carrier.cancel()
        self._hands.withdraw()
        self.pickers.withdraw()

    async def _keep_carrying(self) -> None:
        while await self._news.wait():
            self._news.clear()
            while self._waiting:
                try:
                    with suppress(BrowserError):
                        await self.tab.unless_interrupted(self._carry(self._waiting.popleft()))
                except Interrupted:
                    # The key or button that opened the dialog is let go behind it, unheard.
                    self._hands.let_go()

    async def _carry(self, message: Input) -> None:
        await self.pickers.attend()
        # This runs as a task of its own, which `stop` cancels only a turn of the loop later.
        if not self._stopped:
            await self._hands.do(message, self._feed.size)


def _merged(first: Input, second: Input) -> Input | None:
    """A page takes one movement a frame, and a pointer can send more."""
    match first, second:
        case (Mouse(action="move"), Mouse(action="move")) | (
            Touch(action="move"),
            Touch(action="move"),
        ):
            return second
        case Wheel(dx=dx, dy=dy), Wheel() as last:
            return last.model_copy(update={"dx": dx + last.dx, "dy": dy + last.dy})
    return None
