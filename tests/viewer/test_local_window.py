"""Chrome with a window, on an X server of the test's own, worked by xdotool as a Human would."""

import os
import shutil
import subprocess

import pytest

from tests.support.host import Host, wait_until
from tests.support.human import Human, eventually
from tests.support.viewer import sees
from tests.viewer.pages import WHOLE, WITNESS


@pytest.fixture(scope="module")
def display():
    if missing := [tool for tool in ("Xvfb", "xdotool", "openbox") if not shutil.which(tool)]:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"Needs {', '.join(missing)}")
    server = [
        "Xvfb",
        "-displayfd",
        "1",
        "-nolisten",
        "tcp",
        "-noreset",
        "-screen",
        "0",
        "1400x1000x24",
    ]
    with subprocess.Popen(server, stdout=subprocess.PIPE, text=True) as xvfb:
        name = f":{xvfb.stdout.readline().strip()}"
        with subprocess.Popen(["openbox"], env={**os.environ, "DISPLAY": name}) as openbox:
            try:
                wait_until(lambda: xdotool(name, "get_num_desktops"), "the window manager")
                yield name
            finally:
                openbox.terminate()
                xvfb.terminate()


@pytest.fixture(scope="module")
def host(display, tmp_path_factory):
    windowed = Host(tmp_path_factory.mktemp("host"), {"DISPLAY": display})
    try:
        yield windowed.start()
    finally:
        windowed.stop()


def xdotool(display, *arguments):
    command = ["xdotool", *map(str, arguments)]
    env = {**os.environ, "DISPLAY": display}
    return subprocess.run(command, env=env, capture_output=True, text=True).stdout.strip()


async def in_front(bot, display, title):
    """Brings the Bot's tab forward, and puts the mouse over its page."""
    await Human.of(bot.host).bring_to_front(bot)
    wait_until(lambda: title in xdotool(display, "getactivewindow", "getwindowname"), title)
    xdotool(display, "getactivewindow", "mousemove", "--window", "%1", 500, 500)


async def test_the_browser_entry_brings_the_bots_tab_to_the_front(bot, make_bot, site, display):
    other = await make_bot()
    await bot.open(site.page("<title>First Bot</title>"))
    await other.open(site.page("<title>Second Bot</title>"))
    assert "Bring to front" in await bot.human.page(bot)
    await in_front(other, display, "Second Bot")
    await in_front(bot, display, "First Bot")
    await other.do("browser_tabs", action="open", url=site.page("<title>Third tab</title>"))
    assert "First Bot" in xdotool(display, "getactivewindow", "getwindowname")


@pytest.mark.parametrize("act", [("click", 1), ("key", "h"), ("click", 5)])
async def test_input_in_the_window_makes_the_bot_observe_again(bot, site, display, act):
    heard = site.page("")
    tell = f"onmousedown = onkeydown = onwheel = (e) => void (e.key == 'b' || fetch('{heard}'))"
    await bot.open(site.page(f"{WITNESS}<script>{tell}</script>"))
    await in_front(bot, display, "Witness")
    for _ in range(2):
        await bot.do("browser_press_key", key="b")
    wait_until(lambda: site.hits(heard) or xdotool(display, *act), "the page to hear it")
    assert (await bot.call("browser_press_key", key="b")).code == "observe_first"
    await eventually(lambda: acts_after_observing(bot))


async def acts_after_observing(bot):
    await bot.observe()
    return (await bot.call("browser_press_key", key="b")).ok


async def test_the_windows_own_address_bar_makes_the_bot_observe_again(bot, site, display):
    await bot.open(site.page("<title>Before</title>"))
    await in_front(bot, display, "Before")
    xdotool(display, "key", "ctrl+l", "type", site.page("<title>After</title>") + "\n")
    wait_until(lambda: "After" in xdotool(display, "getactivewindow", "getwindowname"), "the page")
    assert (await bot.call("browser_press_key", key="b")).code == "observe_first"
    assert "After" in (await bot.observe()).text
    await bot.do("browser_press_key", key="b")


async def test_the_live_view_drives_a_window_without_opening_any_of_chromes_own(
    bot, site, display, watch
):
    await bot.open(site.page(f"<title>Driven</title><input aria-label=Note {WHOLE}>"))
    await in_front(bot, display, "Driven")
    windows = xdotool(display, "search", "--onlyvisible", "--name", "")
    view = await watch(bot)
    await view.frame()
    await view.drive()
    await view.click(0.5, 0.5)
    await view.click(0.5, 0.5, button="right")
    await view.send("text", text="From afar")
    await sees(bot, 'value="From afar"')
    assert xdotool(display, "search", "--onlyvisible", "--name", "") == windows
