"""Fifty Bots at a call a second, and then as fast as they can, to find where a Host saturates."""

import asyncio
import time
from collections import Counter

import psutil

from tests.bench.load import Clicker
from tests.bench.measure import Times, cpu_percent, family, met, table


async def open_viewer(stage, bot, frames):
    """Watches a Bot until the suite ends, taking each frame as the viewer's page does."""
    socket = await stage.enter_async_context(bot.human.socket(f"/ws/viewer/{bot.name}/"))

    async def watch():
        async for message in socket:
            if isinstance(message, bytes):
                frames[bot.name] += 1
                await socket.send('{"type": "shown"}')

    stage.callback(asyncio.create_task(watch()).cancel)


def gauges(host):
    own, *chrome = family(host.process.pid)
    return cpu_percent(Host=[own], Chrome=chrome, Bots=[psutil.Process()])


async def steady(stage, host, clickers):
    frames = Counter()
    for clicker in clickers[:2]:
        await open_viewer(stage, clicker.bot, frames)
    times, start, seconds = Times(), time.perf_counter(), stage.size(60, 3)
    with gauges(host) as cpu:
        await asyncio.gather(
            *(
                clicker.paced(
                    times["click"], first=start + n / len(clickers), every=1, count=seconds
                )
                for n, clicker in enumerate(clickers)
            )
        )
    assert all(frames[c.bot.name] > 1 for c in clickers[:2]), f"A viewer stood still: {frames}"
    errors = sum((clicker.errors for clicker in clickers), Counter())
    rows = await asyncio.to_thread(host.audit)
    stored = sum(row["tool"] == "browser_click" and row["outcome"] != "running" for row in rows)
    calls, p99 = len(times["click"]), times.p99("click")
    passed = met(p99 < 250 and not errors and stored == calls)
    table(
        f"{len(clickers)} Bots, each clicking once a second, with two viewers open",
        [
            "Calls",
            "Median",
            "p99",
            "Errors",
            "Audit rows lost",
            *(f"{n} CPU %" for n in cpu),
            "Met",
        ],
        [
            (
                calls,
                times.median("click"),
                p99,
                str(dict(errors) or 0),
                calls - stored,
                *cpu.values(),
                passed,
            )
        ],
        "The target is a p99 under 250 ms, with no error and no row lost.",
    )


async def saturation(stage, host, clickers):
    times, rows = Times(), []
    for count in sorted({min(count, len(clickers)) for count in (1, 2, 4, 8, 16, 32, 50)}):
        start = time.perf_counter()
        with gauges(host) as cpu:
            work = (c.flat_out(times, count, stage.size(8, 1)) for c in clickers[:count])
            await asyncio.gather(*work)
        rate = len(times[count]) / (time.perf_counter() - start)
        rows.append((count, rate, times.median(count), times.p99(count), *cpu.values()))
    count, rate, _, _, host_cpu, chrome_cpu, _ = max(rows, key=lambda row: row[1])
    table(
        "Bots clicking without a pause",
        ["Bots", "Calls a second", "Median", "p99", *(f"{name} CPU %" for name in cpu)],
        rows,
        f"The peak is {rate:.0f} calls a second, with {count} Bots. A call then costs the Host "
        f"{10 * host_cpu / rate:.1f} ms of its one core, "
        f"and Chrome {10 * chrome_cpu / rate:.1f} ms.",
    )


async def run(stage):
    host = stage.host()
    clickers = [await Clicker.start(stage, host) for _ in range(stage.size(50, 3))]
    await steady(stage, host, clickers)
    await saturation(stage, host, clickers)
