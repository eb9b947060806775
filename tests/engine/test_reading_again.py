"""A page is not walked again while nothing on it has changed, however quietly it might."""

import pytest

from browser_plugin.engine import looking, navigation

PAGE = """<!doctype html><style id=sheet>
.gone, x-lamp:not(:state(lit)) p, #tabs p:not(:target) { display: none }
#strip { width: 200px; overflow: hidden; display: flex } #strip div { flex: 0 0 200px }
</style>
<input id=text aria-label=Text><input id=box type=checkbox aria-label=Box>
<input id=file type=file multiple aria-label=File><input id=faulty aria-label=Faulty>
<select id=many multiple aria-label=Many><option selected>A<option>B</select>
<p id=plain>Plain</p><div id=quiet>Quiet</div><div id=bare>Bare</div><p id=faint>Faint</p>
<div id=menu>Menu<p class=gone>Item</p></div><x-lamp><p>Lit</p></x-lamp>
<div id=strip><div>First slide</div><div>Second slide</div></div>
<div id=open><template shadowrootmode=open><b>Open</b><input aria-label=Inner></template></div>
<div id=name hidden><template shadowrootmode=open>Old name</template></div>
<button aria-labelledby=name></button><div id=tip popover>Tip</div>
<input id=combo aria-label=Combo aria-activedescendant=option><p id=option role=option>Option</p>
<div id=tabs><p id=second>Second tab</p></div><iframe id=frame srcdoc=Framed></iframe>
<div id=manual><i>Slotted</i></div><p style="margin-top: 3000px">Far
<script>
customElements.define("x-lamp", class extends HTMLElement { own = this.attachInternals() });
manual.attachShadow({ mode: "open", slotAssignment: "manual" }).innerHTML = "<slot></slot>";
const files = (...names) => {
  const transfer = new DataTransfer();
  for (const name of names) transfer.items.add(new File([], name));
  return transfer.files;
};
file.files = files("a.txt");
</script>"""

#: A script, and what the page then shows or no longer shows.
CHANGES = {
    "plain.firstChild.data = 'Plane'": "Plane",
    "text.setAttribute('aria-label', 'Renamed')": '"Renamed"',
    "text.value = 'typed'": 'value="typed"',
    "box.checked = true": '"Box" checked',
    "box.indeterminate = true": '"Box" mixed',
    "many.options[1].selected = true": 'value="A, B"',
    "file.files = files('a.txt', 'b.txt')": "b.txt",
    "quiet.addEventListener('click', () => {})": 'clickable "Quiet"',
    "sheet.sheet.insertRule('#plain { visibility: hidden }')": "Plane",
    "sheet.sheet.insertRule('#menu:hover .gone { display: block }')": "hoverable",
    "document.querySelector('x-lamp').own.states.add('lit')": "Lit",
    "strip.scrollLeft = 200": "Second slide",
    "open = document.getElementById('open').shadowRoot; open.firstChild.append('ed')": "Opened",
    "open.lastChild.value = 'within'": 'value="within"',
    "document.getElementById('name').shadowRoot.firstChild.data = 'New name'": '"New name"',
    "bare.attachShadow({ mode: 'closed' }).append('Shadowed')": "Shadowed",
    "manual.shadowRoot.firstChild.assign(manual.firstChild)": "Slotted",
    "tip.showPopover()": "Tip",
    "combo.focus()": '"Option" active',
    "location.hash = 'second'": "Second tab",
    "frame.contentDocument.body.append(' anew')": "Framed anew",
    "faint.animate({ opacity: 0 }, { fill: 'forwards' }).finished": "Faint",
    "sheet.sheet.disabled = true": "Item",
}


async def read(seat, **query):
    return await looking.look(seat, looking.Query(**query))


async def until_kept(seat):
    """Reads until a reading has stood for the next. Chrome may restyle a new page once more."""
    for _ in range(50):
        kept = seat.tab.frames.main.entered.kept
        text = await read(seat)
        if kept and seat.tab.frames.main.entered.kept is kept:
            return text
    pytest.fail("A still page is walked again and again.")


async def run(seat, script):
    outcome = await seat.tab.session.send("Runtime.evaluate", expression=script, awaitPromise=True)
    assert "exceptionDetails" not in outcome, outcome


async def test_each_kind_of_change_shows_in_the_very_next_reading(seat, site):
    await navigation.open_url(seat, site.page(PAGE))
    for script, mark in CHANGES.items():
        before = await until_kept(seat)
        await run(seat, script)
        after = await read(seat)
        assert (mark in before) != (mark in after), f"{script}\n{after}"


async def test_a_long_page_is_read_from_where_it_has_since_been_scrolled(seat, site):
    lines = "".join(f"<p>Line {n}." for n in range(3000))
    await navigation.open_url(seat, site.page(lines))
    assert "Line 0." in await until_kept(seat)
    await run(seat, "document.querySelectorAll('p')[2000].scrollIntoView()")
    assert "Line 2000." in await read(seat)


@pytest.mark.parametrize(
    "style",
    ["content-visibility: auto", "animation: 9s infinite fade"],
)
async def test_a_page_that_can_change_unseen_is_always_walked(seat, site, style):
    sheet = "<style>@keyframes fade { to { opacity: 0.5 } }</style>"
    await navigation.open_url(seat, site.page(f"{sheet}<div style='{style}'>Text</div>"))
    assert "Text" in await read(seat)
    assert seat.tab.frames.main.entered.kept is None


async def test_refs_are_new_after_a_human_has_had_the_page(seat, site):
    await navigation.open_url(seat, site.page("<button>Go</button>"))
    assert '[e1 button "Go"]' in await until_kept(seat)
    seat.browser.forget_refs(seat.owner)
    assert '[f1 button "Go"]' in await read(seat)
