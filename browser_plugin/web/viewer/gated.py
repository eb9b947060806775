"""What the live view and the Desktop view share: the gate, and the state that their modals draw."""

import asyncio
from collections import deque
from contextlib import suppress
from enum import IntEnum
from typing import Any, ClassVar

import orjson
from django.db import DatabaseError

from browser_plugin import host, limits
from browser_plugin.actions.base import ActionError
from browser_plugin.actions.takeover import Takeover
from browser_plugin.engine.browser import Browser
from browser_plugin.engine.cdp import Json
from browser_plugin.engine.errors import BrowserError
from browser_plugin.engine.live import messages
from browser_plugin.host.background import query
from browser_plugin.host.cards import Kind
from browser_plugin.models import Approval, PersonaBot
from browser_plugin.web.roles import Role
from browser_plugin.web.sockets import SIGNED_OUT, HumanConsumer

#: For what is announced only to pages: a browser's start, another Human's turn, a card.
LOOK_SECONDS = 0.2
MOST_UNSENT = 16 * limits.MIB


class Close(IntEnum):
    ACCESS_OFF = 4403
    NO_BOT = 4404
    MOVED = 4409
    BROWSER_STOPPED = 4410
    NEVER_READS = 4429


_ENDINGS = {
    host.Event.ACCESS_OFF: Close.ACCESS_OFF,
    host.Event.BROWSER_STOPPED: Close.BROWSER_STOPPED,
    host.Event.MOVED: Close.MOVED,
}


class GatedConsumer(HumanConsumer):
    role = Role.OPERATOR
    #: How the audit names this view.
    view_name: ClassVar[str]

    bot: host.LiveBot
    browser: Browser | None = None
    _turn: Takeover | None = None
    _teller: asyncio.Task[None] | None = None
    _ending: int | None = None

    def attach(self, browser: Browser) -> None:
        """Called once, when the Bot's browser runs."""

    def detach(self) -> None:
        """Called once, when the socket ends."""

    def gate_moved(self) -> None:
        """Called without delay whenever `gate_open` may have changed."""

    def resumed(self) -> None:
        """Called when a Human hands the browser back."""

    def take(self, message: messages.Message) -> None:
        """Any message but those that open and close the gate."""

    def describe(self) -> Json:
        raise NotImplementedError

    @property
    def gate_open(self) -> bool:
        return bool(self._turn and self._turn.open and not self.revoked)

    async def __call__(self, scope: dict[str, Any], receive: Any, send: Any) -> None:
        self._news = asyncio.Event()
        self._events: deque[Json] = deque(maxlen=32)
        self._help: Json | None = None
        try:
            await super().__call__(scope, receive, send)
        finally:
            if self._teller:
                self._end(SIGNED_OUT)
                self._teller.cancel()

    async def connect(self) -> None:
        await self.accept()
        name = self.scope["url_route"]["kwargs"]["name"]
        try:
            record = await query(lambda: PersonaBot.objects.get(name__iexact=name))
            self.bot = await host.current().bot(record)
        except PersonaBot.DoesNotExist:
            return await self._close_as(Close.NO_BOT)
        if not self.bot.authority.access:
            return await self._close_as(Close.ACCESS_OFF)
        self.bot.watchers.add(self._hear)
        self._teller = asyncio.create_task(self._keep_telling())
        self._find_browser()

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        if self._ending or not self._teller:
            return
        try:
            message = messages.parse(text_data or "")
            if message.type == "drive":
                self.drive()
            elif message.type == "release":
                self._release()
            else:
                self.take(message)
        except (ActionError, BrowserError) as error:
            self.tell({"type": "notice", "text": str(error)})

    def tell(self, event: Json) -> None:
        self._events.append(event)
        self.changed()

    def changed(self) -> None:
        self._news.set()

    def drive(self) -> None:
        if not self._turn:
            self._turn = Takeover(self.bot, self.view_name, self._turn_changed, actor=self.user)
            self.changed()

    def _release(self) -> None:
        if self._turn:
            self._turn.end()

    def _turn_changed(self) -> None:
        if self._turn and self._turn.over:
            if self._turn.failure:
                self.tell({"type": "notice", "text": self._turn.failure})
            self._turn = None
        self._find_browser()
        self.gate_moved()
        self.changed()

    def _hear(self, event: host.Event) -> None:
        if event is host.Event.RESUMED:
            self._release()
            self.resumed()
        elif event in _ENDINGS and (self.browser or event is not host.Event.BROWSER_STOPPED):
            self._end(_ENDINGS[event])
        self.changed()

    def _find_browser(self) -> None:
        if not (self.browser or self._ending) and (browser := self.bot.browser):
            self.browser = browser
            self.attach(browser)

    def _end(self, code: int) -> None:
        if not self._ending:
            self._ending = code
            self._release()
            self.bot.watchers.discard(self._hear)
            self.detach()
            self.changed()

    async def _keep_telling(self) -> None:
        told = None
        while not (ending := self._look()):
            self._news.clear()
            await self._find_help()
            if (state := self._state()) != told:
                await self._say(told := state)
            while self._events:
                await self._say(self._events.popleft())
            with suppress(TimeoutError):
                async with asyncio.timeout(LOOK_SECONDS):
                    await self._news.wait()
        await self._close_as(ending)

    async def _close_as(self, code: int) -> None:
        await self.close(int(code))  # Autobahn refuses a subclass.

    def _look(self) -> int | None:
        """Returns the reason to close, once there is one."""
        if self.revoked:
            self._end(SIGNED_OUT)
        elif self.browser and self.browser is not self.bot.browser:
            self._end(Close.BROWSER_STOPPED)
        elif self.scope["unsent"]() > MOST_UNSENT:
            self._end(Close.NEVER_READS)
        self._find_browser()
        return self._ending

    async def _find_help(self) -> None:
        pk = next((card.pk for card in self.bot.cards.pending(Kind.HELP)), None)
        if pk is None:
            self._help = None
        elif not self._help or self._help["card"] != pk:
            self._help = {"card": pk, "reason": ""}
            with suppress(DatabaseError, Approval.DoesNotExist):
                card = await query(lambda: Approval.objects.get(pk=pk))
                self._help = {"card": pk, "reason": card.detail}

    def _state(self) -> Json:
        status = self.bot.host.pool.status(self.bot.profile)
        return {
            "type": "state",
            "gate": "open" if self.gate_open else "opening" if self._turn else "closed",
            "paused": self.bot.authority.paused,
            "driver": self.bot.driver,
            "browser": {"state": status.state.value, "reason": status.reason},
            "help": self._help,
            **self.describe(),
        }

    async def _say(self, message: Json) -> None:
        await self.send(orjson.dumps(message).decode())
