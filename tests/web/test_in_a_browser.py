"""What only a browser can show: scripts, the keyboard, layout and axe-core."""

import asyncio

import pytest
from playwright.async_api import expect

from tests.support.host import wait_until
from tests.support.human import Human, eventually, unique
from tests.support.ui import serious_findings

SCROLLS_SIDEWAYS = """() => [document.documentElement, ...document.querySelectorAll(
  '.page, #scroller, #entry')].some(part => part.scrollWidth > part.clientWidth)"""
RECORD_NOTIFICATIONS = """window.raised = [];
window.Notification = class extends Notification {
  static permission = "granted";
  constructor(title, options) { super(title, options); raised.push(title); }
};"""


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


async def tab_to(page, control):
    await expect(control).to_be_visible()
    for _ in range(300):
        if await control.evaluate("element => element === document.activeElement"):
            return
        await page.keyboard.press("Tab")
    pytest.fail("The keyboard never reached it")


async def test_every_page_fits_and_passes_axe_wide_and_narrow_light_and_dark(
    make_host, make_bot, open_ui, site
):
    host = make_host()
    human = Human.of(host)
    page = await open_ui(human)
    await page.emulate_media(reduced_motion="reduce")

    async def check(path):
        await page.goto(path)
        await expect(page.locator(".htmx-request")).to_have_count(0)
        for width, scheme in ((1440, "light"), (390, "dark")):
            await page.set_viewport_size({"width": width, "height": 850})
            await page.emulate_media(color_scheme=scheme)
            assert await serious_findings(page) == [], (path, width)
            assert not await page.evaluate(SCROLLS_SIDEWAYS), (path, width)

    await check("/")
    await human.create_bot("new")
    bot = await make_bot(host, name="w" * 40, label="l" * 80)
    await bot.open(site.page(f"<title>{'t' * 300}</title>"))
    await bot.put_file("f" * 200, b"x")
    await bot.send_message("m" * 500)
    await human.say(bot, "Hello")
    other = await make_bot(of=bot, allowed=False)
    calls = [
        other.start("browser_open", url=site.page("") + "?" + "q" * 500),
        bot.start("browser_ask_human", reason="r" * 500),
    ]
    await other.notification("notifications/approval_pending")
    await bot.notification("notifications/approval_pending")
    await human.do(
        "/people/", {"username": "p" * 60, "password": "long enough", "groups": "auditors"}
    )
    await human.do("/people/2/link/")
    pages = "/ /bots/new/ /new-bot/ /settings/ /people/ /people/2/ /account/ /sign-in/ /nowhere/"
    for path in [*pages.split(), f"/bots/{bot.name}/", f"/bots/{bot.name}/files/"]:
        await check(path)
    await human.set_access(bot, False)
    await asyncio.gather(*calls)


async def test_the_keyboard_alone_allows_pauses_resumes_and_revokes(human, make_bot, open_ui):
    bot = await make_bot(access=False)
    page = await open_ui(human, f"/bots/{bot.name}/")
    await page.keyboard.press("Tab")
    await page.keyboard.press("Enter")
    await tab_to(page, page.get_by_role("switch", name="Browser Access"))
    await page.keyboard.press("Space")
    await bot.notification("notifications/tools/list_changed")
    call = bot.start("browser_files")
    await tab_to(page, button(page, "Always allow"))
    await page.keyboard.press("Enter")
    assert (await call).ok

    await tab_to(page, button(page, "Pause Bot"))
    await page.keyboard.press("Enter")
    await expect(button(page, "Resume")).to_be_focused()
    await page.keyboard.press("Enter")
    await expect(button(page, "Pause Bot")).to_be_focused()
    await tab_to(page, button(page, "Revoke"))
    await page.keyboard.press("Enter")
    await expect(button(page, "Revoke")).to_have_count(0)
    assert await human.rules(bot) == []


async def test_a_click_counts_as_soon_as_its_button_shows(human, make_bot, open_ui):
    bot = await make_bot(allowed=False)
    call = bot.start("browser_tabs", action="list")
    await human.card(bot)
    page = await open_ui(human)

    async def slowly(route):
        await asyncio.sleep(0.5)
        await route.continue_()

    await page.route("**/*.js", slowly)
    await page.goto(f"/bots/{bot.name}/", wait_until="commit")
    await button(page, "Allow once").click()
    await expect(page.get_by_text("asked for the browser")).to_be_visible()
    assert (await call).ok


async def test_a_redraw_loses_neither_a_draft_nor_a_click_under_way(human, bot, open_ui):
    page = await open_ui(human, f"/bots/{bot.name}/")
    draft = page.get_by_role("textbox", name="Message")
    await draft.fill("half a thought")
    await button(page, "Pause Bot").hover()
    await page.mouse.down()
    await bot.put_file("news.txt", b"x")
    await bot.send_message("meanwhile")
    await expect(page.locator("#entry")).to_contain_text("file_put")
    await expect(page.get_by_role("log")).to_contain_text("meanwhile")
    await page.mouse.up()
    await bot.notification("notifications/paused")
    await expect(draft).to_have_value("half a thought")
    await expect(page.get_by_role("link", name="news.txt")).to_be_visible()


async def test_earlier_messages_and_new_ones_join_without_a_gap(human, bot, open_ui):
    notes = [f"note {number}" for number in range(75)]
    for note in notes[:70]:
        await bot.send_message(note)
    page = await open_ui(human, f"/bots/{bot.name}/")
    await expect(page.get_by_text("note 69")).to_be_in_viewport()
    for note in notes[70:]:
        await bot.send_message(note)
    await expect(page.get_by_text("note 74")).to_be_in_viewport()
    await button(page, "Earlier messages").click()
    await expect(page.locator(".bubble")).to_have_text(notes[10:])
    await button(page, "Earlier messages").click()
    await expect(page.locator(".bubble")).to_have_text(notes)
    await expect(button(page, "Earlier messages")).to_have_count(0)


