"""Work that outlives its caller: tasks on the loop, and queries off it."""

import asyncio
import logging
from collections.abc import Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from contextvars import Context
from typing import Any, TypeVar

from django.db import close_old_connections

T = TypeVar("T")

logger = logging.getLogger(__name__)

_tasks: set[asyncio.Future[Any]] = set()
# One thread, so that changes are stored in the order in which they were decided. It is not
# Django's own sync thread, where a slow page would hold up the Bots.
_database = ThreadPoolExecutor(1, thread_name_prefix="host-database")


def spawn(work: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
    # A request's context names threads that end with the request.
    task = asyncio.create_task(work, context=Context())
    _keep(task)
    return task


def query(work: Callable[[], T]) -> asyncio.Future[T]:
    """Queues ORM work at once. It runs whether or not anyone goes on waiting for it."""
    future = asyncio.get_running_loop().run_in_executor(_database, _connected, work)
    _keep(future)
    return asyncio.shield(future)


def store(work: Callable[[], object]) -> asyncio.Future[object]:
    """Queues a write that nobody waits for, so its failure goes to the log."""
    future = query(work)
    future.add_done_callback(_report)
    return future


async def drain(seconds: float) -> None:
    loop = asyncio.get_running_loop()
    deadline = loop.time() + seconds
    while (left := deadline - loop.time()) > 0 and (
        mine := [task for task in _tasks if task.get_loop() is loop and not task.done()]
    ):
        await asyncio.wait(mine, timeout=left)


def _keep(future: asyncio.Future[Any]) -> None:
    _tasks.add(future)
    future.add_done_callback(_tasks.discard)


def _connected(work: Callable[[], T]) -> T:
    try:
        return work()
    finally:
        close_old_connections()


def _report(future: asyncio.Future[Any]) -> None:
    if not future.cancelled() and (error := future.exception()):
        logger.error("A change could not be stored: %s", type(error).__name__)
