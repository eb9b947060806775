"""The Chrome DevTools Protocol: requests with deadlines, and events by session."""

import asyncio
import json
import logging
from collections.abc import Callable
from itertools import count
from typing import Any, NamedTuple

import orjson

from browser_plugin.engine.errors import BrowserError
from browser_plugin.engine.targets.protocol import Runtime

Json = dict[str, Any]
Reply = asyncio.Future[Json]
Handler = Callable[[Json], object]

DEADLINE = 10.0
HEALTH_DEADLINE = 3.0

log = logging.getLogger(__name__)


class ProtocolError(BrowserError):
    """Chrome refused a request, most often because its document has just gone."""

    def __init__(self, reason: str) -> None:
        super().__init__("page_changed", f"The page changed under the call ({reason}). Observe it.")


class Unanswered(BrowserError):
    def __init__(self) -> None:
        super().__init__(
            "timeout",
            "The page does not answer: it is busy or frozen, and the call may yet take effect. "
            "Observe it again, or use browser_open, which replaces a frozen tab.",
        )


def browser_gone() -> BrowserError:
    return BrowserError(
        "browser_closed",
        "Chrome stopped or no longer answers, and its tabs are gone. The call was not repeated. "
        "Use browser_open to start it again.",
    )


def ignore(reply: asyncio.Future[Any]) -> None:
    """Marks an outcome that nobody will await as seen."""
    reply.add_done_callback(lambda done: done.cancelled() or done.exception())


class Session:
    """Chrome itself, a tab, or a frame in a process of its own."""

    def __init__(self, connection: "Connection", session_id: str) -> None:
        self.connection = connection
        self.id = session_id
        self.ended: BrowserError | None = None
        self._handlers: dict[str, list[Handler]] = {}

    def send(self, method: str, deadline: float = DEADLINE, /, **params: Any) -> Reply:
        """Sends at once, so requests made one after another are pipelined in order."""
        return self.connection.request(self, method, params, deadline)

    def post(self, method: str, /, **params: Any) -> None:
        self.send(method, **params)

    def on(self, event: str, handler: Handler) -> None:
        self._handlers[event] = [*self._handlers.get(event, ()), handler]

    def off(self, event: str, handler: Handler) -> None:
        self._handlers[event] = [other for other in self._handlers[event] if other != handler]

    def emit(self, event: str, params: Json) -> None:
        for handler in self._handlers.get(event, ()):
            try:
                handler(params)
            except Exception as error:
                # The error's own words could quote the page.
                log.error("Handling %s failed with %s", event, type(error).__name__)


class _Pending(NamedTuple):
    session: Session
    reply: Reply
    timer: asyncio.TimerHandle


class Connection:
    def __init__(self, runtime: Runtime) -> None:
        self.closed = asyncio.Event()
        self._runtime = runtime
        self._loop = asyncio.get_running_loop()
        self._ids = count(1)
        self._pending: dict[int, _Pending] = {}
        self._sessions: dict[str, Session] = {}
        self.root = self.session("")
        self._reader = asyncio.create_task(self._read())

    def session(self, session_id: str) -> Session:
        session = self._sessions[session_id] = Session(self, session_id)
        return session

    def request(self, session: Session, method: str, params: Json, deadline: float) -> Reply:
        reply: Reply = self._loop.create_future()
        ignore(reply)
        if session.ended:
            reply.set_exception(session.ended.with_traceback(None))
            return reply
        number = next(self._ids)
        message = {"id": number, "method": method, "params": params}
        if session.id:
            message["sessionId"] = session.id
        self._runtime.send(orjson.dumps(message) + b"\0")
        timer = self._loop.call_later(deadline, self._expire, number)
        self._pending[number] = _Pending(session, reply, timer)
        return reply

    def end_session(self, session_id: str, error: BrowserError) -> None:
        """Rejects what the session has pending, and all that it is asked later."""
        if session := self._sessions.pop(session_id, None):
            session.ended = error
            for number in [n for n, one in self._pending.items() if one.session is session]:
                self._answer(number, error)

    def close(self) -> None:
        self._reader.cancel()
        for session_id in list(self._sessions):
            self.end_session(session_id, browser_gone())
        self.closed.set()

    def _answer(self, number: int, outcome: Json | BrowserError) -> None:
        if pending := self._pending.pop(number, None):
            pending.timer.cancel()
            if pending.reply.done():
                return
            if isinstance(outcome, BrowserError):
                pending.reply.set_exception(outcome)
            else:
                pending.reply.set_result(outcome)

    def _expire(self, number: int) -> None:
        """Silence from a page may be silence from all of Chrome, which is then given up."""
        if self._pending[number].session is self.root:
            return self.close()
        health = self.root.send("Browser.getVersion", HEALTH_DEADLINE)
        health.add_done_callback(lambda _: self._answer(number, Unanswered()))

    async def _read(self) -> None:
        parts: list[bytes] = []
        try:
            while chunk := await self._runtime.receive():
                *whole, rest = chunk.split(b"\0")
                for end in whole:
                    self._dispatch(_parse(b"".join((*parts, end))))
                    parts.clear()
                parts.append(rest)
        finally:
            self.close()

    def _dispatch(self, message: Json) -> None:
        if "error" in message:
            self._answer(message.get("id", 0), ProtocolError(message["error"]["message"]))
        elif "id" in message:
            self._answer(message["id"], message["result"])
        elif session := self._sessions.get(message.get("sessionId", "")):
            session.emit(message["method"], message.get("params", {}))


def _parse(data: bytes) -> Json:
    try:
        message: Json = orjson.loads(data)
    except orjson.JSONDecodeError:
        # A page can put half a surrogate pair in a title or a dialog, which is not Unicode.
        text = json.dumps(json.loads(data.decode(errors="replace")), ensure_ascii=False)
        message = orjson.loads(text.encode(errors="replace"))
    return message
