from datetime import UTC, datetime, timedelta

from tests.audit.rows import outcomes, plant

APPLY = "from browser_plugin import tasks; tasks.apply_retention()"


def test_rows_are_kept_until_a_period_is_set_and_then_only_older_ones_go(make_host):
    host = make_host(start=False, audit_retention_days=0)
    now = datetime.now(UTC)
    old = [
        {"bot": "b", "outcome": "old", "time": now - timedelta(days=31, seconds=n)}
        for n in range(2500)
    ]
    plant(host, [*old, {"bot": "b", "outcome": "recent", "time": now - timedelta(days=29)}])
    host.run("shell", "-c", APPLY)
    assert len(outcomes(host, "b")) == 2501

    host.configure(audit_retention_days=30)
    host.run("shell", "-c", APPLY)
    assert outcomes(host, "b") == ["recent"]
    assert host.audit()[-1]["summary"] == {"rows": 2500, "retention_days": 30}
