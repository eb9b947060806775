"""Which of Chrome's tabs are whose. A tab that no Bot opened is the Human's, and is left alone."""

import asyncio
from collections.abc import Callable, Iterator
from time import monotonic

from browser_plugin.engine import cookies
from browser_plugin.engine.cdp import Json, Session
from browser_plugin.engine.errors import BrowserError
from browser_plugin.engine.owner import Owner
from browser_plugin.engine.tab import Tab
from browser_plugin.engine.targets.protocol import Runtime
from browser_plugin.engine.window import is_headless

MOST_TABS = 30


def _closed() -> BrowserError:
    return BrowserError(
        "tab_closed", "The tab was closed. Use browser_open, or select another with browser_tabs."
    )


def _crashed() -> BrowserError:
    return BrowserError(
        "tab_crashed", "The page crashed, and its tab was closed. Use browser_open to load it anew."
    )


class Tabs:
    def __init__(
        self, root: Session, runtime: Runtime, on_change: Callable[[Owner], object]
    ) -> None:
        self._root, self._runtime, self._on_change = root, runtime, on_change
        self._by_target: dict[str, Tab] = {}
        # Chrome announces a tab before it answers the request that made it.
        self._unclaimed: dict[str, Session] = {}
        self._opening = 0
        self._pages: set[str] = set()
        self._human_tab_moved_at = 0.0
        # A tab that is being closed may still open popups, which must go with it.
        self._closing: set[str] = set()
        root.on("Target.attachedToTarget", self._attached)
        root.on("Target.detachedFromTarget", self._detached)
        root.on("Target.targetCrashed", self._crashed)
        root.on("Target.targetInfoChanged", self._retitled)
        root.on("Target.targetCreated", self._page_came)
        root.on("Target.targetDestroyed", self._page_went)
        pages = [{"type": "page"}]
        root.post("Target.setDiscoverTargets", discover=True, filter=pages)
        self.ready = root.send(
            "Target.setAutoAttach",
            autoAttach=True,
            waitForDebuggerOnStart=True,
            flatten=True,
            filter=pages,
        )

    def __iter__(self) -> Iterator[Tab]:
        return iter(list(self._by_target.values()))

    def of(self, owner: Owner) -> list[Tab]:
        return [tab for tab in self._by_target.values() if tab.owner is owner]

    def human_used_at(self) -> float:
        """When a Human last used Chrome's own window, as far as can be seen."""
        return max([self._human_tab_moved_at, *(tab.human_inputs.last_at for tab in self)])

    def holding(self, frame_id: str) -> Tab | None:
        return next((tab for tab in self._by_target.values() if tab.frames.get(frame_id)), None)

    async def open(self, owner: Owner) -> Tab:
        if len(self.of(owner)) >= MOST_TABS:
            raise BrowserError(
                "too_many_tabs", f"You have {MOST_TABS} tabs open. Close one with browser_tabs."
            )
        # Cancelling half-way would leave a tab that is nobody's.
        tab = await asyncio.shield(self._open(owner))
        # A navigation that overtakes the tab's set-up loses it, or crashes the renderer.
        await asyncio.shield(tab.ready)
        return tab

    async def _open(self, owner: Owner) -> Tab:
        place = {"newWindow": True} if is_headless(self._runtime) else {}
        self._opening += 1
        try:
            made = await self._root.send(
                "Target.createTarget", url="about:blank", background=True, **place
            )
            return self._adopt(self._unclaimed.pop(made["targetId"]), made["targetId"], owner)
        finally:
            self._opening -= 1
            self._release_unclaimed()

    def close(self, tab: Tab, error: BrowserError | None = None) -> asyncio.Future[Json]:
        cookies.save_through(tab)
        self._end(tab.target_id, error or _closed())
        return self._discard(tab.target_id)

    def _discard(self, target_id: str) -> asyncio.Future[Json]:
        self._closing.add(target_id)
        return self._root.send("Target.closeTarget", targetId=target_id)

    def _adopt(
        self, session: Session, target_id: str, owner: Owner, opener: Tab | None = None
    ) -> Tab:
        tab = Tab(session, target_id, owner, self._runtime, opener, self._on_change)
        self._by_target[target_id] = tab
        self._keep_painting()
        tab.changed()
        return tab

    def _page_came(self, event: Json) -> None:
        self._pages.add(event["targetInfo"]["targetId"])
        self._keep_painting()

    def _page_went(self, event: Json) -> None:
        self._pages.discard(event["targetId"])
        self._keep_painting()

    def _keep_painting(self) -> None:
        """That costs a little, and a tab that is alone in its window is always in front."""
        crowded = self._runtime.has_window or (self._runtime.contained and len(self._pages) > 1)
        for tab in self._by_target.values():
            tab.painter.keep_painting(crowded or len(tab.family) > 1)

    def _attached(self, event: Json) -> None:
        target = event["targetInfo"]
        if target["targetId"] in self._by_target:
            return
        session = self._root.connection.session(event["sessionId"])
        if target.get("openerId") in self._closing:
            # It holds its opener's process until it is let run.
            session.post("Runtime.runIfWaitingForDebugger")
            self._discard(target["targetId"])
        elif opener := self._opener_of(target):
            self._popup(session, target["targetId"], opener)
        else:
            self._unclaimed[target["targetId"]] = session
            self._release_unclaimed()

    def _opener_of(self, target: Json) -> Tab | None:
        if "openerId" in target:
            return self._by_target.get(target["openerId"])
        # A link opened with a modifier or the middle button names no opener.
        if self._opening and target["url"] == "about:blank":
            return None
        return next((tab for tab in self if tab.activity.kept("popup")), None)

    def _popup(self, session: Session, target_id: str, opener: Tab) -> None:
        crowded = len(self.of(opener.owner)) >= MOST_TABS
        tab = self._adopt(session, target_id, opener.owner, opener)
        if crowded:
            self.close(tab)
            note = f"A popup was closed, because you have {MOST_TABS} tabs open."
            if note not in opener.notes:
                opener.notes.append(note)
        else:
            tab.activity.watch()
            opener.popups.append(tab)
        opener.activity.kept("popup")

    def _release_unclaimed(self) -> None:
        while self._unclaimed and not self._opening:
            _, session = self._unclaimed.popitem()
            session.post("Runtime.runIfWaitingForDebugger")
            self._root.post("Target.detachFromTarget", sessionId=session.id)
            session.connection.end_session(session.id, _closed())

    def _detached(self, event: Json) -> None:
        self._closing.discard(event["targetId"])
        self._end(event["targetId"], _closed())
        self._root.connection.end_session(event["sessionId"], _closed())

    def _end(self, target_id: str, error: BrowserError) -> None:
        if tab := self._by_target.pop(target_id, None):
            tab.end(error)

    def _crashed(self, event: Json) -> None:
        if tab := self._by_target.get(event["targetId"]):
            self.close(tab, _crashed())

    def _retitled(self, event: Json) -> None:
        target = event["targetInfo"]
        tab = self._by_target.get(target["targetId"])
        if not tab and self._runtime.has_window:
            self._human_tab_moved_at = monotonic()
        # Chrome titles a page by its address until it has a title.
        if tab and target["title"] not in target["url"]:
            tab.retitle(target["title"])
