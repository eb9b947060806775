import asyncio
import tempfile
from collections.abc import Awaitable, Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError

from botharness import celery
from browser_plugin.engine.errors import BrowserError
from browser_plugin.engine.targets import image, qualification
from browser_plugin.engine.targets.config import TargetConfig
from browser_plugin.engine.targets.docker_engine import engine, is_remote
from browser_plugin.engine.targets.local import LocalTarget
from browser_plugin.host.state import target_config
from browser_plugin.models import Installation


class Command(BaseCommand):
    help = "Checks Chrome, Docker, the image and Redis, and says how to mend each."
    requires_system_checks = []

    def handle(self, *args: Any, **options: Any) -> None:
        self.failed: list[str] = []
        asyncio.run(self.examine(target_config(Installation.load())))
        if self.failed:
            raise CommandError(f"Needs mending: {', '.join(self.failed)}.")

    async def examine(self, config: TargetConfig) -> None:
        contained = config.target == "container"
        await self.check_part("Chrome", lambda: _chrome(config), needed=not contained)
        await self.check_part("Redis", _redis, needed=True)
        if await self.check_part("Docker", _docker, needed=contained) and await self.check_part(
            "image", lambda: _image(config), needed=contained
        ):
            await qualification.qualify(config, self.report)

    async def check_part(
        self, name: str, check: Callable[[], Awaitable[str]], *, needed: bool
    ) -> bool:
        try:
            self.report(name, True, await check())
        except BrowserError as error:
            self.report(name, False, error.message, needed)
            return False
        return True

    def report(self, name: str, passed: bool, found: str, needed: bool = True) -> None:
        verdict = "ok" if passed else "FAILED" if needed else "unused"
        self.stdout.write(f"{verdict:7} {name}: {found}")
        self.stdout.flush()
        if needed and not passed:
            self.failed.append(name)


async def _chrome(config: TargetConfig) -> str:
    chrome = LocalTarget(config).chrome()
    with tempfile.TemporaryDirectory() as home:
        trial = replace(config, home=Path(home), chrome_path=str(chrome or ""), headless=True)
        runtime = await LocalTarget(trial).start("doctor")
        try:
            return f"{await qualification.version(runtime)} at {chrome}"
        finally:
            await runtime.stop()


async def _redis() -> str:
    if not settings.REDIS_URL:
        return "not set, so the Host runs its own tasks"
    await celery.run_task("ping")
    return "it answers, and so does a worker"


async def _docker() -> str:
    with engine("no_docker", "Docker does not answer") as client:
        where = (
            "another machine, so there is no Desktop view" if is_remote(client) else "this machine"
        )
        return f"engine {client.version()['Version']} on {where}"


async def _image(config: TargetConfig) -> str:
    return f"{config.container_image} ({image.size(config.container_image) >> 20} MiB)"
