"""Dialogs, popups, and pages that fail."""

import re

import pytest

#: It holds the page's thread as an endless loop does, and takes no CPU from other tests.
FREEZE = "const r = new XMLHttpRequest(); r.open('GET', '/slow?delay=120000', false); r.send()"


@pytest.mark.parametrize("handler", ["ask()", "setTimeout(ask, 200)"])
async def test_a_dialog_is_returned_at_once_and_its_answer_goes_on(stage, handler):
    await stage.show(f"""<button onclick="{handler}">Go</button><p id=out></p><script>
        const ask = () => {{ const answer = confirm('Really?');
            fetch('/slow?delay=200').then(() => out.textContent = 'said ' + answer) }}</script>""")
    for accept in (True, False):
        assert 'confirm dialog is open: "Really?"' in await stage.click("Go")
        assert "Really?" in await stage.do("observe")
        await stage.refusal("dialog_open", "click", ref=stage.ref("Go"))
        assert f"said {str(accept).lower()}" in await stage.do("dialog", accept=accept)
    await stage.refusal("no_dialog", "dialog", accept=True)


async def test_dialogs_on_load_in_frames_and_in_a_row(stage):
    frame = stage.site.page("<button onclick=\"this.after(prompt('Name?'))\">Ask</button>")
    html = f"<script>alert('One'); alert('Two')</script><iframe src={frame}></iframe>"
    assert "One" in await stage.show(html)
    assert "Two" in await stage.do("dialog", accept=True)
    await stage.do("dialog", accept=True)
    await stage.click("Ask")
    assert "Ann" in await stage.do("dialog", accept=True, text="Ann")


async def test_a_leave_guard_can_be_heeded_or_passed(stage):
    away = stage.site.page("elsewhere")
    await stage.show(f"""<input title=It><a href={away}>Leave</a>
        <script>onbeforeunload = e => e.preventDefault()</script>""")
    await stage.type("It", "unsaved")
    assert "leave guard" in await stage.click("Leave")
    await stage.do("dialog", accept=False)
    assert "unsaved" in await stage.read()
    assert "leave guard" in await stage.do("open", url=away)
    assert "elsewhere" in await stage.do("dialog", accept=True)


async def test_a_tab_that_opens_dialogs_without_end_can_be_closed(stage):
    await stage.show("<script>for (;;) alert('Again')</script>")
    assert "Again" in await stage.do("dialog", accept=True)
    await stage.do("tabs", action="close")
    assert "calm" in await stage.show("calm")


@pytest.mark.parametrize(
    ("link", "how"),
    [
        ("<a href={} target=_blank>Go</a>", {}),
        ("<a href=#x onclick=\"setTimeout(() => window.open('{}'), 100)\">Go</a>", {}),
        ("<a href={}>Go</a>", {"modifiers": ["Control"]}),
    ],
)
async def test_a_new_tab_is_named_and_is_the_bots(stage, link, how):
    target = stage.site.page("<title>New</title>inside", other=True)
    await stage.show(link.format(target))
    assert f't2 "New" {target}' in await stage.click("Go", **how)
    assert "inside" in await stage.do("tabs", action="select", tab="t2")


async def test_a_tab_goes_on_drawing_behind_the_one_that_it_opened(stage):
    draw = "let n = 0; (function next() { ++n < 60 ? requestAnimationFrame(next) : 0;"
    await stage.show(
        f"<a href={stage.site.page('other')} target=_blank>Go</a><p id=out></p>"
        f'<button onclick="{draw} out.textContent = `Frame ${{n}}` }})()">Draw</button>'
    )
    await stage.click("Go")
    await stage.click("Draw")
    # Left alone, Chrome would give it one frame a second.
    assert "Frame 60" in await stage.do("wait", text="Frame 60", ms=30_000)


async def test_a_sign_in_popup_that_closes_itself_returns_to_its_opener(stage):
    popup = stage.site.page(
        "<button onclick=\"opener.postMessage('Ann', '*'); window.close()\">Allow</button>",
        other=True,
    )
    await stage.show(f"""<button
        onclick="window.open('{popup}', '', 'width=400,height=400')">Sign in
        </button><script>onmessage = async e => {{ await fetch('/slow?delay=200');
        document.body.append('Hello ' + e.data) }}</script>""")
    await stage.click("Sign in")
    await stage.do("tabs", action="select", tab="t2")
    text = await stage.click("Allow")
    assert "t2 closed" in text
    assert "Hello Ann" in text


