"""Keeps anything new from running until the browsers from before are gone."""

import asyncio
from collections.abc import Awaitable, Callable

from browser_plugin.engine.errors import BrowserError
from browser_plugin.engine.pool_state import State, Status

Disposal = Callable[[], Awaitable[None]]


class Barrier:
    def __init__(self, on_change: Callable[[str, str], None]) -> None:
        #: None while the barrier is open.
        self.status: Status | None = None
        self._disposal: asyncio.Task[None] | None = None
        self._retry: Disposal | None = None
        self._on_change = on_change

    def close_for_start(self, sweep: Disposal) -> None:
        """Each call tries a failed sweep again: after a reboot, Docker may come up last."""
        self._retry = sweep
        self._disposal = asyncio.create_task(self._dispose(sweep, None))

    def close_for_switch(self, dispose: Disposal) -> None:
        """If this fails, only a later switch opens the barrier."""
        self._retry = None
        self._disposal = asyncio.create_task(self._dispose(dispose, self._disposal))
        self.status = Status(State.SWITCHING, "Stopping the last Target's browsers")
        self._on_change("changed", "")

    async def close_for_good(self) -> None:
        self._retry = None
        await self.settled()
        self.status = Status(State.BLOCKED, "The Host is stopping.")

    async def settled(self) -> None:
        while self._disposal:
            await asyncio.shield(self._disposal)

    async def passed(self) -> None:
        if self.status and self._retry and not self._disposal:
            self.close_for_start(self._retry)
        await self.settled()
        if self.status:
            raise BrowserError("disposal_failed", self.status.reason)

    async def _dispose(self, dispose: Disposal, earlier: asyncio.Task[None] | None) -> None:
        if earlier:
            await earlier
        status, kind, code = None, "changed", ""
        try:
            await dispose()
        except Exception as error:
            reason = (
                f"An earlier browser may still be running, so no new one starts. {error} "
                "After that, press Try again on the settings page."
            )
            status = Status(State.BLOCKED, reason)
            kind, code = "disposal_failed", getattr(error, "code", "disposal_failed")
        if self._disposal is asyncio.current_task():
            self._disposal, self.status = None, status
        self._on_change(kind, code)
