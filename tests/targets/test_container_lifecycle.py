import asyncio

import pytest

from tests.support.docker import Resources
from tests.support.human import unique
from tests.targets.helpers import SIGN_IN, busy, delete_data, entry, panel, signed_in, until


@pytest.fixture
async def own(engine, container_host, make_bot):
    """A profile of the shared Host that is this test's alone, with a Bot on it."""
    resources = Resources(engine, container_host, unique("profile"))
    resources.bot = await make_bot(container_host, profile=resources.profile)
    yield resources
    await delete_data(container_host, resources.profile, "container")


async def test_first_calls_share_one_lazy_start_and_each_bot_has_its_own_tabs(
    own, make_bot, container_site
):
    second = await make_bot(own.host, profile=own.profile)
    assert not own.container
    await asyncio.gather(
        own.bot.open(container_site.page(f"<title>First</title>{SIGN_IN}")),
        second.open(container_site.page("<title>Second</title>")),
    )
    assert "First" not in (await second.do("browser_tabs", action="list")).text
    starts = [row for row in own.host.audit() if own.profile in str(row["summary"])]
    assert [row["tool"] for row in starts].count("browser_started") == 1
    assert await signed_in(second, container_site)


async def test_a_stop_keeps_a_sign_in_made_just_before_and_the_host_name(own, container_site):
    await own.bot.open(old_tab := container_site.page(SIGN_IN))
    name, password = own.sh("cat /etc/hostname"), own.environment["PASSWORD"]
    await own.bot.human.stop_browser(own.bot)
    assert (own.container, bool(own.volume)) == (None, True)
    assert await signed_in(own.bot, container_site)
    tabs = own.sh("curl -s 127.0.0.1:10080/json/list")
    assert (container_site.origin in tabs, old_tab in tabs) == (True, False)
    assert own.sh("cat /etc/hostname") == name
    assert own.environment["PASSWORD"] != password


async def test_named_profiles_have_separate_volumes_that_only_a_human_deletes(
    engine, own, container_bot, container_site
):
    await own.bot.open(container_site.page(SIGN_IN))
    await container_bot.open(container_site.page("Hello"))
    shared = Resources(engine, own.host)
    assert shared.volume.name != own.volume.name
    assert f"{own.profile} No data No data" not in await panel(own.host, "profiles")
    await own.bot.human.delete_bot(own.bot)
    assert own.volume
    assert (await delete_data(own.host, own.profile, "container")).is_success
    assert (own.container, own.volume, bool(shared.volume)) == (None, None, True)
    assert f"{own.profile} No data No data" in await panel(own.host, "profiles")


async def test_a_dead_chrome_is_named_and_only_its_locks_are_removed(own, container_site):
    await own.bot.open(container_site.page("Hello"))
    own.sh("touch /config/profile/keep /config/SingletonElsewhere")
    call = await busy(own.bot)
    own.signal_chrome("STOP")
    own.sh("p=/config/profile/SingletonLock; id=$(readlink $p); ln -sfn x-1 $p; kill -9 ${id##*-}")
    assert (await call).code == "browser_died"
    assert "Chrome ended" in await entry(own.bot)
    assert not own.container
    await own.bot.open(container_site.page("Again"))
    assert own.sh("ls /config/profile/keep /config/SingletonElsewhere | wc -l") == "2"


async def test_a_death_between_calls_is_told_to_the_next_one(own, container_site):
    await own.bot.open(page := container_site.page("Hello"))
    own.container.kill()
    await until(lambda: not own.container, "the container to be removed")
    assert (await own.bot.call("browser_open", url=page)).code == "browser_died"
    await own.bot.open(page)


async def test_running_out_of_memory_is_named(own, container_site):
    hog = "const all = []; for (;;) all.push(new Uint8Array(1 << 26).fill(1))"
    await own.bot.open(container_site.page(f'<button onclick="{hog}">Fill</button>'))
    own.container.update(mem_limit="800m", memswap_limit="800m")
    result = await own.bot.call("browser_click", ref=await own.bot.ref("button", "Fill"))
    assert result.code == "out_of_memory"
    assert "memory limit" in await entry(own.bot)


async def test_an_idle_container_goes_with_its_own_network_and_keeps_its_volume(
    engine, make_container_host, make_bot
):
    host = await make_container_host(container_network="")
    bot, resources = await make_bot(host), Resources(engine, host)
    await bot.do("browser_tabs", action="list")
    assert list(resources.container.attrs["NetworkSettings"]["Networks"]) == [resources.name]
    await bot.human.change_settings(idle_stop_seconds=1)
    await until(lambda: not (resources.container or resources.network), "the idle stop")
    assert resources.volume


async def test_at_the_cap_the_longest_idle_container_makes_room_or_the_call_is_refused(
    engine, make_container_host, make_bot, container_site
):
    host, page = await make_container_host(max_containers=2), container_site.page("Hello")
    a, b, c = [await make_bot(host, profile=name) for name in "abc"]
    await asyncio.gather(a.open(page), b.open(page))
    await a.observe()
    await c.open(page)
    assert [name for name in "abc" if Resources(engine, host, name).container] == ["a", "c"]
    calls = await asyncio.gather(busy(a), busy(c))
    assert (await b.call("browser_open", url=page)).code == "too_many_containers"
    assert "max_containers" in await entry(b)
    for call in calls:
        call.cancel()


async def test_the_next_host_sweeps_up_after_a_killed_one_and_sigterm_leaves_nothing(
    engine, make_container_host, make_bot, container_site
):
    resources = Resources(engine, host := await make_container_host())
    await (await make_bot(host)).open(container_site.page(SIGN_IN))
    host.kill()
    relays = "grep -l 'rela[y]' /proc/[0-9]*/cmdline"
    await until(lambda: not resources.sh(relays), "the relay to end")
    host.start()
    await until(lambda: not resources.container, "the sweep")
    assert await signed_in(await make_bot(host), container_site)
    assert host.stop() == 0
    assert (resources.container, bool(resources.volume)) == (None, True)
