"""The main story on PostgreSQL, Redis and two workers, with every door behind nginx and TLS."""

import csv
import re
from types import SimpleNamespace
from urllib.parse import urlsplit

from playwright.async_api import expect

from browser_plugin import limits
from tests.desktop.test_desktop import shows_the_page
from tests.support.bot import Bot, mcp_agent
from tests.support.docker import Resources
from tests.support.human import Human, eventually
from tests.support.viewer import sees
from tests.targets.helpers import until
from tests.viewer.pages import WITNESS, button, point

OLD_ROW = """INSERT INTO audit_row (id, time, kind, bot, session, root_role, actor, tool, url, site,
summary, outcome) VALUES (1, '2001-01-01', 'call', 'ancient', '', '', '', '', '', '', '{}', 'ok')"""
GREEN = f"<style>input{{background:#0f0}}</style>{WITNESS}"


async def drive(modal):
    await button(modal, "Enable Human interaction").click()
    await expect(modal.get_by_text("You are driving")).to_be_visible()


async def on_the_local_target(page, bot, site):
    opening = bot.start("browser_open", url=site.page(WITNESS))
    await button(page, "Allow once").click()
    assert (await opening).ok
    assert not (await bot.call("browser_open", url=bot.host.url)).ok

    await button(page, "Open").click()
    await expect((modal := page.get_by_role("dialog")).get_by_role("img")).to_be_visible()
    await drive(modal)
    await page.mouse.click(*await point(modal, 0.5, 0.5))
    await page.keyboard.type("human")
    field = (await sees(bot, 'value="human"')).ref("textbox", "Field")
    assert (await bot.call("browser_type", ref=field, text="bot")).code == "paused"
    await button(modal, "Resume").click()
    await bot.notification("notifications/resumed")
    await bot.do("browser_type", ref=await bot.ref("textbox", "Field"), text="bot")

    await bot.put_file("private-name.bin", content := b"x" * 5 * limits.MIB)
    assert await bot.get_file("private-name.bin") == content
    await page.reload()


async def on_the_container_target(page, bot, site):
    """Gives the Desktop view's ticket."""
    await bot.human.do("/settings/targets/switch/", {"target": "container"})
    opening = bot.start("browser_open", url=site.page(GREEN))
    await button(page, "Always allow").click()
    assert (await opening).ok, opening.result()
    await bot.human.bring_to_front(bot)
    await page.reload()
    await button(page, "Desktop").click()
    modal = page.get_by_role("dialog")
    await eventually(lambda: shows_the_page(modal), "the video")
    await drive(modal)
    await modal.locator("iframe").click()
    await page.keyboard.type("desk", delay=20)
    await sees(bot, 'value="desk"')
    return (await modal.locator("iframe").get_attribute("src")).split("/")[2]


async def in_the_audit(human, bot):
    found = await human.read(f"/admin/audit/row/?bot={bot.name}&tool=browser_type&outcome=paused")
    timeline = await human.read(re.search(rf'href="([^"?]*/{bot.session}/[^"]*)"', found)[1])
    assert all(event in timeline for event in ("allow_once", "takeover", "resume"))
    export = await human.read(re.search(r'href="([^"]*csv[^"]*)"', found)[1].replace("&amp;", "&"))
    assert [row["outcome"] for row in csv.DictReader(export.splitlines())] == ["paused"]


async def test_a_team_works_through_nginx_on_real_services(
    postgres, redis, start_worker, make_container_host, nginx, open_ui, site, container_site, engine
):
    host = await make_container_host(env=postgres.env() | redis.env, target="local")
    await Human.of(host).change_settings(public_url=nginx.url, audit_retention_days=30)
    postgres.sql(host.env["BOTHARNESS_AUDIT_DATABASE_URL"], OLD_ROW)
    workers = [start_worker(host), start_worker(host)]
    nginx.serve(host.restart())
    assert "no issues" in host.run("check", "--deploy", "--fail-level", "WARNING").stdout
    plain = await Human(host, url=f"http://127.0.0.1:{nginx.plain_port}").get("/bots/")
    assert plain.headers["Location"] == f"{nginx.url}/bots/"

    human = Human(host, host.link, url=nginx.url, verify=nginx.trust)
    token = await human.create_bot("shopper", access=True)
    page = await open_ui(human, "/bots/shopper/", ignore_https_errors=True)
    front = SimpleNamespace(url=nginx.url, home=host.home, admin=human)
    async with Bot(front, "shopper", token) as bot:
        await on_the_local_target(page, bot, site)
        ticket = await on_the_container_target(page, bot, container_site)
        await in_the_audit(human, bot)
    async with mcp_agent(nginx.url, token, env={"SSL_CERT_FILE": str(nginx.certificate)}) as agent:
        assert 'value="desk"' in (await agent.observe()).text
    await until(lambda: "audit_pruned" in str(host.audit()), "the schedule")
    assert "ancient" not in str(host.audit())

    await page.close()
    assert host.stop() == 0
    assert Resources(engine, host).container is None
    assert [worker.poll() for worker in workers] == [None, None]
    assert not list(host.home.glob("*.db"))
    assert "Traceback" not in host.log
    assert "/bots/shopper/" in nginx.logs
    for secret in (urlsplit(host.link).path, ticket, token, "private-name"):
        assert secret not in nginx.logs + host.log
