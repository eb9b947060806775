"""A call from its arrival to its answer, as something that can be stopped."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from enum import Enum, auto

from browser_plugin.engine.errors import BrowserError


class Stage(Enum):
    UNAUTHORIZED = auto()
    #: Authorized, and outside the Bot's queue.
    ASIDE = auto()
    QUEUED = auto()
    RUNNING = auto()


@dataclass(eq=False)
class OpenCall:
    request_id: str | int
    tool: str = ""
    stage: Stage = Stage.UNAUTHORIZED
    stops_for_pause: bool = False
    #: Why it was stopped. The first reason stands.
    abortion: BrowserError | None = None
    over: asyncio.Event = field(default_factory=asyncio.Event)
    _task: asyncio.Task[object] | None = None

    @property
    def in_queue(self) -> bool:
        return self.stage in (Stage.QUEUED, Stage.RUNNING)

    def abort(self, reason: BrowserError) -> None:
        if self.abortion is None:
            self.abortion = reason
            if self._task:
                self._task.cancel()

    @contextmanager
    def abortable(self) -> Iterator[None]:
        """Raises the reason for an abort, even if the block went on to a result of its own."""
        self._raise_if_aborted()
        if self._task:  # Nested: the outer block does the rest.
            yield
            return
        task = self._task = asyncio.current_task()
        assert task
        try:
            yield
        finally:
            self._task = None
            if self.abortion:
                task.uncancel()
            self._raise_if_aborted()

    def _raise_if_aborted(self) -> None:
        if self.abortion:
            raise self.abortion from None
