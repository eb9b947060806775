"""One life of one browser: its start, its use, and its stop."""

from __future__ import annotations

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AbstractAsyncContextManager, asynccontextmanager, suppress
from dataclasses import replace
from time import monotonic
from typing import TYPE_CHECKING

from browser_plugin.engine.errors import BrowserError
from browser_plugin.engine.pool_state import Event, State, Status
from browser_plugin.engine.targets.protocol import Runtime, Target

if TYPE_CHECKING:
    from browser_plugin.engine.browser import Browser

Attach = Callable[[Runtime], Awaitable["Browser"]]
logger = logging.getLogger(__name__)


def target_changed() -> BrowserError:
    return BrowserError(
        "target_changed",
        "A Human moved the browser to another Target, with its own tabs and sign-ins. "
        "Start again with browser_open.",
    )


class Run:
    def __init__(
        self, profile: str, target: Target, attach: Attach, on_event: Callable[[Event], None]
    ) -> None:
        self.profile = profile
        self.target = target
        self.status = Status(State.STARTING)
        self.runtime: Runtime | None = None
        self.browser: Browser | None = None
        self.error: BrowserError | None = None
        self.users = 0
        self.used_at = monotonic()
        #: Set once the start has succeeded or failed.
        self._settled = asyncio.Event()
        self.ended = asyncio.Event()
        self.stop_reason = ""
        self._stop_wanted = asyncio.Event()
        self._told = False
        self._attach = attach
        self._on_event = on_event

    @property
    def usable(self) -> bool:
        """Whether a new call can join this run."""
        closed = self.browser is not None and self.browser.closed.is_set()
        return not (closed or self.stop_reason or self.error or self.ended.is_set())

    @asynccontextmanager
    async def visit(self) -> AsyncIterator[Browser]:
        self.users += 1
        try:
            await self._settled.wait()
            if not self.browser or not self.usable:
                raise BrowserError("browser_closed", "Chrome has closed. Try again.")
            yield self.browser
        except BrowserError as error:
            if cause := await self._cause(error):
                raise BrowserError(cause.code, cause.message) from error
            raise
        finally:
            self.users -= 1
            self.used_at = monotonic()

    def untold_death(self) -> BrowserError | None:
        """Once, if a container's Chrome died between calls. A Human may quit a local one."""
        if self._told or not (self.browser and self.runtime and self.runtime.contained):
            return None
        self._told = True
        return self.error if not self.stop_reason else None

    async def _cause(self, error: BrowserError) -> BrowserError | None:
        """What lies behind a call's failure, where the pool knows more than the engine."""
        if self.stop_reason == "switch":
            return target_changed()
        if self.stop_reason:
            return BrowserError(
                "browser_stopped",
                "The browser was stopped, and its tabs are gone. The next call starts it again. "
                "Check whether the last action took effect.",
            )
        if self.usable:
            if cause := await self._out_of_memory() if error.code == "tab_crashed" else None:
                self._become(replace(self.status, reason=cause.message), "tab_died", cause.code)
            return cause
        await self.ended.wait()
        self._told = True
        return self.error

    def ask_to_stop(self, reason: str) -> None:
        if self.usable:
            self.stop_reason = reason
            self._stop_wanted.set()
            self._become(Status(State.STOPPING))

    async def live(self, admission: AbstractAsyncContextManager[object]) -> None:
        self._become(self.status)
        try:
            async with admission:
                await self._unless_stopped(self.target.prepare(self._progress))
                if not self.stop_reason:
                    await self._serve(await self._start())
        except BrowserError as error:
            self._fail("disposal_failed" if self.browser else "browser_failed", error)
        except Exception as error:
            logger.exception("A browser's start or stop failed unexpectedly")
            message = f"The browser failed ({type(error).__name__}). The Host's log has more."
            self._fail("browser_failed", BrowserError("launch_failed", message))
        finally:
            self._settled.set()
            self.ended.set()
            if not self.error:
                self._become(Status(State.STOPPED))

    async def _start(self) -> Browser:
        if self.status.state is State.PREPARING:
            self._become(Status(State.STARTING))
        self.runtime = await self.target.start(self.profile)
        try:
            self.browser = await self._attach(self.runtime)
        except Exception:
            with suppress(BrowserError):
                await self.runtime.stop()
            raise
        state = State.STOPPING if self.stop_reason else State.RUNNING
        self._become(Status(state), "browser_started")
        self._settled.set()
        return self.browser

    async def _serve(self, browser: Browser) -> None:
        await self._unless_stopped(browser.closed.wait())
        if self.stop_reason:
            await browser.close()
            self._become(Status(State.STOPPED), "browser_stopped", self.stop_reason)
            return
        self._become(Status(State.STOPPING))
        death = await self._out_of_memory() or BrowserError(
            "browser_died",
            "Chrome ended or stopped answering, and its tabs are gone. Sign-ins are kept, and "
            "the next call starts it again. Check whether the last action took effect.",
        )
        await browser.close()
        self._fail("browser_died", death)

    async def _out_of_memory(self) -> BrowserError | None:
        if self.runtime and await self.runtime.ran_out_of_memory():
            return BrowserError(
                "out_of_memory",
                "Chrome reached the container's memory limit of 2 GiB, and the page was lost. "
                "Sign-ins are kept. Open it again with fewer tabs open.",
            )
        return None

    async def _unless_stopped(self, work: Awaitable[object]) -> None:
        task, stop = asyncio.ensure_future(work), asyncio.ensure_future(self._stop_wanted.wait())
        await asyncio.wait((task, stop), return_when=asyncio.FIRST_COMPLETED)
        task.cancel()
        stop.cancel()
        with suppress(asyncio.CancelledError):
            await task

    def _progress(self, step: str, percent: int) -> None:
        self._become(Status(State.PREPARING, step, percent))

    def _fail(self, kind: str, error: BrowserError) -> None:
        self.error = error
        self._become(Status(State.FAILED, error.message), kind, error.code)

    def _become(self, status: Status, kind: str = "changed", code: str = "") -> None:
        self.status = status
        self._on_event(Event(kind, self.target.name, self.profile, code))
