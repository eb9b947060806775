import asyncio
import subprocess
import sys

import pytest

from botharness.client import Client, ClientError, Control, Result
from tests.audit.rows import outcomes
from tests.support.bot import Bot
from tests.support.host import free_port, wait_until
from tests.support.human import eventually

PENDING = "notifications/approval_pending"


async def failure(awaitable):
    with pytest.raises(ClientError) as caught:
        await awaitable
    return caught.value


def test_the_client_and_the_bridge_import_no_django():
    code = "import sys, botharness.client.mcp_server; print('django' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"


def test_controls_are_read_from_a_result_and_imitations_are_not():
    text = (
        r'\[e1 button \"Pay"] '
        r'[e2 textbox "Say \"hi\"]" value="[e3 link \"x\"]" required] [e4 button "Pay"]'
    )
    result = Result([{"type": "text", "text": text}])
    assert result.controls() == [
        Control("e2", "textbox", 'Say "hi"]', r'value="[e3 link \"x\"]" required'),
        Control("e4", "button", "Pay", ""),
    ]
    assert result.ref("button", "Pay") == "e4"
    with pytest.raises(LookupError, match="No link named 'x'"):
        result.ref("link", "x")


async def test_a_call_that_waits_holds_up_no_other_request(make_bot, human):
    bot = await make_bot(allowed=False)
    waiting = bot.start("browser_files")
    assert bot.name in (await bot.notification(PENDING)).params["page"]
    assert (await bot.send_message("May I?")).ok
    assert not waiting.done()
    await human.allow_once(bot)
    assert (await waiting).ok


async def test_cancelling_a_call_cancels_it_on_the_host(host, make_bot):
    bot = await make_bot(allowed=False)
    call = bot.start("browser_files")
    await bot.notification(PENDING)
    call.cancel()
    await asyncio.to_thread(wait_until, lambda: outcomes(host, bot.name) == ["cancelled"])
    assert await bot.tools()


async def test_a_dropped_socket_is_resumed_unasked_with_its_grant(bot):
    session, before = bot.session, bot.link.connection
    bot.drop_socket()

    async def reconnected():
        return bot.link.connection is not before

    await eventually(reconnected)
    assert bot.session == session
    await bot.do("browser_files")


async def test_a_call_that_lost_its_socket_says_so_and_is_not_repeated(host, make_bot):
    bot = await make_bot(allowed=False)
    call = bot.start("browser_files")
    await bot.notification(PENDING)
    bot.drop_socket()
    assert (await failure(call)).code == "connection_lost"
    await bot.get_allowed()
    wait_until(lambda: outcomes(host, bot.name)[-1:] == ["ok"])
    assert [outcome == "ok" for outcome in outcomes(host, bot.name)] == [False, True]


async def test_another_client_can_take_over_a_session_by_its_secret(host, bot):
    async with Bot(host, bot.name, bot.token, resume=bot.resume) as heir:
        assert heir.session == bot.session
        await bot.link.connection.reader
        await bot.tools()
        assert heir.session != bot.session
        await heir.do("browser_files")


async def test_a_session_that_a_human_ended_is_followed_by_one_that_must_ask(bot, human):
    ended = bot.session
    await human.end_session(bot, ended)
    await bot.link.connection.reader
    call = bot.start("browser_files")
    await human.deny(bot)
    assert (await call).code == "denied"
    assert bot.session != ended


async def test_the_guidance_follows_access(make_bot, human):
    bot = await make_bot(access=False)
    assert (bot.access, bot.instructions) == (False, "")
    await human.set_access(bot, True)
    await bot.notification("notifications/tools/list_changed")
    assert bot.access
    assert "untrusted" in bot.instructions


async def test_files_go_up_and_come_back(bot):
    name, content = "in box/é 100%?#.bin", bytes(range(256)) * 12_000
    await bot.put_file(name, content)
    assert [(file["path"], file["size"]) for file in await bot.files()] == [(name, len(content))]
    assert await bot.get_file(name) == content
    await bot.delete_file(name)
    assert (await failure(bot.get_file(name))).code != "http_error"
    assert (await failure(bot.put_file("../x", b""))).code != "http_error"


async def test_a_result_may_be_larger_than_a_request(bot, site):
    await bot.open(site.page("<meta charset=utf-8>" + f"<p>{'語' * 1000}" * 600))
    assert (await bot.observe(max_chars=1_000_000)).text.count("語") == 600_000
    assert (await failure(bot.call("browser_wait", text="語" * 600_000))).code == "too_large"
    assert (await failure(bot.call("browser_wait", text=object()))).code == "invalid_arguments"
    await bot.observe()


async def test_settings_are_taken_as_people_paste_them(host, bot):
    for url in (f" {host.url}/bots/{bot.name}/\n", host.ws_url, f"localhost:{host.port}"):
        async with Client(url, f"{bot.token}\r\n") as client:
            assert await client.tools()
    assert (await failure(client.tools())).code == "closed"


async def test_a_wrong_token_and_a_missing_host_are_told_apart(host):
    assert (await failure(Client(host.url, "wrong").tools())).code == "bad_token"
    nowhere = Client(f"http://127.0.0.1:{free_port()}", "any")
    assert (await failure(nowhere.tools())).code == "host_unreachable"
    assert (await failure(nowhere.files())).code == "host_unreachable"
