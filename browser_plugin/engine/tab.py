"""One tab of a Bot: its frames, its address, and whatever holds it up."""

import asyncio
import base64
from collections import deque
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any, TypeVar
from urllib.parse import urlsplit

from browser_plugin.engine.activity import Activity
from browser_plugin.engine.cdp import Json, Reply, Session, ignore
from browser_plugin.engine.errors import BrowserError
from browser_plugin.engine.frame import World, value_of
from browser_plugin.engine.frames import FRAME_PATIENCE, Frames
from browser_plugin.engine.owner import Owner
from browser_plugin.engine.secrets import Secrets
from browser_plugin.engine.targets.protocol import Runtime
from browser_plugin.engine.window import HEADLESS_METRICS, HumanInputs, Painter, is_headless

T = TypeVar("T")

MOST_NOTES = 20


@dataclass(frozen=True)
class Dialog:
    tab: "Tab"
    #: alert, confirm, prompt or beforeunload.
    type: str
    message: str
    default: str


@dataclass(frozen=True)
class AuthPrompt:
    """An HTTP sign-in challenge, held open for the Human who is driving."""

    origin: str
    realm: str
    #: Takes a user name and password, or None to cancel.
    answer: Callable[[tuple[str, str] | None], None]


class Interrupted(Exception):
    """A dialog opened, and the page runs nothing until it is answered."""


