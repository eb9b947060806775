"""Authorization decides whether a session's calls may run."""

import asyncio

from tests.support.gate import arrived, audited, running
from tests.support.human import eventually, text_of, unique


async def waits_for_a_card(session, human):
    call = await arrived(session, "browser_files")
    await human.deny(session)
    return (await call).code == "denied"


async def test_all_of_a_sessions_calls_wait_on_one_card_that_says_what_is_asked(
    make_bot, human, site
):
    bot = await make_bot(allowed=False, role="assignment", label="Buy <b>milk</b>")
    url = site.page("<h1>Shop", name="shop")
    first = await arrived(bot, "browser_open", url=f"{url}?key=marker-query")
    calls = [first, await arrived(bot, "browser_observe")]
    pending = await bot.notification("notifications/approval_pending")
    assert pending.params["page"] == f"{bot.host.url}/bots/{bot.name}/"
    card = await human.card(bot)
    assert await human.cards(bot) == [card]
    shown = text_of(await human.read(f"/bots/{bot.name}/messages/")).lower()
    for fact in (bot.name, bot.session, "assignment", "local", "default", url, "<b>milk</b>"):
        assert fact in shown
    assert "marker-query" not in shown
    assert site.hits(url) == []
    await human.allow_once(bot)
    assert ["Shop" in (await call).text for call in calls] == [True, True]


async def test_allow_once_covers_that_session_for_good_and_no_other(bot, make_bot, human):
    assert (await bot.call("browser_files")).ok
    assert await waits_for_a_card(await make_bot(of=bot, allowed=False), human)


async def test_deny_refuses_all_that_waits_and_a_later_call_asks_again(make_bot, human, site):
    bot, url = await make_bot(allowed=False), site.page("never")
    calls = [await arrived(bot, "browser_open", url=url) for _ in range(3)]
    await human.deny(bot)
    assert [(await call).code for call in calls] == ["denied"] * 3
    await bot.get_allowed()
    assert site.hits(url) == []


async def test_always_allow_frees_every_session_of_that_bot_and_no_other_bot(make_bot, human):
    first = await make_bot(allowed=False)
    second = await make_bot(of=first, allowed=False)
    calls = [await arrived(session, "browser_files") for session in (first, second)]
    await human.always_allow(first)
    assert [(await call).ok for call in calls] == [True, True]
    assert (await (await make_bot(of=first, allowed=False)).call("browser_files")).ok
    assert (await human.cards(first), len(await human.rules(first))) == ([], 1)
    assert await waits_for_a_card(await make_bot(allowed=False), human)


async def test_revoking_a_rule_ends_its_grants_and_leaves_the_others(bot, make_bot, human, site):
    ruled = await make_bot(of=bot, allowed=False)
    first = ruled.start("browser_files")
    await human.always_allow(bot)
    assert (await first).ok
    call = await running(ruled, site)
    await human.revoke_rule(*await human.rules(bot))
    assert (await call).code == "revoked"
    assert await waits_for_a_card(ruled, human)
    assert (await bot.call("browser_files")).ok


async def test_a_rule_holds_for_one_browser_profile(make_bot, human):
    bot = await make_bot(allowed=False)
    first = bot.start("browser_files")
    await human.always_allow(bot)
    assert (await first).ok
    await human.set_profile(bot, unique("work"))
    assert await waits_for_a_card(bot, human)
    await human.set_profile(bot, "default")
    assert (await bot.call("browser_files")).ok


async def test_a_change_of_profile_ends_calls_cards_grants_and_refs(
    bot, make_bot, human, site, button
):
    waiting = await arrived(await make_bot(of=bot, allowed=False), "browser_files")
    card, call = await human.card(bot), await running(bot, site)
    await human.set_profile(bot, unique("work"))
    assert [(await each).code for each in (call, waiting)] == ["profile_changed"] * 2
    await human.set_profile(bot, "default")
    assert (await human.post(f"/cards/{card}/", {"decision": "once"})).is_client_error
    click = bot.start("browser_click", ref=button)
    await human.allow_once(bot)
    assert not (await click).ok


async def test_of_two_humans_who_answer_at_once_one_decides(make_bot, human):
    bot = await make_bot(allowed=False)
    call = bot.start("browser_files")
    path = f"/cards/{await human.card(bot)}/"
    allow, deny = await asyncio.gather(
        human.post(path, {"decision": "always"}), human.post(path, {"decision": "deny"})
    )
    assert allow.is_client_error != deny.is_client_error
    assert (await call).ok == deny.is_client_error == bool(await human.rules(bot))


async def test_a_cancelled_call_never_runs(make_bot, human, site):
    bot, url = await make_bot(allowed=False), site.page("never")
    (await arrived(bot, "browser_open", url=url)).cancel()
    assert (await audited(bot, "browser_open"))[0]["outcome"] == "cancelled"
    await human.allow_once(bot)
    await bot.observe()
    assert site.hits(url) == []


async def test_calls_that_lose_their_socket_never_run_and_the_grant_comes_back(bot, site):
    session, url = bot.session, site.page("never")
    calls = [await running(bot, site), await arrived(bot, "browser_open", url=url)]
    bot.drop_socket()
    await asyncio.gather(*calls, return_exceptions=True)
    assert [row["outcome"] for row in await audited(bot, "browser_open", 2)] == ["disconnected"] * 2
    await bot.open(site.page("back"))
    assert (bot.session, site.hits(url)) == (session, [])


async def test_a_resume_secret_moves_the_session_and_works_for_its_own_bot_only(
    bot, make_bot, wire
):
    first = await wire(bot)
    opened = await first.open()
    stranger = await (await wire(await make_bot(allowed=False))).open(resume=opened["resume"])
    assert not stranger["resumed"]
    again = await (await wire(bot)).open(resume=opened["resume"])
    assert (again["session"], again["resumed"]) == (opened["session"], True)
    assert await first.close_code() == 4409


async def test_closing_a_session_ends_its_card_and_its_secret(bot, human, wire):
    socket = await wire(bot)
    opened = await socket.open()
    call = await socket.start("browser_files")
    await human.card(bot)
    await socket.ask("session/close")
    assert await socket.code(call) == "session_ended"
    assert not (await socket.open(resume=opened["resume"]))["resumed"]

    async def no_card():
        return not await human.cards(bot)

    await eventually(no_card)


async def test_a_human_can_end_a_session_and_its_grant(bot, human, wire):
    socket = await wire(bot)
    opened = await socket.open()
    call = await socket.start("browser_files")
    await human.allow_once(bot)
    assert await socket.code(call) == "ok"
    await human.end_session(bot, opened["session"])
    assert await socket.close_code() == 4410
    assert not (await (await wire(bot)).open(resume=opened["resume"]))["resumed"]
