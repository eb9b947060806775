"""The container's Selkies viewer, for a ticket. What it serves is not trusted."""

import asyncio
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

from channels.consumer import get_handler_name
from channels.generic.http import AsyncHttpConsumer
from channels.generic.websocket import AsyncWebsocketConsumer
from websockets.asyncio.client import ClientConnection
from websockets.exceptions import WebSocketException

from browser_plugin.limits import MIB
from browser_plugin.web import origins
from browser_plugin.web.desktop import traffic, upstream
from browser_plugin.web.desktop.tickets import Ticket
from browser_plugin.web.roles import Role

MOST_SOCKETS = 4

_GONE = upstream.Answer(404, "text/plain", b"This is not part of an open Desktop view.")
_PRELUDE = b"<script>%s</script>" % Path(__file__).with_name("prelude.js").read_bytes()
_HEAD = re.compile(rb"<head[^>]*>", re.IGNORECASE)
_CONTENT_TYPE = re.compile(r"[\w./+;= -]{1,100}", re.ASCII)


def _host(scope: dict[str, Any]) -> str:
    return bytes(dict(scope["headers"]).get(b"host", b"")).decode("latin1")


def _ticket(scope: dict[str, Any]) -> Ticket | None:
    ours = origins.host_is_ours(_host(scope))
    return Ticket.find(scope["url_route"]["kwargs"]["ticket"]) if ours else None


def _policy(host: str) -> str:
    """Without `allow-same-origin` its code has an origin of its own, with no cookie of ours."""
    sources = "'self' blob: data: 'unsafe-inline' 'unsafe-eval'"
    return (
        f"sandbox allow-scripts; default-src {sources} ws://{host} wss://{host}; "
        "form-action 'none'; frame-ancestors 'self'"
    )


class FilesProxy(AsyncHttpConsumer):  # type: ignore[misc]
    role = Role.TICKET
    channel_layer_alias = None

    async def http_request(self, message: dict[str, Any]) -> None:
        # No body is wanted, so none is gathered.
        await super().http_request({**message, "body": b""})

    async def handle(self, body: bytes) -> None:
        ticket, path = _ticket(self.scope), self.scope["url_route"]["kwargs"]["path"]
        if not (ticket and self.scope["method"] in ("GET", "HEAD") and traffic.is_served(path)):
            return await self._respond(_GONE, "default-src 'none'")
        answer = await upstream.get(ticket.screen.runtime.desktop, path)
        if answer.status != 200:
            answer = _GONE if answer.status == 404 else upstream.NO_ANSWER
        elif not path:
            page = _HEAD.sub(lambda head: head[0] + _PRELUDE, answer.body, count=1)
            answer = answer._replace(body=page)
        await self._respond(answer, _policy(_host(self.scope)))

    async def _respond(self, answer: upstream.Answer, policy: str) -> None:
        plain = _CONTENT_TYPE.fullmatch(answer.content_type)
        headers = {
            "Content-Type": answer.content_type if plain else "application/octet-stream",
            "Content-Length": str(len(answer.body)),
            "Content-Security-Policy": policy,
            "Access-Control-Allow-Origin": "*",
            "Cache-Control": "no-store",
            "Referrer-Policy": "no-referrer",
            "X-Content-Type-Options": "nosniff",
        }
        encoded = [(name.encode(), value.encode()) for name, value in headers.items()]
        await self.send_response(answer.status, answer.body, headers=encoded)


class StreamProxy(AsyncWebsocketConsumer):  # type: ignore[misc]
    role = Role.TICKET
    channel_layer_alias = None

    _ticket: Ticket
    _selkies: ClientConnection | None = None

    async def __call__(self, scope: dict[str, Any], receive: Any, send: Any) -> None:
        ticket = _ticket(scope)
        known = scope["url_route"]["kwargs"]["path"] in traffic.SOCKET_PATHS
        if not (ticket and known and len(ticket.watchers) < MOST_SOCKETS):
            await send({"type": "websocket.close"})
            return
        self._ticket, self._inbound = ticket, traffic.Inbound()
        self._news, self._drove = asyncio.Event(), False
        self._tasks: list[asyncio.Task[None]] = []
        ticket.watchers.add(self._news.set)
        try:
            await super().__call__(scope, receive, send)
        finally:
            ticket.watchers.discard(self._news.set)
            for task in self._tasks:
                task.cancel()
            await self._hang_up()

    async def dispatch(self, message: dict[str, Any]) -> None:
        # Channels' own dispatch first queues for the process's one sync thread.
        await getattr(self, get_handler_name(message))(message)

    async def connect(self) -> None:
        path = self.scope["url_route"]["kwargs"]["path"]
        try:
            self._selkies = await self._ticket.screen.connect(path)
        except (OSError, WebSocketException):
            await self.close()
            return
        await self.accept()
        self._tasks = [*map(asyncio.create_task, (self._pump(self._selkies), self._obey_ticket()))]

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        holder = self._ticket.holder
        message = self._inbound.admit(text_data or b"", gate_open=holder.gate_open)
        if message and self._ticket.valid:
            if traffic.acts(message):
                self._drove = True
                holder.human_acted()
            await self._forward(message)

    async def _forward(self, message: str) -> None:
        if self._selkies:
            with suppress(WebSocketException):
                await self._selkies.send(message)

    async def _pump(self, selkies: ClientConnection) -> None:
        with suppress(WebSocketException):
            async for message in selkies:
                if self._ticket.valid and traffic.reaches_human(message):
                    await self.send(
                        **{"text_data" if isinstance(message, str) else "bytes_data": message}
                    )
                # Selkies skips frames for a reader that lags, so the lag is handed on to it.
                while self.scope["unsent"]() > MIB:
                    await asyncio.sleep(0.02)
        await self.close()

    async def _obey_ticket(self) -> None:
        while self._ticket.valid:
            await self._news.wait()
            self._news.clear()
            await self._let_go()
        await self.close()
        await self._hang_up()

    async def _let_go(self) -> None:
        """Only after input: a view that was always read-only sends none, not even this."""
        if self._drove:
            self._drove = False
            for message in self._inbound.release():
                await self._forward(message)

    async def _hang_up(self) -> None:
        await self._let_go()
        if self._selkies:
            await self._selkies.close()
