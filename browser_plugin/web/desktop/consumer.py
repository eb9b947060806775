"""The Human's own socket for the Desktop view: it holds the gate, and hands out the ticket."""

import asyncio
from contextlib import suppress

from browser_plugin.actions import control
from browser_plugin.actions.base import ActionError
from browser_plugin.engine.browser import Browser
from browser_plugin.engine.cdp import Json
from browser_plugin.engine.errors import BrowserError
from browser_plugin.engine.owner import Owner
from browser_plugin.engine.targets.container_runtime import ContainerRuntime
from browser_plugin.host import background
from browser_plugin.models import PersonaBot
from browser_plugin.web.desktop import upstream
from browser_plugin.web.desktop.tickets import Screen
from browser_plugin.web.viewer.gated import GatedConsumer

START_SECONDS = 30
NEIGHBOURS_SECONDS = 2

LOCAL = "The Desktop view is for the Container target. Use Open."
REMOTE = (
    "The Desktop view needs a Docker engine on this machine and a network that publishes ports. "
    "Use Open, which works on any engine."
)
ELSEWHERE = (
    "The Desktop view shows in one place at a time, and is open elsewhere. It comes here when "
    "that closes, or when you drive. Open shows the Bot's tabs to everyone at once."
)
SILENT = "The container's viewer did not start. Use Open, and run `botharness doctor`."


async def _show_a_window(browser: Browser, owner: Owner) -> None:
    """Chrome starts with none, and the desktop has no other way to open one."""
    with suppress(BrowserError):
        await (browser.current_tab(owner) or await browser.tabs.open(owner)).bring_to_front()


class DesktopConsumer(GatedConsumer):
    view_name = "desktop"

    _screen: Screen | None = None
    _mounter: asyncio.Task[None] | None = None
    _problem = ""
    _others: list[str] = []
    _was_open = False

    def attach(self, browser: Browser) -> None:
        if isinstance(runtime := browser.runtime, ContainerRuntime):
            if runtime.desktop.remote:
                self._problem = REMOTE
            else:
                self._mounter = asyncio.create_task(self._mount(runtime))

    def detach(self) -> None:
        if self._mounter:
            self._mounter.cancel()
        if self._screen:
            self._screen.leave(self)

    def drive(self) -> None:
        if problem := self._why_not():
            raise ActionError(problem)
        super().drive()

    def gate_moved(self) -> None:
        if self._was_open and not self.gate_open:
            self.human_acted()
            if ticket := self._screen and self._screen.ticket_of(self):
                ticket.tell_watchers()
        elif self.gate_open and self.browser:
            background.spawn(_show_a_window(self.browser, self.bot.owner))
            if self._screen:
                self._screen.claim(self)
        self._was_open = self.gate_open

    def resumed(self) -> None:
        if self._screen:
            self._screen.remount(self)

    def human_acted(self) -> None:
        """The window holds the other Bots' tabs too, and they are not paused."""
        control.require_observation(self.bot.profile, except_bot=self.bot.record)

    def describe(self) -> Json:
        ticket = self._screen.ticket_of(self) if self._screen else None
        return {
            "frame": f"/desktop/{ticket.secret}/" if ticket else None,
            "problem": self._why_not() or (ELSEWHERE if self._screen and not ticket else ""),
            "others": self._others,
        }

    def _why_not(self) -> str:
        return self._problem if self.bot.host.settings.target == "container" else LOCAL

    async def _mount(self, runtime: ContainerRuntime) -> None:
        await self._find_others()
        try:
            async with asyncio.timeout(START_SECONDS):
                while not await upstream.is_up(runtime.desktop):
                    await asyncio.sleep(0.1)
        except TimeoutError:
            self._problem = SILENT
            return
        self._screen = Screen.of(runtime)
        self._screen.claim(self)
        self.changed()
        while True:
            await asyncio.sleep(NEIGHBOURS_SECONDS)
            await self._find_others()

    async def _find_others(self) -> None:
        bots = PersonaBot.objects.filter(profile__name=self.bot.profile).exclude(name=self.bot.name)
        self._others = await background.query(lambda: sorted(bots.values_list("name", flat=True)))
