"""The audit row. It names Bots and Humans in plain text, so that it outlives them."""

import json
from typing import Any

from django.db import models

OK = "ok"
RUNNING = "running"
INTERRUPTED = "interrupted"


class Kind(models.TextChoices):
    CALL = "call", "Bot's call"
    DECISION = "decision", "Human's decision"
    LIFECYCLE = "lifecycle", "Lifecycle"


class Row(models.Model):
    id = models.BigAutoField(primary_key=True)
    time = models.DateTimeField()
    kind = models.TextField(choices=Kind)
    bot = models.TextField(blank=True)
    session = models.TextField(blank=True)
    root_role = models.TextField(blank=True)
    actor = models.TextField("Human", blank=True)
    tool = models.TextField("tool or event")
    url = models.TextField("URL", blank=True)
    site = models.TextField(blank=True)
    # JSON, kept as text: PostgreSQL's JSON types refuse some strings that a Bot can send.
    summary = models.TextField(default="{}")
    outcome = models.TextField()
    duration_ms = models.FloatField("duration (ms)", null=True)

    class Meta:
        verbose_name = "audit row"
        default_permissions = ("view",)
        indexes = [
            models.Index(fields=[field, "id"], name=f"audit_by_{field}")
            for field in ("kind", "bot", "session", "root_role", "actor", "tool", "site", "outcome")
        ]

    def __str__(self) -> str:
        return f"{self.tool} at {self.time:%Y-%m-%d %H:%M:%S} UTC"

    @property
    def details(self) -> dict[str, Any]:
        return dict(json.loads(self.summary))

    @property
    def details_text(self) -> str:
        return ", ".join(
            f"{key}: {value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)}"
            for key, value in self.details.items()
        )
