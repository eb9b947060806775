"""Keeps the audit, and nothing else, in a database of its own."""

from typing import Any

from django.db.models import Model

DATABASE = "audit"


class AuditRouter:
    def db_for_read(self, model: type[Model], **hints: Any) -> str | None:
        return DATABASE if model._meta.app_label == "audit" else None

    db_for_write = db_for_read

    def allow_migrate(self, db: str, app_label: str, **hints: Any) -> bool:
        return (app_label == "audit") == (db == DATABASE)
