import json

from tests.support.gate import Hold
from tests.support.viewer import audited, sees
from tests.viewer.pages import WHOLE, WITNESS

CENTRE = {"x": 0.5, "y": 0.5}


async def send_everything(view, elsewhere):
    messages = [
        *({"type": "mouse", "action": action, **CENTRE} for action in ("move", "down", "up")),
        *({"type": "touch", "action": action, **CENTRE} for action in ("down", "up")),
        *({"type": "key", "action": action, "key": "x"} for action in ("down", "up")),
        {"type": "wheel", "dx": 0, "dy": 100, **CENTRE},
        {"type": "compose", "text": "に"},
        {"type": "text", "text": "pasted"},
        {"type": "answer", "to": 1, "accept": True},
        {"type": "go", "url": elsewhere},
        {"type": "back"},
        {"type": "reload"},
        {"type": "close_tab", "tab": view.state["tab"]},
    ]
    for message in messages:
        await view.socket.send(json.dumps(message))
        assert "read-only" in await view.notice()


async def test_input_reaches_nothing_while_the_gate_is_closed(bot, site, watch):
    witness, elsewhere = site.page(WITNESS), site.page("Elsewhere")
    await bot.open(witness)
    view, other = await watch(bot), await watch(bot, await bot.human.add_person("operators"))
    await send_everything(view, elsewhere)
    await bot.human.pause(bot)
    await send_everything(view, elsewhere)
    await other.drive()
    await send_everything(view, elsewhere)
    await other.send("release")
    await send_everything(other, elsewhere)
    await view.drive()
    await bot.human.resume(bot)
    await send_everything(view, elsewhere)

    await view.shows(gate="closed")
    await view.drive()
    await view.press("k")
    assert "Heard: keydown:k beforeinput:k keyup:k." in (await sees(bot, "keyup:k")).text
    assert (len(site.hits(witness)), site.hits(elsewhere)) == (1, [])


async def test_the_bot_is_stopped_before_any_input_gets_through(bot, site, watch):
    hold = Hold(bot, site)
    page = await bot.open(site.page(f"<button onclick='hold()'>Go</button>{hold.script}"))
    view = await watch(bot)
    click = bot.start("browser_click", ref=page.ref("button"))
    await hold.holding()
    await view.send("drive")
    await view.send("key", action="down", key="x")
    assert "read-only" in await view.notice()
    hold.let_go()
    await view.shows(gate="open", paused=True, driver="admin")
    assert (await click).code == "paused"
    assert (await bot.call("browser_click", ref=page.ref("button"))).code == "paused"


async def test_disabling_or_losing_the_connection_keeps_the_pause(bot, site, watch):
    await bot.open(site.page(WITNESS))
    view, other = await watch(bot), await watch(bot)
    await view.drive()
    await view.send("release")
    await view.shows(gate="closed", paused=True, driver="")
    await view.drive()
    await other.shows(driver="admin")
    view.socket.transport.abort()
    await other.shows(paused=True, driver="")
    assert (await bot.call("browser_press_key", key="a")).code == "paused"


async def test_resume_lets_go_of_held_keys_and_buttons_without_a_click(bot, site, watch):
    await bot.open(
        site.page(WITNESS + "<script>onclick = (e) => log.append(e.target.localName)</script>")
    )
    view = await watch(bot)
    await view.drive()
    await view.send("key", action="down", key="Shift", code="ShiftLeft", modifiers=8)
    await view.send("mouse", action="down", **CENTRE)
    await sees(bot, "mousedown")
    await bot.human.resume(bot)
    await view.shows(gate="closed", paused=False, driver="")
    assert (await bot.call("browser_press_key", key="a")).code == "observe_first"
    heard = (await sees(bot, "mouseup")).text
    assert "keyup:Shift" in heard
    assert "input" not in heard
    await bot.do("browser_press_key", key="a")


async def test_one_human_drives_at_a_time_and_the_others_see_who(bot, site, watch):
    await bot.open(site.page(WITNESS))
    person = await bot.human.add_person("operators")
    laptop, phone, other = await watch(bot, person), await watch(bot, person), await watch(bot)
    await laptop.drive()
    await other.shows(driver=person.name, gate="closed")
    await other.send("drive")
    assert f"{person.name} is driving" in await other.notice()
    assert f"{person.name} is driving" in await bot.human.page(bot)

    await phone.drive()
    await laptop.shows(gate="closed", driver=person.name)
    await phone.send("release")
    await other.shows(driver="")
    await other.drive()


async def test_the_audit_has_who_drove_and_for_how_long_but_no_input(bot, site, watch):
    await bot.open(site.page(f"<input aria-label=Note autofocus {WHOLE}>"))
    view = await watch(bot)
    await view.drive()
    await view.send("text", text="marker-typed")
    await sees(bot, "marker-typed")
    await view.send("go", url=site.page("Arrived", name="marker-address"))
    await view.until(lambda: "marker-address" in view.url)
    await view.socket.send('{"type": "text", "marker-malformed": 1}')
    await view.send("release")
    [ended] = await audited(bot, "takeover_ended")
    assert ended["actor"] == "admin"
    assert ended["summary"].keys() == {"view", "seconds"}
    rows = bot.audit()
    assert [r["tool"] for r in rows if r["tool"].startswith(("pause", "takeover"))] == [
        "pause",
        "takeover",
        "takeover_ended",
    ]
    assert "marker-" not in json.dumps(rows) + bot.host.log


async def test_a_human_opens_a_stopped_browser_and_signs_in_ahead_of_time(make_bot, site, watch):
    bot = await make_bot(profile="ahead")
    view = await watch(bot)
    await view.drive()
    await view.send("go", url=site.page("Signed in", headers={"Set-Cookie": "who=ada"}))
    await view.frame()
    await sees(bot, "Signed in")
    await bot.human.resume(bot)
    await bot.observe()
    assert (
        "who=ada"
        in (await bot.open(site.page("<script>document.write(document.cookie)</script>"))).text
    )
    await bot.human.stop_browser(bot)
