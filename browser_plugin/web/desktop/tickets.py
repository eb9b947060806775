"""Who has a container's screen. A sandboxed frame sends no cookie, so it is given a ticket."""

import asyncio
import secrets
from collections.abc import Callable
from typing import Protocol

from websockets.asyncio.client import ClientConnection

from browser_plugin.engine.targets.container_runtime import ContainerRuntime
from browser_plugin.web.desktop import upstream

#: Selkies refuses a connection that comes within half a second of the last, as on a remount.
CONNECTION_GAP = 0.6


class Holder(Protocol):
    """The Human's own socket, which a ticket never outlives."""

    revoked: bool

    @property
    def gate_open(self) -> bool: ...

    def human_acted(self) -> None: ...

    def changed(self) -> None: ...


class Ticket:
    _issued: dict[str, "Ticket"] = {}

    def __init__(self, holder: Holder, screen: "Screen") -> None:
        self.holder, self.screen = holder, screen
        self.secret = secrets.token_urlsafe(32)
        #: Called when the gate closes, and when the ticket is withdrawn.
        self.watchers: set[Callable[[], object]] = set()
        self._issued[self.secret] = self

    @classmethod
    def find(cls, secret: str) -> "Ticket | None":
        ticket = cls._issued.get(secret)
        return ticket if ticket and ticket.valid else None

    @property
    def valid(self) -> bool:
        ended = self.holder.revoked or self.screen.runtime.ended.is_set()
        return self.secret in self._issued and not ended

    def tell_watchers(self) -> None:
        for watcher in list(self.watchers):
            watcher()

    def withdraw(self) -> None:
        del self._issued[self.secret]
        self.tell_watchers()


class Screen:
    """With sharing off, each client of Selkies evicts the one before, so there is one ticket.

    It is the driver's; with no driver, the latest viewer's. The rest wait their turn.
    """

    _of: dict[ContainerRuntime, "Screen"] = {}

    def __init__(self, runtime: ContainerRuntime) -> None:
        self.runtime = runtime
        self._viewers: list[Holder] = []
        self._ticket: Ticket | None = None
        self._connecting = asyncio.Lock()
        self._connected_at = 0.0

    @classmethod
    def of(cls, runtime: ContainerRuntime) -> "Screen":
        cls._of = {known: cls._of[known] for known in cls._of if not known.ended.is_set()}
        return cls._of.setdefault(runtime, cls(runtime))

    def ticket_of(self, holder: Holder) -> Ticket | None:
        return self._ticket if self._ticket and self._ticket.holder is holder else None

    def claim(self, holder: Holder) -> None:
        others = [viewer for viewer in self._viewers if viewer is not holder]
        self._seat(sorted([*others, holder], key=lambda viewer: viewer.gate_open))

    def leave(self, holder: Holder) -> None:
        self._seat([viewer for viewer in self._viewers if viewer is not holder])

    def remount(self, holder: Holder) -> None:
        if self.ticket_of(holder):
            self._hand_to(holder)

    async def connect(self, path: str) -> ClientConnection:
        clock = asyncio.get_running_loop().time
        async with self._connecting:
            await asyncio.sleep(self._connected_at + CONNECTION_GAP - clock())
            socket = await upstream.socket(self.runtime.desktop, path)
            self._connected_at = clock()
        return socket

    def _seat(self, viewers: list[Holder]) -> None:
        self._viewers = viewers
        if not (viewers and self.ticket_of(viewers[-1])):
            self._hand_to(viewers[-1] if viewers else None)

    def _hand_to(self, holder: Holder | None) -> None:
        if self._ticket:
            self._ticket.withdraw()
        self._ticket = Ticket(holder, self) if holder else None
        for viewer in self._viewers:
            viewer.changed()
