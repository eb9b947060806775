"""What each method of the Bot API does, for one socket."""

from collections.abc import Awaitable, Callable
from typing import Annotated, Any, Literal, TypeVar

from django.db import DatabaseError
from pydantic import BaseModel, StringConstraints, ValidationError

from browser_plugin import limits
from browser_plugin.authority import refusals
from browser_plugin.engine.errors import BrowserError
from browser_plugin.host import LiveBot
from browser_plugin.host.calls import OpenCall
from browser_plugin.host.session import Link, LiveSession
from browser_plugin.tools import gate
from browser_plugin.web.bot_api.rpc import Json, Request

M = TypeVar("M", bound=BaseModel)
Answer = Json | Awaitable[Json]


class Opening(BaseModel):
    role: Literal["orchestrator", "assignment"]
    label: str | None = None
    resume: str | None = None


class Posting(BaseModel):
    text: Annotated[
        str, StringConstraints(strip_whitespace=True, min_length=1, max_length=limits.DM_CHARS)
    ]


class Methods:
    """Each takes effect before it returns, so that requests count in the order they were sent."""

    def __init__(self, bot: LiveBot, link: Link) -> None:
        self._bot = bot
        self._link = link
        self._session: LiveSession | None = None
        self._table: dict[str, Callable[[Request], Answer]] = {
            "session/open": self._open,
            "session/status": lambda _: self._status(),
            "session/close": self._close,
            "tools/list": self._list,
            "tools/call": self.call,
            "dm/send": self._post,
        }

    @property
    def session(self) -> LiveSession | None:
        """None once it has ended, or has been resumed on another socket."""
        return self._session if self._session and self._session.link is self._link else None

    def request(self, request: Request) -> Answer:
        if request.method not in self._table:
            known = ", ".join(self._table)
            raise BrowserError("unknown_method", f"There is no such method. There are: {known}.")
        return self._table[request.method](request)

    def notification(self, request: Request) -> None:
        if request.method in self._table:
            raise BrowserError("invalid_request", f"{request.method} needs an id, and did not run.")
        if request.method == "notifications/cancelled" and self.session:
            for call in self.session.calls:
                if call.request_id == request.params.get("requestId"):
                    call.abort(refusals.cancelled())

    def call(self, request: Request, refusal: BrowserError | None = None) -> Answer:
        assert request.id is not None
        session = self._require_session()
        name, arguments = request.params.get("name"), request.params.get("arguments")
        call = OpenCall(request.id, name[:100] if isinstance(name, str) else "", abortion=refusal)
        outcome = gate.enter(self._bot, session, call, {} if arguments is None else arguments)
        return self._tool_result(outcome)

    async def _tool_result(self, pending: Awaitable[gate.Outcome]) -> Json:
        outcome = await pending
        if isinstance(outcome, BrowserError):
            failure = {"content": [_text(outcome.message)], "isError": True, "code": outcome.code}
            # Nobody reads the answer to a cancelled call.
            return failure if outcome.code == "cancelled" else self._with_unread(failure)
        # Work that a Human allowed is paced by the browser, however fast that is.
        self._bot.requests.give_back()
        content = [_text(outcome.text)]
        if outcome.jpeg_base64:
            content.append({"type": "image", "data": outcome.jpeg_base64, "mimeType": "image/jpeg"})
        return self._with_unread({"content": content, "isError": False})

    def _open(self, request: Request) -> Json:
        params = _validated(Opening, request)
        if self.session:
            raise BrowserError("session_open", "This socket has a session. Close that one first.")
        sessions = self._bot.sessions
        resumed = sessions.resume(params.resume, self._link) if params.resume else None
        label = " ".join((params.label or "").replace("\0", "").split())[: limits.LABEL_CHARS]
        session = self._session = resumed or sessions.open(params.role, label, self._link)
        names = {"session": session.id, "resume": session.secret, "bot": self._bot.name}
        return {**names, "resumed": resumed is not None, **self._status()}

    def _close(self, _: Request) -> Json:
        self._bot.sessions.end(self._require_session(), "closed")
        return {}

    def _list(self, _: Request) -> Json:
        self._require_session()
        return {"tools": gate.listing(self._bot)}

    def _post(self, request: Request) -> Answer:
        self._require_session()
        return self._posted(_validated(Posting, request).text.replace("\0", ""))

    async def _posted(self, text: str) -> Json:
        bot = self._bot
        try:
            message = await bot.dm.post(text)
        except DatabaseError:
            raise BrowserError("unavailable", "The Host could not store it. Try again.") from None
        on = bot.authority.access
        access = "Browser Access is on." if on else refusals.access_off(bot.page).message
        content = [_text(f"Posted in the Bot DM. {access}")]
        posted = {"id": message.pk, **self._status(), "content": content, "messages": []}
        return self._with_unread(posted)

    def _status(self) -> Json:
        bot = self._bot
        return {
            "access": bot.authority.access,
            "paused": bot.authority.paused,
            "instructions": bot.instructions,
            "page": bot.page,
        }

    def _with_unread(self, result: Json) -> Json:
        if self.session and (letters := self._bot.dm.take_unread()):
            lines = (f"{each['author']} wrote in the Bot DM: {each['text']}" for each in letters)
            result["content"].append(_text("\n".join(lines)))
            result["messages"] = letters
        return result

    def _require_session(self) -> LiveSession:
        if self.session is None:
            raise BrowserError("no_session", "This socket has no session. Send session/open first.")
        return self.session


def _text(text: str) -> dict[str, Any]:
    # Half of a surrogate pair is a valid string in a page, but not in JSON.
    return {"type": "text", "text": text.encode(errors="replace").decode()}


def _validated(model: type[M], request: Request) -> M:
    try:
        return model.model_validate(request.params)
    except ValidationError as error:
        faults = "; ".join(f"{fault['loc'][0]}: {fault['msg']}" for fault in error.errors())
        raise BrowserError("invalid_params", f"{request.method}: {faults}.") from None
