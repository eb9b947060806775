"""What Chrome alone takes to load and lay out each page: no gate, no MCP, no walk, no checks."""

import asyncio

from browser_plugin.engine.cdp import Connection
from browser_plugin.engine.targets.config import TargetConfig
from browser_plugin.engine.targets.local import LocalTarget
from browser_plugin.engine.window import HEADLESS_METRICS
from tests.bench.measure import Times, table
from tests.bench.pages import DOCS, DOCS_LAST_WORDS


async def bare_tab(stage):
    runtime = await LocalTarget(TargetConfig(home=stage.folder, headless=True)).start("default")
    connection = Connection(runtime)
    stage.push_async_callback(runtime.stop)
    stage.callback(connection.root.post, "Browser.close")
    made = await connection.root.send("Target.createTarget", url="about:blank", newWindow=True)
    attached = await connection.root.send("Target.attachToTarget", flatten=True, **made)
    tab = connection.session(attached["sessionId"])
    await tab.send("Page.enable")
    await tab.send("Emulation.setDeviceMetricsOverride", **HEADLESS_METRICS)
    return tab


async def run(stage):
    tab, times, loaded = await bare_tab(stage), Times(), asyncio.Event()
    tab.on("Page.loadEventFired", lambda event: loaded.set())

    async def load(path):
        loaded.clear()
        await tab.send("Page.navigate", url=f"{stage.site}/{path}")
        await loaded.wait()
        text = await tab.send("Runtime.evaluate", expression="document.body.innerText")
        return text["result"]["value"]

    for size, (path, _) in DOCS.items():
        for _ in range(stage.size(15)):
            await load("blank.html")
            with times.of(size):
                text = await load(path)
            assert DOCS_LAST_WORDS in text
    rows = [(size, times.median(size)) for size in DOCS]
    table("Chrome alone", ["Page", "Load, and take `innerText`"], rows)
