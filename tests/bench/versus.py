"""Against Playwright MCP in both its modes: one run, one Chromium, through MCP stdio."""

import os
from contextlib import AsyncExitStack

import psutil

from tests.bench.drivers import PEER_MODES, Ours, Peer, peer
from tests.bench.measure import Times, family, memory_mb, met, shows, table
from tests.bench.pages import DOCS, DOCS_LAST_WORDS

CLICK, FILL = "click, then see the result", "fill ten fields, submit, see"
FIRST, MEMORY = "first call, with the browser stopped", "memory, eight agents (MB)"
#: How many times as fast as the peer, or (under 1) what share of its size.
TARGETS = {
    CLICK: 2.5,
    FILL: 2.5,
    **{f"open and read whole: {s}": 1.5 if s == "small" else 2 for s in DOCS},
    **{f"read whole again: {s}": 2.5 if s == "small" else 5 for s in DOCS},
    **{f"characters: {s}": 0.4 for s in DOCS},
    FIRST: 1.2,
    "screenshot": 1,
    MEMORY: 0.6,
}


async def click(stage, driver, times, rounds):
    await driver.open(f"{stage.site}/counter.html")
    button = driver.ref(await driver.read(), "button", "Count")
    for n in range(1, 3 * rounds + 1):
        expected = f"Clicked {n} times."
        with times.of(CLICK):
            seen = await driver.see(await driver.click(button), expected)
        shows(seen, expected)


async def fill(stage, driver, times, rounds):
    await driver.open(f"{stage.site}/form10.html")
    page = await driver.read()
    fields = [driver.ref(page, "textbox", f"Field {n}") for n in range(10)]
    send = driver.ref(page, "button", "Send")
    for n in range(rounds):
        values = {ref: f"value {n}-{at}" for at, ref in enumerate(fields)}
        expected = f"Sent {'+'.join(values.values())}."
        with times.of(FILL):
            await driver.fill(values)
            seen = await driver.see(await driver.click(send), expected)
        shows(seen, expected)


async def read(stage, driver, times, rounds):
    for size, (path, title) in DOCS.items():
        for _ in range(rounds):
            await driver.open(f"{stage.site}/blank.html")
            with times.of(f"open and read whole: {size}"):
                seen = await driver.see(await driver.open(f"{stage.site}/{path}"), DOCS_LAST_WORDS)
            shows(seen, title, DOCS_LAST_WORDS)
        for _ in range(rounds):
            with times.of(f"read whole again: {size}"):
                seen = await driver.read()
            times[f"characters: {size}"].append(len(shows(seen, title, DOCS_LAST_WORDS).text))


async def screenshot(stage, driver, times, rounds):
    await driver.open(f"{stage.site}/{DOCS['medium'][0]}")
    for _ in range(2 * rounds):
        with times.of("screenshot"):
            result = await driver.screenshot()
        assert len(result.images[0]) > 20_000, "The screenshot is blank."


async def first_call(stage, driver, times, rounds):
    for _ in range(rounds):
        await driver.stop_browser()
        with times.of(FIRST):
            seen = await driver.see(await driver.open(f"{stage.site}/counter.html"), "Ready.")
        shows(seen, "Ready.")


async def start(stage, stack, product, count):
    if product in PEER_MODES:
        flags = PEER_MODES[product]
        return [await stack.enter_async_context(peer(stage.folder, flags)) for _ in range(count)]
    host = stage.host()
    stack.callback(host.stop)
    return [Ours(await stage.agent(host, stack)) for _ in range(count)]


async def measure(stage, product):
    """With no other product running. Also gives what it showed of each page."""
    times, shown = Times(), {}
    async with AsyncExitStack() as stack:
        (driver,) = await start(stage, stack, product, 1)
        for work in (click, fill, read, screenshot, first_call):
            await work(stage, driver, Times(), stage.size(1, 0))  # Warms the caches.
            await work(stage, driver, times, stage.size(9, 1))
        for size, (path, _) in DOCS.items():
            await driver.open(f"{stage.site}/{path}")
            page = await driver.read()
            words = await driver.visible_words() if isinstance(driver, Peer) else []
            shown[size] = (page.text, driver.links(page), words)
    times[MEMORY].append(await memory(stage, product))
    return times, shown


async def memory(stage, product):
    others = set(family(os.getpid()))
    async with AsyncExitStack() as stack:
        for driver in await start(stage, stack, product, stage.size(8)):
            await driver.open(f"{stage.site}/{DOCS['medium'][0]}")
            shows(await driver.read(), DOCS_LAST_WORDS)
        return memory_mb(set(psutil.Process().children(recursive=True)) - others)


def compare(work, target, ours, *peers):
    if target < 1:
        ratio = ours / min(peers)
        verdict = (f"{ratio:.2f}× the size", f"at most {target}×", met(ratio <= target))
    else:
        ratio = min(peers) / ours
        verdict = (f"{ratio:.1f}× as fast", f"{target}×", met(ratio >= target))
    return (work, ours, *peers, *verdict)


def completeness(size, ours, theirs):
    (text, links, _), (_, peer_links, words) = ours, theirs
    missing = [word for word in words if word not in text]
    return size, len(words), " ".join([str(len(missing)), *missing[:5]]), links, peer_links


async def run(stage):
    results = [await measure(stage, product) for product in ("ours", *PEER_MODES)]
    table(
        "Against Playwright MCP",
        [
            "Work",
            "BotHarness",
            *(f"Peer, {m}" for m in PEER_MODES),
            "Against the better",
            "Target",
            "Met",
        ],
        [compare(w, t, *(times.median(w) for times, _ in results)) for w, t in TARGETS.items()],
        "Tuned is `--timeout-settle 0 --snapshot-mode none`. Memory is the proportional set size "
        "of every process, the Host and the bridges included, on the medium page.",
    )
    (_, ours), (_, theirs), _ = results
    table(
        "What the shorter text keeps",
        ["Page", "Distinct visible words", "Missing", "Links", "Peer's links"],
        [completeness(size, ours[size], theirs[size]) for size in DOCS],
    )
