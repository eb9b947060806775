import asyncio
import re
import subprocess

from playwright.async_api import expect

from tests.support.host import wait_until
from tests.support.human import Human
from tests.viewer.pages import button


async def test_a_newcomer_runs_the_demo_from_the_first_page_to_the_audit(make_host, open_ui):
    host = await asyncio.to_thread(make_host)
    page = await open_ui(Human.of(host))
    await button(page, "Run the demo").click()
    await button(page, "Allow once").click()
    await button(page, "Open").click()
    modal = page.get_by_role("dialog")
    await expect(button(modal, "Tab: Paper & Pine")).to_be_visible()
    await expect(modal.get_by_text("Please sign in as guest")).to_be_visible(timeout=90_000)
    await button(modal, "Enable Human interaction").click()
    await expect(modal.get_by_label("Type into the page")).to_be_focused()
    await page.keyboard.type("guest")
    await page.keyboard.press("Tab")
    await page.keyboard.type("practice\n")
    await expect(modal.get_by_label("Address")).to_have_value(re.compile("/order$"))
    await button(modal, "Done").click()
    await expect(modal.get_by_label("Address")).to_have_value(re.compile("/thanks$"))
    await button(modal, "Close").click()
    await expect(page.get_by_text("The order is placed")).to_be_visible()
    await page.goto("/admin/audit/row/?bot=demo")
    for row in ("allow_once", "takeover", "help_done", "browser_click"):
        await expect(page.get_by_role("cell", name=row, exact=True).first).to_be_visible()


def start_demo(host):
    output = host.folder / "demo.out"
    with output.open("w") as file:
        command = [*host.command, "demo", "--port", "0"]
        process = subprocess.Popen(command, env=host.env, stdout=file, stderr=file)
    wait_until(lambda: "is waiting for you" in output.read_text() or process.poll() is not None)
    return process, output.read_text()


async def test_the_command_runs_a_host_or_joins_the_one_that_runs(make_host):
    host = make_host(start=False)
    host.process, printed = start_demo(host)
    host.link, host.port = re.search(r"(http://\S+:(\d+)/sign-in/\S+)", printed).groups()
    assert f"{host.url}/bots/demo/" in printed
    human = Human.of(host)
    await human.card("demo")

    second, printed = start_demo(host)
    with second:
        assert f"{host.url}/bots/demo-2/" in printed
        await human.deny("demo-2")
        assert await asyncio.to_thread(second.wait, 60) == 0
    assert "you said no" in await human.page("demo-2")
    assert host.stop() == 0


def test_the_demo_says_that_it_needs_the_local_target(make_host):
    refused = make_host(start=False, target="container").run("demo", "--port", "0", check=False)
    assert refused.returncode == 1
    assert "Switch the Target to Local" in refused.stderr
