"""Keeps one session open across sockets. It repeats the session's opening, and never a call."""

import asyncio
from typing import Any

from websockets.protocol import State

from botharness.client.connection import Connection, Listener, Notification, dial
from botharness.client.endpoint import Endpoint
from botharness.client.errors import ClientError

#: Sent by the client itself, with the result of `session/open`, each time a socket is ready.
CONNECTED = "client/connected"
#: The token was withdrawn, the session was resumed elsewhere, or a Human ended it.
_FINAL_CLOSE_CODES = (4401, 4409, 4410)
_FIRST_RETRY_SECONDS = 0.1
_LONGEST_RETRY_SECONDS = 5.0


class Link:
    def __init__(self, endpoint: Endpoint, opening: dict[str, Any], listener: Listener) -> None:
        self._endpoint = endpoint
        self.opening = opening
        self._listener = listener
        self.connection: Connection | None = None
        self._attempt: asyncio.Task[Connection] | None = None
        self._retrying: asyncio.Task[None] | None = None
        self._closed = False

    async def ready(self) -> Connection:
        """The open connection, or a new one. Simultaneous callers share one attempt."""
        if self._closed:
            raise ClientError("closed", "This client is closed. Make a new one.")
        if self.connection and self.connection.socket.state is State.OPEN:
            return self.connection
        if self._attempt is None or self._attempt.done():
            self._attempt = asyncio.create_task(self._connect())
            self._attempt.add_done_callback(lambda task: task.cancelled() or task.exception())
        return await asyncio.shield(self._attempt)

    async def _connect(self) -> Connection:
        if self.connection and self.connection.socket.close_code in _FINAL_CLOSE_CODES:
            self.opening.pop("resume", None)
        connection = Connection(await dial(self._endpoint), self._listener)
        try:
            opened = await connection.request("session/open", self.opening)
        except BaseException:
            await connection.socket.close()
            raise
        self.opening["resume"] = opened.pop("resume")
        self.connection = connection
        connection.reader.add_done_callback(lambda _: self._dropped(connection))
        self._listener(Notification(CONNECTED, opened))
        return connection

    def _dropped(self, connection: Connection) -> None:
        # Without waiting for the next call, which may come after the session has lapsed.
        if connection.socket.close_code not in _FINAL_CLOSE_CODES:
            self.keep_trying()

    def keep_trying(self) -> None:
        if not self._closed and (self._retrying is None or self._retrying.done()):
            self._retrying = asyncio.create_task(self._retry())

    async def _retry(self) -> None:
        delay = _FIRST_RETRY_SECONDS
        while True:
            await asyncio.sleep(delay)
            try:
                await self.ready()
                return
            except ClientError as error:
                if error.code == "bad_token":
                    return
            delay = min(delay * 2, _LONGEST_RETRY_SECONDS)

    async def close(self, *, end_session: bool) -> None:
        self._closed = True
        tasks = [task for task in (self._retrying, self._attempt) if task]
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        if connection := self.connection:
            async with connection.socket:
                if end_session:
                    farewell = asyncio.wait_for(connection.request("session/close", {}), 5)
                    await asyncio.gather(farewell, return_exceptions=True)
            await connection.reader
