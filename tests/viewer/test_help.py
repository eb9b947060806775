"""Asking for help, as a Human meets it."""

import asyncio

from playwright.async_api import expect

from tests.viewer.pages import button

REMEMBERS_NOTIFICATIONS = """
window.raised = [];
window.Notification = class {
  static permission = "granted";
  constructor(title) { raised.push(title); }
  close() {}
};
"""


async def test_a_card_notifies_and_cant_do_it_keeps_the_pause(bot, site, open_ui):
    await bot.open(site.page("A puzzle"))
    page = await open_ui(bot.human, f"/bots/{bot.name}/")
    # Headless Chromium denies notifications whatever is granted.
    await page.evaluate(REMEMBERS_NOTIFICATIONS + "0")
    asking = bot.start("browser_ask_human", reason="Solve the puzzle")
    await page.wait_for_function(f"() => raised.includes('{bot.name} needs your help')")
    await button(page, "Take over").click()
    modal = page.get_by_role("dialog")
    await button(modal, "Can't do it").click()
    assert (await asking).code == "declined"
    await expect(button(modal, "Done")).to_be_hidden()
    assert (await bot.call("browser_press_key", key="a")).code == "paused"

    await button(modal, "Resume").click()
    await expect(modal.get_by_text("Bot is driving")).to_be_visible()
    await bot.observe()
    await bot.do("browser_press_key", key="a")


async def test_the_card_outlives_a_call_that_times_out_and_holds_up_no_other(
    make_host, make_bot, site, watch
):
    host = await asyncio.to_thread(make_host, approval_wait_seconds=1, auto_allow=True)
    bot = await make_bot(host)
    await bot.open(site.page("A puzzle"))
    view = await watch(bot)
    await view.drive()
    assert (await bot.call("browser_ask_human", reason="Solve it")).code == "approval_timeout"
    [card] = await bot.human.cards(bot)
    await view.shows(help={"card": card, "reason": "Solve it"}, gate="open")

    await bot.human.change_settings(approval_wait_seconds=50)
    await bot.notification("notifications/approval_pending")
    asking = bot.start("browser_ask_human", reason="Solve it")
    await bot.notification("notifications/approval_pending")
    assert "A puzzle" in (await bot.observe()).text
    assert await bot.human.cards(bot) == [card]
    await bot.human.answer(bot, "done")
    assert "A puzzle" in (await asking).text
    await view.shows(help=None, gate="closed", paused=False)
