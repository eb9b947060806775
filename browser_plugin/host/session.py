"""One run of a Bot."""

import asyncio
import secrets
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any, Protocol

from browser_plugin.engine.errors import BrowserError
from browser_plugin.host.calls import OpenCall


class Close(IntEnum):
    """Why the Host closes a Bot's socket."""

    TOKEN_REVOKED = 4401
    RESUMED_ELSEWHERE = 4409
    SESSION_ENDED = 4410
    ABUSE = 4429
    #: Not the standard 1013, which Daphne refuses to send.
    OVERLOADED = 4503


class Link(Protocol):
    """A Bot's socket."""

    def notify(self, method: str, params: dict[str, Any]) -> None: ...

    def drop(self, why: Close) -> None: ...


@dataclass(eq=False)
class LiveSession:
    root_role: str
    label: str
    id: str = field(default_factory=lambda: secrets.token_hex(6))
    secret: str = field(default_factory=lambda: secrets.token_urlsafe(24), repr=False)
    link: Link | None = None
    #: Ends the session, unless its socket comes back first.
    expiry: asyncio.TimerHandle | None = None
    calls: set[OpenCall] = field(default_factory=set)
    #: Where its last call left it, for the audit of calls that never reach the browser.
    url: str = ""

    def notify(self, name: str, **params: object) -> None:
        if self.link:
            self.link.notify(f"notifications/{name}", params)

    def abort(self, reason: BrowserError) -> None:
        for call in self.calls:
            call.abort(reason)
