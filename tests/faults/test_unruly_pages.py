"""Pages that never stop. Their Bot can still close them, and its neighbour goes on working."""

import asyncio
import re

from browser_plugin.engine.downloads import MOST_AT_ONCE
from browser_plugin.engine.tabs import MOST_TABS
from browser_plugin.limits import FOLDER_FILES
from tests.faults.scene import Scene
from tests.support.human import eventually
from tests.support.viewer import sees
from tests.targets.helpers import until

POPUPS = "setInterval(() => (window.open('{other}'), tick()), 30)"
DIALOGS = "for (;;) alert('Again'), tick()"
DOWNLOADS = """setInterval(() => {{
  const href = window.URL.createObjectURL(new Blob(['x']));
  Object.assign(document.createElement('a'), {{href, download: 'again.txt'}}).click();
  tick();
}}, 30)"""


async def unleash(scene, script, **names):
    """Gives a function that says how many times the page has struck."""
    ticks = scene.site.page("")
    tick = f"<script>const tick = () => navigator.sendBeacon('{ticks}')</script>"
    page = scene.site.page(f'{tick}<button onclick="{script.format(**names)}">Go</button>')
    await scene.bot.call("browser_click", ref=(await scene.bot.open(page)).ref("button", "Go"))
    return lambda: len(scene.site.hits(ticks))


async def test_a_page_opens_popups_without_end(scene):
    beats = scene.site.page("")
    popup = f"<script>setInterval(() => navigator.sendBeacon('{beats}'), 500)</script>"
    strikes = await unleash(scene, POPUPS, other=scene.site.page(popup))
    await until(lambda: strikes() > MOST_TABS + 10, "more popups than are allowed")
    left = (await scene.bot.do("browser_tabs", action="close")).text
    tabs = re.findall(r"^t\d+", left, re.MULTILINE)
    assert 0 < len(tabs) <= MOST_TABS
    for tab in tabs:
        await scene.bot.do("browser_tabs", action="close", tab=tab)

    async def silent():
        before = len(scene.site.hits(beats))
        await asyncio.sleep(1)
        return len(scene.site.hits(beats)) == before

    await eventually(silent, "popups that no list shows to end")
    await scene.survived()


async def test_a_page_opens_dialogs_without_end(scene, make_bot):
    await unleash(scene, DIALOGS)
    for _ in range(10):
        assert "Again" in (await scene.bot.do("browser_dialog", accept=True)).text
    neighbour = await make_bot(profile=scene.profile)
    assert "Calm" in (await neighbour.open(scene.site.page("<p>Calm"))).text
    assert (await scene.bot.call("browser_open", url=scene.site.origin)).code == "dialog_open"
    await scene.bot.do("browser_tabs", action="close")
    await scene.survived()


async def test_a_page_downloads_without_end(scene):
    folder = scene.bot.files_folder
    for number in range(FOLDER_FILES - 20):
        (folder / f"earlier-{number}").touch()
    strikes = await unleash(scene, DOWNLOADS)
    await sees(scene.bot, "your folder is full")
    so_far = strikes()
    await until(lambda: strikes() > so_far + 50, "many more downloads")
    assert len((await scene.bot.observe()).text) < 3000
    assert FOLDER_FILES <= len(list(folder.iterdir())) < FOLDER_FILES + MOST_AT_ONCE
    await scene.survived()


async def test_a_page_that_cannot_be_read_does_not_trap_its_bot_after_resume(host, make_scene):
    async def frozen(scene):
        ticks = scene.site.page("")
        spin = f"<script>navigator.sendBeacon('{ticks}'); for (;;);</script>"
        call = scene.bot.start("browser_open", url=scene.site.page(spin))
        await until(lambda: scene.site.hits(ticks), "the page to freeze")
        return call

    async def pause_during(trouble, code):
        call = await trouble(scene := await make_scene(host))
        await scene.human.pause(scene.bot)
        await call
        await scene.human.resume(scene.bot)
        assert (await scene.bot.call("browser_open", url=scene.site.origin)).code == "observe_first"
        assert (await scene.bot.call("browser_observe")).code == code
        await scene.survived()

    await asyncio.gather(pause_during(frozen, "timeout"), pause_during(Scene.mid_action, None))
