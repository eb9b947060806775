"""How one Bot's sessions begin, lose their socket, come back and end."""

import asyncio
import time
from collections.abc import Iterator
from typing import TYPE_CHECKING

from django.utils import timezone

from audit import log
from browser_plugin import limits
from browser_plugin.authority import refusals
from browser_plugin.authority.allowance import Allowance
from browser_plugin.engine.errors import BrowserError
from browser_plugin.host import background
from browser_plugin.host.cards import State, stored_session
from browser_plugin.host.session import Close, Link, LiveSession
from browser_plugin.models import Session, digest

if TYPE_CHECKING:
    from browser_plugin.host.live_bot import LiveBot


class Sessions:
    def __init__(self, bot: "LiveBot") -> None:
        self._bot = bot
        self._by_secret: dict[str, LiveSession] = {}
        self._openings = Allowance(limits.SESSIONS_PER_SECOND, limits.SESSION_BURST)

    def __iter__(self) -> Iterator[LiveSession]:
        return iter(list(self._by_secret.values()))

    def get(self, session_id: str) -> LiveSession | None:
        return next((session for session in self if session.id == session_id), None)

    def open(self, root_role: str, label: str, link: Link) -> LiveSession:
        if not self._openings.take(time.monotonic()):
            raise BrowserError(
                "rate_limited", "This Bot opens sessions too often. Wait a second, and reuse one."
            )
        self._make_room()
        session = LiveSession(root_role, label, link=link)
        self._by_secret[digest(session.secret)] = session
        self._bot.authority.join(session.id)
        background.store(lambda: stored_session(self._bot.record, session))
        self._record("session_opened", session)
        return session

    def resume(self, secret: str, link: Link) -> LiveSession | None:
        session = self._by_secret.get(digest(secret))
        if session is None:
            return None
        if older := session.link:
            self.detach(session)
            older.drop(Close.RESUMED_ELSEWHERE)
        if session.expiry:
            session.expiry.cancel()
        session.link, session.expiry = link, None
        self._bot.announce("entry", "bots")
        return session

    def detach(self, session: LiveSession) -> None:
        session.link = None
        session.abort(refusals.disconnected())
        grace = self._bot.host.settings.reconnect_seconds
        session.expiry = asyncio.get_running_loop().call_later(grace, self.end, session, "expired")
        self._bot.announce("entry", "bots")

    def end(self, session: LiveSession, why: str) -> None:
        bot = self._bot
        if self._by_secret.pop(digest(session.secret), None) is None:
            return
        if session.expiry:
            session.expiry.cancel()
        session.link = None
        session.abort(refusals.session_ended())
        bot.authority.leave(session.id)
        bot.help_answers.pop(session.id, None)
        for card in bot.cards.pending():
            if card.session is session:
                bot.cards.close(card, State.EXPIRED)
        if browser := bot.browser:
            browser.release(session.id)
        ended = timezone.now()
        background.store(lambda: Session.objects.filter(id=session.id).update(ended_at=ended))
        self._record("session_ended", session, why=why)

    def _make_room(self) -> None:
        if len(self._by_secret) < limits.SESSIONS:
            return
        oldest = next((session for session in self if session.link is None), None)
        if oldest is None:
            raise BrowserError(
                "too_many_sessions",
                f"This Bot already has {limits.SESSIONS} connected sessions. Close one first.",
            )
        self.end(oldest, "displaced")

    def _record(self, event: str, session: LiveSession, **summary: str) -> None:
        log.lifecycle(
            event,
            bot=self._bot.name,
            session=session.id,
            root_role=session.root_role,
            summary=summary,
        )
        self._bot.announce("entry", "bots", "audit")
