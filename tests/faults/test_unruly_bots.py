import asyncio
from contextlib import suppress

import pytest
import websockets

from botharness.client import ClientError
from browser_plugin import limits
from tests.support.gate import arrived, audited
from tests.support.human import eventually


async def test_a_bot_disconnects_mid_call(scene):
    call = await scene.mid_action()
    queued = await arrived(scene.bot, "browser_open", url=(never := scene.site.page("Never")))
    scene.bot.drop_socket()
    for lost in (call, queued):
        with pytest.raises(ClientError, match="will not be repeated"):
            await lost
    await scene.survived()
    assert scene.outcomes(scene.orders[0]) == ["disconnected"]
    assert scene.site.hits(never) == []


async def test_a_bot_floods_calls_mid_action(scene, wire):
    call, flood = await scene.mid_action(), await wire(scene.bot, max_queue=None)
    await flood.open()
    with suppress(websockets.ConnectionClosed):
        for _ in range(1000):
            for _ in range(500):
                await flood.start("browser_open", url=f"{scene.site.origin}/flooded")
            await asyncio.sleep(0)
    assert await flood.close_code() == 4429
    call.cancel()

    async def allowed_again():
        return (await scene.bot.call("browser_files")).ok

    await eventually(allowed_again, "the allowance to refill")
    await scene.survived()
    assert scene.site.hits(f"{scene.site.origin}/flooded") == []


async def test_a_bot_acts_and_never_reads(scene, wire):
    till = scene.site.page("<p>Seen")
    deaf = await wire(scene.bot, compression=None)
    await deaf.open()
    assert await deaf.call("browser_open", url=till) == "ok"
    deaf.socket.transport.pause_reading()
    for number in range(5):
        await deaf.start("browser_open", url=f"{till}?n={number}")
    await audited(scene.bot, "browser_open", 7)
    assert [hit["query"] for hit in scene.site.hits(till)[1:]] == [f"n={n}" for n in range(5)]
    await scene.survived()


async def test_sockets_past_the_limit_are_turned_away_until_one_closes(bot, make_bot, wire):
    *_, last, extra = [await wire(bot) for _ in range(limits.SOCKETS)]
    assert await extra.close_code() == 4503
    assert await last.open()
    await (await make_bot()).do("browser_files")
    await last.socket.close()
    assert await (await wire(bot)).open()
