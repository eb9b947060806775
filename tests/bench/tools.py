"""Every tool, through WebSocket and MCP, on Local and Container."""

import asyncio

from tests.bench.container import container_host
from tests.bench.drivers import REST
from tests.bench.measure import Times, met, shows, table


class Round:
    """One timed and checked call of each tool."""

    def __init__(self, caller, site, times):
        self.caller, self.site, self.times = caller, site, times

    async def step(self, tool, expected, label=None, **arguments):
        with self.times.of(label or tool):
            result = await self.caller.do(f"browser_{tool}", **arguments)
        return shows(result, expected)

    async def run(self):
        page = await self.step("open", "Ready.", url=f"{self.site}/workbench.html")
        refs = {control.name: control.ref for control in page.controls()}
        for part in (self.acting, self.reading, self.moving):
            await part(refs)
        await self.asking()

    async def acting(self, refs):
        step = self.step
        await step("click", "Clicked 1 times.", ref=refs["Count"])
        await step("type", "Holds 12", ref=refs["Note"], text="twelve chars")
        await step("fill", "Chose L", fields=[{"ref": refs["Size"], "value": "L"}])
        await step("press_key", "Escaped", key="Escape")
        await step("hover", "Hovered", ref=refs["Menu"])
        await step("drag", "Dropped", **{"from": refs["Card"], "to": refs["Bin"]})
        await step("upload", "Got 7 bytes", path="receipt.txt", ref=refs["Receipt"])
        await self.caller.do("browser_click", ref=refs["Ask"])
        await step("dialog", "Answered true", accept=True)

    async def reading(self, refs):
        await self.step("observe", "Answered true")
        await self.step("wait", "It is there", text="Answered true")
        await self.step("files", "Paid 12", path="receipt.txt")
        assert (await self.step("screenshot", "")).images

    async def moving(self, refs):
        step, other = self.step, f"{self.site}/counter.html"
        await step("scroll", "Scrolled down", direction="down")
        await step("tabs", "Ready.", "tabs: open", action="open", url=other)
        await step("tabs", other, "tabs: list", action="list")
        await step("tabs", "workbench", "tabs: close", action="close")
        await self.caller.open(other)
        await step("history", "Receipt", action="back")

    async def asking(self):
        human, name = self.caller.human, self.caller.name
        call = asyncio.create_task(self.caller.do("browser_ask_human", reason="Please sign in."))
        card = await human.card(name)
        with self.times.of("ask_human, from the answer"):
            await human.answer(name, "done", card)
            result = await call
        shows(result, "Receipt")


async def measure(stage, connect, places):
    """The Targets take turns, so that both meet the same machine."""
    rounds = [Round(await connect(host), site, Times()) for host, site in places]
    for one in rounds:
        one.caller.files_folder.mkdir(parents=True, exist_ok=True)
        (one.caller.files_folder / "receipt.txt").write_text("Paid 12")
        await Round(one.caller, one.site, Times()).run()
    for one in rounds * stage.size(15, 1):
        await asyncio.sleep(stage.size(REST, 0))
        await one.run()
    for one in rounds:
        await one.caller.human.stop_browser(one.caller.name)
    return [one.times for one in rounds]


async def run(stage):
    places = [(stage.host(), stage.site), container_host(stage)]
    doors = [await measure(stage, connect, places) for connect in (stage.bot, stage.agent)]
    local, container = zip(*doors, strict=True)
    rows = []
    for tool in local[0]:
        extra = container[0].median(tool) - local[0].median(tool)
        rows.append(
            (tool, *(t.median(tool) for t in local + container), f"{extra:+.1f}", met(extra <= 3))
        )
    heads = [
        f"{target}, {door}" for target in ("Local", "Container") for door in ("WebSocket", "MCP")
    ]
    table("Every tool", ["Tool", *heads, "Container's extra", "Within 3 ms"], rows)
