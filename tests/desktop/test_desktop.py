"""The Desktop view, on the real engine."""

import asyncio
import gzip
from io import BytesIO

import pytest
from PIL import Image
from playwright.async_api import expect
from websockets import InvalidStatus

from tests.support.docker import Resources
from tests.support.host import PATIENCE
from tests.support.human import Human, eventually
from tests.support.ui import serious_findings
from tests.support.viewer import audited, sees
from tests.viewer.pages import WITNESS, button

SETTINGS = 'SETTINGS,{"encoder": "jpeg"}'


@pytest.fixture
async def bot(container_bot, container_site):
    await container_bot.open(
        container_site.page(f"<style>input{{background:#0f0}}</style>{WITNESS}")
    )
    await container_bot.human.bring_to_front(container_bot)
    return container_bot


@pytest.fixture
def stranger(container_host):
    """Has no cookie, like the sandboxed frame."""
    return Human(container_host)


async def frame_of(view):
    return await view.until(lambda: view.state["frame"])


async def video(socket):
    """Starts the stream, and waits for a picture."""
    await socket.send(SETTINGS)
    async with asyncio.timeout(PATIENCE):
        while not isinstance(await socket.recv(), bytes):
            pass


def stream(stranger, frame, path="api/websockets"):
    return stranger.socket(frame + path, origin="null", max_queue=None)


