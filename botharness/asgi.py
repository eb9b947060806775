"""The ASGI application. Run it with `botharness serve`, which also owns the browsers."""

from typing import Any

from channels.routing import ProtocolTypeRouter, URLRouter
from django.contrib.staticfiles.handlers import ASGIStaticFilesHandler
from django.core.asgi import get_asgi_application
from django.core.exceptions import SuspiciousOperation
from django.http import Http404, HttpRequest, HttpResponseBase
from django.urls import re_path

from botharness.urls import websocket_urlpatterns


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


pages = StaticFiles(get_asgi_application())


async def http(scope: Any, receive: Any, send: Any) -> None:
    # Ahead of Django, so that a probe needs no known Host header and no database.
    if scope["path"] != "/healthz":
        return await pages(scope, receive, send)
    headers = [(b"content-type", b"text/plain"), (b"content-length", b"3")]
    await send({"type": "http.response.start", "status": 200, "headers": headers})
    await send({"type": "http.response.body", "body": b"ok\n"})


async def no_such_socket(scope: Any, receive: Any, send: Any) -> None:
    await send({"type": "websocket.close"})


application = ProtocolTypeRouter(
    {"http": http, "websocket": URLRouter([*websocket_urlpatterns, re_path("", no_such_socket)])}
)
