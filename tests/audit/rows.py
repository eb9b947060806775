"""Puts rows of any age straight into a Host's logs.db."""

import sqlite3
from contextlib import closing
from datetime import UTC, datetime

from audit import ids
from audit.writer import Values

BLANK = dict.fromkeys(Values._fields, "") | {
    "kind": "call",
    "tool": "browser_click",
    "summary": "{}",
    "outcome": "ok",
    "duration_ms": 1.0,
}


def database(host):
    return closing(sqlite3.connect(host.home / "logs.db", timeout=60))


def plant(host, rows):
    columns = ", ".join(Values._fields)
    places = ", ".join(f":{name}" for name in Values._fields)
    with database(host) as db, db:
        db.executemany(f"INSERT INTO audit_row ({columns}) VALUES ({places})", map(_whole, rows))


def _whole(row):
    time = row.get("time") or datetime.now(UTC)
    return BLANK | row | {"id": ids.new(time), "time": str(time.replace(tzinfo=None))}


def outcomes(host, bot):
    return [row["outcome"] for row in host.audit() if (row["bot"], row["kind"]) == (bot, "call")]
