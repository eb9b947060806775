"""Against Playwright MCP in both its modes: one run, one Chromium, through MCP stdio."""

import os
from functools import partial

import psutil

from tests.bench.drivers import HEADS, PRODUCTS, in_turns, started
from tests.bench.measure import family, memory_mb, met, shows, table
from tests.bench.pages import DOCS, DOCS_LAST_WORDS

CLICK, FILL = "click, then see the result", "fill ten fields, submit, see"
FIRST, MEMORY = "first call, with the browser stopped", "memory, eight agents (MB)"
#: How many times as fast as the peer, or (under 1) what share of its size.
TARGETS = {
    CLICK: 2.5,
    FILL: 2.5,
    **{f"open and read whole: {s}": 1.5 if s == "small" else 2 for s in DOCS},
    **{f"read whole again: {s}": 2.5 if s == "small" else 5 for s in DOCS},
    **{f"read a page that keeps changing: {s}": None for s in DOCS},
    **{f"characters: {s}": 0.4 for s in DOCS},
    FIRST: 1.2,
    "screenshot": 1,
    MEMORY: 0.6,
}


async def click(stage, driver, times):
    await driver.open(f"{stage.site}/counter.html")
    button = driver.ref(await driver.read(), "button", "Count")
    for n in range(1, stage.size(7) + 1):
        expected = f"Clicked {n} times."
        with times.of(CLICK):
            seen = await driver.see(await driver.click(button), expected)
        shows(seen, expected)


async def fill(stage, driver, times):
    await driver.open(f"{stage.site}/form10.html")
    page = await driver.read()
    fields, send = driver.refs(page, "textbox"), driver.ref(page, "button", "Send")
    for n in range(stage.size(5, 1)):
        values = {ref: f"value {n}-{at}" for at, ref in enumerate(fields)}
        expected = f"Sent {'+'.join(values.values())}."
        with times.of(FILL):
            await driver.fill(values)
            seen = await driver.see(await driver.click(send), expected)
        shows(seen, expected)


async def read(size, stage, driver, times):
    (path, title), rounds = DOCS[size], range(stage.size(3 if size == "large" else 7, 1))
    for _ in rounds:
        await driver.open(f"{stage.site}/blank.html")
        with times.of(f"open and read whole: {size}"):
            seen = await driver.see(await driver.open(f"{stage.site}/{path}"), DOCS_LAST_WORDS)
        shows(seen, title, DOCS_LAST_WORDS)
    for _ in rounds:
        with times.of(f"read whole again: {size}"):
            seen = await driver.read()
        times[f"characters: {size}"].append(len(shows(seen, title, DOCS_LAST_WORDS).text))
    await driver.see(await driver.open(f"{stage.site}/restless-{size}.html"), DOCS_LAST_WORDS)
    for _ in rounds:
        with times.of(f"read a page that keeps changing: {size}"):
            seen = await driver.read()
        shows(seen, title, DOCS_LAST_WORDS)


async def screenshot(stage, driver, times):
    await driver.open(f"{stage.site}/{DOCS['medium'][0]}")
    for _ in range(stage.size(10)):
        with times.of("screenshot"):
            result = await driver.screenshot()
        assert len(result.images[0]) > 20_000, "The screenshot is blank."


async def first_call(stage, driver, times):
    for _ in range(stage.size(3, 1)):
        await driver.stop_browser()
        with times.of(FIRST):
            seen = await driver.see(await driver.open(f"{stage.site}/counter.html"), "Ready.")
        shows(seen, "Ready.")


async def memory(stage, product):
    """With no other product running, which would share the cost of Chrome's own pages."""
    others = set(family(os.getpid()))
    async with started(stage, *[product] * stage.size(8)) as drivers:
        for driver in drivers:
            await driver.open(f"{stage.site}/{DOCS['medium'][0]}")
            shows(await driver.read(), DOCS_LAST_WORDS)
        return memory_mb(set(psutil.Process().children(recursive=True)) - others)


def compare(work, target, ours, *peers):
    if target and target < 1:
        ratio = ours / min(peers)
        verdict = (f"{ratio:.2f}× the size", f"at most {target}×", met(ratio <= target))
    else:
        ratio = min(peers) / ours
        aim = (f"{target}×", met(ratio >= target)) if target else ("", "")
        verdict = (f"{ratio:.1f}× as fast", *aim)
    return (work, ours, *peers, *verdict)


async def completeness(stage, size, *drivers):
    pages = []
    for driver in drivers:
        await driver.open(f"{stage.site}/{DOCS[size][0]}")
        pages.append(await driver.read())
    words = await drivers[1].visible_words()
    missing = [word for word in words if word not in pages[0].text]
    links = [driver.links(page) for driver, page in zip(drivers, pages, strict=True)]
    return size, len(words), " ".join([str(len(missing)), *missing[:5]]), *links


async def run(stage):
    async with started(stage, *PRODUCTS) as drivers:
        reads = (partial(read, size) for size in DOCS)
        results = await in_turns(stage, drivers, click, fill, *reads, screenshot, first_call)
        kept = [await completeness(stage, size, *drivers[:2]) for size in DOCS]
    for product, times in zip(PRODUCTS, results, strict=True):
        times[MEMORY].append(await memory(stage, product))
    table(
        "Against Playwright MCP",
        ["Work", *HEADS, "Target", "Met"],
        [compare(w, t, *(times.median(w) for times in results)) for w, t in TARGETS.items()],
        "Tuned is `--timeout-settle 0 --snapshot-mode none`. Memory is the proportional set size "
        "of every process, the Host and the bridges included, on the medium page.",
    )
    table(
        "What the shorter text keeps",
        ["Page", "Distinct visible words", "Missing", "Links", "Peer's links"],
        kept,
    )
