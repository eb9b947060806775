"""Ways to tell whether a call ran, to hold one while it runs, and to speak the raw protocol."""

import asyncio
import itertools
import json
import re

import pytest
import websockets

from tests.support.host import PATIENCE
from tests.support.human import eventually

COUNTER = """<title>Counter</title><button onclick="out.textContent = ++window.n">Count</button>
<p>Clicks: <span id=out>0</span></p><script>window.n = 0</script>"""


@pytest.fixture
async def button(bot, site):
    """The ref of a button on the Bot's page, whose `clicks` can be read."""
    return await open_counter(bot, site)


async def open_counter(bot, site):
    return (await bot.open(site.page(COUNTER))).ref("button", "Count")


async def clicks(bot):
    return int(re.search(r"Clicks: (\d+)", (await bot.observe()).text)[1])


async def running(bot, site):
    """A call that is under way in the browser, and stays so until something stops it."""
    url = site.page("<p>Late")
    call = bot.start("browser_open", url=f"{url}?delay=60000")
    await eventually(lambda: asyncio.to_thread(site.hits, url), "the page to be requested")
    return call


class Hold:
    """Gives a page `hold()`, which blocks its script until the test lets go."""

    def __init__(self, bot, site):
        self.site, self.name = site, f"{bot.name}-hold"
        self.url = site.page("", name=self.name, status=404)
        self.script = f"""<script>
        const get = (url, r = new XMLHttpRequest()) => (r.open("GET", url, false), r.send(), r);
        function hold() {{ while (get("{self.url}?delay=100").status != 200); }}</script>"""

    async def holding(self):
        """Returns once the page has gone round three more times."""
        before = len(self.site.hits(self.url))
        await eventually(lambda: asyncio.to_thread(lambda: self.site.hits(self.url)[before + 2 :]))

    def let_go(self):
        self.site.page("", name=self.name)


async def arrived(bot, name, /, **arguments):
    """A call that the Host has taken in. It handles a socket's requests in order."""
    call = bot.start(name, **arguments)
    await asyncio.create_task(bot.request("session/status"))
    return call


async def audited(bot, tool, count=1):
    """The Bot's finished rows for a tool or event, once there are this many."""

    async def rows():
        found = await asyncio.to_thread(bot.audit)
        found = [row for row in found if row["tool"] == tool and row["outcome"] != "running"]
        return len(found) >= count and found

    return await eventually(rows, f"{count} {tool} rows")


class Wire:
    """A Bot's socket with no client around it."""

    def __init__(self, socket):
        self.socket = socket
        self.ids = itertools.count(1)
        self.unclaimed = []

    async def send(self, method, params=None):
        request_id = next(self.ids)
        request = {"jsonrpc": "2.0", "id": request_id, "method": method, "params": params}
        await self.socket.send(json.dumps(request))
        return request_id

    async def answer(self, request_id):
        async with asyncio.timeout(PATIENCE):
            while True:
                for message in self.unclaimed:
                    if message.get("id", "a notification") == request_id:
                        self.unclaimed.remove(message)
                        return message
                self.unclaimed.append(json.loads(await self.socket.recv()))

    async def ask(self, method, params=None):
        return await self.answer(await self.send(method, params))

    async def open(self, **params):
        return (await self.ask("session/open", {"role": "orchestrator", **params}))["result"]

    async def start(self, name, **arguments):
        return await self.send("tools/call", {"name": name, "arguments": arguments})

    async def call(self, name, **arguments):
        """The code that the call ends with, or "ok"."""
        return await self.code(await self.start(name, **arguments))

    async def code(self, request_id):
        message = await self.answer(request_id)
        if "error" in message:
            return message["error"]["data"]["code"]
        return message["result"].get("code", "ok")

    async def close_code(self):
        async with asyncio.timeout(PATIENCE):
            with pytest.raises(websockets.ConnectionClosed):  # noqa: PT012
                while True:
                    await self.socket.recv()
        return self.socket.close_code


@pytest.fixture
async def wire():
    """`await wire(bot)`: another socket with that Bot's token, and no session yet."""
    sockets = []

    async def connect(bot, token=None, **options):
        socket = await websockets.connect(
            f"{bot.host.ws_url}/ws/bot/",
            additional_headers={"Authorization": f"Bearer {token or bot.token}"},
            proxy=None,
            max_size=None,
            **options,
        )
        sockets.append(socket)
        return Wire(socket)

    yield connect
    for socket in sockets:
        socket.transport.abort()
