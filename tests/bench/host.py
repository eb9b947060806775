"""The Host's start, its idling, and its pages and commands with many Bots and a long DM."""

import asyncio

import psutil

from tests.bench.measure import Times, cpu_percent, memory_mb, met, table
from tests.support.human import Human

LONG_DM = """
from browser_plugin.models import Message, PersonaBot
bot = PersonaBot.objects.get(name="bot0")
texts = (f"Message {{n}} of a long conversation." for n in range({count}))
Message.objects.bulk_create(Message(bot=bot, sender="bot", author="bot0", text=t) for t in texts)
"""


async def idle(stage, host):
    with cpu_percent(host=[psutil.Process(host.process.pid)]) as used:
        await asyncio.sleep(stage.size(30))
    return used["host"]


async def lifetime(stage, host):
    times = Times()
    for _ in range(stage.size(5, 1)):
        host.stop()
        with times.of("start"):
            assert (await Human(host.start()).get("/healthz")).status_code == 200
    start, alone = times.median("start"), await idle(stage, host)
    memory = memory_mb([psutil.Process(host.process.pid)])
    await stage.bot(host, "blank.html")
    attended = await idle(stage, host)
    table(
        "The Host",
        ["What", "Measured", "Target", "Met"],
        [
            ("ready", start, "2,000", met(start <= 2000)),
            ("idle, % of a core", alone, "1", met(alone < 1)),
            ("idle with a Bot and a browser, % of a core", attended, "1", met(attended < 1)),
            ("memory when idle (MB)", memory, "", ""),
        ],
    )


async def pages(stage, host):
    human, times = Human.of(host), Times()
    bots, messages = stage.size(200, 5), stage.size(10_000, 100)
    for n in range(bots):
        await human.create_bot(f"bot{n}", access=True)
    host.run("shell", "-c", LONG_DM.format(count=messages))
    last_bot, last_message = f"bot{bots - 1}", f"Message {messages - 1} "
    expected = {
        "/": last_bot,
        "/bots/bot0/": last_message,
        "/bots/bot0/messages/": last_message,
        "/bots/bot0/entry/": "Browser",
        "/settings/": "idle_stop_seconds",
    }
    for path, text in expected.items():
        for _ in range(stage.size(30)):
            with times.of(path):
                page = await human.read(path)
            assert text in page, path
    table(
        f"Web pages with {bots} Bots and a DM of {messages:,} messages",
        ["Page", "Time", "Within 50 ms"],
        [(f"`{path}`", times.median(path), met(times.median(path) <= 50)) for path in times],
    )


def commands(stage, host):
    times = Times()
    expected = {"bot list": "bot0", "config target": "local", "login-link": "/sign-in/"}
    for command, text in [*expected.items()] * stage.size(5, 1):
        with times.of(command):
            output = host.run(*command.split()).stdout
        assert text in output, command
    table("Commands", ["`botharness`", "Time"], [(f"`{n}`", times.median(n)) for n in times])


async def run(stage):
    host = stage.host(start=False)
    await lifetime(stage, host)
    await pages(stage, host)
    commands(stage, host)
