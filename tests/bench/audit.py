"""Audit review with a million rows."""

import asyncio

import psutil

from tests.bench import million
from tests.bench.measure import MB, Times, met, table
from tests.support.human import Human

#: The query, and whether it has rows to show.
VIEWS = {
    "list": ("", True),
    "the busiest Bot": ("?bot=bot0", True),
    "a quiet Bot": ("?bot=bot20", True),
    "a session": ("?session=s0-0", True),
    "a root role": ("?root_role=assignment", True),
    "a tool": ("?tool=browser_upload", True),
    "an outcome": ("?outcome=denied", True),
    "a site": ("?site=site9.example", True),
    "a week, long ago": ("?since=2026-02-01&until=2026-02-07", True),
    "Bot, tool, outcome and site": (
        "?bot=bot1&tool=browser_click&outcome=denied&site=site0.example",
        True,
    ),
    "a common and a rare value that never meet": (
        "?outcome=ok&tool=pause&site=site0.example",
        False,
    ),
    "two values, each in half the rows, that never meet": ("?bot=bot0&root_role=assignment", False),
    "a timeline": ("session/s0-0/", True),
}


async def views(stage, host, count):
    times = Times()
    for name, (query, has_rows) in VIEWS.items():
        for _ in range(stage.size(7)):
            with times.of(name):
                page = await Human.of(host).read(million.LIST + query)
            assert ('id="result_list"' in page) == has_rows, name
    table(
        f"Audit review with {count:,} rows",
        ["View or filter", "Time", "Within 200 ms"],
        [(name, times.median(name), met(times.median(name) <= 200)) for name in times],
    )


async def export(host, count, format, stall):
    process, times = psutil.Process(host.process.pid), Times()
    sizes = [process.memory_info().rss]

    async def on_chunk(lines):
        if len(sizes) == 1:
            await asyncio.sleep(stall)
        sizes.append(process.memory_info().rss)

    with times.of("export"):
        assert await million.download(host, format, on_chunk) >= count
    name = f"{format}, to a reader that stalls for {stall} s" if stall else format
    return name, times.median("export") / 1000, (max(sizes) - sizes[0]) / MB


async def run(stage):
    host, count = stage.host(start=False), stage.size(1_000_000, 20_000)
    million.plant(host, count)
    await views(stage, host.start(), count)
    cases = [("jsonl", 0), ("csv", 0), ("jsonl", stage.size(15))]
    table(
        f"Exporting {count:,} rows",
        ["Format", "Seconds", "Growth of the Host (MB)"],
        [await export(host, count, *case) for case in cases],
    )
