"""Who may use a route. Every view and socket declares it; one that does not is refused."""

from collections.abc import Callable, Iterable
from enum import StrEnum
from typing import TypeVar

from django.contrib.auth.models import User
from django.http import HttpRequest

View = TypeVar("View")


class Role(StrEnum):
    # A group's value is its name in the database.
    ADMINISTRATOR = "administrators"
    OPERATOR = "operators"
    AUDITOR = "auditors"
    HUMAN = "any signed-in Human"
    # For these, the route itself checks what there is to check.
    BOT = "a Bot's token"
    TICKET = "a ticket"
    ANYONE = "anyone"


GROUPS = (Role.ADMINISTRATOR, Role.OPERATOR, Role.AUDITOR)
WITHOUT_SIGN_IN = (Role.BOT, Role.TICKET, Role.ANYONE)


class HumanRequest(HttpRequest):
    """A request past the role check: its user is loaded, so async views may read it."""

    user: User
    roles: frozenset[Role]


def requires(role: Role) -> Callable[[View], View]:
    def declare(view: View) -> View:
        view.role = role  # type: ignore[attr-defined]
        return view

    return declare


def declared(view: object) -> Role | None:
    return getattr(getattr(view, "consumer_class", view), "role", None)


def held_by(groups: Iterable[str]) -> frozenset[Role]:
    """Administrators may do all that the other groups may."""
    names = set(groups)
    held = [role for role in GROUPS if role in names or Role.ADMINISTRATOR in names]
    return frozenset([Role.HUMAN, *held])


def roles_of(user: User) -> frozenset[Role]:
    return held_by(user.groups.values_list("name", flat=True))
