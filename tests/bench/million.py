"""A large audit, skewed as a real one is: a few Bots, tools and sites make most of the rows."""

import random
from datetime import UTC, datetime, timedelta

import httpx

from tests.audit import rows
from tests.support.human import Human

LIST = "/admin/audit/row/"
TOOLS = ["click", "observe", "open", "type", "fill", "scroll", "screenshot", "wait", "upload"]
OUTCOMES = ["ok"] * 95 + ["stale_ref", "stale_ref", "timeout", "paused", "denied"]
START = datetime(2026, 1, 1, tzinfo=UTC)


def _rows(count):
    source = random.Random(1)

    def skewed(size):
        return min(int(source.paretovariate(1)) - 1, size - 1)

    for n in range(count):
        bot, site = skewed(200), f"site{skewed(5000)}.example"
        row = {
            "time": START + timedelta(days=365) * n / count,
            "bot": f"bot{bot}",
            "actor": "admin",
        }
        if source.random() < 0.01:
            yield row | {"kind": "decision", "tool": source.choice(["pause", "resume"])}
            continue
        yield row | {
            "session": f"s{bot}-{n // 5000}",
            "root_role": "assignment" if bot else "orchestrator",
            "tool": f"browser_{TOOLS[skewed(len(TOOLS))]}",
            "site": site,
            "url": f"https://{site}/orders/{n % 9999}?page=***",
            "summary": '{"ref": "e12"}',
            "outcome": source.choice(OUTCOMES),
        }


def plant(host, count):
    rows.plant(host, _rows(count))


async def download(host, format, on_chunk=None):
    """Exports everything through the admin, and returns the number of lines."""
    lines, human = 0, Human.of(host)
    async with (
        httpx.AsyncClient(**human.options, headers=human.headers, timeout=120) as http,
        http.stream("GET", f"{LIST}export.{format}?since=2026-01-01") as response,
    ):
        async for chunk in response.raise_for_status().aiter_bytes():
            lines += chunk.count(b"\n")
            if on_chunk:
                await on_chunk(lines)
    return lines
