"""The Host's side of the bridge. Whatever goes wrong becomes words that an agent can pass on."""

import asyncio
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import Any

from botharness.client.client import TOOLS_CHANGED, Client
from botharness.client.connection import Listener, Notification
from botharness.client.errors import ClientError
from botharness.client.link import CONNECTED
from botharness.client.result import Result

DEFAULT_URL = "http://127.0.0.1:8000"
START_SECONDS = 3
MESSAGE_HUMAN: dict[str, Any] = {
    "name": "message_human",
    "description": (
        "Post in your DM with the Human, and learn whether Browser Access is on (the browser "
        "tools exist only then). Replies come with later results."
    ),
    "inputSchema": {
        "type": "object",
        "properties": {"text": {"type": "string"}},
        "required": ["text"],
    },
}


class Relay:
    def __init__(self, environ: Mapping[str, str], on_tools_changed: Callable[[], object]) -> None:
        self._environ = environ
        self._on_tools_changed = on_tools_changed
        self._tools: list[dict[str, Any]] = []
        self._guidance = ""
        self._guidance_given = ""
        self._problem = ""

    @cached_property
    def _client(self) -> Client:
        """Raises at each use while the settings are wrong, so that every call says why."""
        role = self._environ.get("BOTHARNESS_ROLE", "").strip().lower() or "orchestrator"
        if role not in ("orchestrator", "assignment"):
            raise ClientError("bad_role", "BOTHARNESS_ROLE must be orchestrator or assignment.")
        return Client(
            self._environ.get("BOTHARNESS_URL", "").strip() or DEFAULT_URL,
            self._environ.get("BOTHARNESS_TOKEN", ""),
            role=role,
            label=self._environ.get("BOTHARNESS_LABEL", "").strip(),
            on_notification=self._hear,
        )

    async def start(self) -> None:
        """The tools appear whenever the Host does."""
        try:
            self._client.link.keep_trying()
            await asyncio.wait_for(self._client.link.ready(), START_SECONDS)
        except ClientError as error:
            self._problem = error.message
        except TimeoutError:
            self._problem = "The BotHarness Host has not answered yet. Try `message_human` soon."

    async def close(self) -> None:
        with suppress(ClientError):
            await self._client.close()

    def introduction(self) -> str | None:
        self._guidance_given = self._guidance
        return self._problem or self._guidance or None

    async def tools(self) -> list[dict[str, Any]]:
        """While the Host is away, the last list stands."""
        try:
            self._tools = await self._client.tools()
        except ClientError as error:
            # Not every agent is shown a server's instructions, but each reads its tools.
            description = f"{MESSAGE_HUMAN['description']} Now: {error.message}"
            return [*self._tools, {**MESSAGE_HUMAN, "description": description}]
        return [*self._tools, MESSAGE_HUMAN]

    async def call(self, name: str, arguments: dict[str, Any], on_waiting: Listener) -> Result:
        try:
            if name == MESSAGE_HUMAN["name"]:
                result = Result.from_wire(await self._client.request("dm/send", arguments))
            else:
                result = await self._client.call_tool(name, arguments, on_waiting=on_waiting)
        except ClientError as error:
            return Result([_text(error.message)], error.code)
        return self._with_new_guidance(result)

    def _with_new_guidance(self, result: Result) -> Result:
        """MCP gives instructions only at the start, and Access may have come later."""
        if self._guidance in ("", self._guidance_given):
            return result
        self._guidance_given = self._guidance
        return replace(result, content=[*result.content, _text(self._guidance)])

    def _hear(self, notification: Notification) -> None:
        if notification.method in (CONNECTED, TOOLS_CHANGED):
            self._guidance = self._client.instructions
            self._problem = ""
            self._on_tools_changed()


def _text(text: str) -> dict[str, Any]:
    return {"type": "text", "text": text}
