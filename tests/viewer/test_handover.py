"""The whole takeover, driven by a real browser, on each Target."""

import asyncio

from playwright.async_api import expect

from tests.support.viewer import audited, sees
from tests.targets.both import host, human, site, target  # noqa: F401
from tests.viewer.pages import button, paste, point, posted, sign_in_form

PASSWORD = "c0rrect hörse!"


async def test_a_human_signs_in_for_a_bot_and_hands_back(bot, site, open_ui):  # noqa: F811
    inside, form = sign_in_form(site)
    await bot.open(form)
    page = await open_ui(bot.human, f"/bots/{bot.name}/")
    asking = bot.start("browser_ask_human", reason="Please sign in <b>for me</b>")
    await button(page, "Take over").click()
    modal = page.get_by_role("dialog")
    await expect(modal.get_by_text("You are driving")).to_be_visible()
    await expect(modal.get_by_text("Please sign in <b>for me</b>")).to_be_visible()
    await expect(modal.get_by_label("Address")).to_have_value(form)

    await page.mouse.click(*await point(modal, 0.5, 0.2))
    await page.keyboard.type("Adx")
    await page.keyboard.press("Backspace")
    await page.keyboard.type("a")
    await page.keyboard.press("Tab")
    await paste(page, PASSWORD)
    await page.keyboard.press("Enter")
    await expect(button(modal, "Tab: Account")).to_be_visible()
    assert await posted(site, inside) == ["user=Ada&password=c0rrect+h%C3%B6rse%21"]
    assert not asking.done()

    await button(modal, "Done").click()
    handed_back = await asking
    assert "Welcome back" in handed_back.text
    await expect(modal.get_by_text("Bot is driving")).to_be_visible()
    await expect(button(modal, "Enable Human interaction")).to_be_visible()
    clicking = bot.start("browser_click", ref=handed_back.ref("button", "Pay"))
    await modal.locator(".press").wait_for(state="attached")
    assert (await clicking).ok
    await audited(bot, "takeover_ended")
    assert "c0rrect" not in str(await asyncio.to_thread(bot.audit)) + bot.host.log


async def test_the_picture_keeps_up_with_a_tab_that_is_not_in_front(bot, make_bot, site, watch):  # noqa: F811
    await bot.open(site.page('<input aria-label=Note autofocus style="font-size:60px">'))
    await (await make_bot()).open(site.page("In front"))
    view = await watch(bot)
    await view.drive()
    before = await view.frame()
    await view.send("text", text="Typed here")
    await sees(bot, "Typed here")
    await view.until(lambda: view.jpeg != before)
