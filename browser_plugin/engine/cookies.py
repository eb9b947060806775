"""Gets new sign-ins onto disk. Left alone, Chrome writes its cookies every 30 s."""

import asyncio
from collections.abc import Iterable

from browser_plugin.engine.cdp import HEALTH_DEADLINE, Reply
from browser_plugin.engine.tab import Tab

DELAY = 1.0


def save_through(tab: Tab) -> Reply:
    """CDP cannot ask for it, but deleting cookies, even none, makes Chrome write them all."""
    return tab.session.send(
        "Storage.clearDataForOrigin",
        HEALTH_DEADLINE,
        origin="https://nothing.invalid",
        storageTypes="cookies",
    )


class CookieSaver:
    def __init__(self, tabs: Iterable[Tab]) -> None:
        self._tabs = tabs
        self._timer: asyncio.TimerHandle | None = None

    def save_soon(self) -> None:
        self._timer = self._timer or asyncio.get_running_loop().call_later(DELAY, self.save)

    def save(self) -> Reply | None:
        self._timer = None
        tab = next((tab for tab in self._tabs if not tab.activity.arriving), None)
        return save_through(tab) if tab else None