async def test_a_help_card_notifies_on_any_page_and_is_answered_on_a_phone(human, bot, open_ui):
    page = await open_ui(human, "/account/", width=390, height=800)
    await page.add_init_script(RECORD_NOTIFICATIONS)
    await page.reload()
    asking = bot.start("browser_ask_human", reason="Please sign in")
    assert await eventually(lambda: page.evaluate("raised")) == [f"{bot.name} needs your help"]
    await page.get_by_role("button", name="Bots").click()
    await page.get_by_role("link", name=bot.name).click()
    await expect(page.get_by_role("article")).to_contain_text("Please sign in")
    await button(page, "Can't do it").click()
    await asking
    await button(page, "Browser").click()
    await expect(button(page, "Resume")).to_be_in_viewport()


async def test_a_name_finds_one_button_while_the_live_view_is_open(human, bot, open_ui):
    page = await open_ui(human, f"/bots/{bot.name}/")
    asking = bot.start("browser_ask_human", reason="Please sign in")
    await expect(button(page, "Resume")).to_be_visible()
    await button(page, "Open").click()
    await expect(button(page.get_by_role("dialog"), "Done")).to_be_visible()
    for name in ("Resume", "Done", "Can't do it"):
        await expect(button(page, name)).to_have_count(1)
    await button(page, "Resume").click()
    assert (await asking).ok


async def test_a_bot_added_on_the_command_line_joins_the_list(host, human, open_ui):
    page, name = await open_ui(human), unique("bot")
    await asyncio.to_thread(host.run, "bot", "add", name)
    await expect(page.get_by_role("link", name=name)).to_be_visible()


async def test_a_new_token_is_confirmed_copied_and_not_shown_again(host, human, bot, open_ui):
    page = await open_ui(human, f"/bots/{bot.name}/", permissions=["clipboard-read"])
    await button(page, "Rotate token").click()
    await button(page, "Cancel").click()
    await bot.do("browser_files")
    await button(page, "Rotate token").click()
    await button(page, "Confirm").click()
    await button(page, "Copy the token").click()
    token = await page.evaluate("navigator.clipboard.readText()")
    assert token == await page.locator("#token").inner_text() != bot.token
    await page.get_by_role("radio", name="Cursor").check()
    await button(page, "Copy the set-up").click()
    assert f'"BOTHARNESS_TOKEN": "{token}"' in await page.evaluate("navigator.clipboard.readText()")
    await page.reload()
    assert token not in await page.content()
    wait_until(lambda: [row["tool"] for row in bot.audit()].count("token_rotated") == 1)


async def test_profiles_and_folders_are_changed_in_the_entry(human, bot, open_ui, tmp_path):
    page = await open_ui(human, f"/bots/{bot.name}/")
    picker, profile = page.get_by_role("combobox", name="Browser profile"), unique("profile")
    await button(page, "New profile").click()
    await page.keyboard.type(f"{profile}\n")
    await expect(picker).to_have_value(profile)
    await picker.select_option("default")
    await button(page, "Cancel").click()
    await expect(picker).to_have_value(profile)
    await picker.select_option("default")
    await button(page, "Confirm").click()
    await expect(picker.locator("[selected]")).to_have_text("default")

    await button(page, "Share a folder").click()
    field = page.get_by_role("textbox", name="Folder on the Host")
    await field.fill(str(human.host.home))
    await button(page, "Share").click()
    await expect(page.get_by_role("alert")).to_contain_text("can never be shared")
    await field.fill(str(tmp_path))
    await button(page, "Share").click()
    await button(page, "Unshare").click()
    await expect(button(page, "Unshare")).to_have_count(0)
    assert await human.folders(bot) == []


async def test_a_page_leaves_when_its_human_is_deactivated(human, bot, open_ui):
    person = await human.add_person("operators")
    page = await open_ui(person, f"/bots/{bot.name}/")
    await human.deactivate(person)
    await expect(page.get_by_role("heading", name="Sign in")).to_be_visible()


async def test_a_page_says_when_the_host_is_away_and_loses_nothing(make_host, open_ui):
    host = make_host()
    human = Human.of(host)
    await human.create_bot("patient")
    page = await open_ui(human, "/bots/patient/")
    host.stop()
    await expect(page.get_by_text("Disconnected.")).to_be_visible()
    draft = page.get_by_role("textbox", name="Message")
    await draft.fill("Are you there?")
    await draft.press("Enter")
    await expect(page.locator(".toast")).to_contain_text("did not answer")
    await expect(draft).to_have_value("Are you there?")
    host.start()
    await expect(page.get_by_text("Disconnected.")).to_be_hidden()
    await human.say("patient", "Back again")
    await expect(page.get_by_role("log")).to_contain_text("Back again")


async def test_a_stale_settings_page_saves_only_what_was_changed(make_host, make_bot, open_ui):
    human = Human.of(make_host())
    await human.change_settings(auto_allow=True)
    page = await open_ui(human, "/settings/")
    await human.change_settings(auto_allow=False)
    await page.get_by_label("Chrome path").fill("/no/such/chrome")
    await button(page, "Save settings").click()
    await expect(page.locator(".toast").last).to_contain_text("saved")
    await expect(page.get_by_role("switch", name="Auto-allow")).not_to_be_checked()

    bot = await make_bot(human.host)
    await page.goto(f"/bots/{bot.name}/")
    assert not (await bot.call("browser_open", url="http://127.0.0.1:1/")).ok
    await expect(page.locator("#browser-state")).to_have_text("Failed")
    await expect(page.get_by_role("alert")).to_contain_text("chrome_path")
