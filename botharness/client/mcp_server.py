"""The MCP side of the bridge: the SDK's low-level server, for old and new protocol revisions."""

import asyncio
import os
import signal
from collections.abc import Coroutine, Mapping
from importlib.metadata import version
from itertools import count
from typing import Any

from mcp import types
from mcp.server import CallNext, HandlerResult, NotificationOptions, Server, ServerRequestContext
from mcp.server.session import ServerSession
from mcp.server.stdio import stdio_server
from mcp.server.subscriptions import InMemorySubscriptionBus, ListenHandler, ToolsListChanged

from botharness.client.connection import Notification
from botharness.client.mcp_relay import Relay

PROGRESS_SECONDS = 5

Context = ServerRequestContext[Any, Any]


class Bridge:
    def __init__(self, environ: Mapping[str, str]) -> None:
        self._relay = Relay(environ, on_tools_changed=lambda: self._spawn(self._announce_tools()))
        self._bus = InMemorySubscriptionBus()
        #: Before revision 2026-07-28, changes go to the session and not to a subscription.
        self._legacy: ServerSession | None = None
        self._tasks: set[asyncio.Task[None]] = set()
        self._server: Server[Any] = Server(
            "botharness",
            version=version("botharness"),
            title="BotHarness Browser",
            on_list_tools=self._list_tools,
            on_call_tool=self._call_tool,
            on_subscriptions_listen=ListenHandler(self._bus),
        )
        self._server.middleware = [self._introduce]
        self._options = self._server.create_initialization_options(
            NotificationOptions(tools_changed=True)
        )

    async def run(self) -> None:
        for number in (signal.SIGTERM, signal.SIGINT):
            asyncio.get_running_loop().add_signal_handler(number, lambda: self._spawn(self._quit()))
        await self._relay.start()
        try:
            async with stdio_server() as (read, write):
                await self._server.run(read, write, self._options)
        finally:
            await self._relay.close()

    async def _quit(self) -> None:
        await self._relay.close()
        os._exit(0)  # The SDK's thread is blocked on standard input, and cannot be joined.

    async def _introduce(self, ctx: Context, call_next: CallNext) -> HandlerResult:
        if ctx.method in ("initialize", "server/discover"):
            self._server.instructions = self._options.instructions = self._relay.introduction()
        elif ctx.method == "notifications/initialized":
            self._legacy = ctx.session
        return await call_next(ctx)

    async def _list_tools(self, ctx: Context, params: object) -> types.ListToolsResult:
        tools = await self._relay.tools()
        return types.ListToolsResult(tools=[types.Tool.model_validate(tool) for tool in tools])

    async def _call_tool(
        self, ctx: Context, params: types.CallToolRequestParams
    ) -> types.CallToolResult:
        reporters: list[asyncio.Task[None]] = []
        ticks = count(1)

        async def report(message: str) -> None:
            for tick in ticks:
                await ctx.session.report_progress(tick, message=message)
                await asyncio.sleep(PROGRESS_SECONDS)

        def stop_reporting() -> None:
            while reporters:
                reporters.pop().cancel()

        def waiting(notification: Notification) -> None:
            stop_reporting()
            reporters.append(self._spawn(report(notification.params["message"])))

        try:
            result = await self._relay.call(params.name, params.arguments or {}, waiting)
        finally:
            stop_reporting()
        failure = {} if result.ok else {"_meta": {"botharness/code": result.code}}
        return types.CallToolResult.model_validate(
            {"content": result.content, "isError": not result.ok, **failure}
        )

    async def _announce_tools(self) -> None:
        await self._bus.publish(ToolsListChanged())
        if self._legacy:
            await self._legacy.send_tool_list_changed()

    def _spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task


async def serve(environ: Mapping[str, str]) -> None:
    await Bridge(environ).run()
