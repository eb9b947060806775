"""Whether a session has seen the page since a Human last had it."""

from dataclasses import dataclass, field


@dataclass
class Freshness:
    #: Rises each time a Human hands the browser back.
    epoch: int = 0
    _seen: dict[str, int] = field(default_factory=dict)
    _newest_seen: int = 0

    def join(self, session: str) -> None:
        """A new session is as fresh as its Bot, so reconnecting does not skip the observation."""
        self._seen[session] = self._newest_seen

    def leave(self, session: str) -> None:
        self._seen.pop(session, None)

    def expire(self) -> None:
        self.epoch += 1

    def observed(self, session: str, began_in: int) -> None:
        if began_in == self.epoch and session in self._seen:
            self._seen[session] = self._newest_seen = began_in

    def is_fresh(self, session: str) -> bool:
        return self._seen.get(session) == self.epoch
