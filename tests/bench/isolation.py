"""One Bot's clicks, while something heavy happens next to it."""

import asyncio
import time

from tests.bench import million
from tests.bench.load import Clicker
from tests.bench.measure import Times, table
from tests.bench.pages import DOCS


async def run(stage):
    host = stage.host(start=False)
    million.plant(host, stage.size(300_000, 5000))
    host.start()
    clicker, near = await Clicker.start(stage, host), await stage.bot(host)
    apart = await stage.bot(host, profile="other")

    async def hang(bot, page):
        await bot.call("browser_click", ref=page.ref("button", "Hang"))

    async def screenshot(bot, page):
        assert (await bot.do("browser_screenshot", full_page=True)).images

    async def read(bot, page):
        await bot.observe(max_chars=1_000_000)

    large = DOCS["large"][0]
    disturbances = {
        "nothing": (near, "blank.html", lambda *_: asyncio.sleep(0.1)),
        "a full-page screenshot of the large page": (near, large, screenshot),
        "the same, in another browser profile": (apart, large, screenshot),
        "reading the large page as it changes": (near, "restless-large.html", read),
        "an audit export": (near, "blank.html", lambda *_: million.download(host, "csv")),
        "a page stuck in a script": (near, "stuck.html", hang),
    }
    times = Times()
    for name, (neighbour, path, disturb) in disturbances.items():
        page = await neighbour.open(f"{stage.site}/{path}")
        pace = {"first": time.perf_counter(), "every": 0.1, "count": stage.size(100, 5)}
        clicking = asyncio.create_task(clicker.paced(times[name], **pace))
        while not clicking.done():
            await disturb(neighbour, page)
        await clicking
    assert not clicker.errors, clicker.errors
    table(
        "A Bot's click, beside a busy neighbour",
        ["Meanwhile, again and again", "Median", "p99"],
        [(name, times.median(name), times.p99(name)) for name in times],
    )
