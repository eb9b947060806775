from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Row",
            fields=[
                ("id", models.BigAutoField(primary_key=True, serialize=False)),
                ("time", models.DateTimeField()),
                (
                    "kind",
                    models.TextField(
                        choices=[
                            ("call", "Bot's call"),
                            ("decision", "Human's decision"),
                            ("lifecycle", "Lifecycle"),
                        ]
                    ),
                ),
                ("bot", models.TextField(blank=True)),
                ("session", models.TextField(blank=True)),
                ("root_role", models.TextField(blank=True)),
                ("actor", models.TextField(blank=True, verbose_name="Human")),
                ("tool", models.TextField(verbose_name="tool or event")),
                ("url", models.TextField(blank=True, verbose_name="URL")),
                ("site", models.TextField(blank=True)),
                ("summary", models.TextField(default="{}")),
                ("outcome", models.TextField()),
                ("duration_ms", models.FloatField(null=True, verbose_name="duration (ms)")),
            ],
            options={
                "verbose_name": "audit row",
                "default_permissions": ("view",),
                "indexes": [
                    models.Index(fields=["kind", "id"], name="audit_by_kind"),
                    models.Index(fields=["bot", "id"], name="audit_by_bot"),
                    models.Index(fields=["session", "id"], name="audit_by_session"),
                    models.Index(fields=["root_role", "id"], name="audit_by_root_role"),
                    models.Index(fields=["actor", "id"], name="audit_by_actor"),
                    models.Index(fields=["tool", "id"], name="audit_by_tool"),
                    models.Index(fields=["site", "id"], name="audit_by_site"),
                    models.Index(fields=["outcome", "id"], name="audit_by_outcome"),
                ],
            },
        ),
    ]
