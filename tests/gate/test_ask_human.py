from tests.support.gate import arrived, audited, clicks
from tests.support.human import text_of


async def test_done_resumes_and_returns_an_observation_that_the_bot_can_act_on(
    bot, make_bot, human, button
):
    sibling = await make_bot(of=bot)
    ask = bot.start("browser_ask_human", reason="Sign in to <i>the shop</i>")
    await human.card(bot)
    assert "Sign in to <i>the shop</i>" in text_of(await human.read(f"/bots/{bot.name}/messages/"))
    assert (await bot.call("browser_click", ref=button)).code == "paused"
    assert await clicks(bot) == 0, "the waiting call holds no place in the queue"
    await human.answer(bot, "done")
    await bot.do("browser_click", ref=(await ask).ref("button", "Count"))
    assert await clicks(bot) == 1
    assert (await sibling.call("browser_press_key", key="a")).code == "observe_first"
    assert "shop" not in str(await audited(bot, "browser_ask_human"))


async def test_cannot_do_it_says_so_and_keeps_the_pause(bot, human, button):
    ask = bot.start("browser_ask_human", reason="Solve this")
    await human.answer(bot, "declined")
    assert (await ask).code == "declined"
    assert (await bot.call("browser_click", ref=button)).code == "paused"


async def test_a_paused_bot_may_ask_and_resume_answers_it(bot, human, button):
    await human.pause(bot)
    asks = [await arrived(bot, "browser_ask_human", reason="Help") for _ in range(2)]
    card = await human.card(bot)
    assert await human.cards(bot) == [card]
    await human.resume(bot)
    assert ["Clicks: 0" in (await ask).text for ask in asks] == [True, True]
    assert await human.cards(bot) == []


async def test_a_help_card_cannot_be_answered_as_an_approval(bot, human):
    ask = bot.start("browser_ask_human", reason="Help")
    card = await human.card(bot)
    assert (await human.post(f"/cards/{card}/", {"decision": "always"})).is_client_error
    await human.set_access(bot, False)
    assert (await ask).code == "access_off"
    assert (await human.cards(bot), await human.rules(bot)) == ([], [])


async def test_a_session_without_a_grant_cannot_pause_its_bot(bot, make_bot, human):
    stranger = await make_bot(of=bot, allowed=False)
    ask = stranger.start("browser_ask_human", reason="Help")
    await human.deny(bot)
    assert (await ask).code == "denied"
    assert not (await bot.request("session/status"))["paused"]
