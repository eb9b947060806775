import asyncio
import os
import shutil
import signal
from fnmatch import fnmatch

import psutil
import pytest
import websockets

from browser_plugin.engine.targets.config import TargetConfig
from browser_plugin.engine.targets.local import LocalTarget, resolver_rules
from tests.support.human import unique
from tests.targets.helpers import (
    SIGN_IN,
    WHO,
    busy,
    delete_data,
    local_chromes,
    panel,
    probe,
    signed_in,
    until,
    websocket_probe,
)


@pytest.fixture
async def profile(host):
    """A profile of the shared Host that is this test's alone."""
    yield (name := unique("profile"))
    await delete_data(host, name, "local")


async def test_simultaneous_first_calls_share_one_lazy_start(host, make_bot, site, profile):
    bots = [await make_bot(profile=profile) for _ in range(3)]
    assert not local_chromes(host, profile)
    await asyncio.gather(*(bot.open(site.page("Hello")) for bot in bots))
    assert len(local_chromes(host, profile)) == 1


async def test_chrome_listens_on_no_port_and_keeps_its_sandbox_unless_root(host, bot, site):
    await bot.open(site.page("Hello"))
    [chrome] = local_chromes(host, "default")
    assert not [c for c in chrome.net_connections("tcp") if c.status == psutil.CONN_LISTEN]
    assert ("--no-sandbox" in " ".join(chrome.cmdline())) == (os.geteuid() == 0)


async def test_a_page_is_1280_by_800_and_is_not_told_of_automation(bot, site):
    page = "<script>document.write([innerWidth, innerHeight, navigator.webdriver])</script>"
    assert "1280,800,false" in (await bot.open(site.page(page))).text


async def test_a_profile_shares_sign_ins_among_its_bots_and_with_no_other(make_bot, site, profile):
    await (await make_bot(profile=profile)).open(site.page(SIGN_IN))
    assert await signed_in(await make_bot(profile=profile), site)
    assert "who=ada" not in (await (await make_bot()).open(site.page(WHO))).text


async def test_session_cookies_survive_stops(host, make_bot, site, profile):
    bot = await make_bot(profile=profile)
    await bot.open(site.page(SIGN_IN))
    for _ in range(2):
        await bot.human.stop_browser(bot)
        assert not local_chromes(host, profile)
        assert await signed_in(bot, site)


async def test_deleting_local_data_stops_the_browser_and_signs_out(host, make_bot, site, profile):
    bot = await make_bot(profile=profile)
    await bot.open(site.page(SIGN_IN))
    assert f"{profile} No data" not in await panel(host, "profiles")
    assert (await delete_data(host, profile, "local")).is_success
    assert f"{profile} No data No data" in await panel(host, "profiles")
    assert not await signed_in(bot, site)


async def test_a_killed_chrome_fails_the_call_and_the_next_one_works(host, make_bot, site, profile):
    bot = await make_bot(profile=profile)
    await bot.open(site.page("Hello"))
    call = await busy(bot)
    local_chromes(host, profile)[0].kill()
    assert (await call).code == "browser_died"
    assert "Again" in (await bot.open(site.page("Again"))).text


async def test_an_idle_browser_stops_but_never_during_a_call_or_a_pause(make_host, make_bot, site):
    bot = await make_bot(host := make_host())
    await bot.open(site.page(SIGN_IN))
    call = await busy(bot)
    paused = await make_bot(host, profile="paused")
    await paused.open(site.page("The Human's turn"))
    await bot.human.pause(paused)
    await bot.human.change_settings(idle_stop_seconds=1)
    other = await make_bot(host, profile="other")
    await other.open(site.page("Hello"))
    await until(lambda: not local_chromes(host, "other"), "the idle browser to stop")
    assert local_chromes(host, "default")
    assert "The Human's turn" in (await paused.observe()).text
    call.cancel()
    await bot.human.resume(paused)
    await until(lambda: not local_chromes(host), "every browser to stop")
    assert await signed_in(bot, site)


async def test_a_frozen_chrome_left_by_a_killed_host_does_not_lock_the_profile(
    make_host, make_bot, site
):
    bot = await make_bot(host := make_host())
    await bot.open(site.page(SIGN_IN))
    [chrome] = local_chromes(host)
    chrome.send_signal(signal.SIGSTOP)
    host.kill()
    host.start()
    assert await signed_in(await make_bot(host), site)
    assert chrome not in local_chromes(host)


async def test_a_copied_profile_starts_without_ending_the_originals_chrome(tmp_path):
    original, copy = (TargetConfig(tmp_path / name, headless=True) for name in "ab")
    first = await LocalTarget(original).start("default")
    (data := copy.profiles / "default/local").mkdir(parents=True)
    for lock in original.profiles.glob("default/local/Singleton*"):
        shutil.copy(lock, data, follow_symlinks=False)
    try:
        await (await LocalTarget(copy).start("default")).stop()
        first.send(b'{"id":1,"method":"Browser.getVersion"}\0')
        assert b"product" in await first.receive()
    finally:
        await first.stop()


async def test_a_page_cannot_open_a_websocket_to_the_hosts_port(make_host, make_bot, site):
    """Another address of the loopback has a server on that port that would accept anything."""
    bot = await make_bot(host := make_host())
    hold = websockets.ServerConnection.wait_closed
    async with (
        websockets.serve(hold, "127.0.0.2", host.port),
        websockets.serve(hold, "127.0.0.2", 0) as elsewhere,
    ):
        port = elsewhere.sockets[0].getsockname()[1]
        hosts = (f"127.0.0.2:{port}", f"127.0.0.2:{host.port}", f"0x7f000002:{host.port}")
        hosts += (f"[::ffff:127.0.0.2]:{host.port}",)
        page = site.page(websocket_probe(*(f"ws://{address}/" for address in hosts)))
        assert "opened refused refused refused done" in await probe(bot, page)


@pytest.mark.parametrize(
    ("host", "refused"),
    [
        ("169.254.0.1", True),
        ("::ffff:a9fe:1", True),
        ("fe80::1", True),
        ("febf:1::1", True),
        ("169.25.4.1", False),
        ("fec0::1", False),
        ("feed.example", False),
        ("fe80", False),
        ("localhost", False),
    ],
)
def test_the_resolver_rules_cover_link_local_addresses_and_no_more(host, refused):
    patterns = [rule.split()[1].replace("[", "[[]") for rule in resolver_rules(8000).split(",")]
    spellings = (host, f"[{host}]:80" if ":" in host else f"{host}:80")
    assert any(fnmatch(text, pattern) for pattern in patterns for text in spellings) == refused
