import os
from typing import Any

from celery.signals import worker_ready
from django.conf import settings
from django.core.management import BaseCommand, CommandError

from botharness import celery

THREADS = 8


class Command(BaseCommand):
    help = "Runs a Celery worker and the schedule, for a Host that uses Redis."
    requires_system_checks = []

    def handle(self, *args: Any, **options: Any) -> None:
        if not settings.REDIS_URL:
            raise CommandError(
                "Without BOTHARNESS_REDIS_URL the Host runs its own tasks and needs no worker. "
                "Set it to the same Redis for the Host and the worker."
            )
        worker_ready.connect(lambda **_: os.write(1, b"The worker is ready.\n"), weak=False)
        with celery.schedule():
            celery.app.Worker(pool_cls="threads", concurrency=THREADS, quiet=True).start()
