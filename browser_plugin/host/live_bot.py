"""One Bot in the running Host: each change of its authority, and what that change must end."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import suppress
from enum import Enum, auto
from pathlib import Path
from typing import TYPE_CHECKING

from browser_plugin import limits
from browser_plugin.authority import refusals
from browser_plugin.authority.allowance import Allowance
from browser_plugin.authority.bot import Authority
from browser_plugin.authority.grants import Basis, Grants, Place, Scope
from browser_plugin.engine.browser import Browser
from browser_plugin.engine.errors import BrowserError
from browser_plugin.engine.owner import Owner
from browser_plugin.host import background, guidance
from browser_plugin.host.calls import OpenCall, Stage
from browser_plugin.host.cards import Cards, Kind, State
from browser_plugin.host.dm import DirectMessages
from browser_plugin.host.session import Close, Link
from browser_plugin.host.sessions import Sessions
from browser_plugin.models import Message, PersonaBot

if TYPE_CHECKING:
    from browser_plugin.host.state import Host


class Event(Enum):
    PAUSED = auto()
    RESUMED = auto()
    ACCESS_OFF = auto()
    BROWSER_STOPPED = auto()
    #: To another profile or Target, or out of existence.
    MOVED = auto()


class LiveBot:
    def __init__(self, host: "Host", record: PersonaBot, unread: list[Message]) -> None:
        self.host = host
        self.record = record
        self.name = record.name
        self.token_hash = record.token_hash
        self.owner = Owner(record.name, record.files)
        self.shared_folders = {Path(folder.path) for folder in record.shared_folders.all()}
        scope = Scope(Place(host.settings.target, record.profile.name))
        rules = {Place(r.target, r.profile.name): r.created_by for r in record.rules.all()}
        self.authority = Authority(record.access, Grants(scope, host.settings.auto_allow, rules))
        self.dm = DirectMessages(record, unread, lambda: self.announce("dm"))
        self.cards = Cards(record, self.dm, lambda: self.announce("dm", "entry", "bots"))
        self.sessions = Sessions(self)
        #: Answers to help cards, by session, that came while no call was waiting.
        self.help_answers: dict[str, State] = {}
        self.links: set[Link] = set()
        #: Every call that is not over, those of ended sessions included.
        self.calls: set[OpenCall] = set()
        self.queue = asyncio.Lock()
        #: One file read at a time, so that one Bot cannot take every thread and PDF reader.
        self.reading = asyncio.Lock()
        self.requests = Allowance(limits.REQUESTS_PER_SECOND, limits.REQUEST_BURST)
        self.refusals = Allowance(limits.REFUSALS_PER_SECOND, limits.REFUSAL_BURST)
        self.watchers: set[Callable[[Event], None]] = set()
        #: The name of the Human who is driving.
        self.driver = ""
        self.preview: asyncio.Task[bytes | None] | None = None
        self._stopping: asyncio.Task[None] | None = None

    @property
    def profile(self) -> str:
        return self.authority.grants.scope.place.profile

    @property
    def browser(self) -> Browser | None:
        return self.host.pool.running(self.profile)

    @property
    def page(self) -> str:
        return self.host.base_url + self.record.get_absolute_url()

    @property
    def instructions(self) -> str:
        return guidance.TEXT if self.authority.access else ""

    @property
    def pausing(self) -> bool:
        """Paused, but input of the Bot's may still be on its way to the page."""
        return self._stopping is not None and not self._stopping.done()

    def announce(self, *topics: str) -> None:
        for topic in topics:
            self.host.changes.announce(topic, self.name)

    def notify(self, name: str, **params: object) -> None:
        for session in self.sessions:
            session.notify(name, **params)

    def fire(self, event: Event) -> None:
        for watcher in list(self.watchers):
            watcher(event)
        self.announce("entry", "bots")

    def queued(self) -> Iterator[OpenCall]:
        return (call for call in self.calls if call.in_queue)

    def set_access(self, on: bool) -> None:
        self.authority.access = on
        if not on:
            self._start_over(refusals.access_off(self.page))
            self.fire(Event.ACCESS_OFF)
        self.notify("tools/list_changed", access=on, instructions=self.instructions)
        self.announce("entry", "bots")

    def move(self, place: Place, reason: BrowserError) -> None:
        left = self.browser
        self._start_over(reason, place)
        for session in self.sessions:
            session.url = ""
            if left:
                left.release(session.id)
        self.fire(Event.MOVED)

    def revoke_token(self, new_hash: str) -> None:
        self.token_hash = new_hash
        self._start_over(refusals.session_ended())
        for session in self.sessions:
            self.sessions.end(session, "token_revoked")
        for link in list(self.links):
            link.drop(Close.TOKEN_REVOKED)

    def reconsider(self) -> None:
        """After a rule or auto-allow changed: stop what lost its grant, free what gained one."""
        for session in self.sessions:
            grant = self.authority.grants.of(session.id)
            if grant is None:
                for call in session.calls:
                    if call.stage is not Stage.UNAUTHORIZED:
                        call.abort(refusals.revoked())
            elif card := self.cards.of(session.id, Kind.AUTHORIZATION):
                state = State.AUTO if grant.basis is Basis.AUTO else State.ALWAYS
                self.cards.close(card, state, grant.by)
        self.announce("entry")

    def start_pause(self) -> asyncio.Task[None]:
        """Pauses now. The task ends once no input of the Bot's can reach a page."""
        if not self.authority.paused or self._stopping is None:
            self.authority.paused = True
            stopped = [call for call in self.queued() if call.stops_for_pause]
            for call in stopped:
                call.abort(refusals.paused())
            self._stopping = background.spawn(self._fall_silent(stopped))
            self._stopping.add_done_callback(lambda _: self.fire(Event.PAUSED))
            self.notify("paused")
            self.announce("entry")
        return self._stopping

    async def pause(self) -> None:
        await asyncio.shield(self.start_pause())

    async def resume(self, by: str) -> None:
        while self._stopping and self.pausing:
            await asyncio.shield(self._stopping)
        if not self.authority.paused:
            return
        self.authority.resume()
        self.host.pool.touch(self.profile)
        self._forget_refs()
        self.help_answers.clear()
        for card in self.cards.pending(Kind.HELP):
            self.help_answers[card.session.id] = State.DONE
            self.cards.close(card, State.DONE, by)
        self.fire(Event.RESUMED)
        self.notify("resumed")

    def require_observation(self) -> None:
        self.authority.freshness.expire()
        self._forget_refs()

    async def _fall_silent(self, stopped: list[OpenCall]) -> None:
        for call in stopped:
            await call.over.wait()
        if browser := self.browser:
            with suppress(BrowserError):  # A dead browser takes no input either.
                await browser.quiesce(self.owner)

    def _start_over(self, reason: BrowserError, place: Place | None = None) -> None:
        """Ends every grant, call, card and ref. Pause is not among them."""
        for call in self.calls:
            call.abort(reason)
        for card in self.cards.pending():
            self.cards.close(card, State.EXPIRED)
        self.help_answers.clear()
        self._forget_refs()
        grants = self.authority.grants
        grants.raise_scope(place or grants.scope.place)

    def _forget_refs(self) -> None:
        if browser := self.browser:
            browser.forget_refs(self.owner)
