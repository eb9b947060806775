import shutil

from tests.support.docker import Resources, identities, remove_leftovers
from tests.support.human import Human
from tests.targets.helpers import SIGN_IN, delete_data, panel, signed_in


async def adopt(host, identity):
    path = "/settings/targets/profiles/default/adopt/"
    return await Human.of(host).post(path, {"identity": identity})


async def test_a_home_copied_while_it_runs_never_meets_the_original(
    engine, make_container_host, make_host, make_bot, container_site
):
    bot = await make_bot(original := await make_container_host())
    await bot.open(container_site.page(SIGN_IN))
    running = Resources(engine, original).container.id
    copy = make_host(start=False)
    shutil.copytree(original.home, copy.home)
    try:
        assert not await signed_in(await make_bot(copy.start()), container_site)
        assert "Adopt" not in await panel(copy, "profiles")
        assert not (await adopt(copy, identities(original.home)[0])).is_success
        assert (await delete_data(copy, "default", "container")).is_success
        assert Resources(engine, original).container.id == running
        assert await signed_in(bot, container_site)
    finally:
        copy.stop()
        original.stop()
        remove_leftovers(engine, copy.home)


async def test_after_a_move_a_human_can_adopt_the_old_volume(
    engine, make_container_host, make_host, make_bot, container_site
):
    await (await make_bot(old := await make_container_host())).open(container_site.page(SIGN_IN))
    old.stop()
    [identity], moved = identities(old.home), make_host(start=False)
    old.home.rename(moved.home)
    try:
        bot = await make_bot(moved.start())
        assert not await signed_in(bot, container_site)
        assert f"{old.home}" in await panel(moved, "profiles")
        assert "Delete that first" in (await adopt(moved, identity)).text
        await delete_data(moved, "default", "container")
        assert (await adopt(moved, identity)).is_success
        assert await signed_in(bot, container_site)
        assert "Adopt" not in await panel(moved, "profiles")
    finally:
        moved.stop()
        remove_leftovers(engine, moved.home)
