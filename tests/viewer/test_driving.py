"""Each kind of input, and all that the view draws over the page."""

import asyncio
import base64
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.support.human import eventually
from tests.support.viewer import sees
from tests.viewer.pages import WHOLE, WITNESS

CONTROL, META, SHIFT = 2, 4, 8
OUT = "<p id=out></p>"


@pytest.fixture
def drive(bot, site, watch):
    async def on(html):
        await bot.open(site.page(html))
        view = await watch(bot)
        await view.frame()
        await view.drive()
        return view

    return on


async def test_clicks_land_where_the_picture_shows(bot, drive):
    view = await drive(
        f"""{OUT}<script>for (const type of ["click", "dblclick", "contextmenu"])
        addEventListener(type, (e) =>
          out.append(` ${{type}}@${{e.clientX}},${{e.clientY}}`))</script>"""
    )
    await view.click(0.25, 0.5)
    await view.click(0.25, 0.5, count=2)
    await view.click(0.5, 0.25, button="right")
    await sees(bot, "click@320,400 click@320,400 dblclick@320,400 contextmenu@640,200")


async def test_the_wheel_and_a_finger_scroll_and_a_tap_clicks(bot, drive):
    view = await drive(
        """<body style="height:9000px"><p id=out style="position:fixed"></p><script>
        onscroll = () =>
          (out.textContent = scrollY == 300 ? "wheeled" : scrollY > 500 ? "swiped" : "");
        onclick = () => (out.textContent = "tapped");</script>"""
    )
    for action in ("down", "up"):
        await view.send("touch", action=action, x=0.5, y=0.5)
    await sees(bot, "tapped")
    for _ in range(3):
        await view.send("wheel", x=0.5, y=0.5, dx=0, dy=100)
    await sees(bot, "wheeled")
    for action, y in [("down", 0.9), ("move", 0.7), ("move", 0.2), ("up", 0.2)]:
        await view.send("touch", action=action, x=0.5, y=y)
    await sees(bot, "swiped")


async def test_a_slider_and_an_html_drag_follow_the_mouse(bot, drive):
    view = await drive(
        """<input type=range aria-label=Level value=0
          style="position:fixed;top:0;width:99%;height:20%">
        <div draggable=true style="position:fixed;top:30%;width:40%;height:70%"
          ondragstart="event.dataTransfer.setData('text', 'parcel')">From</div>
        <div style="position:fixed;top:30%;right:0;width:40%;height:70%" ondragover="return false"
          ondrop="this.append(' got ' + event.dataTransfer.getData('text')); return false"
          >To</div>"""
    )
    for y, result in [(0.1, 'value="100"'), (0.6, "got parcel")]:
        for action, x in [
            ("down", 0.02),
            ("move", 0.2),
            ("move", 0.7),
            ("move", 0.999),
            ("up", 0.99),
        ]:
            await view.send("mouse", action=action, x=x, y=y)
        await sees(bot, result)


async def test_keys_edit_and_an_input_method_composes(bot, drive):
    view = await drive(f"<input aria-label=Note value=old autofocus {WHOLE}>")
    await view.press("a", modifiers=META)
    for key in ("é", "X", "y", "Backspace"):
        await view.press(key)
    for kind, text in [("compose", "n"), ("compose", "に"), ("text", "日本"), ("text", " 🙂 ok")]:
        await view.send(kind, text=text)
    await view.send("compose", text="dropped")
    await view.send("text", text="")
    await view.press("!")
    await sees(bot, 'value="éX日本 🙂 ok!"')


async def test_a_pasted_code_fills_a_box_for_each_digit(bot, drive):
    box = '<input maxlength=1 autofocus oninput="out.append(value); nextSibling.focus?.()">'
    view = await drive(f"<p>Got <span id=out></span></p>{box * 4}")
    await view.send("text", text="4711")
    await sees(bot, "Got 4711")


async def test_many_lines_are_pasted_at_the_caret(bot, drive):
    view = await drive("""<p id=out></p><textarea autofocus
        oninput="out.innerText = `${value.length} from ${value[0]} to ${value.at(-1)}`"
        ></textarea>""")
    await view.send("text", text="A")
    await view.send("text", text="line\r\n" * 10_000)
    await view.send("text", text="Z")
    await sees(bot, "50002 from A to Z")


async def test_many_lines_leave_the_caret_after_them_in_rich_text(bot, drive):
    view = await drive("""<p id=out></p><div contenteditable autofocus
        oninput="out.innerText = JSON.stringify(innerText.slice(-7))"></div>""")
    await view.send("text", text="line\n" * 200)
    await view.send("text", text="Z")
    await sees(bot, '"\\nline\\nZ"')


async def test_no_chord_copies_pastes_or_opens_chromes_own_tools(bot, drive):
    view = await drive(WITNESS)
    chords = [(key, held) for key in "cxvuptnwso" for held in (CONTROL, META)]
    chords += [("I", CONTROL | SHIFT), ("Insert", SHIFT), ("Insert", CONTROL), ("Delete", SHIFT)]
    chords += [("F12", 0), ("F11", 0), ("ContextMenu", 0), ("Escape", SHIFT), ("Tab", CONTROL)]
    for key, held in chords:
        await view.press(key, modifiers=held)
    await view.press("k")
    await sees(bot, "Heard: keydown:k beforeinput:k keyup:k.")


