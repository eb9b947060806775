"""An action's result holds what it caused, and does not wait for what it did not."""

import pytest

DRAW = "out.textContent = 'drawn'"
BUSY = "still busy"


def page(handler, more=""):
    return f"""<button id=b>Go</button><p id=out></p><script>
        const sleep = ms => new Promise(done => setTimeout(done, ms));
        b.onclick = async () => {{ {handler} }}; {more}</script>"""


@pytest.mark.parametrize(
    "handler",
    [
        f"await fetch('/slow?delay=900'); {DRAW}",
        f"for (const n of [1, 2, 3]) await (await fetch('/slow?delay=150&' + n)).text(); {DRAW}",
        f"await sleep(300); await fetch('/slow?delay=100'); await sleep(100); {DRAW}",
        "const x = new XMLHttpRequest(); x.open('GET', '/slow?delay=200');"
        f"x.onload = () => setTimeout(() => {DRAW}, 100); x.send()",
        f"requestAnimationFrame(() => requestAnimationFrame(() => {DRAW}))",
        "const c = new MessageChannel(); c.port2.postMessage(0);"
        f"c.port1.onmessage = () => sleep(200).then(() => {DRAW})",
        "const w = new Worker(URL.createObjectURL(new Blob(['onmessage = () =>"
        f" setTimeout(postMessage, 100, 0)']))); w.onmessage = () => {DRAW}; w.postMessage(0)",
        f"await import('/slow?delay=300').catch(() => {{}}); {DRAW}",
        f"await out.animate({{height: ['0', '50px']}}, 300).finished; {DRAW}",
    ],
    ids=["fetch", "chain", "timers", "xhr", "frames", "port", "worker", "import", "animation"],
)
async def test_a_click_returns_what_it_caused(stage, handler):
    await stage.show(page(handler))
    text = await stage.click("Go")
    assert "drawn" in text
    assert BUSY not in text


async def test_typing_returns_what_arrives_after_a_debounce(stage):
    await stage.show("""<input title=Search><p id=out></p><script>let timer;
        oninput = e => { clearTimeout(timer); timer = setTimeout(async () => {
            await fetch('/slow?delay=100'); out.append('found ' + e.target.value) }, 400) }
        </script>""")
    assert "found tea" in await stage.type("Search", "tea")


async def test_open_and_a_delayed_navigation_return_the_finished_page(stage):
    drawn = stage.site.page(page("", f"fetch('/slow?delay=200').then(() => {DRAW})"), other=True)
    assert "drawn" in await stage.do("open", url=drawn)
    await stage.show(page(f"await sleep(400); location = '{drawn}?delay=200'"))
    assert "drawn" in await stage.click("Go")
    assert "drawn" in await stage.show(f"<script>location.replace('{drawn}')</script>")
    assert "drawn" in await stage.show(f"<meta http-equiv=refresh content='0;url={drawn}'>")


@pytest.mark.parametrize(
    "forever",
    [
        "setInterval(() => fetch('/slow?delay=400'), 50)",
        "(async () => { for (;;) { await fetch('/slow?delay=90'); await sleep(90) } })()",
        "new EventSource('/events').onmessage = () => setTimeout(() => {}, 300)",
        "(function spin() { requestAnimationFrame(spin) })();"
        "out.animate({width: ['0', '9px']}, {duration: 300, iterations: Infinity})",
    ],
    ids=["interval", "loop", "stream", "animation"],
)
async def test_a_click_does_not_wait_for_what_goes_on_for_ever(stage, forever):
    assert BUSY not in await stage.show(page(DRAW, forever))
    assert await stage.click("Go") == f"Clicked {stage.ref('Go')}.\nNow:\ndrawn"


async def test_settling_says_when_it_gave_up(stage):
    await stage.show(page("fetch('/slow?delay=20000')"))
    assert BUSY in await stage.click("Go")
    await stage.show(page("(function again() { setTimeout(again, 100) })()"))
    assert "keeps updating" in await stage.click("Go")


async def test_fragments_and_routes_wait_for_no_load(stage):
    await stage.show(
        page(f"history.pushState(0, '', '/route'); {DRAW}", "fetch('/events')")
        + "<a href=#part>Jump</a><a href=/x onclick='return false'>Inert</a>"
    )
    assert (await stage.click("Jump")).endswith("#part")
    assert (await stage.click("Go")).endswith("/route\nNow:\ndrawn")
    assert (await stage.do("history", action="back")).endswith("#part")
    assert "Nothing on the page changed" in await stage.click("Inert")


async def test_history_goes_back_and_forward_and_says_when_it_cannot(stage):
    await stage.show(f"first <a href={stage.site.page('second', other=True)}>Next</a>")
    await stage.refusal("no_history", "history", action="back")
    await stage.click("Next")
    assert "first" in await stage.do("history", action="back")
    assert "second" in await stage.do("history", action="forward")
    await stage.refusal("no_history", "history", action="forward")


async def test_wait_sees_text_come_and_go(stage):
    await stage.show(f"<p id=out>Loading</p>{stage.listener}")
    await stage.refusal("timeout", "wait", text="Ready now", ms=50)
    waiting = stage.bot.start("browser_wait", text="ready now", gone="Loading")
    await stage.later("out.innerHTML = 'Ready <a href=#x>now</a>'")
    assert 'Ready [e1 link "now"]' in (await waiting).text


async def test_a_result_tells_what_went_and_what_was_reordered(stage):
    await stage.show("""<p id=a>Ann<p id=b>Bob<p id=c>Cy</p><button
        onclick="b.remove()">Drop</button>
        <button onclick="a.before(c)">Sort</button>""")
    assert (await stage.click("Drop")).endswith('Gone: "Bob"')
    assert (await stage.click("Sort")).endswith("Now:\nCy\nAnn")


async def test_a_notice_that_came_and_went_is_told(stage):
    show = "document.body.insertAdjacentHTML('beforeend', '<p id=t role=status>Saved')"
    await stage.show(page(f"{show}; await sleep(200); t.remove()"))
    assert 'Shown briefly: "Saved"' in await stage.click("Go")


async def test_work_that_passes_through_a_frame_and_back_is_waited_for(stage):
    frame = stage.site.page(
        "<script>onmessage = () => fetch('/slow?delay=200').then(() => top.postMessage(0, '*'))"
        "</script>",
        other=True,
    )
    back = f"onmessage = () => fetch('/slow?delay=200').then(() => {DRAW})"
    await stage.show(page("frames[0].postMessage(0, '*')", back) + f"<iframe src={frame}>")
    assert "drawn" in await stage.click("Go")


async def test_a_label_that_changes_back_and_a_timer_left_running_are_told(stage):
    await stage.show(page("b.textContent = 'Copied'; await sleep(200); b.textContent = 'Go'"))
    assert 'Shown briefly: "Copied"' in await stage.click("Go")
    await stage.show(page("await sleep(2000)"))
    assert "set a timer" in await stage.click("Go")


async def test_a_scroll_returns_what_an_observer_then_fetched(stage):
    await stage.show(f"""<p style="height: 1000px"></p><p id=out>End</p><script>
        new IntersectionObserver(async ([seen]) => {{
            if (seen.isIntersecting) {{ await fetch('/slow?delay=200'); {DRAW} }}
        }}).observe(out)</script>""")
    assert "drawn" in await stage.do("scroll", direction="down")


async def test_a_click_returns_what_the_page_did_once_it_was_idle(stage):
    await stage.show(page("requestIdleCallback(() => out.textContent = `Idle ${++n}`)", "n = 0"))
    for n in range(1, 7):
        assert f"Idle {n}" in await stage.click("Go")
