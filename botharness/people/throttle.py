"""How far someone who is not signed in may guess, and how much of it the audit keeps."""

import time
from contextlib import suppress
from ipaddress import ip_address, ip_network

from axes.handlers.database import AxesDatabaseHandler
from axes.utils import reset
from django.conf import settings
from django.db.models import Sum
from django.http import HttpRequest
from django.utils.crypto import salted_hmac

from audit import log
from botharness.people.backend import plain_name
from browser_plugin.authority.allowance import Allowance

Credentials = dict[str, str] | None

#: Wrong passwords that lock each of AXES_LOCKOUT_PARAMETERS: a name at an address, an address, a
#: name. One address cannot reach the last, so it cannot lock a Human out of another.
LIMITS = (5, 20, 50)

_recorded_refusals = Allowance(per_second=1 / 60, burst=100)


class Handler(AxesDatabaseHandler):
    """Axes has one limit for all that it counts by."""

    def get_failures(self, request: HttpRequest, credentials: Credentials = None) -> int:
        groups = self.get_user_attempts(request, credentials)
        counts = [each.aggregate(n=Sum("failures_since_start", default=0))["n"] for each in groups]
        scale = settings.AXES_FAILURE_LIMIT
        return int(max(n * scale // limit for n, limit in zip(counts, LIMITS, strict=True)))

    def reset_user_attempts(self, request: HttpRequest, credentials: Credentials = None) -> int:
        """Only the Human's own slips: signing in must not buy new guesses at other names."""
        return int(self.filter_user_attempts(request, credentials)[0].delete()[0])


def attempted_name(request: HttpRequest, credentials: Credentials) -> str:
    return _disguised((credentials or request.POST).get("username") or "")


def visitor_address(request: HttpRequest) -> str:
    """Only a proxy on this machine is believed, and only for the entry that it added."""
    address = ip_address(request.META["REMOTE_ADDR"])
    if address.is_loopback and settings.CSRF_TRUSTED_ORIGINS:
        forwarded = request.headers.get("X-Forwarded-For", "").rpartition(",")[2].strip()
        with suppress(ValueError):
            address = ip_address(forwarded)
    address = getattr(address, "ipv4_mapped", None) or address
    # One IPv6 subscriber has a whole /64.
    prefix = 64 if address.version == 6 else 32
    return str(ip_network((address.packed, prefix), strict=False).network_address)


def unlock(name: str) -> None:
    reset(username=_disguised(name))


def record_refusal(event: str) -> None:
    """Without the name, and not without end: anyone could fill the audit's disk."""
    if _recorded_refusals.take(time.monotonic()):
        log.decision(event, actor="", outcome="refused")


def _disguised(name: str) -> str:
    """Axes stores it, and a refused name is often a password in the wrong field."""
    return salted_hmac(__name__, plain_name(name), algorithm="sha256").hexdigest()
