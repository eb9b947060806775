import sqlite3
from contextlib import closing

from tests.support.host import wait_until


def test_the_hosts_own_schedule_applies_the_audits_retention(make_host):
    host = make_host(start=False, audit_retention_days=30)
    # A row's id encodes its time.
    with closing(sqlite3.connect(host.home / "logs.db")) as logs, logs:
        assert logs.execute("UPDATE audit_row SET id = 1, time = '2001-01-01 00:00'").rowcount
    host.start()
    wait_until(lambda: not any(row["time"].startswith("2001") for row in host.audit()))
    assert "host_started" in [row["tool"] for row in host.audit()]
