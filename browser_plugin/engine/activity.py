"""What Chrome reports a tab to be loading, counted from the start of the current action."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from browser_plugin.engine.cdp import Json, Session
from browser_plugin.engine.errors import BrowserError

#: A page may ask for a navigation, popup or download that Chrome then never begins.
PROMISE_WAIT = 1.0
#: Loads that scripts cause without any call that the page's hooks could see, such as `import()`.
CODE = ("Script", "Stylesheet")


@dataclass
class Outcome:
    status: int = 0
    network_error: str = ""
    #: Why the request guard refused it, or its challenge.
    refusal: BrowserError | None = None


class Activity:
    def __init__(self, main_id: str) -> None:
        self._main_id = main_id
        #: Rises whenever something begins, so that settling can tell that it must look again.
        self.version = 0
        #: The request for the main frame's next document, until that replaces the present one.
        self.arriving: str | None = None
        #: How the request for the document that the tab shows ended, and how the next one's goes.
        self.outcome = Outcome()
        self.coming = Outcome()
        self._open: set[str] = set()
        self._documents: dict[str, str] = {}
        self._promised: dict[str, asyncio.TimerHandle] = {}
        self.gave_up = False
        self._watching = False
        self._downloading = False
        self._changed = asyncio.Event()

    @property
    def quiet(self) -> bool:
        return not self._open and not self._promised

    def watch(self, watching: bool = True) -> None:
        """Begins or ends an action. What was already under way is not the action's doing."""
        self._watching = watching
        self.gave_up = self._downloading = False
        self._open.clear()
        self._documents.clear()

    def follow(self, session: Session) -> None:
        session.on("Page.frameRequestedNavigation", self._requested)
        session.on("Page.frameStartedNavigating", self._started)
        session.on("Page.frameNavigated", self._committed)
        session.on("Page.navigatedWithinDocument", lambda event: self.kept(event["frameId"]))
        session.on("Page.frameStoppedLoading", lambda event: self._stopped(event["frameId"]))
        session.on("Page.frameDetached", self._detached)
        session.on("Page.windowOpen", lambda _: self.promise("popup"))
        session.on("Network.requestWillBeSent", self._request)
        session.on("Network.responseReceived", self._response)
        session.on("Network.loadingFinished", lambda event: self.end(event["requestId"]))
        session.on("Network.loadingFailed", self._failed)
        session.post("Network.enable", maxTotalBufferSize=1, maxPostDataSize=1)

    def begin(self, key: str) -> None:
        if self._watching:
            self._open.add(key)
            self.version += 1

    def end(self, key: str) -> None:
        if key in self._open:
            self._open.discard(key)
            self._changed.set()

    def promise(self, key: str) -> None:
        self.kept(key)
        self.version += 1
        self._promised[key] = asyncio.get_running_loop().call_later(PROMISE_WAIT, self.kept, key)

    def expect_download(self) -> None:
        if not self._downloading:
            self._downloading = True
            self.promise("download")

    def download_began(self, guid: str) -> None:
        self._downloading = True
        self.begin(guid)
        self.kept("download")

    def kept(self, key: str) -> bool:
        if timer := self._promised.pop(key, None):
            timer.cancel()
            self._changed.set()
        return bool(timer)

    async def until(self, condition: Callable[[], object], deadline: float) -> bool:
        with suppress(TimeoutError):
            async with asyncio.timeout_at(deadline):
                while not condition():
                    self._changed.clear()
                    await self._changed.wait()
        return bool(condition())

    def _requested(self, event: Json) -> None:
        if event["disposition"] == "download":
            self.expect_download()
        elif event["disposition"] != "currentTab":
            self.promise("popup")
        elif event["url"].startswith(("http", "blob:", "about:")):
            self.promise(event["frameId"])

    def _started(self, event: Json) -> None:
        self.kept(event["frameId"])
        if "sameDocument" in event["navigationType"].replace("SameD", "sameD"):
            return
        self.begin(event["frameId"])
        if self._watching:
            self._documents[event["loaderId"]] = event["frameId"]
        if event["frameId"] == self._main_id:
            self.arriving, self.coming = event["loaderId"], Outcome()

    def _committed(self, event: Json) -> None:
        frame_id = event["frame"]["id"]
        if frame_id == self._main_id:
            # What the old document was loading ends without a word.
            self._open.clear()
            self.arriving, self.outcome = None, self.coming
            self._changed.set()
        self.begin(frame_id)

    def _stopped(self, frame_id: str) -> None:
        if frame_id == self._main_id:
            self.arriving = None
            self._changed.set()
        self.end(frame_id)

    def _detached(self, event: Json) -> None:
        if event.get("reason") != "swap":
            self.kept(event["frameId"])
            self.end(event["frameId"])

    def _request(self, event: Json) -> None:
        if event.get("type") in CODE and event["loaderId"]:
            self.begin(event["requestId"])

    def _response(self, event: Json) -> None:
        if event["requestId"] == self.arriving:
            self.coming.status = event["response"]["status"]

    def _failed(self, event: Json) -> None:
        request = event["requestId"]
        if request == self.arriving:
            self.coming.network_error = event["errorText"]
        frame_id = self._documents.pop(request, None)
        # A download or an empty answer leaves the old document in place.
        if frame_id and event.get("canceled") and frame_id not in self._documents.values():
            if request == self.arriving and self.coming.status not in (0, 204, 205):
                self.expect_download()
            self._stopped(frame_id)
        self.end(request)
