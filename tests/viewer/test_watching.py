import asyncio
from io import BytesIO

import pytest
from PIL import Image

from tests.support.viewer import watching
from tests.viewer.pages import MOVING, WITNESS


def colour(jpeg):
    red, _, blue = Image.open(BytesIO(jpeg)).getpixel((600, 400))
    return {(True, False): "red", (False, True): "blue"}.get((red > 128, blue > 128))


async def test_a_still_page_appears_for_every_viewer_and_nobody_is_paused(bot, site, watch):
    await bot.open(site.page("<body bgcolor=blue><button>Go</button>"))
    for view in [await watch(bot), await watch(bot)]:
        assert Image.open(BytesIO(await view.frame())).size == (1280, 800)
        assert colour(view.jpeg) == "blue"
        assert (view.state["gate"], view.state["paused"]) == ("closed", False)
    await bot.do("browser_click", ref=await bot.ref("button", "Go"))


async def test_the_view_waits_for_the_browser_and_then_follows_the_bot(make_bot, site, watch):
    bot = await make_bot(profile="follows")
    view = await watch(bot)
    assert view.state["browser"]["state"] == "stopped"
    await bot.open(first := site.page("<title>One</title><body bgcolor=red>"))
    await view.until(lambda: view.url == first and view.jpeg and colour(view.jpeg) == "red")
    second = site.page("<title>Two</title><body bgcolor=blue>", other=True)
    await bot.do("browser_tabs", action="open", url=second)
    await view.until(lambda: view.url == second and colour(view.jpeg) == "blue")
    await view.until(lambda: [tab["title"] for tab in view.state["tabs"]] == ["One", "Two"])
    await bot.do("browser_tabs", action="close")
    await view.until(lambda: view.url == first and colour(view.jpeg) == "red")
    await bot.open(second)
    await view.until(lambda: view.url == second and colour(view.jpeg) == "blue")

    await bot.human.stop_browser(bot)
    assert await view.closed() == 4410


async def test_a_watcher_can_look_at_another_tab_without_moving_anyone(bot, site, watch):
    await bot.open(first := site.page("<body bgcolor=red>One"))
    await bot.do("browser_tabs", action="open", url=(second := site.page("Two")))
    view, other = await watch(bot), await watch(bot)
    await view.send("show_tab", tab=view.state["tabs"][0]["id"])
    await view.until(lambda: view.url == first and view.jpeg and colour(view.jpeg) == "red")
    assert "Two" in (await bot.observe()).text
    assert other.url == second


async def test_another_bots_tabs_are_neither_listed_nor_shown(bot, make_bot, site, watch):
    other = await make_bot()
    await bot.open(own := site.page("Mine"))
    for _ in range(2):
        await other.do("browser_tabs", action="open", url=site.page("Theirs"))
    view = await watch(bot)
    assert [tab["url"] for tab in view.state["tabs"]] == [own]
    await view.send("show_tab", tab=(await watch(other)).state["tab"])
    assert "closed" in await view.notice()
    assert view.url == own


async def test_the_view_marks_where_the_bot_clicks(bot, site, watch):
    await bot.open(site.page("Page"))
    view = await watch(bot)
    await view.frame()
    await bot.do("browser_click", x=320, y=600)
    assert await view.event("press") == {"type": "press", "x": 0.25, "y": 0.75}


async def test_a_slow_viewer_gets_fewer_frames_and_then_the_newest(bot, site, watch):
    await bot.open(site.page(MOVING))
    quick, slow = await watch(bot), await watch(bot, draws=False)
    await quick.until(lambda: quick.frames > 40)
    await bot.do("browser_click", x=5, y=5)
    await quick.until(lambda: colour(quick.jpeg) == "blue")
    assert slow.frames == 2
    await slow.send("shown")
    await slow.until(lambda: slow.frames == 3)
    assert colour(slow.jpeg) == "blue"


async def test_a_lone_viewer_that_stalled_catches_up_with_a_page_that_went_still(bot, site, watch):
    await bot.open(site.page(MOVING))
    view = await watch(bot, draws=False)
    await view.until(lambda: view.frames == 2)
    await bot.do("browser_wait", ms=800)
    await bot.do("browser_click", x=5, y=5)
    assert view.frames == 2
    view.draws = True
    await view.send("shown")
    await view.until(lambda: colour(view.jpeg) == "blue")


async def sign_out(bot, person):
    await person.sign_out()


async def deactivate(bot, person):
    await bot.human.deactivate(person)


async def access_off(bot, person):
    await bot.human.set_access(bot, False)


async def move(bot, person):
    await bot.human.set_profile(bot, "elsewhere")


@pytest.mark.parametrize(
    ("end", "code"), [(sign_out, 4401), (deactivate, 4401), (access_off, 4403), (move, 4409)]
)
async def test_the_socket_closes_under_a_driver_and_the_pause_stays(bot, site, watch, end, code):
    await bot.open(site.page(WITNESS))
    person = await bot.human.add_person("operators")
    view = await watch(bot, person)
    await view.drive()
    await end(bot, person)
    assert await view.closed() == code
    assert (await bot.request("session/status"))["paused"]
    assert "is driving · Bot paused" not in await bot.human.page(bot)


async def test_there_is_no_view_of_a_bot_without_access_or_of_no_bot(make_bot, human):
    for bot, code in [(await make_bot(access=False), 4403), ("nobody", 4404)]:
        async with watching(human, bot) as view:
            assert (await view.closed(), view.state) == (code, {})


async def test_watching_does_not_hold_off_the_idle_stop_but_driving_does(
    make_host, make_bot, site, watch
):
    bot = await make_bot(await asyncio.to_thread(make_host, idle_stop_seconds=1))
    view = await watch(bot)
    await view.drive()
    await view.send("go", url=site.page("<script>setTimeout(alert, 2000)</script>"))
    await view.prompt("alert")
    await bot.human.resume(bot)
    assert await view.closed() == 4410
