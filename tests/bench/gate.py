"""What the gate and the audit add to a call, and what the bridge adds to that."""

import os

from tests.bench.measure import Times, family, memory_mb, met, table

#: It takes the whole way (grant, queue, audit row, running browser) and asks nothing of Chrome.
LIGHTEST = ("browser_tabs", {"action": "list"})


async def run(stage):
    host, times = stage.host(), Times()
    bot = await stage.bot(host, "blank.html")
    others = set(family(os.getpid()))
    with times.of("start"):
        agent = await stage.agent(host)
    await agent.open(f"{stage.site}/blank.html")
    for _ in range(stage.size(900, 100)):  # Within the burst that a Bot is allowed.
        with times.of("bare"):
            await bot.request("session/status")
        for name, caller in (("socket", bot), ("mcp", agent)):
            with times.of(name):
                result = await caller.call_tool(*LIGHTEST)
            assert "blank" in result.text, result
    bridge = [p for p in set(family(os.getpid())) - others if p.ppid() == os.getpid()]
    added = times.median("socket") - times.median("bare")
    table(
        "The gate, the audit and the bridge",
        ["Round trip", "Median", "p99"],
        [
            (label, times.median(name), times.p99(name))
            for name, label in [
                ("bare", "WebSocket request that passes no gate"),
                ("socket", "lightest tool call, WebSocket"),
                ("mcp", "lightest tool call, MCP (the SDK's client included)"),
            ]
        ],
        f"Gate and audit add at most {added:.2f} ms (target 2; met: {met(added <= 2)}). A bridge "
        f"starts in {times.median('start'):.0f} ms and holds {memory_mb(bridge):.0f} MB.",
    )
