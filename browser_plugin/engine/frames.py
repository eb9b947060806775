"""A tab's frames, followed across the processes that they run in."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from functools import partial
from typing import TypeVar

from browser_plugin.engine import scripts
from browser_plugin.engine.cdp import Json, ProtocolError, Reply, Session
from browser_plugin.engine.errors import BrowserError
from browser_plugin.engine.frame import Frame, World

T = TypeVar("T")

#: How long an embedded frame may keep the rest of the page waiting, in seconds.
FRAME_PATIENCE = 3.0


class Frames:
    def __init__(
        self,
        session: Session,
        main_id: str,
        on_session: Callable[[Session], None],
        on_world: Callable[[World], None],
    ) -> None:
        self._on_session = on_session
        self._on_world = on_world
        self.main = Frame(main_id, session, None, on_world)
        self._by_id = {main_id: self.main}
        self.sessions: dict[str, Session] = {}

    def __iter__(self) -> Iterator[Frame]:
        return self.main.tree()

    def get(self, frame_id: str) -> Frame | None:
        return self._by_id.get(frame_id)

    def worlds(self) -> list[World]:
        """Those that we have entered, in frames that answer."""
        return [frame.entered for frame in self if frame.entered and not frame.is_stalled]

    def tell(self, name: str) -> list[Reply]:
        return [world.send(name) for world in self.worlds()]

    def follow(self, session: Session) -> Reply:
        """Prepares a target that Chrome holds before its first script, then lets it run."""
        self.sessions[session.id] = session
        session.on("Page.frameAttached", partial(self._attached, session))
        session.on("Page.frameNavigated", partial(self._navigated, session))
        session.on("Page.frameDetached", self._detached)
        session.on("Target.attachedToTarget", self._moved_out)
        session.on("Target.detachedFromTarget", self._session_ended)
        session.post("Page.enable")
        self._on_session(session)
        add = partial(session.send, "Page.addScriptToEvaluateOnNewDocument", runImmediately=True)
        add(source=scripts.ISOLATED, worldName=scripts.WORLD)
        added = add(source=scripts.PAGE)
        session.post(
            "Target.setAutoAttach",
            autoAttach=True,
            waitForDebuggerOnStart=True,
            flatten=True,
            filter=[{"type": "iframe"}, {"type": "worker"}],
        )
        session.post("Runtime.runIfWaitingForDebugger")
        return added

    def end(self, error: BrowserError) -> None:
        for session in self.sessions.values():
            session.connection.end_session(session.id, error)

    def _attached(self, session: Session, event: Json) -> None:
        parent = self.get(event["parentFrameId"])
        if parent and event["frameId"] not in self._by_id:
            frame = self._by_id[event["frameId"]] = Frame(
                event["frameId"], session, parent, self._on_world
            )
            parent.children.append(frame)

    def _navigated(self, session: Session, event: Json) -> None:
        if frame := self.get(event["frame"]["id"]):
            self._replace(frame, session)

    def _replace(self, frame: Frame, session: Session) -> None:
        for child in list(frame.children):
            self._remove(child)
        frame.replace_document(session)

    def _detached(self, event: Json) -> None:
        if event.get("reason") != "swap" and (frame := self.get(event["frameId"])):
            self._remove(frame)

    def _remove(self, frame: Frame) -> None:
        for gone in frame.tree():
            del self._by_id[gone.id]
        if frame.parent:
            frame.parent.children.remove(frame)

    def _moved_out(self, event: Json) -> None:
        session = self.main.session.connection.session(event["sessionId"])
        target = event["targetInfo"]
        if target["type"] != "iframe":
            # Chrome holds a new worker for any debugger of its page until it is told to run.
            session.post("Runtime.runIfWaitingForDebugger")
            self.sessions[session.id] = session
            return
        frame_id = target["targetId"]
        self._attached(session, {"frameId": frame_id, "parentFrameId": target.get("parentFrameId")})
        if frame := self.get(frame_id):
            self._replace(frame, session)
        self.follow(session)

    def _session_ended(self, event: Json) -> None:
        if session := self.sessions.pop(event["sessionId"], None):
            session.connection.end_session(session.id, ProtocolError("a frame went away"))


async def within_patience(
    frame: Frame, work: Callable[[], Awaitable[T]], extra: float = 0
) -> T | None:
    """Runs work in a frame. An embedded one that is frozen or has just gone gives None."""
    if not frame.parent:
        return await work()
    if frame.is_stalled:
        return None
    try:
        async with asyncio.timeout(FRAME_PATIENCE + extra):
            return await work()
    except TimeoutError:
        frame.stalled = frame.session.send("Runtime.getIsolateId", 3600)
    except BrowserError as error:
        if error.code not in ("page_changed", "page_error"):
            raise
    return None
