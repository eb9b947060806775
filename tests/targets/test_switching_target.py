import pytest

from browser_plugin.engine.targets.config import DEFAULT_IMAGE
from tests.support.docker import Resources, switch
from tests.support.human import text_of
from tests.targets.helpers import SIGN_IN, busy, entry, local_chromes, panel, signed_in


async def test_local_and_a_digest_pinned_image_are_the_defaults(host):
    assert "Each Target keeps its own sign-ins" in (text := await panel(host, "target"))
    assert "Switch to Container" in text
    assert "lscr.io/linuxserver/chrome@sha256:" in DEFAULT_IMAGE
    assert DEFAULT_IMAGE in await panel(host, "image")


async def test_a_switch_ends_calls_grants_refs_and_tabs_and_keeps_each_targets_sign_ins(
    engine, make_container_host, make_bot, site, container_site
):
    bot = await make_bot(host := await make_container_host(target="local"))
    ref = (await bot.open(site.page(f"{SIGN_IN}<title>Old</title><button>Go</button>"))).ref(
        "button"
    )
    call = await busy(bot)
    assert (await switch(host, "container")).is_success
    assert (await call).code == "target_changed"
    assert not local_chromes(host)

    call = bot.start("browser_tabs", action="list")
    await bot.human.allow_once(bot)
    assert "Old" not in (await call).text
    assert not await signed_in(bot, container_site)
    assert (await bot.call("browser_click", ref=ref)).code == "stale_ref"

    await bot.human.pause(bot)
    await switch(host, "local")
    assert (Resources(engine, host).container, bool(Resources(engine, host).volume)) == (None, True)
    await bot.get_allowed()
    assert (await bot.call("browser_open", url=site.page("Hello"))).code == "paused"
    await bot.human.resume(bot)
    await bot.call("browser_observe")
    assert await signed_in(bot, site)


async def test_a_card_or_a_rule_from_one_target_does_not_authorize_the_other(make_host, make_bot):
    ruled, waiting = [await make_bot(host, allowed=False) for host in [make_host()] * 2]
    first = ruled.start("browser_files")
    await ruled.human.always_allow(ruled)
    assert (await first).ok
    call = waiting.start("browser_files")
    card = await waiting.human.card(waiting)
    await switch(ruled.host, "container")
    assert (await call).code == "target_changed"
    assert not (await waiting.human.post(f"/cards/{card}/", {"decision": "once"})).is_success
    for bot in (ruled, waiting):
        call = bot.start("browser_files")
        await bot.human.deny(bot)
        assert (await call).code == "denied"


@pytest.fixture
async def stuck(engine_link, make_container_host, make_bot, container_site):
    """A Host that lost its engine, and was then switched to Local."""
    host = await make_container_host(env=engine_link.env)
    await (await make_bot(host)).open(container_site.page("Hello"))
    engine_link.cut()
    assert "may still be running" in text_of((await switch(host, "local")).text)
    return host


async def blocked(bot):
    assert (await bot.call("browser_tabs", action="list")).code == "disposal_failed"
    assert "Browsers are blocked" in await panel(bot.host, "target")
    assert "may still be running" in await entry(bot)
    assert not local_chromes(bot.host)


async def test_a_failed_disposal_keeps_the_barrier_closed_until_a_switch_succeeds(
    engine, engine_link, stuck, make_bot, site
):
    await blocked(bot := await make_bot(stuck))
    engine_link.mend()
    await blocked(bot)
    assert (await switch(stuck, "local")).is_success
    assert not Resources(engine, stuck).container
    await bot.open(site.page("Hello"))


async def test_a_restart_does_not_open_the_barrier_while_the_old_container_runs(
    engine, engine_link, stuck, make_bot, site
):
    await blocked(bot := await make_bot(stuck.restart()))
    assert Resources(engine, stuck).container
    engine_link.mend()
    await bot.open(site.page("Hello"))
    assert not Resources(engine, stuck).container
