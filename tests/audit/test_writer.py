import asyncio
from collections import Counter

from tests.audit.rows import database, outcomes
from tests.support.host import wait_until

DISK_FULL = """
import asyncio, resource, signal
from audit import log

async def main():
    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    log.STORE_SECONDS, patience = 0.3, 60
    log.lifecycle("before")
    log.flush()
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1, limits[1]))
    for _ in range(1200):
        log.lifecycle("during")
    try:
        await log.Entry("refused").begin()
    except log.AuditUnavailable:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    log.STORE_SECONDS = patience
    await log.Entry("left_open").begin()

asyncio.run(main())
"""


def test_rows_outlast_a_disk_that_takes_no_writes(make_host):
    host = make_host(start=False)
    host.run("shell", "-c", DISK_FULL)
    assert Counter((row["tool"], row["outcome"]) for row in host.audit()) == {
        ("before", "ok"): 1,
        ("during", "ok"): 1200,
        ("refused", "audit_unavailable"): 1,
        ("left_open", "running"): 1,
    }
    host.start()
    assert [row["outcome"] for row in host.audit() if row["tool"] == "left_open"] == ["interrupted"]


async def test_a_locked_audit_stops_calls_but_not_the_host_and_loses_no_row(host, bot):
    with database(host) as db:
        db.execute("BEGIN IMMEDIATE")
        call = bot.start("browser_files")
        assert await bot.tools()
        assert (await call).code == "audit_unavailable"
    await bot.do("browser_files")
    wait_until(lambda: outcomes(host, bot.name) == ["ok", "audit_unavailable", "ok"])


async def test_overlapping_calls_each_leave_one_finished_row(host, bot):
    calls = [bot.call(name) for name in ["browser_files", "no_such_tool"] * 10]
    expected = Counter(["ok", *(result.code or "ok" for result in await asyncio.gather(*calls))])
    assert expected == {"ok": 11, "unknown_tool": 10}
    wait_until(lambda: Counter(outcomes(host, bot.name)) == expected)
