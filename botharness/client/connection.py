"""JSON-RPC over one socket. When the socket goes, so does every request on it."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from typing import Any

import orjson
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, InvalidStatus, WebSocketException

from botharness.client.endpoint import Endpoint
from botharness.client.errors import ClientError

MAX_REQUEST_BYTES = 1024 * 1024
CONNECT_SECONDS = 10


@dataclass(frozen=True)
class Notification:
    method: str
    params: dict[str, Any]


Listener = Callable[[Notification], None]


@dataclass(frozen=True)
class _Pending:
    reply: asyncio.Future[dict[str, Any] | None]
    listener: Listener | None


async def dial(endpoint: Endpoint) -> ClientConnection:
    try:
        return await connect(
            endpoint.socket_url,
            additional_headers=endpoint.headers,
            proxy=None if endpoint.local else True,
            open_timeout=CONNECT_SECONDS,
            close_timeout=2,
            compression=None,
            max_size=None,
        )
    except InvalidStatus as error:
        if error.response.status_code in (401, 403):
            raise endpoint.refused() from None
        raise endpoint.unreachable(f"it answered HTTP {error.response.status_code}") from None
    except (OSError, WebSocketException) as error:
        raise endpoint.unreachable(error) from None


class Connection:
    def __init__(self, socket: ClientConnection, listener: Listener) -> None:
        self.socket = socket
        self._listener = listener
        self._ids = count(1)
        self._pending: dict[int, _Pending] = {}
        self._cancellations: set[asyncio.Task[None]] = set()
        #: Done once the socket has closed.
        self.reader = asyncio.create_task(self._read())

    async def request(
        self, method: str, params: dict[str, Any], listener: Listener | None = None
    ) -> dict[str, Any]:
        """`listener` hears the notifications about this request."""
        id = next(self._ids)
        data = _encode({"id": id, "method": method, "params": params})
        pending = self._pending[id] = _Pending(asyncio.get_running_loop().create_future(), listener)
        try:
            await self.socket.send(data, text=True)
            reply = await pending.reply
        except ConnectionClosed:
            reply = None
        except asyncio.CancelledError:
            self._cancel(id)
            raise
        finally:
            del self._pending[id]
        return self._result(reply)

    def _result(self, reply: dict[str, Any] | None) -> dict[str, Any]:
        if reply is None:
            reason = f" ({self.socket.close_reason})" if self.socket.close_reason else ""
            raise ClientError(
                "connection_lost",
                f"The connection to the BotHarness Host was lost during this call{reason}. It may "
                "or may not have run, and it will not be repeated: observe before you act again.",
            )
        if error := reply.get("error"):
            raise ClientError(error.get("data", {}).get("code", "error"), error["message"])
        return dict(reply["result"])

    def _cancel(self, id: int) -> None:
        async def send() -> None:
            message = {"method": "notifications/cancelled", "params": {"requestId": id}}
            with suppress(ConnectionClosed):
                await self.socket.send(_encode(message), text=True)

        # In a task of its own: a cancelled caller may not be allowed to await anything more.
        task = asyncio.create_task(send())
        self._cancellations.add(task)
        task.add_done_callback(self._cancellations.discard)

    async def _read(self) -> None:
        try:
            with suppress(ConnectionClosed):
                while True:
                    self._dispatch(orjson.loads(await self.socket.recv(decode=False)))
        finally:
            for pending in self._pending.values():
                if not pending.reply.done():
                    pending.reply.set_result(None)

    def _dispatch(self, message: dict[str, Any]) -> None:
        if "method" in message:
            self._notify(Notification(message["method"], message.get("params", {})))
        elif (pending := self._pending.get(message["id"])) and not pending.reply.done():
            pending.reply.set_result(message)

    def _notify(self, notification: Notification) -> None:
        # Through the loop, so that a listener that raises cannot stop the reader.
        loop = asyncio.get_running_loop()
        loop.call_soon(self._listener, notification)
        pending = self._pending.get(notification.params.get("requestId", 0))
        if pending and pending.listener:
            loop.call_soon(pending.listener, notification)


def _encode(message: dict[str, Any]) -> bytes:
    try:
        data = orjson.dumps({"jsonrpc": "2.0", **message})
    except TypeError as error:
        raise ClientError("invalid_arguments", f"The arguments are not JSON: {error}.") from None
    if len(data) > MAX_REQUEST_BYTES:
        raise ClientError("too_large", "A request may be 1 MiB at most. Send less at a time.")
    return data
