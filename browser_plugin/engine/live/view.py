"""One Human's view of one Bot's tabs. Only while `driving` does anything reach a page."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

from browser_plugin.engine.browser import Browser
from browser_plugin.engine.cdp import Json, ProtocolError
from browser_plugin.engine.errors import BrowserError
from browser_plugin.engine.live import address_bar
from browser_plugin.engine.live.driver import Driver
from browser_plugin.engine.live.messages import Answer, Command, Go, Input, OnTab, Travel
from browser_plugin.engine.live.prompts import Prompts
from browser_plugin.engine.live.screencast import Feed
from browser_plugin.engine.owner import Owner
from browser_plugin.engine.tab import Tab

MOST_COMMANDS = 16
TITLE_SECONDS = 0.5
ASKS_TO_SIGN_IN = "This page asks for a user name and password. Reload it to enter them."


class LiveView:
    def __init__(
        self,
        browser: Browser,
        owner: Owner,
        feed: Feed,
        tell: Callable[[Json], object],
        changed: Callable[[], object],
    ) -> None:
        self.browser, self.owner = browser, owner
        self.driving = False
        self.feed, self._tell, self._changed = feed, tell, changed
        self._driver: Driver | None = None
        self._prompts = Prompts()
        self._commands: set[asyncio.Task[None]] = set()
        self._tabs = browser.tabs_of(owner)
        self._followed: Tab | None = None
        self._titler = asyncio.create_task(self._keep_titles())
        browser.watchers.add(self._tabs_changed)
        self._follow()

    def close(self) -> None:
        self.drive(False)
        self.browser.watchers.discard(self._tabs_changed)
        self._show(None)
        self.feed.close()
        self._titler.cancel()

    def drive(self, on: bool) -> None:
        if on == self.driving:
            return
        self.driving = on
        for command in self._commands:
            command.cancel()
        if on and self.feed.tab:
            self.browser.use(self.feed.tab)
        self._show(self.feed.tab)

    def describe(self) -> Json:
        tab = self.feed.tab
        return {
            "tabs": [{"id": t.id, "title": t.title[:200], "url": t.url[:2000]} for t in self._tabs],
            "tab": tab and tab.id,
            "prompt": self._prompts.describe(tab, self._driver.pickers if self._driver else None),
            "refusal": _refusal(tab) if tab and self.driving else "",
        }

    def take(self, message: Input | Command) -> None:
        if isinstance(message, OnTab) and message.type == "show_tab":
            tab = self._named(message.tab)
            return self.browser.use(tab) if self.driving else self._show(tab)
        if not self.driving:
            raise read_only()
        if isinstance(message, Go | Travel | OnTab | Answer):
            self._begin(message)
        elif self._driver:
            self._driver.take(message)

    def _tabs_changed(self, owner: Owner) -> None:
        if owner is not self.owner:
            return
        known, self._tabs = self._tabs, self.browser.tabs_of(owner)
        if self.driving and (new := [tab for tab in self._tabs if tab not in known]):
            self.browser.use(new[-1])
        self._follow()
        self._changed()

    async def _keep_titles(self) -> None:
        """Chrome announces no new title, and a paused Bot makes no observation that would."""
        root = self.browser.connection.root
        while True:
            for tab in self._tabs:
                with suppress(BrowserError):
                    found = await root.send("Target.getTargetInfo", targetId=tab.target_id)
                    root.emit("Target.targetInfoChanged", found)
            await asyncio.sleep(TITLE_SECONDS)

    def _follow(self) -> None:
        """A watcher may look at another tab, until the Bot moves or that tab closes."""
        current, shown = self.browser.current_tab(self.owner), self.feed.tab
        if current is not self._followed or (shown and shown.ended):
            self._followed = current
            self._show(current)

    def _show(self, tab: Tab | None) -> None:
        if before := self.feed.tab:
            before.press_watchers.discard(self._mark)
        self.feed.show(tab)
        if tab:
            tab.press_watchers.add(self._mark)
        if self._driver and not (self.driving and self._driver.tab is tab):
            self._driver.stop()
            self._driver = None
        if tab and self.driving and not self._driver:
            self._driver = Driver(tab, self.feed, self._tell, self._changed)
        self._changed()

    def _mark(self, x: float, y: float) -> None:
        width, height = self.feed.size
        self._tell({"type": "press", "x": x / width, "y": y / height})

    def _named(self, name: str) -> Tab:
        if tab := next((tab for tab in self._tabs if tab.id == name), None):
            return tab
        raise BrowserError("no_tab", "That tab has closed.")

    def _begin(self, command: Command) -> None:
        """Beside the input and not behind it: these are the way out of a page that is stuck."""
        if len(self._commands) >= MOST_COMMANDS:
            raise BrowserError("busy", "The page is not answering. Wait for it, or close its tab.")
        task = asyncio.create_task(self._carry_out(command, self._driver))
        self._commands.add(task)
        task.add_done_callback(self._commands.discard)

    async def _carry_out(self, command: Command, driver: Driver | None) -> None:
        try:
            match command:
                case Go():
                    await address_bar.go(self.browser, self.owner, self.feed.tab, command.url)
                case OnTab():
                    await self.browser.tabs.close(self._named(command.tab))
                case Travel() if driver:
                    await address_bar.travel(driver.tab, command.type)
                case Answer() if driver:
                    await self._prompts.answer(command, driver.tab, driver.pickers)
        except ProtocolError:
            self._tell({"type": "notice", "text": "Chrome did not take that. Try it again."})
        except BrowserError as error:
            if error.code not in ("timeout", "tab_closed"):
                self._tell({"type": "notice", "text": error.message})
        self._changed()


def read_only() -> BrowserError:
    return BrowserError("read_only", "This view is read-only. Enable Human interaction first.")


def _refusal(tab: Tab) -> str:
    if not (refusal := tab.activity.outcome.refusal):
        return ""
    return ASKS_TO_SIGN_IN if refusal.code == "auth_required" else refusal.message
