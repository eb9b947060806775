"""The two databases: the audit's, and everything else's."""

from django.conf import settings
from django.core.management import call_command
from django.db import connections, router
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock


def migrate() -> None:
    """Bring both databases up to date. Commands may start together on a new home."""
    with FileLock(settings.HOME / "migrate.lock"):
        # The audit first: if both name one database, migrating everything records its migrations
        # as done without making its tables.
        for alias in ("audit", "default"):
            if apps := _apps_behind(alias):
                only = apps if alias == "audit" else []
                call_command("migrate", *only, database=alias, verbosity=0, skip_checks=True)


def _apps_behind(alias: str) -> list[str]:
    executor = MigrationExecutor(connections[alias])
    leaves = executor.loader.graph.leaf_nodes()
    newest = [(app, name) for app, name in leaves if router.allow_migrate(alias, app)]
    return sorted({step.app_label for step, _ in executor.migration_plan(newest)})
