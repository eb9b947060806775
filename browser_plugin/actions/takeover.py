"""The interaction gate: one Human's turn at driving one Bot's browser."""

import asyncio
from collections.abc import Callable
from time import monotonic

from browser_plugin.actions import control
from browser_plugin.actions.base import ActionError, Actor, audit
from browser_plugin.engine.errors import BrowserError
from browser_plugin.host import Event, LiveBot, background

_turns: dict[LiveBot, "Takeover"] = {}


class Takeover:
    """Pauses the Bot, starts its browser if need be, and only then is `open`.

    Nothing here ends the Pause. `changed` is called, without delay, when it opens and when it ends.
    """

    def __init__(
        self, bot: LiveBot, view: str, changed: Callable[[], object], *, actor: Actor
    ) -> None:
        _make_way(bot, view, str(actor))
        self.bot, self.view, self.actor = bot, view, str(actor)
        self.over = False
        #: Why it could not open.
        self.failure = ""
        self._changed = changed
        self._opened_at: float | None = None
        _turns[bot] = self
        bot.watchers.add(self._hear)
        self._holder = background.spawn(self._hold())

    @property
    def open(self) -> bool:
        return self._opened_at is not None and not self.over and self.bot.authority.paused

    def end(self) -> None:
        if self.over:
            return
        self.over = True
        del _turns[self.bot]
        self.bot.watchers.discard(self._hear)
        self._holder.cancel()
        if self._opened_at is not None:
            seconds = round(monotonic() - self._opened_at, 1)
            audit("takeover_ended", self.actor, self.bot.name, view=self.view, seconds=seconds)
            self._name_driver("")
            self._cancel_sign_in_prompts()
        self._changed()

    async def _hold(self) -> None:
        try:
            await control.pause(self.bot.record, actor=self.actor)
            async with self.bot.host.pool.use(self.bot.profile):
                self._open()
                await asyncio.Future()
        except (ActionError, BrowserError) as error:
            self.failure = str(error)
        finally:
            self.end()

    def _open(self) -> None:
        self._opened_at = monotonic()
        audit("takeover", self.actor, self.bot.name, view=self.view)
        self._name_driver(self.actor)
        self._changed()

    def _hear(self, event: Event) -> None:
        # A browser that was already stopping when this began is started again for it.
        early_stop = event is Event.BROWSER_STOPPED and self._opened_at is None
        if event is not Event.PAUSED and not early_stop:
            self.end()

    def _name_driver(self, name: str) -> None:
        self.bot.driver = name
        self.bot.owner.human_driving = bool(name) and self.view == "live"
        self.bot.announce("entry")

    def _cancel_sign_in_prompts(self) -> None:
        browser = self.bot.browser
        for tab in browser.tabs_of(self.bot.owner) if browser else ():
            if tab.auth_prompt:
                tab.auth_prompt.answer(None)


def _make_way(bot: LiveBot, view: str, name: str) -> None:
    """A Human may move to another device, whose last connection may take minutes to fail."""
    rivals = [
        turn
        for turn in _turns.values()
        if turn.bot is bot or (turn.bot.profile == bot.profile and "desktop" in (view, turn.view))
    ]
    if other := next((turn for turn in rivals if turn.actor != name), None):
        raise ActionError(
            f"{other.actor} is driving. Wait for them to finish, or resume {other.bot.name}."
        )
    for turn in rivals:
        turn.end()
