"""One session of one Bot."""

import asyncio
from collections import deque
from typing import TYPE_CHECKING, Any, Self

from botharness.client.connection import Listener, Notification
from botharness.client.endpoint import Endpoint
from botharness.client.errors import ClientError
from botharness.client.link import CONNECTED, Link
from botharness.client.result import Result

if TYPE_CHECKING:
    import httpx

TOOLS_CHANGED = "notifications/tools/list_changed"


class Client:
    """Use it with `async with`. Calls may overlap, and cancelling one cancels it on the Host."""

    def __init__(
        self,
        url: str,
        token: str,
        *,
        role: str = "orchestrator",
        label: str = "",
        resume: str = "",
        on_notification: Listener | None = None,
    ) -> None:
        self._endpoint = Endpoint(url, token)
        given = {"role": role, "label": label, "resume": resume}
        self.link = Link(self._endpoint, {k: v for k, v in given.items() if v}, self._hear)
        self._on_notification = on_notification
        self._unread: deque[Notification] = deque(maxlen=1000)
        self._heard = asyncio.Event()
        self.session = ""
        self.access = False
        #: The guidance to give the agent. Empty without Access.
        self.instructions = ""

    async def __aenter__(self) -> Self:
        await self.link.ready()
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.close()

    async def close(self, *, end_session: bool = True) -> None:
        """A session that is not ended can be reopened with `resume` for two minutes."""
        await self.link.close(end_session=end_session)

    @property
    def resume(self) -> str:
        """The secret that reopens this session, with its grant."""
        return str(self.link.opening.get("resume", ""))

    async def request(
        self, method: str, params: dict[str, Any] | None = None, listener: Listener | None = None
    ) -> dict[str, Any]:
        connection = await self.link.ready()
        return await connection.request(method, params or {}, listener)

    async def tools(self) -> list[dict[str, Any]]:
        return list((await self.request("tools/list"))["tools"])

    async def call(self, name: str, /, **arguments: Any) -> Result:
        return await self.call_tool(name, arguments)

    async def call_tool(
        self, name: str, arguments: dict[str, Any], *, on_waiting: Listener | None = None
    ) -> Result:
        """`on_waiting` is told when the call starts to wait for a Human."""
        params = {"name": name, "arguments": arguments}
        return Result.from_wire(await self.request("tools/call", params, on_waiting))

    async def send_message(self, text: str) -> Result:
        """Posts in the Bot DM. It works without Access."""
        return Result.from_wire(await self.request("dm/send", {"text": text}))

    async def notification(self, method: str | None = None) -> Notification:
        """Takes the oldest unread notification, of this method if given, waiting if need be."""
        while True:
            for notification in self._unread:
                if method in (None, notification.method):
                    self._unread.remove(notification)
                    return notification
            self._heard.clear()
            await self._heard.wait()

    def _hear(self, notification: Notification) -> None:
        if notification.method in (CONNECTED, TOOLS_CHANGED):
            self.session = notification.params.get("session", self.session)
            self.access = notification.params["access"]
            self.instructions = notification.params["instructions"]
        if notification.method != CONNECTED:
            self._unread.append(notification)
            self._heard.set()
        if self._on_notification:
            self._on_notification(notification)

    async def files(self) -> list[dict[str, Any]]:
        """The `path`, `size` and `modified` of the files in the Bot's folder."""
        return list((await self._http("GET", "")).json()["files"])

    async def put_file(self, path: str, content: bytes) -> None:
        await self._http("PUT", _named(path), content)

    async def get_file(self, path: str) -> bytes:
        return (await self._http("GET", _named(path))).content

    async def delete_file(self, path: str) -> None:
        await self._http("DELETE", _named(path))

    async def _http(self, method: str, path: str, content: bytes | None = None) -> "httpx.Response":
        from botharness.client import files  # Here, so that no MCP bridge pays for httpx.

        return await files.request(self._endpoint, method, path, content)


def _named(path: str) -> str:
    if not path:
        raise ClientError("invalid_arguments", "Name a file in the Bot's folder.")
    return path