async def test_the_address_bar_and_history(bot, drive, site):
    view = await drive("First")
    first, second = view.url, site.page("Second")
    await view.send("go", url=f" {second.removeprefix('http://')} ")
    for way, url in [("back", second), ("forward", first), ("forward", second)]:
        await view.until(lambda url=url: view.url == url)
        await sees(bot, "Second" if url == second else "First")
        await view.send(way)
    assert "no page to go forward to" in await view.notice()
    site.page("Changed", name=second.rpartition("/")[2])
    await view.send("reload")
    await sees(bot, "Changed")


async def test_the_address_bar_refuses_what_a_bot_is_refused(bot, drive):
    view = await drive("Page")
    before = view.url
    for url, words in [
        ("file:///nowhere", "Only http and https"),
        ("chrome://version", "Only http and https"),
        ("javascript:alert(1)", "Only http and https"),
        ("not an address", "not a web address"),
        (bot.host.url, "Host's own address"),
    ]:
        await view.send("go", url=url)
        assert words in await view.notice()
    assert view.url == before


async def test_dialogs_are_drawn_and_answered(bot, drive):
    ask = "alert('Hello'); out.append(confirm('Sure?'), ' ', prompt('Name?', 'Ada'))"
    view = await drive(f'{OUT}<button {WHOLE} onclick="{ask}">Ask</button>')
    await view.click(0.5, 0.5)
    alert = await view.prompt("alert")
    assert alert["text"] == "Hello"
    await view.answer("alert")
    await view.prompt("confirm")
    await view.send("answer", to=alert["id"], accept=True)
    await view.answer("confirm", accept=False)
    assert (await view.prompt("prompt"))["value"] == "Ada"
    await view.answer("prompt", text="Grace")
    await sees(bot, "false Grace")


@pytest.mark.parametrize("framed", [False, True])
async def test_a_select_list_is_drawn_and_chosen_from(bot, drive, site, framed):
    html = f"""{OUT}<select aria-label=Size {WHOLE} onchange="out.append('chose ', value)">
        <option>Small<option hidden>Gone<optgroup label=Big><option disabled>Large<option>Huge"""
    view = await drive(
        f'<iframe {WHOLE} src="{site.page(html, other=True)}"></iframe>' if framed else html
    )
    await view.click(0.5, 0.5)
    prompt = await view.prompt("select")
    assert prompt["text"] == "Size"
    assert [tuple(option.values()) for option in prompt["options"]] == [
        ("Small", "", False, True),
        ("Large", "Big", True, False),
        ("Huge", "Big", False, False),
    ]
    await view.answer("select", text="1")
    await view.shows(prompt=None)
    await view.press(" ")
    await view.answer("select", text="2")
    assert (await sees(bot, "chose Huge")).text.count("chose") == 1


async def test_a_date_picker_is_drawn_and_a_file_chooser_is_explained(bot, drive):
    view = await drive(
        """<input type=date aria-label=Day style="position:fixed;top:0;width:99%;height:45%">
        <input type=file aria-label=File style="position:fixed;top:50%;width:99%;height:45%">"""
    )
    await view.click(0.5, 0.2)
    assert (await view.prompt("picker"))["input"] == "date"
    await view.answer("picker", text="2031-04-05")
    await sees(bot, "2031-04-05")
    await view.click(0.5, 0.7)
    assert "ask it to upload" in await view.notice()


async def test_a_sign_in_popup_comes_to_the_front_and_hands_back(bot, drive, site):
    popup = site.page(
        f"""<button {WHOLE}
          onclick="opener.postMessage('Signed in', '*'); self.close()">Allow</button>
        <script>fetch("/popup-drawn")</script>""",
        other=True,
    )
    view = await drive(
        f"""{OUT}<button {WHOLE}
          onclick="window.open('{popup}', '', 'width=400,height=500')">Go</button>
        <script>onmessage = (e) => out.append(e.data)</script>"""
    )
    opener = view.url
    await view.click(0.5, 0.5)
    await view.until(lambda: view.url == popup)
    await eventually(lambda: asyncio.to_thread(site.hits, f"{site.origin}/popup-drawn"))
    await view.send("mouse", action="move", x=0.2, y=0.2)
    await view.click(0.2, 0.2)
    await view.until(lambda: view.url == opener and len(view.state["tabs"]) == 1)
    await sees(bot, "Signed in")


class Locked(BaseHTTPRequestHandler):
    def do_GET(self):
        known = self.headers["Authorization"] == f"Basic {base64.b64encode(b'ada:s3cret').decode()}"
        self.send_response(200 if known else 401)
        self.send_header("WWW-Authenticate", 'Basic realm="Staff"')
        self.end_headers()
        self.wfile.write(b"Inside" if known else b"Keep out")

    def log_message(self, *arguments):
        pass


async def test_an_http_sign_in_is_the_humans_and_is_cancelled_when_they_leave(bot, watch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Locked) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        origin = f"http://127.0.0.1:{server.server_port}"
        assert (await bot.call("browser_open", url=origin)).code == "auth_required"
        view = await watch(bot)
        await view.drive()
        assert "Reload" in view.state["refusal"]
        await view.send("reload")
        assert (await view.prompt("auth")).items() >= {"origin": origin, "text": "Staff"}.items()
        await view.send("release")
        await view.shows(gate="closed", prompt=None)
        await view.drive()
        await view.send("go", url=f"{origin}/again")
        await view.answer("auth", text="ada", password="s3cret")
        await sees(bot, "Inside")
        server.shutdown()
