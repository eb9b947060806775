"""The ASGI application. Run it with `botharness serve`, which also owns the browsers."""

from typing import Any, cast

from channels.routing import ProtocolTypeRouter, URLRouter
from django.contrib.staticfiles.handlers import ASGIStaticFilesHandler
from django.core.asgi import get_asgi_application
from django.core.exceptions import SuspiciousOperation
from django.http import Http404, HttpRequest, HttpResponseBase
from django.urls import path, re_path

from botharness.urls import consumer_urlpatterns, websocket_urlpatterns


class StaticFiles(ASGIStaticFilesHandler):
    def serve(self, request: HttpRequest) -> Any:
        try:
            response: HttpResponseBase = super().serve(request)
        except (SuspiciousOperation, ValueError):
            raise Http404 from None
        # File names carry no version, so browsers must ask again after an upgrade.
        response["Cache-Control"] = "no-cache"
        response["X-Content-Type-Options"] = "nosniff"
        return response


async def healthz(scope: Any, receive: Any, send: Any) -> None:
    """Ahead of Django, so that a probe needs no known Host header and no database."""
    headers = [(b"content-type", b"text/plain"), (b"content-length", b"3")]
    await send({"type": "http.response.start", "status": 200, "headers": headers})
    await send({"type": "http.response.body", "body": b"ok\n"})


async def no_such_socket(scope: Any, receive: Any, send: Any) -> None:
    await send({"type": "websocket.close"})


def _router(*routes: Any, otherwise: Any) -> Any:
    return URLRouter([*routes, re_path("", otherwise)])


_health = path("healthz", cast(Any, healthz))
_pages = StaticFiles(get_asgi_application())
application = ProtocolTypeRouter(
    {
        "http": _router(_health, *consumer_urlpatterns, otherwise=_pages),
        "websocket": _router(*websocket_urlpatterns, otherwise=no_such_socket),
    }
)
