"""The Container target: Chrome in a container that Celery tasks start and stop."""

import asyncio
import secrets
from contextlib import AsyncExitStack, suppress
from dataclasses import asdict
from functools import partial

from browser_plugin.engine.errors import BrowserError
from browser_plugin.engine.targets import container_jobs, image, inside
from browser_plugin.engine.targets.config import TargetConfig
from browser_plugin.engine.targets.container_runtime import ContainerRuntime, Desktop
from browser_plugin.engine.targets.container_spec import VIEWER_PORT, Run
from browser_plugin.engine.targets.docker_engine import engine, is_remote, owned
from browser_plugin.engine.targets.exec_stream import ExecStream
from browser_plugin.engine.targets.identity import Identities
from browser_plugin.engine.targets.lease import Lease
from browser_plugin.engine.targets.protocol import Progress, RunTask

_PROBLEM = "Chrome did not start in the container"
_NEXT = "A Human can check the image with `botharness doctor`."


class ContainerTarget:
    name = "container"

    def __init__(self, config: TargetConfig, run_task: RunTask) -> None:
        self._config = config
        self._run_task = run_task

    async def prepare(self, progress: Progress) -> None:
        """An image is large, so only a Human pulls one."""
        if (percent := image.pull_progress(self._config.home)) is not None:
            raise BrowserError(
                "image_pulling",
                f"The browser's image is being pulled ({percent}% done). Try again in a minute.",
            )

    async def start(self, profile: str) -> ContainerRuntime:
        run, lease = await asyncio.to_thread(self._plan, profile)
        async with AsyncExitStack() as undo:
            undo.push_async_callback(self._give_up, run, lease)
            await self._run_task("start_container", asdict(run))
            container, desktop = await asyncio.to_thread(_inspect, run)
            relay = await ExecStream.relay(container)
            undo.callback(relay.close)
            if not await relay.answers(inside.START_SECONDS + 5):
                raise BrowserError("launch_failed", f"{_PROBLEM}. {_NEXT}")
            undo.pop_all()
        return ContainerRuntime(container, relay, desktop, partial(self._dispose, run, lease))

    async def sweep(self) -> None:
        if await asyncio.to_thread(container_jobs.abandoned, self._config.home):
            await self._run_task("sweep_containers", str(self._config.home))

    def _plan(self, profile: str) -> tuple[Run, Lease]:
        config = self._config
        identity = Identities(config.profiles / profile).ensure()
        run = Run(
            id=secrets.token_hex(8),
            home=str(config.home),
            profile=profile,
            identity=identity,
            image=config.container_image,
            network=config.container_network,
        )
        lease = run.lease()
        lease.take()
        return run, lease

    async def _dispose(self, run: Run, lease: Lease) -> None:
        """If this fails, the abandoned lease has a later sweep try again."""
        lease.abandon()
        if lease.note():
            await self._run_task("stop_container", asdict(run))
        lease.end()

    async def _give_up(self, run: Run, lease: Lease) -> None:
        with suppress(BrowserError):
            await self._dispose(run, lease)


def _inspect(run: Run) -> tuple[str, Desktop]:
    """The password is read here, so that it never passes through the broker."""
    with engine("launch_failed", _PROBLEM) as client:
        container = owned(client.containers, run.identity)
        if not container or container.status != "running":
            raise BrowserError("launch_failed", f"The container ended as it started. {_NEXT}")
        environment = dict(line.partition("=")[::2] for line in container.attrs["Config"]["Env"])
        # An internal network publishes nothing.
        published = container.ports.get(f"{VIEWER_PORT}/tcp")
        port = int(published[0]["HostPort"]) if published else 0
        return container.id, Desktop(port, environment["PASSWORD"], is_remote(client) or not port)