class Tab:
    def __init__(
        self,
        session: Session,
        target_id: str,
        owner: Owner,
        runtime: Runtime,
        opener: "Tab | None",
        on_change: Callable[[Owner], object],
    ) -> None:
        self.id = f"t{next(owner.tab_numbers)}"
        self.session, self.target_id, self.owner = session, target_id, owner
        self.runtime, self.opener = runtime, opener
        self.url, self.title = "about:blank", ""
        self.family: list[Tab] = opener.family if opener else []
        self.family.append(self)
        self.dialog: Dialog | None = None
        self.auth_prompt: AuthPrompt | None = None
        #: The file input whose chooser the last action opened.
        self.chooser: Json | None = None
        #: Whether the tab shows Chrome's own error page.
        self.failed = False
        self.ended: BrowserError | None = None
        #: What the Bot has yet to be told.
        self.notes: deque[str] = deque(maxlen=MOST_NOTES)
        self.secrets: Secrets = opener.secrets if opener else Secrets()
        self.human_inputs = HumanInputs()
        self.painter = Painter(session.connection.root, target_id)
        self.acting = False
        self.arming: list[Reply] = []
        self.popups: deque[Tab] = deque(maxlen=MOST_NOTES)
        #: Called with each point that the Bot presses, in the viewport's CSS pixels.
        self.press_watchers: set[Callable[[float, float], object]] = set()
        self.activity = Activity(target_id)
        self.frames = Frames(session, target_id, self._follow, self._entered)
        self._on_change = on_change
        self._inputs: set[Reply] = set()
        self._waiters: set[asyncio.Future[None]] = set()
        self.ready = self._prepare()

    def _prepare(self) -> Reply:
        on = self.session.on
        on("Page.frameNavigated", self._navigated)
        on("Page.navigatedWithinDocument", lambda e: self._moved(e["frameId"], e["url"]))
        on("Page.frameRequestedNavigation", self.human_inputs.page_asked)
        on("Page.frameStartedNavigating", self._leaving)
        on("Page.javascriptDialogOpening", self._dialog_opened)
        on("Page.javascriptDialogClosed", self._dialog_closed)
        # Without this a tab that is not in front neither paints nor has the focus.
        self.session.post("Emulation.setFocusEmulationEnabled", enabled=True)
        self.session.post("Performance.enable")
        if is_headless(self.runtime) and not self.opener:
            self.session.post("Emulation.setDeviceMetricsOverride", **HEADLESS_METRICS)
        return self.frames.follow(self.session)

    def changed(self) -> None:
        self._on_change(self.owner)

    def retitle(self, title: str) -> None:
        if title != self.title:
            self.title = title
            self.changed()

    @property
    def blocker(self) -> Dialog | None:
        """The dialog that stops this page, which may be that of a popup sharing its process."""
        if self.dialog or len(self.family) == 1:
            return self.dialog
        hosts = (urlsplit(self.url).hostname, None)
        near = (tab for tab in self.family if tab.dialog and urlsplit(tab.url).hostname in hosts)
        return next((tab.dialog for tab in near), None)

    async def unless_interrupted(self, work: Awaitable[T]) -> T:
        """Runs work until a dialog opens or the tab ends, whichever comes first."""
        task = asyncio.ensure_future(work)
        ignore(task)
        interruption: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self._waiters.add(interruption)
        try:
            if not (self.ended or self.blocker):
                await asyncio.wait((task, interruption), return_when=asyncio.FIRST_COMPLETED)
            if self.ended:
                raise self.ended.with_traceback(None)
            if not task.done():
                raise Interrupted
            return task.result()
        finally:
            self._waiters.discard(interruption)
            if task.cancel():
                await asyncio.wait((task,))

    async def work(self, world: World, name: str, *args: object) -> Any:
        """A call of our script that changes the page, and so counts as input."""
        return value_of(await self.as_input(world.send(name, *args)))

    def as_input(self, reply: Reply) -> Reply:
        """For a request that enters something in the page. A Pause waits until it is answered."""
        self._inputs.add(reply)
        reply.add_done_callback(self._inputs.discard)
        ignore(shielded := asyncio.shield(reply))
        return shielded

    def send_input(self, method: str, event: Json) -> Reply:
        return self.as_input(self.session.send(f"Input.{method}", **event))

    async def input(self, method: str, *events: Json) -> None:
        """Sends input events together, and waits until the page has handled them."""
        # Input takes a faster road than scripts, and must not arrive before the action is watched.
        if arming := [reply for reply in self.arming if not reply.done()]:
            await asyncio.wait(arming, timeout=FRAME_PATIENCE)
        self.arming = []
        replies = [self.send_input(method, event) for event in events]
        await asyncio.gather(*replies, return_exceptions=True)
        for reply in replies:
            reply.result()

    async def quiesce(self) -> None:
        """Returns once no input that was sent can still reach the page."""

        async def drain() -> None:
            if replies := [*self._inputs, *(self.frames.tell("disarm") if self.acting else ())]:
                await asyncio.wait(replies)

        try:
            await self.unless_interrupted(drain())
        except (Interrupted, BrowserError):
            return

    async def preview(self) -> bytes:
        shot = await self.session.send(
            "Page.captureScreenshot", 5, format="jpeg", quality=50, optimizeForSpeed=True
        )
        return base64.b64decode(shot["data"])

    async def bring_to_front(self) -> None:
        await self.session.connection.root.send("Target.activateTarget", targetId=self.target_id)

    def intercept_choosers(self, enabled: bool) -> None:
        for session in self.frames.sessions.values():
            session.post("Page.setInterceptFileChooserDialog", enabled=enabled)

    def end(self, error: BrowserError) -> None:
        if self.ended:
            return
        self.ended, self.dialog = error, None
        self.family.remove(self)
        self.frames.end(error)
        self._wake()
        self.changed()

    def _wake(self) -> None:
        for waiter in self._waiters:
            if not waiter.done():
                waiter.set_result(None)

    def _follow(self, session: Session) -> None:
        self.activity.follow(session)
        session.on("Page.fileChooserOpened", self._chooser_opened)
        # In a window that a Human uses, the chooser is theirs except during the Bot's actions.
        if not self.runtime.has_window:
            session.post("Page.setInterceptFileChooserDialog", enabled=True)

    def _entered(self, world: World) -> None:
        if self.runtime.has_window:
            self.human_inputs.watch(world)

    def _leaving(self, event: Json) -> None:
        if self.runtime.has_window:
            main_frame = event["frameId"] == self.target_id
            self.human_inputs.navigating(main_frame=main_frame, by_bot=self.acting)

    def _navigated(self, event: Json) -> None:
        frame = event["frame"]
        if frame["id"] == self.target_id:
            self.failed, self.title, self.chooser = "unreachableUrl" in frame, "", None
            url = frame.get("unreachableUrl") or frame["url"] + frame.get("urlFragment", "")
            self._moved(frame["id"], url)

    def _moved(self, frame_id: str, url: str) -> None:
        if frame_id == self.target_id:
            self.url = url
            self.changed()

    def _chooser_opened(self, event: Json) -> None:
        self.chooser = event

    def _dialog_opened(self, event: Json) -> None:
        self.dialog = Dialog(self, event["type"], event["message"], event.get("defaultPrompt", ""))
        for tab in self.family:
            if tab.blocker:
                tab._wake()
        self.changed()

    def _dialog_closed(self, _: Json) -> None:
        self.dialog = None
        self.changed()
