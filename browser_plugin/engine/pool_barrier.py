"""Keeps anything new from running until the browsers from before are gone."""

import asyncio
from collections.abc import Awaitable, Callable

from browser_plugin.engine.errors import BrowserError
from browser_plugin.engine.pool_state import State, Status


class Barrier:
    def __init__(self, on_change: Callable[[str, str], None]) -> None:
        #: None while the barrier is open.
        self.status: Status | None = None
        self._disposal: asyncio.Task[None] | None = None
        self._on_change = on_change

    def close_until(self, dispose: Callable[[], Awaitable[None]], *, quietly: bool = False) -> None:
        self._disposal = asyncio.create_task(self._dispose(dispose, self._disposal))
        if not quietly:
            self.status = Status(State.SWITCHING, "Stopping the last Target's browsers")
            self._on_change("changed", "")

    async def settled(self) -> None:
        while self._disposal:
            await asyncio.shield(self._disposal)

    async def passed(self) -> None:
        await self.settled()
        if self.status:
            raise BrowserError("disposal_failed", self.status.reason)

    async def _dispose(
        self, dispose: Callable[[], Awaitable[None]], earlier: asyncio.Task[None] | None
    ) -> None:
        if earlier:
            await earlier
        status, kind, code = None, "changed", ""
        try:
            await dispose()
        except Exception as error:
            reason = (
                f"An earlier browser may still be running, so no new one starts. {error} "
                "Then a Human must choose the Target again on the settings page."
            )
            status = Status(State.BLOCKED, reason)
            kind, code = "disposal_failed", getattr(error, "code", "disposal_failed")
        if self._disposal is asyncio.current_task():
            self._disposal, self.status = None, status
        self._on_change(kind, code)
