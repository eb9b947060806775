"""A session's place in a browser: its current tab, and what it has been shown."""

from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from browser_plugin.engine.errors import BrowserError
from browser_plugin.engine.owner import Owner
from browser_plugin.engine.tab import Tab
from browser_plugin.engine.view import View

if TYPE_CHECKING:
    from browser_plugin.engine.browser import Browser


class Seat:
    def __init__(self, browser: "Browser", owner: Owner) -> None:
        self.browser, self.owner = browser, owner
        self.views: WeakKeyDictionary[Tab, View] = WeakKeyDictionary()
        self.tab: Tab | None = None
        self._had_tab = False

    @property
    def url(self) -> str:
        return self.tab.url if self.tab else ""

    def view(self, tab: Tab) -> View:
        if tab not in self.views:
            self.views[tab] = View(human_inputs=tab.human_inputs.count)
        return self.views[tab]

    def select(self, tab: Tab) -> Tab:
        self.tab, self._had_tab = tab, True
        self.browser.use(tab)
        return tab

    def leave(self) -> Tab | None:
        """Moves off a tab that has ended, to its opener if that is still there."""
        tab = self.tab
        while tab and tab.ended:
            tab = tab.opener
        self.tab = tab and self.select(tab)
        return self.tab

    def find(self) -> Tab | None:
        """The current tab. A session without one takes a tab that no other session is on."""
        if tab := (self.tab and self.leave()):
            return tab
        taken = {seat.tab for seat in self.browser.seats.values()}
        tabs = [self.browser.current_tab(self.owner), *reversed(self.browser.tabs_of(self.owner))]
        return next((self.select(tab) for tab in tabs if tab and tab not in taken), None)

    def to_navigate(self) -> Tab | None:
        """The tab that `open` may use. One that has ended is replaced, not another overwritten."""
        if self._had_tab and (not self.tab or self.tab.ended):
            return None
        return self.find()

    def current(self) -> Tab:
        """The tab that the Bot believes it is on. If that has ended, it is told so first."""
        if self.tab and (error := self.tab.ended):
            back = self.leave()
            raise BrowserError(error.code, f"{error} You are on tab {back.id}.") if back else error
        if tab := self.find():
            return tab
        raise BrowserError("no_tab", "No page is open. Use browser_open.")