@pytest.mark.parametrize("target", ["local"])
async def test_popups_without_end_stop_at_the_limit(stage):
    await stage.show("<button onclick='for (let i = 0; i < 4; i++) window.open()'>Go</button>")
    closed = ["A popup was closed" in await stage.click("Go") for _ in range(8)]
    assert closed == [False] * 7 + [True]
    assert len((await stage.do("tabs", action="list")).splitlines()) == 30


async def test_a_tab_closed_from_outside_is_a_clear_error(stage, make_bot):
    await stage.show("unharmed")
    await stage.do("tabs", action="open", url=stage.site.page("<button>Go</button>"))
    other = await make_bot(of=stage.bot)
    await other.do("browser_tabs", action="close", tab="t2")
    await other.close()
    await stage.refusal("tab_closed", "click", ref=stage.ref("Go"))
    assert "again" in await stage.show("again")
    assert "unharmed" in await stage.do("tabs", action="select", tab="t1")


async def test_a_frozen_page_harms_no_other_tab_and_gives_way_to_open(stage):
    await stage.show("<button onclick=\"this.after('fine')\">Go</button>")
    await stage.do("tabs", action="open", url=stage.site.page(stage.listener))
    await stage.later(FREEZE)
    await stage.do("tabs", action="select", tab="t1")
    assert "fine" in await stage.click("Go")
    await stage.refusal("timeout", "tabs", action="select", tab="t2")
    assert "thawed" in await stage.show("thawed")


async def test_a_frozen_frame_does_not_hold_up_its_page(stage):
    frame = stage.site.page(stage.listener, other=True)
    await stage.show(f"<button onclick=\"this.after('fine')\">Go</button><iframe src={frame}>")
    await stage.later(FREEZE)
    assert "does not answer" in await stage.read()
    assert "fine" in await stage.click("Go")


async def test_failed_loads_are_said_by_name(stage):
    challenge = stage.site.page("No", status=401, headers={"WWW-Authenticate": 'Basic realm="x"'})
    await stage.refusal("auth_required", "open", url=challenge)
    closed = re.sub(r":\d+$", ":2", stage.site.origin)
    await stage.refusal("connection_refused", "open", url=closed)
    assert "refused" in await stage.do("observe")
    await stage.show(f"<a href={closed}>Go</a>")
    assert "Clicked" in await stage.refusal("connection_refused", "click", ref=stage.ref("Go"))
    assert "(HTTP 404)" in await stage.do("open", url=f"{stage.site.origin}/missing")


async def test_a_page_keeps_its_status_or_cause_when_the_next_never_comes(stage):
    nothing = stage.site.page(b"", status=204)
    sends_inward = stage.site.page(b"", status=302, headers={"Location": stage.bot.host.url})
    for url, told in (
        (f"{stage.site.origin}/missing", "HTTP 404"),
        (sends_inward, "Host's own|the container"),
    ):
        await stage.call("open", url=url)
        before = await stage.do("observe")
        await stage.refusal("navigation_failed", "open", url=nothing)
        assert await stage.do("observe") == before
        assert re.search(told, before)


async def test_a_download_link_that_is_refused_says_why_and_leaves_its_page_as_it_was(stage):
    locked = stage.site.page("No", status=401, headers={"WWW-Authenticate": 'Basic realm="x"'})
    await stage.show(f"<a download href={locked}>Get</a>")
    told = await stage.click("Get")
    assert "was not saved" in told
    assert "HTTP sign-in" in told
    assert "HTTP sign-in" not in await stage.read()


async def test_a_load_that_failed_is_not_sent_again(stage):
    name = f"loop-{stage.bot.name}"
    loop = stage.site.page(b"", name=name, status=302, headers={"Location": f"/{name}"})
    await stage.refusal("navigation_failed", "open", url=loop)
    sent = stage.site.hits(loop)
    await stage.do("wait", ms=1500)
    assert "redirects without end" in await stage.do("observe")
    assert stage.site.hits(loop) == sent
