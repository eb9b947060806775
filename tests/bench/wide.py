"""Inputs that nothing was tuned to, each beside a tenth of its size: cost should grow no faster."""

from tests.bench.measure import Times, shows, table
from tests.support.apps import served_jupyterlab

WHOLE = {"max_chars": 1_000_000}


async def big_page(bot, url, timed, part, count):
    with timed("open"):
        page = await bot.open(url)
    with timed("read whole"):
        whole = await bot.observe(**WHOLE)
    assert shows(whole, "The end.").text.count(part) == count
    with timed("find"):
        found = await bot.observe(find="The end.")
    shows(found, "The end.")
    with timed("click"):
        clicked = await bot.do("browser_click", ref=page.ref("button", "Count"))
    shows(clicked, "Clicked 1 times.")
    with timed("screenshot"):
        picture = await bot.do("browser_screenshot")
    assert picture.images


async def table_rows(bot, site, timed, size):
    await big_page(bot, f"{site}/rows{size}.html", timed, "Item ", size)


async def frames(bot, site, timed, size):
    await big_page(bot, f"{site}/frames{size}.html", timed, 'button "Framed"', size)


async def characters(bot, site, timed, size):
    note = (await bot.open(f"{site}/workbench.html")).ref("textbox", "Note")
    with timed("type"):
        typed = await bot.do("browser_type", ref=note, text="some text " * (size // 10))
    shows(typed, f"Holds {size} ")


async def fields(bot, site, timed, size):
    page = await bot.open(f"{site}/form{size}.html")
    values = [
        {"ref": field.ref, "value": f"v{n}"} for n, field in enumerate(page.controls("textbox"))
    ]
    with timed("fill and submit"):
        await bot.do("browser_fill", fields=values)
        sent = await bot.do("browser_click", ref=page.ref("button", "Send"))
    shows(sent, "Sent " + "+".join(f"v{n}" for n in range(size)))


async def uploaded_bytes(bot, site, timed, size):
    field = (await bot.open(f"{site}/workbench.html")).ref(name="Receipt")
    with timed("put and upload"):
        await bot.put_file("big.bin", bytes(size))
        uploaded = await bot.do("browser_upload", path="big.bin", ref=field)
    shows(uploaded, f"Got {size} bytes")


INPUTS = {table_rows: 5000, frames: 30, characters: 10_000, fields: 100, uploaded_bytes: 60_000_000}


async def sample(stage, bot, work, size):
    times = Times()
    for _ in range(stage.size(5, 1)):
        await work(bot, stage.site, times.of, size)
    return times


async def jupyterlab(stage, bot):
    times, home = Times(), stage.folder / "jupyter"
    home.mkdir()

    async def until(text):
        await bot.do("browser_wait", text=text, ms=45_000)

    with served_jupyterlab(home) as url:
        with times.of("open, until the launcher shows"):
            await bot.open(url)
            await until("Python 3 (ipykernel)")
        card = next(one for one in (await bot.observe()).controls() if "Python 3" in one.name)
        await bot.do("browser_click", ref=card.ref)
        await until("| Idle")
        for n in range(1, stage.size(8) + 1):
            with times.of("read whole"):
                page = await bot.observe(**WHOLE)
            cell = page.controls("textbox")[-1].ref
            with times.of("type a cell"):
                await bot.do("browser_type", ref=cell, text=f"print('got', [{n} * 7])")
            with times.of("run it, and see the output"):
                await bot.do("browser_press_key", key="Shift+Enter")
                await until(f"got [{n * 7}]")
    table("JupyterLab", ["Work", "Time"], [(name, times.median(name)) for name in times])


async def run(stage):
    bot, rows = await stage.bot(stage.host(), "blank.html"), []
    for work, size in INPUTS.items():
        tenth, whole = [await sample(stage, bot, work, n) for n in (size // 10, size)]
        for step in whole:
            small, large = tenth.median(step), whole.median(step)
            name = f"{size:,} {work.__name__.replace('_', ' ')}"
            rows.append((name, step, small, large, f"{large / small:.1f}×"))
    table("Wide inputs", ["Input", "Work", "At a tenth", "At full size", "Growth"], rows)
    await jupyterlab(stage, bot)
