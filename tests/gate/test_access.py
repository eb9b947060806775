"""Access decides whether the tools exist."""

import pytest
import websockets

from tests.support.gate import arrived, audited, clicks, running

CHANGED = "notifications/tools/list_changed"


async def test_a_new_bot_has_no_tools_and_no_guidance(make_bot, human):
    bot = await make_bot(access=False)
    assert (await bot.tools(), bot.instructions) == ([], "")
    refusal = await bot.call("browser_observe")
    assert refusal.code == "access_off"
    assert f"{bot.host.url}/bots/{bot.name}/" in refusal.text
    assert (await bot.call("browser_open", wrong=1)).code == "access_off"
    assert await human.cards(bot) == []


async def test_access_reaches_both_root_roles_of_that_bot_and_no_other_bot(make_bot, human):
    orchestrator = await make_bot(access=False)
    assignment = await make_bot(of=orchestrator, role="assignment")
    other = await make_bot(access=False)
    await human.set_access(orchestrator, True)
    for session in (orchestrator, assignment):
        await session.notification(CHANGED)
        assert "browser_open" in [tool["name"] for tool in await session.tools()]
        for topic in ("untrusted", "Credentials are the Human's", "buy", "After Resume"):
            assert topic in session.instructions
    assert (await other.tools(), other.instructions) == ([], "")


async def test_a_humans_sign_in_does_not_open_the_bots_socket(human):
    with pytest.raises(websockets.InvalidStatus, match="403"):
        await human.socket("/ws/bot/")


async def test_access_off_aborts_running_queued_and_waiting_calls(bot, make_bot, human, site):
    unapproved = await make_bot(of=bot, allowed=False)
    queued_url, waiting_url = site.page("queued"), site.page("waiting")
    calls = [
        await running(bot, site),
        await arrived(bot, "browser_open", url=queued_url),
        await arrived(unapproved, "browser_open", url=waiting_url),
    ]
    await human.card(bot)
    await human.set_access(bot, False)
    results = [await call for call in calls]
    assert [result.code for result in results] == ["access_off"] * 3
    assert ["may have happened" in result.text for result in results] == [True, False, False]
    await bot.notification(CHANGED)
    assert (await bot.tools(), bot.instructions) == ([], "")
    assert [row["outcome"] for row in await audited(bot, "browser_open", 3)] == ["access_off"] * 3
    assert await human.cards(bot) == []
    assert site.hits(queued_url) == site.hits(waiting_url) == []


async def test_access_off_ends_grants_and_refs_for_good(bot, human, button):
    await human.set_access(bot, False)
    await human.set_access(bot, True)
    click = bot.start("browser_click", ref=button)
    await human.allow_once(bot)
    assert (await click).code == "stale_ref"
    assert await clicks(bot) == 0
