"""Authorization: which of one Bot's sessions may use the browser, and on whose word."""

from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import NamedTuple


class Place(NamedTuple):
    """One store of sign-ins."""

    target: str
    profile: str


@dataclass(frozen=True)
class Scope:
    """What an approval is for. It only rises, so coming back to a place revives nothing."""

    place: Place
    generation: int = 0


class Basis(StrEnum):
    ONCE = "once"
    RULE = "rule"
    AUTO = "auto"


@dataclass(frozen=True)
class Grant:
    basis: Basis
    by: str


@dataclass
class Grants:
    """A grant from a rule or from auto-allow is never stored, so it cannot outlive its basis."""

    scope: Scope
    auto_allow: bool = False
    #: Who made the Approval Rule for each place.
    rules: dict[Place, str] = field(default_factory=dict)
    _once: dict[str, Grant] = field(default_factory=dict)

    def of(self, session: str) -> Grant | None:
        if session in self._once:
            return self._once[session]
        if self.scope.place in self.rules:
            return Grant(Basis.RULE, self.rules[self.scope.place])
        return Grant(Basis.AUTO, "auto-allow") if self.auto_allow else None

    def allow_once(self, session: str, scope: Scope, by: str) -> None:
        if scope == self.scope:
            self._once[session] = Grant(Basis.ONCE, by)

    def end(self, session: str) -> None:
        self._once.pop(session, None)

    def raise_scope(self, place: Place) -> None:
        self.scope = replace(self.scope, place=place, generation=self.scope.generation + 1)
        self._once.clear()