async def shows_the_page(modal):
    picture = Image.open(BytesIO(await modal.locator("iframe").screenshot())).convert("RGB")
    red, green, _ = picture.getpixel((picture.width // 2, picture.height // 2))
    return green > 200 and red < 80


async def test_a_real_browser_types_into_chrome_only_while_the_gate_is_open(bot, make_bot, open_ui):
    other = await make_bot(bot.host, allowed=False)
    page = await open_ui(bot.human, f"/bots/{bot.name}/")
    await button(page, "Desktop").click()
    modal = page.get_by_role("dialog")
    await expect(modal.get_by_text("also holds the tabs of")).to_contain_text(other.name)

    async def type_in(text):
        await eventually(lambda: shows_the_page(modal), "the video")
        # The page's own courtesy is taken away, to leave only the proxy's gate.
        await modal.locator("iframe").evaluate("frame => frame.inert = false")
        await modal.locator("iframe").click()
        await page.keyboard.type(text, delay=20)

    async def drive():
        await button(modal, "Enable Human interaction").click()
        await expect(modal.get_by_text("You are driving")).to_be_visible()

    await type_in("before")
    await drive()
    await modal.locator("iframe").click()
    await sees(bot, "Heard: mousedown: mouseup:.")
    await page.keyboard.type("one", delay=20)
    await sees(bot, 'value="one"')
    await button(modal, "Disable Human interaction").click()
    await expect(modal.get_by_text("Paused · read-only")).to_be_visible()
    await type_in("between")
    mounted = await modal.locator("iframe").get_attribute("src")
    await button(modal, "Resume").click()
    await expect(modal.locator("iframe")).not_to_have_attribute("src", mounted)
    await type_in("after")
    await drive()
    await page.keyboard.type("two", delay=20)
    await sees(bot, 'value="onetwo"')
    await page.keyboard.press("Escape")
    await page.keyboard.press("Escape")
    await expect(button(modal, "Disable Human interaction")).to_be_focused()
    assert (await audited(bot, "takeover"))[0]["summary"] == {"view": "desktop"}

    inside = await (await modal.locator("iframe").element_handle()).content_frame()
    tries = """async (name) => ({
        origin: self.origin,
        parent: await (async () => parent.document.title)().catch((error) => error.name),
        cookie: await (async () => document.cookie)().catch((error) => error.name),
        page: await fetch(`/bots/${name}/`, { credentials: "include" })
            .then(() => "read", () => "refused"),
        socket: await new Promise((done) => Object.assign(
            new WebSocket(`ws://${location.host}/ws/viewer/${name}/`),
            { onopen: () => done("open"), onerror: () => done("refused") })),
    })"""
    assert await inside.evaluate(tries, bot.name) == {
        "origin": "null",
        "parent": "SecurityError",
        "cookie": "SecurityError",
        "page": "refused",
        "socket": "refused",
    }
    await modal.locator("iframe").evaluate("frame => frame.remove()")
    assert await serious_findings(page) == []


async def test_the_proxy_enforces_the_gate_and_lets_go_when_it_closes(
    bot, make_bot, watch, stranger, container_site
):
    neighbour = await make_bot(bot.host)
    await neighbour.open(container_site.page("Next door"))
    await bot.human.bring_to_front(bot)
    view = await watch(bot, view="desktop")
    async with stream(stranger, await frame_of(view)) as socket:
        await video(socket)
        for closed in ("kd,120", "ku,120", "co,end,x", b"\x05" + gzip.compress(b"co,end,x")):
            await socket.send(closed)
        await (await socket.ping())
        await neighbour.do("browser_press_key", key="a")
        await view.drive()
        watcher = await watch(bot, await bot.human.add_person("operators"), view="desktop")
        await watcher.until(lambda: "open elsewhere" in watcher.state["problem"])
        for message in ("m,600,500,1,0", "m,600,500,0,0", "kd,107", "ku,107", "kd,65505"):
            await socket.send(message)
        await sees(bot, "keydown:Shift")
        await neighbour.observe()
        await view.send("release")
        assert 'value="k"' in (await sees(bot, "keyup:Shift")).text
    assert (await neighbour.call("browser_press_key", key="a")).code == "observe_first"
    await neighbour.observe()
    await neighbour.do("browser_press_key", key="a")


async def test_the_screen_goes_to_the_driver_or_else_the_latest_viewer(bot, watch, stranger):
    first = await watch(bot, view="desktop")
    replaced = await frame_of(first)
    second = await watch(bot, view="desktop")
    await first.shows(frame=None)
    assert (await stranger.get(replaced)).status_code == 404
    async with stream(stranger, await frame_of(second)):
        await first.drive()
        async with stream(stranger, await frame_of(first)) as socket:
            await video(socket)
    await second.shows(frame=None)
    await first.socket.close()
    assert (await stranger.get(await frame_of(second))).status_code == 200


async def test_only_listed_paths_are_served_and_always_in_a_sandbox(bot, watch, stranger):
    frame = await frame_of(await watch(bot, view="desktop"))
    for path in ("", "manifest.json", "api/status"):
        response = await stranger.get(frame + path)
        assert response.status_code == 200
        assert response.headers["Content-Security-Policy"].startswith("sandbox allow-scripts;")
        assert not {"set-cookie", "www-authenticate"} & set(response.headers)
    for path in ("api/upload", "api/files/", "src/selkies-core.js", "assets/%2e%2e/icon.png"):
        assert (await stranger.get(frame + path)).status_code == 404
    assert (await stranger.request("POST", frame + "api/status")).status_code == 404
    assert (await stranger.get(frame, headers={"Host": "rebound.test"})).status_code == 404
    assert (await bot.human.get("/desktop/no-ticket/")).status_code == 404
    with pytest.raises(InvalidStatus):
        await stream(stranger, frame, "api/ws")
    assert frame.split("/")[2] not in bot.host.log + str(await asyncio.to_thread(bot.audit))


async def test_nothing_of_the_humans_request_reaches_the_container(bot, watch, engine):
    frame = await frame_of(await watch(bot, view="desktop"))
    container = Resources(engine, bot.host)
    log_headers = "log_format seen '$request|$http_cookie|$http_referer|$http_origin|$remote_user';"
    container.sh(
        f"cat >/tmp/seen.conf <<'END'\n{log_headers} access_log /tmp/seen seen;\nEND\n"
        "sed -i 's|access_log off;|include /tmp/seen.conf;|' /etc/nginx/nginx.conf; nginx -s reload"
    )
    own = {"Referer": bot.host.url, "Origin": bot.host.url, "Authorization": f"Bearer {bot.token}"}

    async def seen():
        await bot.human.get(f"{frame}manifest.json?secret=1", headers=own)
        return await asyncio.to_thread(container.sh, "tail -1 /tmp/seen")

    assert await eventually(seen) == "GET /desktop/manifest.json HTTP/1.1|-|-|-|abc"


async def close_view(bot, view, person):
    await view.socket.close()


async def resume(bot, view, person):
    await person.pause(bot)
    await person.resume(bot)


async def sign_out(bot, view, person):
    await person.sign_out()


async def stop(bot, view, person):
    await person.stop_browser(bot)


@pytest.mark.parametrize("end", [close_view, resume, sign_out, stop])
async def test_a_ticket_and_its_socket_end_with_the_view(bot, watch, stranger, end):
    person = await bot.human.add_person("operators")
    view = await watch(bot, person, view="desktop")
    frame = await frame_of(view)
    async with stream(stranger, frame) as socket:
        await video(socket)
        await end(bot, view, person)
        await asyncio.wait_for(socket.wait_closed(), PATIENCE)
    assert (await stranger.get(frame)).status_code == 404
    with pytest.raises(InvalidStatus):
        await stream(stranger, frame)


async def test_the_whole_window_has_one_driver_whichever_bot_they_came_by(bot, make_bot, watch):
    neighbour, person = (
        await make_bot(bot.host, allowed=False),
        await bot.human.add_person("operators"),
    )
    first, second = await watch(neighbour, person), await watch(bot, view="desktop")
    await first.drive()
    await second.send("drive")
    assert f"{person.name} is driving" in await second.notice()


async def test_driving_a_desktop_with_no_tab_opens_one(container_host, make_bot, watch):
    bot = await make_bot(container_host, allowed=False)
    await (await watch(bot, view="desktop")).drive()
    live = await watch(bot)
    await live.until(lambda: live.url == "about:blank")


async def test_the_local_target_has_no_desktop_and_says_so(host, make_bot, watch):
    local = await make_bot(host)
    assert "data-open-desktop" not in await local.human.page(local)
    view = await watch(local, view="desktop")
    await view.send("drive")
    assert "Container target" in await view.notice()
    assert not (await local.request("session/status"))["paused"]


async def test_without_a_reachable_port_the_desktop_says_so_and_the_live_view_works(
    engine, make_container_host, make_bot, watch, request
):
    network = engine.networks.create(f"botharness-test-{id(request)}", internal=True)
    host = await make_container_host(container_network=network.name)
    try:
        bot = await make_bot(host, allowed=False)
        await (await watch(bot)).drive()
        view = await watch(bot, view="desktop")
        assert "Docker engine on this machine" in view.state["problem"]
        assert view.state["frame"] is None
    finally:
        await asyncio.to_thread(host.stop)
        network.remove()
