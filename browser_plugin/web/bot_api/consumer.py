"""A Bot's socket: requests in, answers out, and the limits on both."""

import asyncio
import time
from collections.abc import Awaitable
from typing import Any

from channels.generic.websocket import AsyncWebsocketConsumer

from audit import log
from browser_plugin import limits
from browser_plugin.engine.errors import BrowserError
from browser_plugin.host import LiveBot
from browser_plugin.host.background import spawn
from browser_plugin.host.session import Close
from browser_plugin.web import origins
from browser_plugin.web.bot_api import rpc, tokens
from browser_plugin.web.bot_api.methods import Answer, Methods
from browser_plugin.web.roles import Role


class BotConsumer(AsyncWebsocketConsumer):  # type: ignore[misc]
    role = Role.BOT

    bot: LiveBot
    methods: Methods

    async def __call__(self, scope: dict[str, Any], receive: Any, send: Any) -> None:
        """Channels' own loop hops through Django's sync thread for each message. This does not.

        It also reads all that has arrived before it yields, so a flood cannot pile up unseen.
        """
        self.scope, self.base_send = scope, send
        self._answering: set[asyncio.Task[None]] = set()
        self._open = False
        await receive()
        if not await self._admit():
            return
        try:
            while (event := await receive())["type"] == "websocket.receive":
                if self._open:
                    await self._handle(event.get("bytes") or event.get("text", "").encode())
        finally:
            self._leave()

    def notify(self, method: str, params: rpc.Json) -> None:
        spawn(self._write(rpc.notification(method, params)))

    def drop(self, why: Close) -> None:
        if self._open:
            self._leave()
            spawn(self._close_when_answered(why))

    async def _admit(self) -> bool:
        headers = {name: value.decode("latin-1") for name, value in self.scope["headers"]}
        origin = headers.get(b"origin")  # Only a web page sends one.
        if origin and not origins.origin_is_ours(origin, headers.get(b"host", "")):
            await self.close()
            return False
        try:
            self.bot = await tokens.bearer(headers.get(b"authorization", ""))
        except BrowserError as refusal:
            await (self.close() if refusal.code == "bad_token" else self._turn_away())
            return False
        if len(self.bot.links) >= limits.SOCKETS:
            await self._turn_away()
            return False
        self.methods, self._open = Methods(self.bot, self), True
        self.bot.links.add(self)
        await self.accept()
        return True

    async def _turn_away(self) -> None:
        """A refused handshake would tell the Bot that its token is wrong."""
        await self.accept()
        await self.close(Close.OVERLOADED.value)

    def _leave(self) -> None:
        self._open = False
        self.bot.links.discard(self)
        if session := self.methods.session:
            self.bot.sessions.detach(session)

    async def _close_when_answered(self, why: Close) -> None:
        if self._answering:
            await asyncio.wait(self._answering, timeout=1)
        await self.close(why.value)

    async def _handle(self, data: bytes) -> None:
        now = time.monotonic()
        allowed = self.bot.requests.take(now, 1 + len(data) // limits.BYTES_PER_REQUEST)
        if not (allowed or self.bot.refusals.take(now)):
            return self.drop(Close.ABUSE)
        if log.full():
            return self.drop(Close.OVERLOADED)
        try:
            request = rpc.parse(data)
        except rpc.Malformed as fault:
            return await self._write(rpc.error(fault.request_id, fault))
        try:
            await self._perform(request, allowed)
        except BrowserError as fault:
            await self._write(rpc.error(request.id, fault))

    async def _perform(self, request: rpc.Request, allowed: bool) -> None:
        if request.id is None:
            return self.methods.notification(request)
        answer = self.methods.request(request) if allowed else self._refuse_for_rate(request)
        if isinstance(answer, dict):
            return await self._write(rpc.result(request.id, answer))
        task = spawn(self._answer_later(request.id, answer))
        self._answering.add(task)
        task.add_done_callback(self._answering.discard)

    def _refuse_for_rate(self, request: rpc.Request) -> Answer:
        refusal = BrowserError(
            "rate_limited",
            f"This Bot sends over {limits.REQUESTS_PER_SECOND} requests a second. Slow down.",
        )
        if request.method != "tools/call":
            raise refusal
        return self.methods.call(request, refusal)

    async def _answer_later(self, request_id: rpc.RequestId, answer: Awaitable[rpc.Json]) -> None:
        try:
            await self._write(rpc.result(request_id, await answer))
        except BrowserError as fault:
            await self._write(rpc.error(request_id, fault))

    async def _write(self, text: str) -> None:
        # Daphne applies no back-pressure: what a Bot does not read would fill the Host's memory.
        if self.scope["unsent"]() > limits.BACKLOG_BYTES:
            self.drop(Close.ABUSE)
        else:
            await self.base_send({"type": "websocket.send", "text": text})
