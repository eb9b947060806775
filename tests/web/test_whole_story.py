import re
import stat

from playwright.async_api import expect

from tests.support.bot import Bot
from tests.support.human import Human

SHOP = """<title>Corner shop</title><h1>Order</h1>
<form method="post" action="{thanks}"><label>Item <input name="item"></label>
<button>Buy</button></form>"""


async def test_a_bot_works_a_site_while_a_human_stays_in_charge(make_host, open_ui, site):
    host = make_host()
    thanks = site.page("<title>Thanks</title><h1>Your order is placed</h1>")
    shop = site.page(SHOP.format(thanks=thanks), name="corner-shop")

    page = await open_ui(Human(host), "/")
    await expect(page.get_by_text("botharness login-link")).to_be_visible()
    await page.goto(host.link)
    host.admin = Human(host)
    dm = page.get_by_role("region", name="Bot DM")
    entry = page.get_by_role("complementary", name="Browser entry")

    def button(name):
        return page.get_by_role("button", name=name, exact=True)

    await page.get_by_label("Name").fill("shopper")
    await button("Create Bot").click()
    await expect(page).to_have_url("/bots/shopper/")
    token = await page.locator("#token").inner_text()

    async with Bot(host, "shopper", token, label="errand") as bot:
        assert (await bot.call("browser_open", url=shop)).code == "access_off"
        await page.get_by_role("switch", name="Browser Access").check()
        await bot.notification("notifications/tools/list_changed")
        assert "browser_open" in [tool["name"] for tool in await bot.tools()]

        opening = bot.start("browser_open", url=shop)
        await expect(dm.get_by_role("article")).to_contain_text(shop)
        await expect(page).to_have_title(re.compile(r"^\(1\) shopper"))
        await expect(page.get_by_role("navigation")).to_contain_text("1 waiting")
        assert site.hits(shop) == []
        await button("Allow once").click()
        form = await opening
        await expect(page).to_have_title(re.compile("^shopper"))
        await expect(dm).to_contain_text("Bot is driving")
        await expect(entry.get_by_role("list", name="Tabs")).to_contain_text("Corner shop")
        await expect(entry.get_by_role("img", name="Preview")).to_be_visible()

        await page.get_by_role("textbox", name="Message shopper").fill("Buy tea, please")
        await page.keyboard.press("Enter")
        await bot.notification("notifications/human_message")
        typed = await bot.do("browser_type", ref=form.ref("textbox", "Item"), text="oolong-7731")
        assert "Buy tea, please" in typed.text
        await bot.send_message("About to buy it.")
        await expect(dm).to_contain_text("About to buy it.")

        buy = form.ref("button", "Buy")
        await button("Pause Bot").click()
        await expect(dm.get_by_role("status")).to_contain_text("Paused")
        assert (await bot.call("browser_click", ref=buy)).code == "paused"
        await button("Resume").click()
        await expect(button("Pause Bot")).to_be_visible()
        assert (await bot.call("browser_click", ref=buy)).code == "observe_first"
        assert site.hits(thanks) == []
        bought = await bot.do("browser_click", ref=await bot.ref("button", "Buy"))
        assert "Your order is placed" in bought.text
        assert [hit["body"] for hit in site.hits(thanks)] == ["item=oolong-7731"]

        await button("Stop").click()
        await expect(page.locator("#browser-state")).to_have_text("Stopped")

    await entry.get_by_role("link", name="All rows").click()
    for event in ("browser_open", "allow_once", "browser_type", "pause", "observe_first"):
        await expect(page.locator("#content table")).to_contain_text(event)
    assert "oolong-7731" not in await page.content()

    assert host.stop() == 0
    assert "Traceback" not in host.log
    assert token not in host.log
    assert stat.S_IMODE(host.home.stat().st_mode) == 0o700
