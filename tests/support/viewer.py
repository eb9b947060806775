"""A Human's viewer, straight on the socket."""

import asyncio
import json
from contextlib import AsyncExitStack, asynccontextmanager, suppress

import pytest
from websockets import ConnectionClosed

from tests.support.host import PATIENCE
from tests.support.human import eventually, name_of


class Viewer:
    def __init__(self, socket, draws=True):
        self.socket, self.draws = socket, draws
        self.state, self.events = {}, []
        self.frames, self.jpeg = 0, None
        self.news = asyncio.Event()

    async def read(self):
        with suppress(ConnectionClosed):
            async for message in self.socket:
                if isinstance(message, bytes):
                    self.frames, self.jpeg = self.frames + 1, message
                    if self.draws:
                        await self.send("shown")
                elif (event := json.loads(message))["type"] == "state":
                    self.state = event
                else:
                    self.events.append(event)
                self.news.set()

    async def until(self, check):
        try:
            async with asyncio.timeout(PATIENCE):
                while not (value := check()):
                    self.news.clear()
                    await self.news.wait()
        except TimeoutError:
            pytest.fail(f"Gave up at {self.state}, after {self.events} and {self.frames} frames")
        return value

    async def shows(self, **expected):
        await self.until(lambda: self.state and expected.items() <= self.state.items())

    async def event(self, kind):
        """Takes the oldest of this kind, waiting if need be."""
        found = await self.until(lambda: next((e for e in self.events if e["type"] == kind), None))
        self.events.remove(found)
        return found

    async def notice(self):
        return (await self.event("notice"))["text"]

    async def frame(self):
        return await self.until(lambda: self.jpeg)

    async def closed(self):
        await asyncio.wait_for(self.socket.wait_closed(), PATIENCE)
        return self.socket.close_code

    @property
    def url(self):
        tabs = self.state.get("tabs", ())
        return next((tab["url"] for tab in tabs if tab["id"] == self.state["tab"]), None)

    async def send(self, kind, **fields):
        await self.socket.send(json.dumps({"type": kind, **fields}))

    async def drive(self):
        await self.send("drive")
        await self.shows(gate="open")

    async def click(self, x, y, **more):
        for action in ("move", "down", "up"):
            await self.send("mouse", action=action, x=x, y=y, **more)

    async def press(self, key, **more):
        for action in ("down", "up"):
            await self.send("key", action=action, key=key, **more)

    async def prompt(self, kind):
        await self.until(lambda: (self.state.get("prompt") or {}).get("type") == kind)
        return self.state["prompt"]

    async def answer(self, kind, accept=True, **fields):
        await self.send("answer", to=(await self.prompt(kind))["id"], accept=accept, **fields)


@asynccontextmanager
async def watching(human, bot, *, view="viewer", draws=True):
    async with human.socket(f"/ws/{view}/{name_of(bot)}/") as socket:
        viewer = Viewer(socket, draws)
        reading = asyncio.create_task(viewer.read())
        try:
            yield viewer
        finally:
            reading.cancel()


@pytest.fixture
async def watch():
    """`await watch(bot, human=its own, view="viewer" or "desktop", draws=True)`"""
    async with AsyncExitStack() as stack:

        async def open_view(bot, human=None, **options):
            viewer = await stack.enter_async_context(watching(human or bot.human, bot, **options))
            await viewer.until(lambda: viewer.state)
            return viewer

        yield open_view


async def sees(bot, text):
    """Waits until the Bot's page has this text, and gives the observation."""

    async def look():
        page = await bot.call("browser_observe")
        return page if text in page.text else None

    try:
        return await eventually(look, repr(text), PATIENCE / 2)
    except AssertionError:
        pytest.fail(f"{text!r} never came to {await bot.call('browser_observe')!r}")


async def audited(bot, tool):
    async def rows():
        return [row for row in await asyncio.to_thread(bot.audit) if row["tool"] == tool]

    return await eventually(rows, f"a row for {tool}")
