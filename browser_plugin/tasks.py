"""Celery's entry points. The Host decides when a container starts and stops; these do the work."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from django.db import connections

from audit import retention
from botharness.celery import app
from browser_plugin.engine.errors import BrowserError
from browser_plugin.engine.targets import container_jobs
from browser_plugin.engine.targets.container_spec import Run
from browser_plugin.models import Installation


def task(work: Callable[..., None]) -> Callable[..., None]:
    """Registers a task that returns its refusal, which then passes through a broker unchanged."""

    def run(*arguments: object) -> tuple[str, str] | None:
        try:
            work(*arguments)
        except BrowserError as error:
            return error.code, error.message
        finally:
            connections.close_all()
        return None

    app.task(name=work.__name__, lazy=False, shared=False)(run)
    return work


@task
def start_container(run: dict[str, Any]) -> None:
    container_jobs.start(Run(**run))


@task
def stop_container(run: dict[str, Any]) -> None:
    container_jobs.stop(Run(**run))


@task
def sweep_containers(home: str) -> None:
    container_jobs.sweep(Path(home))


@task
def apply_retention() -> None:
    retention.prune(Installation.load().audit_retention_days)


@task
def ping() -> None:
    """Lets `botharness doctor` see that a worker takes this installation's tasks."""
