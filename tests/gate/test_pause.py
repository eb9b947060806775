"""Pause decides who is driving."""

import asyncio
import re

import pytest

from tests.support.gate import Hold, arrived, audited, clicks, open_counter, running
from tests.support.human import eventually


async def test_a_paused_bot_can_look_but_not_click_or_take_a_screenshot(bot, human, button):
    assert (await bot.call("browser_click", ref=button)).ok
    assert (await bot.call("browser_screenshot")).images
    await human.pause(bot)
    await bot.notification("notifications/paused")
    assert (await bot.call("browser_click", ref=button)).code == "paused"
    screenshot = await bot.call("browser_screenshot")
    assert (screenshot.code, screenshot.images) == ("paused", [])
    assert await clicks(bot) == 1


async def test_pause_stops_every_session_of_one_bot_and_no_other_bot(bot, make_bot, human, site):
    sibling, other = await make_bot(of=bot), await make_bot()
    await human.pause(bot)
    assert (await sibling.call("browser_open", url=site.page("x"))).code == "paused"
    await other.do("browser_click", ref=await open_counter(other, site))
    assert await clicks(other) == 1


async def test_pause_ends_running_and_queued_actions_but_not_an_observation(
    bot, human, site, button
):
    calls = [
        await running(bot, site),
        await arrived(bot, "browser_screenshot"),
        await arrived(bot, "browser_click", ref=button),
        await arrived(bot, "browser_observe"),
    ]
    await human.pause(bot)
    assert [(await call).code for call in calls] == ["paused", "paused", "paused", None]


async def test_once_the_human_sees_paused_no_key_reaches_the_page(bot, human, site):
    typing = site.page("started")
    page = await bot.open(
        site.page(f"""<input aria-label=Note><p>Keys: <span id=out>0</span></p><script>
        let keys = 0;
        onkeydown = () => {{
          if (!keys) navigator.sendBeacon("{typing}");
          out.textContent = ++keys;
          for (const until = Date.now() + 10; Date.now() < until;);
        }}</script>""")
    )

    async def keys():
        return int(re.search(r"Keys: (\d+)", (await bot.observe()).text)[1])

    call = bot.start("browser_type", ref=page.ref("textbox"), text="k" * 900)
    await eventually(lambda: asyncio.to_thread(site.hits, typing))
    await human.pause(bot)
    assert (await call).code == "paused"
    assert 0 < await keys() == await keys() < 900


@pytest.mark.parametrize(
    ("field", "text"),
    [
        ("<textarea onpaste='hold()' oninput='end()'></textarea>", "line\n" * 200),
        ("<select oninput='hold()' onchange='end()'><option>A<option>B</select>", "B"),
        ("<input type=date oninput='hold()' onchange='end()'>", "2027-01-31"),
        ("<input onchange='hold()' onblur='end()'>", "word"),
    ],
    ids=["paste", "choice", "date", "leaving"],
)
async def test_a_pause_waits_for_what_is_done_to_a_field_by_script(bot, human, site, field, text):
    hold, ended = Hold(bot, site), site.page("")
    script = f"{hold.script}<script>const end = () => get('{ended}')</script>"
    page = await bot.open(site.page(f"{field}<input title=Next>{script}"))
    fields = [{"ref": page.controls()[0].ref, "value": text}]
    call = bot.start("browser_fill", fields=[*fields, {"ref": page.ref(name="Next"), "value": "x"}])
    await hold.holding()
    pause = asyncio.create_task(human.pause(bot))
    await bot.notification("notifications/paused")
    await hold.holding()
    assert not pause.done()
    hold.let_go()
    await pause
    assert site.hits(ended)
    assert (await call).code == "paused"
    assert '"Next"]' in (await bot.observe()).text


async def test_a_screenshot_under_way_is_discarded(bot, human, site):
    hold, freeze = Hold(bot, site), site.page("", name=f"{bot.name}-freeze", status=404)
    await bot.open(
        site.page(f"""{hold.script}<script>setTimeout(async () => {{
          while (!(await fetch("{freeze}?delay=30")).ok);
          hold();
        }}, 1000)</script>""")
    )
    site.page("", name=f"{bot.name}-freeze")
    await hold.holding()
    shot = await arrived(bot, "browser_screenshot", marks=True)
    pause = asyncio.create_task(human.pause(bot))
    await bot.notification("notifications/paused")
    hold.let_go()
    await pause
    assert ((await shot).code, (await shot).images) == ("paused", [])


async def test_after_resume_each_session_observes_before_it_acts(
    bot, make_bot, human, site, button
):
    sibling = await make_bot(of=bot)
    await human.pause(bot)
    during = await bot.ref("button", "Count")
    await human.resume(bot)
    await bot.notification("notifications/resumed")
    assert (await bot.call("browser_screenshot")).ok
    assert (await bot.call("browser_click", ref=during)).code == "observe_first"
    assert (await bot.call("browser_open", url=site.page("x"))).code == "observe_first"
    fresh = await bot.ref("button", "Count")
    for stale in (button, during):
        assert (await bot.call("browser_click", ref=stale)).code == "stale_ref"
    await bot.do("browser_click", ref=fresh)
    assert await clicks(bot) == 1
    assert (await sibling.call("browser_press_key", key="a")).code == "observe_first"


async def test_a_new_session_does_not_get_round_the_fresh_observation(bot, make_bot, human, site):
    await human.pause(bot)
    await human.resume(bot)
    newcomer, url = await make_bot(of=bot), site.page("x")
    assert (await newcomer.call("browser_open", url=url)).code == "observe_first"
    await newcomer.observe()
    await newcomer.open(url)
    await (await make_bot(of=bot)).open(url)


async def test_pause_is_independent_of_access_and_authorization(bot, human, site):
    await human.pause(bot)
    await human.set_access(bot, False)
    await human.set_access(bot, True)
    call = bot.start("browser_open", url=site.page("x"))
    await human.allow_once(bot)
    assert (await call).code == "paused"
    await human.resume(bot)
    await bot.observe()
    assert [row["actor"] for row in await audited(bot, "pause")] == [human.name]


async def test_one_bots_actions_take_turns_while_another_bot_goes_on(bot, make_bot, site):
    sibling, other, url = await make_bot(of=bot), await make_bot(), site.page("second")
    first = await running(bot, site)
    second = await arrived(sibling, "browser_open", url=url)
    await other.do("browser_click", ref=await open_counter(other, site))
    assert (first.done(), second.done(), site.hits(url)) == (False, False, [])
    first.cancel()
    assert "second" in (await second).text


async def test_an_open_dialog_does_not_block_the_fresh_observation(bot, human, site):
    page = await bot.open(site.page("<button onclick=\"confirm('Sure?')\">Ask</button>"))
    await bot.call("browser_click", ref=page.ref("button"))
    await human.pause(bot)
    await human.resume(bot)
    assert "Sure?" in (await bot.observe()).text
    await bot.do("browser_dialog", accept=False)
