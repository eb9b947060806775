"""The Host's start and its end."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from django.utils import timezone

from audit import log
from botharness import celery
from browser_plugin.engine.browser import Browser
from browser_plugin.engine.pool import Pool
from browser_plugin.engine.targets.protocol import Runtime
from browser_plugin.engine.url_policy import OwnAddress
from browser_plugin.host import background
from browser_plugin.host.state import Host
from browser_plugin.models import Approval, Installation, Session

DRAIN_SECONDS = 5


@asynccontextmanager
async def running(*, host: str, port: int) -> AsyncIterator[Host]:
    settings = await background.query(_take_over)
    with celery.embedded():
        live = Host.running = Host(settings, host, port, _pool)
        log.lifecycle("host_started")
        try:
            async with live.pool:
                try:
                    yield live
                finally:
                    await _end_sessions(live)
        finally:
            Host.running = None
            log.lifecycle("host_stopped")
            await asyncio.to_thread(log.flush)


def _take_over() -> Installation:
    """Closes what the last Host left open: none of it survives a restart."""
    now = timezone.now()
    log.mark_interrupted()
    Session.objects.filter(ended_at=None).update(ended_at=now)
    pending = Approval.objects.filter(state=Approval.State.PENDING)
    pending.update(state=Approval.State.EXPIRED, decided_at=now)
    return Installation.load()


def _pool(host: Host) -> Pool:
    async def attach(runtime: Runtime) -> Browser:
        return await Browser.attach(
            runtime,
            own=OwnAddress(host.port, host.settings.public_url),
            on_change=lambda owner: host.changes.announce("entry", owner.name),
        )

    return Pool(
        host.target_config,
        attach=attach,
        run_task=celery.run_task,
        on_event=host.on_pool_event,
        with_human=lambda profile: any(bot.authority.paused for bot in host.on_profile(profile)),
    )


async def _end_sessions(host: Host) -> None:
    for bot in host.bots.values():
        for session in bot.sessions:
            bot.sessions.end(session, "shutdown")
    await background.drain(DRAIN_SECONDS)
