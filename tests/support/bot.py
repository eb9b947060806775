"""Bots, through the Python client and through `botharness mcp`."""

import asyncio
from contextlib import AsyncExitStack, asynccontextmanager, suppress

import httpx
import pytest

from botharness.client import Client, Result
from tests.support.host import COMMAND, PATIENCE
from tests.support.human import Human, unique


class Bot(Client):
    """One session, that knows its Host, its Human and its own name."""

    def __init__(self, host, name, token, **options):
        super().__init__(host.url, token, **options)
        self.host, self.name, self.token = host, name, token
        self.human = Human.of(host)
        self.files_folder = host.home / "files" / name

    async def request(self, method, params=None, listener=None):
        async with asyncio.timeout(3 * PATIENCE):
            return await super().request(method, params, listener)

    async def notification(self, method=None):
        return await asyncio.wait_for(super().notification(method), PATIENCE)

    def start(self, name, /, **arguments):
        """A call, as a task."""
        return asyncio.create_task(self.call(name, **arguments))

    async def do(self, name, /, **arguments):
        """A call that must succeed."""
        result = await self.call(name, **arguments)
        assert result.ok, result
        return result

    async def open(self, url):
        return await self.do("browser_open", url=url)

    async def observe(self, **arguments):
        return await self.do("browser_observe", **arguments)

    async def ref(self, role, name=None):
        """From a fresh observation of the whole page."""
        return (await self.observe(max_chars=1_000_000)).ref(role, name)

    async def get_allowed(self):
        """By one `browser_files` call, which starts no browser. Auto-allow or a rule will do."""
        waiting = asyncio.Event()
        call = asyncio.create_task(
            self.call_tool("browser_files", {}, on_waiting=lambda _: waiting.set())
        )
        call.add_done_callback(lambda _: waiting.set())
        await waiting.wait()
        if not call.done():
            await self.human.allow_once(self)
            await self.notification("notifications/approval_pending")
        assert (await call).ok, call.result()

    def drop_socket(self):
        """As a network would. The client then reconnects by itself."""
        self.link.connection.socket.transport.abort()

    def audit(self):
        """This Bot's rows, oldest first. The newest may be a moment late."""
        return [row for row in self.host.audit() if row["bot"] == self.name]


@pytest.fixture
async def make_bot(request):
    """`await make_bot(host=shared, access=True, allowed=True, profile="default", role=, label=)`

    `await make_bot(of=bot)` opens another session of that Bot.
    """

    async def make(
        host=None, *, of=None, name=None, access=True, allowed=True, profile="default", **options
    ):
        if of:
            host, name, token = of.host, of.name, of.token
        else:
            host, name = host or request.getfixturevalue("host"), name or unique("bot")
            token = await Human.of(host).create_bot(name, access=access, profile=profile)
            stack.push_async_callback(_delete, host, name)
        bot = await stack.enter_async_context(Bot(host, name, token, **options))
        if allowed and bot.access:
            await bot.get_allowed()
        return bot

    async with AsyncExitStack() as stack:
        yield make


async def _delete(host, name):
    """So that its tabs do not pile up. The test may have deleted it, or stopped its Host."""
    with suppress(httpx.TransportError):
        await Human.of(host).post(f"/bots/{name}/delete/")


@pytest.fixture
async def bot(host, make_bot):
    """Access on, connected and allowed."""
    return await make_bot(host)


class Agent:
    """An MCP client, whose `call` gives the same Result as a Bot's."""

    def __init__(self, mcp):
        self.mcp = mcp

    async def call_tool(self, name, arguments, **options):
        reply = await self.mcp.call_tool(name, arguments, **options)
        code = (reply.meta or {}).get("botharness/code", "error") if reply.is_error else None
        return Result([block.model_dump(by_alias=True) for block in reply.content], code)

    async def tool_names(self):
        return [tool.name for tool in (await self.mcp.list_tools()).tools]

    call, start, do, open, observe, ref = (
        Bot.call,
        Bot.start,
        Bot.do,
        Bot.open,
        Bot.observe,
        Bot.ref,
    )


@asynccontextmanager
async def mcp_agent(url, token, *, env=None, **options):
    """`botharness mcp` under the SDK's client. `mode="legacy"` asks for an older revision."""
    import mcp  # Slow, and most test processes never need it.

    server = mcp.StdioServerParameters(
        command=COMMAND[0],
        args=[*COMMAND[1:], "mcp"],
        env={"BOTHARNESS_URL": url, "BOTHARNESS_TOKEN": token, **(env or {})},
    )
    async with mcp.Client(server, read_timeout_seconds=3 * PATIENCE, **options) as client:
        yield Agent(client)
