"""The live view in a real browser: by keyboard, on a phone, and in each of its states."""

import pytest
from playwright.async_api import expect

from tests.support.ui import serious_findings
from tests.support.viewer import sees
from tests.viewer.pages import WHOLE, WITNESS, button, open_viewer, point

SIZES = f"""<p id=out></p><select aria-label=Size autofocus {WHOLE}
onchange="out.append(prompt(value))"><option>Small<option>Large</select>"""


async def test_the_keyboard_alone_opens_drives_answers_and_leaves(bot, site, open_ui):
    await bot.open(site.page(SIZES))
    page = await open_ui(bot.human, f"/bots/{bot.name}/")
    modal, keys = page.get_by_role("dialog"), page.keyboard
    await button(page, "Open").press("Enter")
    await expect(modal.get_by_role("img")).to_be_visible()
    await expect(button(modal, "Enable Human interaction")).to_be_focused()
    await keys.press("Enter")
    await expect(modal.get_by_label("Type into the page")).to_be_focused()
    await keys.press("Space")
    await expect(modal.get_by_label("Options")).to_be_focused()
    await keys.press("ArrowDown")
    await keys.press("Enter")
    await expect(modal.get_by_label("Answer")).to_be_focused()
    await expect(modal.get_by_role("group", name="The page asks")).to_contain_text("Large")
    await keys.type("By keys\n")
    await sees(bot, "By keys")
    await expect(modal.get_by_label("Type into the page")).to_be_focused()
    await keys.press("Escape")
    await keys.press("Escape")
    await expect(button(modal, "Disable Human interaction")).to_be_focused()
    await keys.press("Escape")
    await expect(button(page, "Open")).to_be_focused()
    await expect(page.locator("#driver")).to_contain_text("Paused")


async def test_a_read_only_view_sends_nothing_and_a_driven_one_sends_each_once(bot, site, open_ui):
    await bot.open(site.page(WITNESS))
    page, modal = await open_viewer(open_ui, bot)
    await page.mouse.click(*await point(modal, 0.5, 0.5))
    await page.keyboard.type("no")
    await button(modal, "Enable Human interaction").click()
    await expect(modal.get_by_text("You are driving")).to_be_visible()
    await page.mouse.click(*await point(modal, 0.5, 0.5))
    await page.mouse.wheel(0, 50)
    await sees(bot, "Heard: mousedown: mouseup: wheel:.")
    ime = await page.context.new_cdp_session(page)
    await ime.send(
        "Input.imeSetComposition", {"text": "に", "selectionStart": 1, "selectionEnd": 1}
    )
    await ime.send("Input.insertText", {"text": "日本"})
    await page.keyboard.type("!")
    assert "compositionstart" in (await sees(bot, 'value="日本!"')).text


async def test_a_phone_taps_and_types(bot, site, open_ui):
    await bot.open(site.page(f"<input aria-label=Note {WHOLE}>"))
    page, modal = await open_viewer(
        open_ui, bot, drive=True, width=390, height=844, has_touch=True, is_mobile=True
    )
    await page.touchscreen.tap(*await point(modal, 0.5, 0.5))
    await expect(modal.get_by_label("Type into the page")).to_be_focused()
    # A phone's keyboard edits the field, and names no key.
    await page.keyboard.insert_text("Hellox")
    await page.evaluate("document.execCommand('delete')")
    await sees(bot, 'value="Hello"')


async def test_a_view_that_ends_says_why_and_reconnects(make_bot, site, open_ui):
    bot = await make_bot(profile="reconnects")
    await bot.open(address := site.page("Page"))
    page, modal = await open_viewer(open_ui, bot)
    await bot.human.stop_browser(bot)
    await expect(modal.get_by_text("The browser has stopped")).to_be_visible()
    await button(modal, "Reconnect").click()
    await expect(modal.get_by_text("sign in ahead of time")).to_be_visible()
    assert await serious_findings(page) == []
    await button(modal, "Enable Human interaction").click()
    await expect(modal.get_by_label("Address")).to_be_focused()
    await page.keyboard.type(f"{address}\n")
    await expect(modal.get_by_role("img")).to_be_visible()
    await bot.human.stop_browser(bot)


@pytest.mark.parametrize(("width", "scheme"), [(1440, "light"), (390, "dark")])
async def test_the_view_fits_and_has_no_serious_axe_finding(bot, site, open_ui, width, scheme):
    await bot.open(site.page(f"<title>{'<i>Long</i> ' * 40}</title>{SIZES}"))
    page, modal = await open_viewer(open_ui, bot, width=width, color_scheme=scheme)
    assert await serious_findings(page) == []
    asking = bot.start("browser_ask_human", reason="Choose a size. " * 60)
    await expect(button(modal, "Done")).to_be_visible()
    await button(modal, "Enable Human interaction").click()
    await expect(modal.get_by_text("You are driving")).to_be_visible()
    await page.mouse.click(*await point(modal, 0.5, 0.5))
    await expect(modal.get_by_label("Options")).to_be_visible()
    assert await serious_findings(page) == []
    box = await modal.get_by_role("img").bounding_box()
    assert box["x"] >= 0
    assert box["x"] + box["width"] <= width
    assert await modal.evaluate("modal => modal.scrollWidth <= modal.clientWidth")
    asking.cancel()
