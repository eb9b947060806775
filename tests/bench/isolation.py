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
    clicker, neighbour = await Clicker.start(stage, host), await stage.bot(host)

    async def hang(page):
        await neighbour.call("browser_click", ref=page.ref("button", "Hang"))

    async def screenshot(page):
        assert (await neighbour.do("browser_screenshot", full_page=True)).images

    large = DOCS["large"][0]
    disturbances = {
        "nothing": ("blank.html", lambda page: asyncio.sleep(0.1)),
        "a full-page screenshot of the large page": (large, screenshot),
        "reading the large page whole": (
            large,
            lambda page: neighbour.observe(max_chars=1_000_000),
        ),
        "an audit export": ("blank.html", lambda page: million.download(host, "csv")),
        "a page stuck in a script": ("stuck.html", hang),
    }
    times = Times()
    for name, (path, disturb) in disturbances.items():
        page = await neighbour.open(f"{stage.site}/{path}")
        pace = {"first": time.perf_counter(), "every": 0.1, "count": stage.size(100, 5)}
        clicking = asyncio.create_task(clicker.paced(times[name], **pace))
        while not clicking.done():
            await disturb(page)
        await clicking
    assert not clicker.errors, clicker.errors
    table(
        "A Bot's click, beside a busy neighbour",
        ["Meanwhile, again and again", "Median", "p99"],
        [(name, times.median(name), times.p99(name)) for name in times],
    )
