import pytest

from tests.faults.scene import Scene
from tests.support.human import unique


@pytest.fixture
def make_scene(make_bot, request):
    """`await make_scene(host, contained=False)`, on a browser profile of its own."""

    async def make(host, *, contained=False):
        profile = unique("profile")
        bot = await make_bot(host, allowed=False, profile=profile)
        first = bot.start("browser_files")
        await bot.human.always_allow(bot)
        assert (await first).ok
        site = request.getfixturevalue("container_site" if contained else "site")
        scene = Scene(bot, site, profile, request.getfixturevalue("engine") if contained else None)
        await scene.sign_in()
        return scene

    return make


@pytest.fixture
async def scene(host, make_scene):
    return await make_scene(host)
