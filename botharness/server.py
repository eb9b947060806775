"""Daphne on the running event loop, with the bounds that it lacks.

Importing this module installs Twisted's reactor, so import it on the loop that will serve.
"""

import asyncio

from twisted.internet import asyncioreactor

asyncioreactor.install(asyncio.get_running_loop())  # type: ignore[no-untyped-call]

import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any, cast

import twisted.internet.reactor
from autobahn.websocket.types import ConnectionDeny, ConnectionRequest
from daphne.http_protocol import HTTPFactory, WebRequest
from daphne.server import Server
from daphne.ws_protocol import WebSocketProtocol

from browser_plugin import limits
from browser_plugin.web import origins

MIB = 1024 * 1024
#: Above the Bot API's own limit, so that it can answer an oversized message in words.
MAX_INBOUND_MESSAGE = limits.SOCKET_BYTES
#: A peer that has left this much unread is dropped.
MAX_UNSENT = 128 * MIB
#: Above the largest file that a Bot may put, for the same reason as the message limit.
MAX_REQUEST_BODY = 80 * MIB

reactor = cast(Any, twisted.internet.reactor)


def _unsent(tcp: Any) -> int:
    """Bytes that wait for the peer to read. Twisted has no public name for this."""
    return int(len(tcp.dataBuffer) - tcp.offset + tcp._tempDataLen)


class BoundedSocket(WebSocketProtocol):  # type: ignore[misc]
    def onConnect(self, request: ConnectionRequest) -> object:
        # Here, since an application can only refuse with 403, which tells a Bot its token is wrong.
        if not origins.host_is_ours(request.headers.get("host", "")):
            reason = "Unknown host name: see the public_url setting"
            raise ConnectionDeny(400, reason)  # type: ignore[no-untyped-call]
        return super().onConnect(request)

    def unsent(self) -> int:
        return _unsent(self.transport)

    def serverSend(self, content: str | bytes, binary: bool = False) -> None:
        if self.state not in (self.STATE_OPEN, self.STATE_CONNECTING):
            return
        if self.unsent() > MAX_UNSENT:
            self.dropConnection(abort=True)
            return
        # Autobahn has one cap for both directions, and results may be far larger than requests.
        self.maxMessagePayloadSize = 0
        try:
            super().serverSend(content, binary)
        finally:
            self.maxMessagePayloadSize = MAX_INBOUND_MESSAGE


class BoundedRequest(WebRequest):  # type: ignore[misc]
    """Twisted stores a whole body before the application may look at who sent it."""

    received = 0
    refused = False

    def gotLength(self, length: int | None) -> None:
        super().gotLength(length)
        self._parsePOSTFormSubmission = False  # Django parses forms, off the loop.
        self.channel.transport.setTcpNoDelay(True)
        self._refuse_past_limit(length or 0)

    def handleContentChunk(self, data: bytes) -> None:
        self.received += len(data)
        self._refuse_past_limit(self.received)
        if not self.refused:
            super().handleContentChunk(data)

    def process(self) -> None:
        if not self.refused:
            super().process()

    def _refuse_past_limit(self, size: int) -> None:
        if size > MAX_REQUEST_BODY and not self.refused:
            self.refused = True
            text = b"The request is too large. A file may be 64 MiB at most."
            head = b"HTTP/1.1 413 Content Too Large\r\nConnection: close\r\nContent-Length: %d"
            self.channel.transport.write(head % len(text) + b"\r\n\r\n" + text)
            self.channel.loseConnection()


class BoundedFactory(HTTPFactory):  # type: ignore[misc]
    def buildProtocol(self, addr: object) -> object:
        channel = super().buildProtocol(addr)
        channel.requestFactory = BoundedRequest
        return channel


class HostServer(Server):  # type: ignore[misc]
    def __init__(self, application: object) -> None:
        super().__init__(
            application,
            endpoints=["the adopted socket"],
            request_buffer_size=MIB,
            websocket_timeout=-1,
            websocket_max_message_size=MAX_INBOUND_MESSAGE,
            websocket_max_frame_size=MAX_INBOUND_MESSAGE,
            server_name="botharness",
        )
        # With these, run() only builds the factories: the socket and the loop are already ours.
        self.endpoints: list[str] = []
        self.abort_start = True
        self.run()
        self.ws_factory.protocol = BoundedSocket

    def create_application(self, protocol: object, scope: dict[str, Any]) -> object:
        if isinstance(protocol, BoundedSocket):
            scope["unsent"] = protocol.unsent
        return super().create_application(protocol, scope)

    async def handle_reply(self, protocol: Any, message: dict[str, Any]) -> None:
        await super().handle_reply(protocol, message)
        # A streamed response keeps pace with its reader, rather than gather in memory.
        if message.get("more_body"):
            while protocol.channel and _unsent(protocol.channel.transport) > MIB:
                await asyncio.sleep(0.005)

    def _applications(self, kind: type) -> list[asyncio.Task[None]]:
        of_kind = (each for peer, each in self.connections.items() if isinstance(peer, kind))
        return [task for each in of_kind if (task := each.get("application_instance"))]

    async def end_applications(self) -> None:
        # Django's handler, once cancelled, leaves tasks behind that end in a logged traceback.
        if requests := self._applications(WebRequest):
            await asyncio.wait(requests, timeout=2)
        tasks = self._applications(object)
        for task in tasks:
            task.cancel()
        if tasks:
            await asyncio.wait(tasks, timeout=5)


@asynccontextmanager
async def serving(application: object, listener: socket.socket) -> AsyncIterator[None]:
    server = HostServer(application)
    reactor.startRunning(installSignalHandlers=False)
    port = reactor.adoptStreamPort(listener.fileno(), listener.family, BoundedFactory(server))
    try:
        yield
    finally:
        port.stopListening()
        await server.end_applications()
