"""A Bot's live state, as plain values for pages to draw."""

import asyncio
from dataclasses import dataclass
from typing import Literal

from browser_plugin.engine.errors import BrowserError
from browser_plugin.host import background
from browser_plugin.host.calls import Stage
from browser_plugin.host.cards import Kind
from browser_plugin.host.live_bot import LiveBot
from browser_plugin.host.session import LiveSession
from browser_plugin.host.state import current
from browser_plugin.models import PersonaBot

Control = Literal["bot", "pausing", "paused"]


@dataclass(frozen=True)
class SessionView:
    id: str
    root_role: str
    label: str
    connected: bool
    grant: str
    waiting: bool


@dataclass(frozen=True)
class TabView:
    id: str
    url: str
    title: str
    current: bool


@dataclass(frozen=True)
class Snapshot:
    control: Control
    driver: str
    busy: str
    sessions: list[SessionView]
    tabs: list[TabView]
    target: str
    profile: str
    has_window: bool

    @property
    def paused(self) -> bool:
        return self.control == "paused"

    @property
    def connected(self) -> bool:
        return any(session.connected for session in self.sessions)


async def snapshot(record: PersonaBot) -> Snapshot:
    bot = await current().bot(record)
    runtime = bot.host.pool.runtime(bot.profile)
    return Snapshot(
        control=_control(bot),
        driver=bot.driver,
        busy=next((call.tool for call in bot.calls if call.stage is Stage.RUNNING), ""),
        sessions=[_session(bot, session) for session in bot.sessions],
        tabs=_tabs(bot),
        target=bot.host.settings.target,
        profile=bot.profile,
        has_window=bool(runtime and runtime.has_window),
    )


def glance(record: PersonaBot) -> tuple[bool, bool]:
    """Whether the Bot is connected, and whether it is paused."""
    bot = current().bots.get(record.pk)
    if bot is None:
        return False, False
    return any(session.link for session in bot.sessions), _control(bot) == "paused"


async def preview(record: PersonaBot) -> bytes | None:
    """A JPEG of the Bot's current tab. Everyone who asks meanwhile shares one screenshot."""
    bot = await current().bot(record)
    if bot.preview is None:
        bot.preview = background.spawn(_take_preview(bot))
    return await asyncio.shield(bot.preview)


async def _take_preview(bot: LiveBot) -> bytes | None:
    try:
        tab = bot.browser.current_tab(bot.owner) if bot.browser else None
        return await tab.preview() if tab else None
    except BrowserError:
        return None
    finally:
        bot.preview = None


def _control(bot: LiveBot) -> Control:
    if not bot.authority.paused:
        return "bot"
    return "pausing" if bot.pausing else "paused"


def _session(bot: LiveBot, session: LiveSession) -> SessionView:
    grant = bot.authority.grants.of(session.id) if bot.authority.access else None
    return SessionView(
        id=session.id,
        root_role=session.root_role,
        label=session.label,
        connected=session.link is not None,
        grant=grant.basis.value if grant else "",
        waiting=bot.cards.of(session.id, Kind.AUTHORIZATION) is not None,
    )


def _tabs(bot: LiveBot) -> list[TabView]:
    if (browser := bot.browser) is None:
        return []
    shown = browser.current_tab(bot.owner)
    return [TabView(t.id, t.url, t.title, t is shown) for t in browser.tabs_of(bot.owner)]
