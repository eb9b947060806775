"""A sandboxed frame sends no cookie, so its address carries a ticket in place of one."""

import secrets
from collections.abc import Callable
from typing import Protocol

from browser_plugin.engine.targets.container_runtime import ContainerRuntime


class Holder(Protocol):
    """The Human's own socket, which a ticket never outlives."""

    revoked: bool

    @property
    def gate_open(self) -> bool: ...

    def human_acted(self) -> None: ...


class Ticket:
    _issued: dict[str, "Ticket"] = {}

    def __init__(self, holder: Holder, runtime: ContainerRuntime) -> None:
        self.holder, self.runtime = holder, runtime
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
        ended = self.holder.revoked or self.runtime.ended.is_set()
        return self.secret in self._issued and not ended

    @property
    def address(self) -> str:
        return f"/desktop/{self.secret}/"

    def tell_watchers(self) -> None:
        for watcher in list(self.watchers):
            watcher()

    def withdraw(self) -> None:
        self._issued.pop(self.secret, None)
        self.tell_watchers()
