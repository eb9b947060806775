"""Everything that decides whether one Bot's call may run."""

from dataclasses import dataclass, field

from browser_plugin.authority import refusals
from browser_plugin.authority.freshness import Freshness
from browser_plugin.authority.grants import Grant, Grants


@dataclass
class Authority:
    access: bool
    grants: Grants
    paused: bool = False
    freshness: Freshness = field(default_factory=Freshness)

    def join(self, session: str) -> None:
        self.freshness.join(session)

    def leave(self, session: str) -> None:
        self.grants.end(session)
        self.freshness.leave(session)

    def resume(self) -> None:
        self.paused = False
        self.freshness.expire()

    def require_access(self, page: str) -> None:
        if not self.access:
            raise refusals.access_off(page)

    def require_grant(self, session: str) -> Grant:
        if grant := self.grants.of(session):
            return grant
        raise refusals.revoked()

    def require_unpaused(self) -> None:
        if self.paused:
            raise refusals.paused()

    def require_fresh(self, session: str) -> None:
        if not self.freshness.is_fresh(session):
            raise refusals.observe_first()
