"""Large inputs that nothing was tuned to, against the peer and beside a tenth of their size."""

from functools import partial
from itertools import count

from tests.bench.drivers import HEADS, PRODUCTS, in_turns, started
from tests.bench.measure import Times, shows, table
from tests.support.apps import served_jupyterlab


async def big_page(driver, url, timed, part, parts):
    with timed("open and read whole"):
        page = await driver.see(await driver.open(url), "The end.")
    assert page.text.count(part) == parts
    with timed("click, then see the result"):
        seen = await driver.see(await driver.click(driver.ref(page, "button", "Count")), "Clicked")
    shows(seen, "Clicked 1 times.")
    with timed("read whole again"):
        whole = await driver.read()
    assert whole.text.count(part) == parts
    with timed("screenshot"):
        picture = await driver.screenshot()
    assert picture.images


async def table_rows(driver, site, timed, size):
    await big_page(driver, f"{site}/rows{size}.html", timed, 'link "Edit ', size)


async def frames(driver, site, timed, size):
    await big_page(driver, f"{site}/frames{size}.html", timed, 'button "Framed"', size)


async def typing(driver, site, timed, text):
    page = await driver.see(await driver.open(f"{site}/workbench.html"), "Note")
    note, expected = driver.ref(page, "textbox", "Note"), f"Holds {len(text)} "
    with timed("type, then see the result"):
        seen = await driver.see(await driver.type(note, text), expected)
    shows(seen, expected)


async def characters(driver, site, timed, size):
    await typing(driver, site, timed, "some text " * (size // 10))


async def lines(driver, site, timed, size):
    await typing(driver, site, timed, "some text\n" * size)


async def fields(driver, site, timed, size):
    page = await driver.see(await driver.open(f"{site}/form{size}.html"), "Send")
    values = {ref: f"v{n}" for n, ref in enumerate(driver.refs(page, "textbox"))}
    expected = "Sent " + "+".join(f"v{n}" for n in range(size))
    with timed("fill, submit, see"):
        await driver.fill(values)
        seen = await driver.see(await driver.click(driver.ref(page, "button", "Send")), expected)
    shows(seen, expected)


INPUTS = {table_rows: 5000, frames: 30, characters: 10_000, lines: 1000, fields: 100}


async def at_size(work, size, stage, driver, times):
    await work(driver, stage.site, times.of, size)


async def launcher(url, numbers, driver):
    """Each visit has a workspace of its own, and so starts there."""
    if "Markdown File" not in (await driver.open(f"{url}/workspaces/w{next(numbers)}")).text:
        await driver.wait_for("Markdown File")


async def opening(launch, stage, driver, times):
    with times.of("open, until the launcher shows"):
        await launch(driver)


async def notebook(stage, driver, times):
    await driver.click(driver.ref(await driver.read(), r"\w+", "Python 3"))
    await driver.wait_for("| Idle")
    for n in range(1, stage.size(7, 1) + 1):
        with times.of("read whole"):
            page = await driver.read()
        with times.of("type a cell, run it, see the output"):
            await driver.type(driver.refs(page, "textbox")[-1], f"print('got', [{n} * 7])")
            if f"got [{n * 7}]" not in (await driver.press("Shift+Enter")).text:
                await driver.wait_for(f"got [{n * 7}]")
    await driver.stop_browser()


async def upload(stage):
    bot, times = await stage.bot(stage.host()), Times()
    for size in (6, 60) * stage.size(5, 1):
        field = (await bot.open(f"{stage.site}/workbench.html")).ref(name="Receipt")
        with times.of(f"{size} MB"):
            await bot.put_file("big.bin", bytes(size * 10**6))
            uploaded = await bot.do("browser_upload", path="big.bin", ref=field)
        shows(uploaded, f"Got {size * 10**6} bytes")
    table("Put a file, and upload it", ["File", "Time"], [(n, times.median(n)) for n in times])


def rows(name, results):
    for step in results[0]:
        ours, *peers = (times.median(step) for times in results)
        yield name, step, ours, *peers, f"{min(peers) / ours:.1f}× as fast"


async def run(stage):
    found = []
    async with started(stage, *PRODUCTS) as drivers:
        for work, whole in INPUTS.items():
            for size in (whole // 10, whole):
                results = await in_turns(stage, drivers, partial(at_size, work, size))
                found += rows(f"{size:,} {work.__name__.replace('_', ' ')}", results)
        table("Wide inputs", ["Input", "Work", *HEADS], found)
        (home := stage.folder / "jupyter").mkdir()
        with served_jupyterlab(home) as url:
            launch = partial(launcher, url, count())
            results = await in_turns(stage, drivers, partial(opening, launch))
            for driver, times in zip(drivers, results, strict=True):
                await launch(driver)
                await notebook(stage, driver, times)
    table("JupyterLab", ["Input", "Work", *HEADS], rows("JupyterLab", results))
    await upload(stage)
