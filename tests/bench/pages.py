"""The benchmarks' site. Each page writes what was done to it, so that a step can be checked."""

from tests.support.apps import PYTHON_DOCS

#: Path, and the start of the title.
DOCS = {
    "small": ("docs/index.html", "3.11"),
    "medium": ("docs/library/json.html", "json"),
    "large": ("docs/library/stdtypes.html", "Built-in Types"),
}
#: Added to each of them, so that no reading can stand for the next.
RESTLESS = "<script>setInterval(() => document.body.dataset.tick = performance.now(), 4)</script>"
DOCS_LAST_WORDS = "Created using"

COUNTER = """<button onclick="out.textContent = `Clicked ${++window.n} times.`">Count</button>
<p id=out>Ready.</p><script>window.n = 0</script>"""

STUCK = "<button onclick='for (const end = Date.now() + 4000; Date.now() < end;);'>Hang</button>"

WORKBENCH = f"""{COUNTER}
<script>let seen = 0; const say = text => out.textContent = `${{text}} (${{++seen}}).`</script>
<label>Note <textarea oninput="say(`Holds ${{value.length}}`)"></textarea></label>
<label>Size <select onchange="say(`Chose ${{value}}`)"><option>S<option>M<option>L</select></label>
<label>Receipt <input type=file onchange="say(`Got ${{files[0].size}} bytes`)"></label>
<button onmouseenter="say('Hovered')">Menu</button>
<button onclick="say(`Answered ${{confirm('Sure?')}}`)">Ask</button>
<div role=button draggable=true>Card</div>
<div role=button ondragover="event.preventDefault()" ondrop="say('Dropped')">Bin</div>
<script>
onkeydown = event => {{ if (event.key == 'Escape') say('Escaped') }}
onscroll = () => say(`Scrolled ${{scrollY ? 'down' : 'up'}}`)
</script>
<style>#out {{ position: fixed; right: 1em; top: 0 }} body {{ height: 3000px }}</style>"""


def form(fields):
    inputs = "".join(f"<p><label>Field {n} <input name=f{n}></label>" for n in range(fields))
    show = "out.textContent = `Sent ${[...new FormData(this).values()].join('+')}.`; return false"
    return f'<p id=out></p><form onsubmit="{show}">{inputs}<button>Send</button></form>'


def rows(count):
    row = "<tr><td>{0}<td>Item {0}<td>{0}.00<td><a href='#r{0}'>Edit {0}</a>"
    return f"{COUNTER}<table>{''.join(map(row.format, range(count)))}</table><p>The end."


def frames(count):
    return f"{COUNTER}{'<iframe src=framed.html></iframe>' * count}<p>The end."


def write(folder):
    pages = {
        "blank": "Nothing here.",
        "counter": COUNTER,
        "workbench": WORKBENCH,
        "framed": "<button>Framed</button>",
        "stuck": STUCK,
        **{f"form{n}": form(n) for n in (10, 100)},
        **{f"rows{n}": rows(n) for n in (500, 5000)},
        **{f"frames{n}": frames(n) for n in (3, 30)},
    }
    folder.mkdir()
    for name, body in pages.items():
        head = (
            f"<!doctype html><meta charset=utf-8><link rel=icon href=data:,><title>{name}</title>"
        )
        (folder / f"{name}.html").write_text(head + body)
    assert PYTHON_DOCS.is_dir(), "Install Debian's python3.11-doc: its pages are the inputs."
    (folder / "docs").symlink_to(PYTHON_DOCS)
    for size, (path, _) in DOCS.items():
        page = (folder / path).read_text().replace("<head>", f"<head><base href=/{path}>", 1)
        (folder / f"restless-{size}.html").write_text(page + RESTLESS)
