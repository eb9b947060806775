"""The running browsers, one for each browser profile, and when they start and stop."""

from __future__ import annotations

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from dataclasses import replace
from time import monotonic
from typing import TYPE_CHECKING, Self

from browser_plugin.engine.errors import BrowserError
from browser_plugin.engine.pool_barrier import Barrier
from browser_plugin.engine.pool_run import Attach, Run, target_changed
from browser_plugin.engine.pool_state import Event, State, Status
from browser_plugin.engine.targets.config import TargetConfig
from browser_plugin.engine.targets.container import ContainerTarget
from browser_plugin.engine.targets.local import LocalTarget
from browser_plugin.engine.targets.protocol import RunTask, Runtime, Target

if TYPE_CHECKING:
    from browser_plugin.engine.browser import Browser


class Pool:
    def __init__(
        self,
        config: TargetConfig,
        *,
        attach: Attach,
        run_task: RunTask,
        on_event: Callable[[Event], None],
        with_human: Callable[[str], bool],
    ) -> None:
        """`with_human` says whether a Human has a profile's browser, which is then not idle."""
        self.config = config
        self._attach = attach
        self._run_task = run_task
        self._on_event = on_event
        self._with_human = with_human
        self._barrier = Barrier(lambda kind, code: on_event(Event(kind, self.target, code=code)))
        #: Each profile's latest run. One that has ended stays, for its status.
        self._runs: dict[str, Run] = {}
        self._lives: set[asyncio.Task[None]] = set()
        self._data_locks: defaultdict[tuple[str, str], asyncio.Lock] = defaultdict(asyncio.Lock)
        self._admitting = asyncio.Lock()
        self._containers: set[Run] = set()
        self._idle_timer: asyncio.TimerHandle | None = None
        self._switches = 0

    async def __aenter__(self) -> Self:
        self._barrier.close_for_start(self._sweep)
        return self

    async def __aexit__(self, *_: object) -> None:
        self._switches += 1
        await self._barrier.close_for_good()
        await _stop(list(self._runs.values()), "shutdown")

    @property
    def target(self) -> str:
        return self.config.target

    @property
    def barrier(self) -> Status | None:
        return self._barrier.status

    def status(self, profile: str) -> Status:
        run = self._runs.get(profile)
        return self.barrier or (run.status if run else Status(State.STOPPED))

    def running(self, profile: str) -> Browser | None:
        run = self._runs.get(profile)
        return run.browser if run and run.usable else None

    def runtime(self, profile: str) -> Runtime | None:
        return self._runs[profile].runtime if self.running(profile) else None

    def browsers(self) -> list[Browser]:
        return [browser for profile in self._runs if (browser := self.running(profile))]

    def configure(self, config: TargetConfig) -> None:
        self.config = replace(config, target=self.target)
        self._stop_idle()

    @asynccontextmanager
    async def use(self, profile: str) -> AsyncIterator[Browser]:
        run = await self._join(profile)
        try:
            async with run.visit() as browser:
                yield browser
        finally:
            if not self._idle_timer:
                self._stop_idle()

    def touch(self, profile: str) -> None:
        """Starts the browser's idle time again."""
        if run := self._runs.get(profile):
            run.used_at = monotonic()

    async def stop(self, profile: str) -> None:
        await _stop([run for run in self._runs.values() if run.profile == profile], "human")

    @asynccontextmanager
    async def stopped(self, profile: str, target: str) -> AsyncIterator[None]:
        """Stops a profile's browser on a Target, and keeps it stopped while its data is changed."""
        await self._barrier.settled()
        if target == self.target and (run := self._runs.get(profile)):
            run.ask_to_stop("human")
        async with self._data_locks[profile, target]:
            yield

    def switch(self, target: str) -> Awaitable[None]:
        """Closes the barrier at once. Await the result for the disposal's outcome."""
        self._switches += 1
        self.config = replace(self.config, target=target)
        old, self._runs = list(self._runs.values()), {}

        async def dispose() -> None:
            await _stop(old, "switch")
            await self._sweep()

        self._barrier.close_for_switch(dispose)
        for run in old:
            run.ask_to_stop("switch")
        return self._barrier.passed()

    async def _join(self, profile: str) -> Run:
        switches = self._switches
        while True:
            await self._barrier.passed()
            if switches != self._switches:
                raise target_changed()
            run = self._runs.get(profile)
            if run and run.usable:
                return run
            if run and not run.ended.is_set():
                await run.ended.wait()
            elif run and (news := run.untold_death()):
                raise news
            else:
                return self._begin(profile)

    def _begin(self, profile: str) -> Run:
        target = next(target for target in self._targets() if target.name == self.target)
        run = self._runs[profile] = Run(profile, target, self._attach, self._on_event)
        life = asyncio.create_task(run.live(self._admission(run)))
        self._lives.add(life)
        life.add_done_callback(self._lives.discard)
        return run

    def _targets(self) -> tuple[Target, Target]:
        return LocalTarget(self.config), ContainerTarget(self.config, self._run_task)

    async def _sweep(self) -> None:
        for target in self._targets():
            await target.sweep()

    @asynccontextmanager
    async def _admission(self, run: Run) -> AsyncIterator[None]:
        async with self._data_locks[run.profile, run.target.name]:
            if run.target.name == ContainerTarget.name:
                async with self._admitting:
                    await self._make_room()
                    self._containers.add(run)
            try:
                yield
            finally:
                self._containers.discard(run)

    async def _make_room(self) -> None:
        while len(self._containers) >= self.config.max_containers:
            idle = [run for run in self._containers if not self._in_use(run)]
            if not idle:
                raise BrowserError(
                    "too_many_containers",
                    f"All {len(self._containers)} browser containers are in use. Try again soon, "
                    "or ask a Human to stop one, or to raise the max_containers setting.",
                )
            await _stop([min(idle, key=lambda run: (run.usable, run.used_at))], "cap")

    def _in_use(self, run: Run) -> bool:
        return run.usable and bool(run.users or self._with_human(run.profile))

    def _stop_idle(self) -> None:
        """Stops each browser that is due, and comes back when the next one is."""
        if self._idle_timer:
            self._idle_timer.cancel()
        waits = []
        for run in [run for run in self._runs.values() if run.usable and not run.users]:
            if self._with_human(run.profile):
                self.touch(run.profile)
            used_at = max(run.used_at, run.browser.tabs.human_used_at() if run.browser else 0)
            if (wait := used_at + self.config.idle_stop_seconds - monotonic()) > 0:
                waits.append(wait)
            else:
                run.ask_to_stop("idle")
        loop = asyncio.get_running_loop()
        self._idle_timer = loop.call_later(min(waits), self._stop_idle) if waits else None


async def _stop(runs: list[Run], reason: str) -> None:
    for run in runs:
        run.ask_to_stop(reason)
    for run in runs:
        await run.ended.wait()
