"""20,000 calls of every common kind. Memory and descriptors should stay flat."""

import asyncio

from tests.bench.measure import family, memory_mb, shows, table
from tests.support.bot import Bot

BOTS, CALLS_A_VISIT, CHECKPOINTS = 4, 20, 10


async def visit(stage, known):
    """A session of its own each time, as agents come and go."""
    async with Bot(known.host, known.name, known.token) as bot:
        page = await bot.open(f"{stage.site}/workbench.html")
        for n in range(1, 6):
            clicked = await bot.do("browser_click", ref=page.ref("button", "Count"))
            shows(clicked, f"Clicked {n} times.")
            typed = await bot.do("browser_type", ref=page.ref("textbox", "Note"), text="x" * n)
            shows(typed, f"Holds {n}")
        for _ in range(4):
            shows(await bot.observe(), "Holds 5")
        assert (await bot.do("browser_screenshot")).images
        assert (await bot.call("browser_click")).code == "invalid_arguments"
        shows(
            await bot.do("browser_tabs", action="open", url=f"{stage.site}/frames3.html"), "Framed"
        )
        await bot.do("browser_tabs", action="close")
        await bot.do("browser_files")


async def visits(stage, bot, count):
    for _ in range(count):
        await visit(stage, bot)


async def run(stage):
    host, rows = stage.host(), []
    bots = [await stage.bot(host) for _ in range(BOTS)]
    each = stage.size(20_000 // (BOTS * CALLS_A_VISIT * CHECKPOINTS), 1)
    for checkpoint in range(1, stage.size(CHECKPOINTS) + 1):
        await asyncio.gather(*(visits(stage, bot, each) for bot in bots))
        own, *chrome = family(host.process.pid)
        calls = checkpoint * each * BOTS * CALLS_A_VISIT
        gauges = (memory_mb([own]), own.num_fds(), own.num_threads())
        rows.append((calls, *gauges, memory_mb(chrome), len(chrome)))
    host.stop()
    stored = sum(row["kind"] == "call" for row in host.audit())
    assert stored == calls, f"{calls} calls left {stored} audit rows"
    middle = rows[(len(rows) - 1) // 2]
    table(
        f"A soak of {calls:,} calls",
        ["Calls", "Host (MB)", "Descriptors", "Threads", "Chrome (MB)", "Chrome's processes"],
        rows,
        f"Over the second half the Host changed by {rows[-1][1] - middle[1]:+.1f} MB and "
        f"{rows[-1][2] - middle[2]:+} descriptors. Every call has its audit row.",
    )
