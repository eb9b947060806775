"""What every page passes: the role check, and the policy that browsers are told to hold it to."""

from collections.abc import Awaitable, Callable
from typing import Any, cast

from asgiref.sync import markcoroutinefunction
from django.contrib.auth.models import User
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.urls import ResolverMatch, reverse
from django.utils.deprecation import MiddlewareMixin

from browser_plugin.web import origins
from browser_plugin.web.roles import WITHOUT_SIGN_IN, HumanRequest, Role, declared, roles_of

CONTENT_SECURITY_POLICY = (
    "default-src 'self'; img-src 'self' blob: data:; object-src 'none'; "
    "base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)
#: The unnamed one adds a missing slash.
ADMIN_HALLWAYS = ("index", "app_list", "jsi18n", None)


class BrowserPolicyMiddleware:
    async_capable = True
    sync_capable = False

    def __init__(self, get_response: Callable[[HttpRequest], Awaitable[HttpResponse]]) -> None:
        self.get_response = get_response
        markcoroutinefunction(self)

    async def __call__(self, request: HttpRequest) -> HttpResponse:
        response = await self.get_response(request)
        response.setdefault("Content-Security-Policy", CONTENT_SECURITY_POLICY)
        response.setdefault("Cache-Control", "no-store")
        return response


def role_for(match: ResolverMatch) -> Role | None:
    """Django's admin cannot declare roles: auditors get the audit there, and the way to it."""
    if match.app_name != "admin":
        return declared(match.func)
    for_auditors = match.route.startswith("admin/audit/") or match.url_name in ADMIN_HALLWAYS
    return Role.AUDITOR if for_auditors else Role.ADMINISTRATOR


class RoleMiddleware(MiddlewareMixin):
    def process_view(self, request: HttpRequest, *view: Any) -> HttpResponse | None:
        role = role_for(cast(ResolverMatch, request.resolver_match))
        if role in WITHOUT_SIGN_IN:
            return None
        origin = request.headers.get("Origin")
        if origin and not origins.origin_is_ours(origin, request.get_host()):
            raise PermissionDenied("This request came from another site.")
        if not isinstance(request.user, User):
            return _ask_to_sign_in(request)
        human = cast(HumanRequest, request)
        human.roles = roles_of(request.user)
        if role not in human.roles:
            raise PermissionDenied(f"This is only for {role or 'nobody'}. Ask an administrator.")
        return None


def _ask_to_sign_in(request: HttpRequest) -> HttpResponse:
    if request.headers.get("HX-Request"):
        return HttpResponse(status=401, headers={"HX-Refresh": "true"})
    if request.method not in ("GET", "HEAD"):
        return redirect_to_login(reverse("home"))
    return redirect_to_login(request.get_full_path())
