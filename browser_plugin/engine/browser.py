"""One running Chrome, shared by the Bots of a browser profile."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

from browser_plugin.engine.cdp import HEALTH_DEADLINE, Connection, browser_gone
from browser_plugin.engine.cookies import CookieSaver
from browser_plugin.engine.downloads import Downloads
from browser_plugin.engine.errors import BrowserError
from browser_plugin.engine.owner import Owner
from browser_plugin.engine.request_guard import RequestGuard
from browser_plugin.engine.seat import Seat
from browser_plugin.engine.tab import Tab
from browser_plugin.engine.tabs import Tabs
from browser_plugin.engine.targets.protocol import Runtime
from browser_plugin.engine.url_policy import OwnAddress


class Browser:
    def __init__(
        self, runtime: Runtime, own: OwnAddress, on_change: Callable[[Owner], object]
    ) -> None:
        self.runtime = runtime
        self.connection = Connection(runtime)
        self.closed = self.connection.closed
        #: Called with a Bot whose tabs, current tab, address, title or dialog changed.
        self.watchers: set[Callable[[Owner], object]] = {on_change}
        root = self.connection.root
        self.tabs = Tabs(root, runtime, self.changed)
        self.guard = RequestGuard(root, runtime, own, self.tabs.holding)
        self.downloads = Downloads(root, runtime, self.tabs.holding)
        self.cookies = CookieSaver(self.tabs)
        self.seats: dict[str, Seat] = {}
        self._last_used: dict[Owner, Tab] = {}
        self._mourner = asyncio.create_task(self._end_tabs())

    @classmethod
    async def attach(
        cls, runtime: Runtime, *, own: OwnAddress, on_change: Callable[[Owner], object]
    ) -> "Browser":
        browser = cls(runtime, own, on_change)
        try:
            await asyncio.gather(browser.tabs.ready, browser.guard.ready, browser.downloads.ready)
        except BaseException:
            browser.connection.close()
            raise
        return browser

    async def close(self) -> None:
        # Chrome saves its cookies as it closes, but on a busy machine may not wait for that.
        if saving := self.cookies.save():
            await asyncio.wait((saving,))
        with suppress(BrowserError):
            await self.connection.root.send("Browser.close", HEALTH_DEADLINE)
        try:
            await self.runtime.stop()
        finally:
            self.connection.close()

    def changed(self, owner: Owner) -> None:
        self.cookies.save_soon()
        for watcher in list(self.watchers):
            watcher(owner)

    def seat(self, owner: Owner, session_id: str) -> Seat:
        if session_id not in self.seats:
            self.seats[session_id] = Seat(self, owner)
        return self.seats[session_id]

    def release(self, session_id: str) -> None:
        self.seats.pop(session_id, None)

    def tabs_of(self, owner: Owner) -> list[Tab]:
        return self.tabs.of(owner)

    def use(self, tab: Tab) -> None:
        """Makes this the tab that Humans see its Bot on."""
        if self._last_used.get(tab.owner) is not tab:
            self._last_used[tab.owner] = tab
            tab.changed()

    def current_tab(self, owner: Owner) -> Tab | None:
        tab = self._last_used.get(owner)
        while tab and tab.ended:
            tab = tab.opener
        return tab or next(reversed(self.tabs_of(owner)), None)

    async def quiesce(self, owner: Owner) -> None:
        await asyncio.gather(*(tab.quiesce() for tab in self.tabs_of(owner)))

    def forget_refs(self, owner: Owner) -> None:
        """A Human has had the browser, most often to sign in."""
        self.cookies.save()
        for seat in self.seats.values():
            if seat.owner is owner:
                seat.views.clear()
        for frame in (frame for tab in self.tabs_of(owner) for frame in tab.frames):
            if frame.entered:
                frame.entered.prefix = ""

    async def close_tabs(self, owner: Owner) -> None:
        self._last_used.pop(owner, None)
        await asyncio.gather(*map(self.tabs.close, self.tabs_of(owner)), return_exceptions=True)

    async def _end_tabs(self) -> None:
        await self.closed.wait()
        for tab in self.tabs:
            tab.end(browser_gone())
