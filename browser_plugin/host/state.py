"""The running Host: its settings, its browsers, and the Bots that it has met."""

import asyncio
from collections.abc import Callable
from pathlib import Path

from django.conf import settings as django_settings

from audit import log
from botharness.address import direct_url
from browser_plugin.engine import pool_state
from browser_plugin.engine.pool import Pool
from browser_plugin.engine.pool_run import target_changed
from browser_plugin.engine.targets.config import TargetConfig
from browser_plugin.host import background
from browser_plugin.host.changes import Changes
from browser_plugin.host.live_bot import Event, LiveBot
from browser_plugin.models import Installation, Message, PersonaBot, digest


class Host:
    running: "Host | None" = None

    def __init__(
        self, settings: Installation, address: str, port: int, pool: Callable[["Host"], Pool]
    ) -> None:
        self.settings = settings
        self.address = address
        self.port = port
        self.changes = Changes()
        self.bots: dict[int, LiveBot] = {}
        #: Held from storing a change to applying it, so that the database and the Host agree.
        self.changing = asyncio.Lock()
        self.pool = pool(self)

    @property
    def base_url(self) -> str:
        return self.settings.public_url or direct_url(self.address, self.port)

    @property
    def target_config(self) -> TargetConfig:
        return target_config(self.settings, self.port)

    async def bot(self, record: PersonaBot) -> LiveBot:
        """Raises PersonaBot.DoesNotExist if it has been deleted."""
        if record.pk not in self.bots:
            fresh, unread = await background.query(lambda: _load(record.pk))
            if record.pk not in self.bots:
                self.bots[record.pk] = LiveBot(self, fresh, unread)
        return self.bots[record.pk]

    async def authenticate(self, token: str) -> LiveBot | None:
        hashed = digest(token)
        if known := next((bot for bot in self.bots.values() if bot.token_hash == hashed), None):
            return known
        try:
            record = await background.query(lambda: PersonaBot.objects.get(token_hash=hashed))
            bot = await self.bot(record)
        except PersonaBot.DoesNotExist:
            return None
        return bot if bot.token_hash == hashed else None

    def on_profile(self, profile: str) -> list[LiveBot]:
        return [bot for bot in self.bots.values() if bot.profile == profile]

    def configure(self, settings: Installation) -> None:
        self.settings = settings
        self.pool.configure(self.target_config)
        for bot in self.bots.values():
            bot.authority.grants.auto_allow = settings.auto_allow
            place = bot.authority.grants.scope.place
            if place.target != settings.target:
                bot.move(place._replace(target=settings.target), target_changed())
            bot.reconsider()
        self.changes.announce("settings")

    def on_pool_event(self, event: pool_state.Event) -> None:
        if event.audited:
            summary = {"target": event.target, "profile": event.profile}
            failed = event.kind.endswith(("_failed", "_died"))
            if event.code and not failed:
                summary["why"] = event.code
            outcome = (event.code or event.kind) if failed else "ok"
            log.lifecycle(event.kind, summary=summary, outcome=outcome)
        if event.kind in ("browser_stopped", "browser_died"):
            for bot in self.on_profile(event.profile):
                bot.fire(Event.BROWSER_STOPPED)
        self.changes.announce("entry")
        self.changes.announce("settings")


def target_config(settings: Installation, port: int = 0) -> TargetConfig:
    return TargetConfig(
        home=Path(django_settings.HOME),
        port=port,
        target=settings.target,
        idle_stop_seconds=settings.idle_stop_seconds,
        chrome_path=settings.chrome_path,
        headless=settings.headless,
        container_image=settings.container_image,
        container_network=settings.container_network,
        max_containers=settings.max_containers,
    )


def _load(pk: int) -> tuple[PersonaBot, list[Message]]:
    bots = PersonaBot.objects.select_related("profile")
    record = bots.prefetch_related("rules__profile", "shared_folders").get(pk=pk)
    record.files.mkdir(parents=True, exist_ok=True)
    return record, list(record.messages.filter(sender=Message.Sender.HUMAN, read=False))


def is_running() -> bool:
    return Host.running is not None


def current() -> Host:
    if Host.running is None:
        raise RuntimeError("No Host runs in this process. Start one with `botharness serve`.")
    return Host.running
