"""The same work, in each product's own tools and by its shortest way."""

import asyncio
import json
import os
import re
import sys
from contextlib import AsyncExitStack, asynccontextmanager

import mcp

from botharness.client import Result
from tests.bench.measure import Times
from tests.support.bot import Agent
from tests.support.ui import QUIET, system_chromium

PEER_MODES = {"as shipped": [], "tuned": ["--timeout-settle", "0", "--snapshot-mode", "none"]}
PRODUCTS = ("ours", *PEER_MODES)
HEADS = ("BotHarness", *(f"Peer, {mode}" for mode in PEER_MODES), "Against the better")
TURNS = 3
#: Lets one product's Chrome finish its drawing and tidying before the next is timed, in seconds.
REST = 0.3


class Driver:
    def __init__(self, agent):
        self.agent = agent

    def ref(self, page, role, name):
        """The first whose role matches the pattern, and whose name begins so."""
        return self.refs(page, role, name)[0]

    async def see(self, result, expected):
        """An action's own result will do if it shows the effect. If not, the page is read."""
        return result if expected in result.text else await self.read()


class Ours(Driver):
    async def open(self, url):
        return await self.agent.do("browser_open", url=url, max_chars=1_000_000)

    async def read(self):
        return await self.agent.observe(max_chars=1_000_000)

    def refs(self, page, role, name=""):
        found = (one for one in page.controls() if re.fullmatch(role, one.role))
        return [one.ref for one in found if one.name.startswith(name)]

    def links(self, page):
        return len(page.controls("link"))

    async def click(self, ref):
        return await self.agent.do("browser_click", ref=ref)

    async def fill(self, values):
        fields = [{"ref": ref, "value": value} for ref, value in values.items()]
        await self.agent.do("browser_fill", fields=fields)

    async def type(self, ref, text):
        return await self.agent.do("browser_type", ref=ref, text=text)

    async def wait_for(self, text):
        return await self.agent.do("browser_wait", text=text, ms=45_000)

    async def press(self, key):
        return await self.agent.do("browser_press_key", key=key)

    async def screenshot(self):
        return await self.agent.do("browser_screenshot")

    async def stop_browser(self):
        await self.agent.human.stop_browser(self.agent.name)


class Peer(Driver):
    def __init__(self, agent, folder):
        super().__init__(agent)
        self.folder = folder

    async def see(self, result, expected):
        """As shipped, it leaves its snapshot in a file. Reading that is quicker than a call."""
        if link := re.search(r"\[Snapshot\]\((.+?)\)", result.text):
            result = Result([{"type": "text", "text": (self.folder / link[1]).read_text()}])
        return await super().see(result, expected)

    async def open(self, url):
        return await self.agent.do("browser_navigate", url=url)

    async def read(self):
        return await self.agent.do("browser_snapshot")

    def refs(self, page, role, name=""):
        named = re.escape(f' "{name}') if name else r"\b"
        return re.findall(rf"- '?{role}{named}.*?\[ref=(\w+)\]", page.text)

    def links(self, page):
        return len(re.findall(r"^\s*- '?link\b.*\[ref=", page.text, re.MULTILINE))

    async def click(self, ref):
        return await self.agent.do("browser_click", target=ref)

    async def fill(self, values):
        fields = [
            {"target": r, "name": r, "type": "textbox", "value": v} for r, v in values.items()
        ]
        await self.agent.do("browser_fill_form", fields=fields)

    async def type(self, ref, text):
        return await self.agent.do("browser_type", target=ref, text=text)

    async def wait_for(self, text):
        return await self.agent.do("browser_wait_for", text=text)

    async def press(self, key):
        return await self.agent.do("browser_press_key", key=key)

    async def screenshot(self):
        return await self.agent.do("browser_take_screenshot", type="jpeg", scale="css")

    async def stop_browser(self):
        await self.agent.do("browser_close")

    async def visible_words(self):
        script = r"() => `<<${[...new Set(document.body.innerText.match(/\w+/g))].join(' ')}>>`"
        result = await self.agent.do("browser_evaluate", function=script)
        return re.search("<<(.*?)>>", result.text)[1].split()


@asynccontextmanager
async def peer(folder, flags):
    (folder / "peer.json").write_text(json.dumps({"browser": {"launchOptions": {"args": QUIET}}}))
    arguments = [
        *("-m", "playwright", "mcp", "--headless", "--isolated", "--config", "peer.json"),
        *("--executable-path", system_chromium(), "--viewport-size", "1280x800", *flags),
        *(["--no-sandbox"] if os.geteuid() == 0 else []),
    ]
    server = mcp.StdioServerParameters(command=sys.executable, args=arguments, cwd=folder)
    async with mcp.Client(server, read_timeout_seconds=180) as client:
        await client.list_tools()
        yield Peer(Agent(client), folder)


@asynccontextmanager
async def started(stage, *products):
    """A driver for each name. Ours share one Host, as the agents of one owner do."""
    async with AsyncExitStack() as stack:
        if "ours" in products:
            host = stage.host()
            stack.callback(host.stop)
        yield [
            Ours(await stage.agent(host, stack))
            if product == "ours"
            else await stack.enter_async_context(peer(stage.folder, PEER_MODES[product]))
            for product in products
        ]


async def in_turns(stage, drivers, *works):
    """Each driver's times. They take turns at each work, so that all meet the same machine."""
    results = [Times() for _ in drivers]
    for work in works:
        for turn in range(stage.size(TURNS, 1) + 1):
            for driver, times in zip(drivers, results, strict=True):
                await work(stage, driver, times if turn else Times())  # The first warms caches.
                await driver.open(f"{stage.site}/blank.html")
                await asyncio.sleep(stage.size(REST, 0))
    return results
