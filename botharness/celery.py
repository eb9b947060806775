"""Celery. With Redis, workers run the tasks and their schedule; without, the Host's threads do."""

import asyncio
import hashlib
import logging
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any

from celery import Celery, signals, states
from django.conf import settings

from browser_plugin.engine.errors import BrowserError
from browser_plugin.engine.targets.lease import Lease

PICK_UP_SECONDS, FINISH_SECONDS = 10, 45
logger = logging.getLogger(__name__)

app = Celery("botharness", fixups=[], include=["browser_plugin.tasks"], set_as_current=False)
app.conf.update(
    broker_url=settings.REDIS_URL or "memory://",
    result_backend=settings.REDIS_URL and f"botharness.celery_results:Polled+{settings.REDIS_URL}",
    # Installations that share a Redis, copied ones too, must not take each other's tasks.
    task_default_queue=f"botharness-{hashlib.sha256(bytes(settings.HOME)).hexdigest()[:12]}",
    task_track_started=True,
    task_publish_retry=False,
    result_expires=300,
    result_backend_transport_options={"retry_policy": {"max_retries": 0}},
    redis_socket_connect_timeout=5,
    redis_socket_timeout=5,
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    worker_enable_remote_control=False,
    worker_prefetch_multiplier=1,
)

_threads = ThreadPoolExecutor(16, thread_name_prefix="task")
_leases: dict[str, Lease] = {}


async def run_task(name: str, *arguments: object) -> None:
    """Runs a task to its end. A task returns its refusal, as a code and a message, or None."""
    run = _run_on_worker if settings.REDIS_URL else _run_here
    if refusal := await asyncio.get_running_loop().run_in_executor(_threads, run, name, arguments):
        raise BrowserError(*refusal)


def embedded() -> AbstractContextManager[None]:
    return nullcontext() if settings.REDIS_URL else schedule()


@contextmanager
def schedule() -> Iterator[None]:
    """Runs the periodic tasks soon after the start, and then at their intervals."""
    stop = threading.Event()
    periodic = [("sweep_containers", (str(settings.HOME),), 15), ("apply_retention", (), 3600)]
    for task in periodic:
        threading.Thread(target=_repeat, args=(*task, stop), daemon=True).start()
    try:
        yield
    finally:
        stop.set()


def _repeat(name: str, arguments: tuple[object, ...], seconds: int, stop: threading.Event) -> None:
    wait = 3
    while not stop.wait(wait):
        wait = seconds
        try:
            if settings.REDIS_URL:
                app.send_task(name, arguments, expires=seconds, ignore_result=True)
            else:
                _run_here(name, arguments)
        except Exception:
            logger.exception("The scheduled task %s failed", name)


def _run_here(name: str, arguments: tuple[object, ...]) -> Any:
    app.loader.import_task_module("browser_plugin.tasks")
    return app.tasks[name](*arguments)


def _lease(task_id: str) -> Lease:
    """A worker holds it while it runs the task. Redis cannot tell a dead worker from a slow one."""
    return Lease(settings.HOME / "runs" / f"{task_id}.task")


def _take_lease(task_id: str, task: Any, **_: object) -> None:
    if not task.request.ignore_result:
        _leases.setdefault(task_id, _lease(task_id)).take()


def _end_lease(task_id: str, **_: object) -> None:
    if lease := _leases.pop(task_id, None):
        lease.end()


signals.task_prerun.connect(_take_lease)
signals.task_postrun.connect(_end_lease)


def _run_on_worker(name: str, arguments: tuple[object, ...]) -> Any:
    try:
        # A task that nobody picked up in time must not run later.
        result = app.send_task(name, arguments, expires=PICK_UP_SECONDS)
        state = _wait(result, states.PENDING, PICK_UP_SECONDS)
        if state == states.STARTED:
            state = _wait(result, states.STARTED, FINISH_SECONDS)
        outcome = result.result
        result.forget()
    except Exception as error:
        return "no_worker", (
            f"Redis does not answer ({type(error).__name__}), so no worker can be reached. "
            "A Human can start Redis, or correct BOTHARNESS_REDIS_URL."
        )
    return outcome if state == states.SUCCESS else _unfinished(state)


def _wait(result: Any, state: str, seconds: float) -> str:
    deadline, lease = time.monotonic() + seconds, _lease(result.id)
    while (now := str(result.state)) == state and time.monotonic() < deadline:
        if lease.path.exists() and not lease.is_held():
            lease.end()
            # Or the task ended between those two looks, and its result is there.
            return str(states.SUCCESS if result.successful() else states.FAILURE)
        time.sleep(0.02)
    return now


def _unfinished(state: str) -> tuple[str, str]:
    if state in (states.PENDING, states.REVOKED):
        return "no_worker", (
            f"No worker answered within {PICK_UP_SECONDS} s. A Human can start one with "
            "`botharness worker`, using the Host's BOTHARNESS_HOME and BOTHARNESS_REDIS_URL."
        )
    return "worker_failed", (
        "The worker began the task and did not finish it. A Human can read the worker's log and "
        "restart it; then try again."
    )
