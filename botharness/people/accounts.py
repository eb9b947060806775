"""Each change to a Human's account: write, audit, then end what rested on the old state."""

from collections.abc import Iterable

from django.contrib.auth import SESSION_KEY
from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.contrib.auth.models import Group, User
from django.contrib.sessions.models import Session
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from audit import log
from botharness.models import SignInLink
from browser_plugin.web import sockets
from browser_plugin.web.roles import Role


class LastAdministrator(Exception):
    def __str__(self) -> str:
        return "That would leave no administrator. Make someone else one first."


def administrators() -> QuerySet[User]:
    return User.objects.filter(is_active=True, groups__name=Role.ADMINISTRATOR)


def any_password() -> bool:
    without = User.objects.filter(password__startswith=UNUSABLE_PASSWORD_PREFIX)
    return User.objects.exclude(password="").exclude(pk__in=without).exists()


def add(name: str, groups: Iterable[str], *, password: str | None, actor: str) -> User:
    if password:
        _void_links_before_first_password()
    with transaction.atomic():
        # Staff status only opens the admin site's door; the groups decide what is behind it.
        user = User.objects.create_user(name, password=password, is_staff=True)
        user.groups.set(_groups(groups))
    log.decision("user_added", actor=actor, summary={"user": name, "groups": " ".join(groups)})
    return user


def change(user: User, groups: Iterable[str], *, active: bool, actor: str) -> None:
    with transaction.atomic():
        _lock_administrators()
        User.objects.filter(pk=user.pk).update(is_active=active, is_staff=True)
        user.groups.set(_groups(groups))
        _keep_an_administrator()
        if not active:
            _end_sign_ins(user)
    summary = {"user": user.username, "groups": " ".join(groups), "active": active}
    log.decision("user_changed", actor=actor, summary=summary)
    _close_sockets(user.pk)


def set_password(user: User, password: str, *, actor: str) -> None:
    _void_links_before_first_password()
    user.set_password(password)
    user.save(update_fields=["password"])
    log.decision("password_set", actor=actor, summary={"user": user.username})
    _close_sockets(user.pk)


def delete(user: User, *, actor: str) -> None:
    with transaction.atomic():
        _lock_administrators()
        User.objects.filter(pk=user.pk).delete()
        _keep_an_administrator()
    log.decision("user_deleted", actor=actor, summary={"user": user.username})
    _close_sockets(user.pk)


def _groups(names: Iterable[str]) -> list[Group]:
    return [Group.objects.get_or_create(name=str(name))[0] for name in names]


def _lock_administrators() -> None:
    """Or two of them could each remove the other."""
    list(Group.objects.select_for_update().filter(name=Role.ADMINISTRATOR))


def _keep_an_administrator() -> None:
    if not administrators().exists():
        raise LastAdministrator


def _void_links_before_first_password() -> None:
    """A password shuts the shell's way in, which a link made earlier would keep open."""
    if not any_password():
        SignInLink.objects.filter(used_at=None).update(expires_at=timezone.now())


def _end_sign_ins(user: User) -> None:
    """Or they would all work again on the day that the account is turned back on."""
    SignInLink.objects.filter(user=user, used_at=None).update(expires_at=timezone.now())
    for session in Session.objects.all():
        if session.get_decoded().get(SESSION_KEY) == str(user.pk):
            session.delete()


def _close_sockets(user_id: int) -> None:
    sockets.revoke_where(lambda socket: socket.user.pk == user_id)
