"""The only way that rows are ever deleted."""

import time
from datetime import UTC, datetime, timedelta

from audit import ids, log
from audit.models import Row

# Small enough that the writer never waits long for SQLite's one write lock.
BATCH = 1000


def prune(days: int) -> int:
    """Deletes rows older than `days`, and leaves a row that says so. Zero keeps everything."""
    if days <= 0:
        return 0
    now = datetime.now(UTC)
    cutoff = now - timedelta(days=min(days, now.toordinal() - 1))
    expired = Row.objects.filter(id__lt=ids.first_at(cutoff)).order_by("id").values("id")
    total = 0
    while deleted := Row.objects.filter(id__in=expired[:BATCH]).delete()[0]:
        total += deleted
        time.sleep(0.05)  # SQLite's lock has no queue: a waiting writer needs a gap to find.
    if total:
        log.lifecycle("audit_pruned", summary={"rows": total, "retention_days": days})
    return total
