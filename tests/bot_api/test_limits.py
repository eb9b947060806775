"""A Bot that asks too much is refused, and the others do not notice."""

import asyncio
import re
from collections import Counter
from contextlib import suppress
from pathlib import Path

import websockets

from browser_plugin import limits
from tests.support.gate import audited


async def test_calls_past_the_limit_are_refused_and_the_rest_still_run(bot, human, wire):
    socket = await wire(bot)
    await socket.open()
    *calls, extra = [await socket.start("browser_files") for _ in range(limits.OPEN_CALLS + 1)]
    assert await socket.code(extra) == "busy"
    await human.allow_once(bot)
    assert {await socket.code(call) for call in calls} == {"ok"}


async def test_sessions_and_cards_are_bounded(bot, wire):
    sockets = [await wire(bot) for _ in range(limits.SESSIONS)]
    *others, extra = sockets
    for socket in others:
        await socket.open()
    refused = await extra.send("session/open", {"role": "assignment"})
    assert await extra.code(refused) == "too_many_sessions"
    for socket in others[: limits.OPEN_CARDS]:
        await socket.start("browser_files")
        await socket.ask("session/status")
    assert await others[-1].call("browser_files") == "too_many_cards"
    await others[0].socket.close()
    await audited(bot, "browser_files", 3)
    assert (await extra.open())["session"], "a session without a socket gives up its place"


async def test_a_bot_cannot_bury_the_database_in_sessions(bot, wire):
    socket, openings = await wire(bot, max_queue=None), []
    for _ in range(3 * limits.SESSION_BURST):
        openings.append(await socket.send("session/open", {"role": "assignment"}))
        await socket.send("session/close")
    assert {await socket.code(opening) for opening in openings} == {"ok", "rate_limited"}


async def test_a_bot_cannot_bury_its_dm(bot, wire):
    socket = await wire(bot)
    await socket.open()
    posts = [await socket.send("dm/send", {"text": "Hi"}) for _ in range(2 * limits.POST_BURST)]
    codes = Counter([await socket.code(post) for post in posts])
    assert set(codes) == {"ok", "rate_limited"}


async def test_calls_that_succeed_are_never_too_many(bot):
    for _ in range(2 * limits.REQUEST_BURST // 50):
        results = await asyncio.gather(*(bot.call("browser_files") for _ in range(50)))
        assert all(result.ok for result in results)


async def test_a_flood_is_refused_and_then_cut_off(bot, make_bot, wire):
    other, socket = await make_bot(), await wire(bot, max_queue=None)
    await socket.open()
    with suppress(websockets.ConnectionClosed):
        for _ in range(1000):
            for _ in range(500):
                await socket.start("no_such_tool")
                await socket.start("browser_files")
            await asyncio.sleep(0)
    assert await socket.close_code() == 4429
    assert (await other.call("browser_files")).ok
    assert "rate_limited" in {row["outcome"] for row in await audited(bot, "browser_files", 900)}


async def test_a_bot_that_never_reads_is_cut_off(make_bot, human, wire, site):
    bot = await make_bot(allowed=False)
    opening = bot.start("browser_open", url=site.page(f"<p>{'漢字 ' * 300}</p>" * 1000))
    await human.always_allow(bot)
    assert (await opening).ok
    await bot.close()
    socket = await wire(bot, compression=None)
    await socket.open()
    socket.socket.transport.pause_reading()
    for _ in range(limits.OPEN_CALLS):
        await socket.start("browser_observe", max_chars=1_000_000)
    rows = await audited(bot, "browser_observe", limits.OPEN_CALLS)
    assert {row["outcome"] for row in rows} == {"ok", "disconnected"}


def test_every_limit_is_documented():
    page = (Path(__file__).parents[2] / "docs/api.md").read_text()
    stated = set(re.findall(r"\d[\d,]*(?: [KM]iB)?", page))
    for name, value in vars(limits).items():
        if name.isupper():
            forms = {f"{value:,}", f"{value / 1024:,g} KiB", f"{value / limits.MIB:,g} MiB"}
            assert forms & stated, name
