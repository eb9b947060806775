"""Single-use sign-in links. A shell can make one, so each is audited and shown to Humans."""

import secrets
from datetime import timedelta
from itertools import count

from django.contrib.auth.models import User
from django.db.models import Q, QuerySet
from django.utils import timezone

from audit import log
from botharness.models import SignInLink
from botharness.people import accounts, throttle
from browser_plugin.models import digest
from browser_plugin.web.roles import Role

LIFETIME = timedelta(minutes=30)
SHOWN_FOR = timedelta(days=7)
#: What `made_by` holds when no Human did. No user name has a space.
HOST_START = "botharness serve"
COMMAND_LINE = "botharness login-link"
FROM_A_SHELL = (HOST_START, COMMAND_LINE)


def make(user: User, *, actor: str) -> str:
    """Returns the link's path; `reverse` would make the command line import every view."""
    token = secrets.token_urlsafe(32)
    expires = timezone.now() + LIFETIME
    SignInLink.objects.create(digest=digest(token), user=user, made_by=actor, expires_at=expires)
    log.decision("sign_in_link_made", actor=actor, summary={"user": user.username})
    return f"/sign-in/{token}/"


def use(token: str) -> SignInLink | None:
    now = timezone.now()
    links = SignInLink.objects.filter(digest=digest(token))
    # Conditional, so that of two requests with one link only one gets in.
    if not links.filter(used_at=None, expires_at__gt=now, user__is_active=True).update(used_at=now):
        throttle.record_refusal("sign_in_link_used")
        return None
    link = links.select_related("user").get()
    link.seen_by.clear()
    log.decision("sign_in_link_used", actor=link.user.username, summary={"made_by": link.made_by})
    return link


def unseen(user: User) -> QuerySet[SignInLink]:
    """Every start of the Host prints a link, which is news only once it is used."""
    since = max(user.date_joined, timezone.now() - SHOWN_FOR)
    recent = SignInLink.objects.filter(Q(made_at__gt=since) | Q(used_at__gt=since))
    news = recent.exclude(made_by=HOST_START, used_at=None).exclude(seen_by=user)
    return news.select_related("user").order_by("-pk")


def first_administrator() -> User:
    """Whom the command line's links sign in. Made anew if none is left."""
    if user := accounts.administrators().order_by("pk").first():
        return user
    names = (f"admin{number if number > 1 else ''}" for number in count(1))
    name = next(name for name in names if not User.objects.filter(username=name).exists())
    return accounts.add(name, [Role.ADMINISTRATOR], password=None, actor=COMMAND_LINE)
