"""What needs a Host of its own: deadlines, auto-allow, the Target and restarts."""

import pytest

from tests.support.gate import arrived, audited, open_counter, running
from tests.support.host import Host
from tests.support.human import Human


@pytest.fixture(scope="module")
def host(tmp_path_factory):
    own = Host(tmp_path_factory.mktemp("host"))
    yield own.start()
    own.stop()


@pytest.fixture
async def human(host):
    human = Human.of(host)
    yield human
    await human.change_settings(auto_allow=False, approval_wait_seconds=50, reconnect_seconds=120)


async def switch(human, target):
    await human.do("/settings/targets/switch/", {"target": target})


async def test_an_unanswered_call_times_out_and_a_retry_joins_its_card(make_bot, human, site):
    bot, url = await make_bot(allowed=False), site.page("never")
    await human.change_settings(approval_wait_seconds=1)
    late = await bot.call("browser_open", url=url)
    assert late.code == "approval_timeout"
    assert f"{bot.host.url}/bots/{bot.name}/" in late.text
    card = await human.card(bot)
    await human.change_settings(approval_wait_seconds=50)
    retry = await arrived(bot, "browser_observe")
    assert await human.cards(bot) == [card]
    await human.allow_once(bot)
    assert (await retry).ok
    assert site.hits(url) == []


async def test_a_help_card_outlives_its_call_and_its_answer_waits_for_the_retry(bot, human, button):
    await human.change_settings(approval_wait_seconds=1)
    for _ in range(2):
        assert (await bot.call("browser_ask_human", reason="Sign in")).code == "approval_timeout"
        assert len(await human.cards(bot)) == 1
    await human.answer(bot, "done")
    assert "Clicks: 0" in (await bot.do("browser_ask_human", reason="Sign in")).text
    assert (await bot.call("browser_ask_human", reason="Pay")).code == "approval_timeout"
    await human.answer(bot, "done")
    await bot.observe()
    assert (await bot.call("browser_ask_human", reason="More")).code == "approval_timeout"


async def test_a_session_ends_some_time_after_its_socket(bot, human, wire):
    await human.change_settings(reconnect_seconds=1)
    socket = await wire(bot)
    opened = await socket.open()
    await socket.socket.close()
    assert (await audited(bot, "session_ended"))[0]["session"] == opened["session"]
    assert not (await (await wire(bot)).open(resume=opened["resume"]))["resumed"]


async def test_auto_allow_stands_in_for_a_card_until_it_is_turned_off(bot, make_bot, human, site):
    automatic, off = await make_bot(allowed=False), await make_bot(access=False)
    waiting = automatic.start("browser_files")
    await human.card(automatic)
    await human.change_settings(auto_allow=True)
    assert (await waiting).ok
    assert (await off.call("browser_files")).code == "access_off"
    call = await running(automatic, site)
    await human.change_settings(auto_allow=False)
    assert (await call).code == "revoked"
    again = automatic.start("browser_files")
    await human.deny(automatic)
    assert (await again).code == "denied"
    assert (await bot.call("browser_files")).ok


async def test_nothing_from_one_target_authorizes_the_other_and_pause_survives(
    bot, make_bot, human, site
):
    ruled, paused = await make_bot(allowed=False), await make_bot()
    first = ruled.start("browser_files")
    await human.always_allow(ruled)
    assert (await first).ok
    await human.pause(paused)
    waiting = await arrived(await make_bot(of=bot, allowed=False), "browser_files")
    card, call = await human.card(bot), await running(bot, site)
    await switch(human, "container")
    assert [(await each).code for each in (call, waiting)] == ["target_changed"] * 2
    assert (await human.post(f"/cards/{card}/", {"decision": "once"})).is_client_error
    for session in (bot, ruled):
        asked = session.start("browser_files")
        await human.deny(session)
        assert (await asked).code == "denied"
    await switch(human, "local")
    assert (await ruled.call("browser_files")).ok
    action = paused.start("browser_open", url=site.page("x"))
    await human.allow_once(paused)
    assert (await action).code == "paused"


async def test_a_restart_keeps_access_rules_and_messages_and_ends_grants_cards_and_pause(
    bot, make_bot, human, host, site
):
    ruled = await make_bot(allowed=False)
    first = ruled.start("browser_files")
    await human.always_allow(ruled)
    assert (await first).ok
    await human.pause(ruled)
    await human.say(ruled, "Still there?")
    waiting = (await make_bot(of=bot, allowed=False)).start("browser_files")
    await human.card(bot)
    waiting.cancel()
    secret = bot.resume
    host.restart()
    assert await human.cards(bot) == []
    ruled = await make_bot(of=ruled, allowed=False)
    assert "Still there?" in (await ruled.do("browser_files")).text
    await open_counter(ruled, site)
    again = await make_bot(of=bot, allowed=False, resume=secret)
    asked = again.start("browser_files")
    await human.deny(again)
    assert (await asked).code == "denied"


async def test_stop_ends_the_calls_of_every_bot_on_the_profile_and_keeps_their_grants(
    bot, make_bot, human, site
):
    neighbour, url = await make_bot(), site.page("never")
    calls = [await running(neighbour, site), await arrived(neighbour, "browser_open", url=url)]
    await human.stop_browser(bot)
    assert [(await call).code for call in calls] == ["browser_stopped"] * 2
    await open_counter(neighbour, site)
    assert site.hits(url) == []
