"""A tab's pictures, and one viewer's share of them."""

import asyncio
import base64
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from time import monotonic

from browser_plugin.engine.cdp import Json
from browser_plugin.engine.errors import BrowserError
from browser_plugin.engine.tab import Tab
from browser_plugin.engine.targets.flags import VIEWPORT

#: Frames on their way to one viewer. With two, one travels while the other is drawn.
WINDOW = 2
#: A viewer that draws nothing for this long, in seconds, stops costing Chrome any work.
STALLED = 0.5
QUIET = 0.3
#: An older Chrome skips frames while this many are unacknowledged, and the last may be among them.
CHROME_WINDOW = 3

_OPTIONS = {
    "format": "jpeg",
    "quality": 70,
    "maxWidth": 1920,
    "maxHeight": 1920,
    # So that no frame queues behind another's encoding. An older Chrome ignores these two.
    "maxFramesInFlight": 1,
    "sendLastFrame": True,
}


@dataclass(frozen=True)
class Frame:
    #: In base64, as most frames of a slow viewer are never sent.
    jpeg: str
    width: float
    height: float


class Screencast:
    """Chrome runs one for each tab, so the tab's viewers share it."""

    _running: dict[Tab, "Screencast"] = {}

    def __init__(self, tab: Tab) -> None:
        self._tab = tab
        self._feeds: set[Feed] = set()
        self._latest: Frame | None = None
        self._burst = 0
        tab.session.on("Page.screencastFrame", self._painted)
        self._start()
        self._keeper = asyncio.create_task(self._keep_current())

    @classmethod
    def join(cls, tab: Tab, feed: "Feed") -> "Screencast":
        cast = cls._running[tab] = cls._running.get(tab) or cls(tab)
        cast._feeds.add(feed)
        if cast._latest:
            feed.offer(cast._latest)
        return cast

    def leave(self, feed: "Feed") -> None:
        self._feeds.remove(feed)
        if not self._feeds:
            del self._running[self._tab]
            self._keeper.cancel()
            self._tab.session.off("Page.screencastFrame", self._painted)
            self._tab.session.post("Page.stopScreencast")

    def _start(self) -> None:
        self._burst = 0
        self._tab.session.post("Page.startScreencast", **_OPTIONS)

    def _painted(self, event: Json) -> None:
        self._tab.session.post("Page.screencastFrameAck", sessionId=event["sessionId"])
        self._burst += 1
        size = event["metadata"]
        self._publish(Frame(event["data"], size["deviceWidth"], size["deviceHeight"]))

    def _publish(self, frame: Frame) -> None:
        self._latest = frame
        for feed in list(self._feeds):
            feed.offer(frame)

    async def _keep_current(self) -> None:
        """A still page sends nothing, so its first picture, or its last, must be asked for."""
        while True:
            before = self._latest
            await asyncio.sleep(QUIET)
            if self._latest is None:
                with suppress(BrowserError):
                    await self._photograph()
            elif self._latest is before and self._burst >= CHROME_WINDOW:
                self._tab.session.post("Page.stopScreencast")
                self._start()
            elif self._latest is before:
                self._burst = 0

    async def _photograph(self) -> None:
        width, height = await (await self._tab.frames.main.world()).call("viewport")
        jpeg = base64.b64encode(await self._tab.preview()).decode()
        if self._latest is None:
            self._publish(Frame(jpeg, width, height))


class Feed:
    """Holds only the newest frame, and sends it when the viewer has drawn the ones before."""

    def __init__(self, send: Callable[[bytes], Awaitable[None]]) -> None:
        self.tab: Tab | None = None
        #: Of the page as the viewer last saw it, in CSS pixels.
        self.size: tuple[float, float] = VIEWPORT["width"], VIEWPORT["height"]
        self._send = send
        self._cast: Screencast | None = None
        self._next: Frame | None = None
        self._unshown = 0
        self._sent_at = 0.0
        self._news = asyncio.Event()
        self._sender = asyncio.create_task(self._keep_sending())

    def show(self, tab: Tab | None) -> None:
        if tab is not self.tab:
            self._leave()
            self.tab = tab
            self._join()

    def shown(self) -> None:
        self._unshown = max(self._unshown - 1, 0)
        self._join()
        self._news.set()

    def offer(self, frame: Frame) -> None:
        if self._cast and self._unshown >= WINDOW and monotonic() - self._sent_at > STALLED:
            return self._leave()
        self._next = frame
        self._news.set()

    def close(self) -> None:
        self.show(None)
        self._sender.cancel()

    def _join(self) -> None:
        if self.tab and not self._cast:
            self._cast = Screencast.join(self.tab, self)

    def _leave(self) -> None:
        if self._cast:
            self._cast.leave(self)
        self._cast = self._next = None

    async def _keep_sending(self) -> None:
        while await self._news.wait():
            self._news.clear()
            if (frame := self._next) and self._unshown < WINDOW:
                self._next, self._sent_at = None, monotonic()
                self._unshown += 1
                self.size = frame.width, frame.height
                await self._send(base64.b64decode(frame.jpeg))
