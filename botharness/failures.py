"""What a Human sees when a request fails."""

import sys

from django.db import OperationalError
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.views import defaults


def server_error(request: HttpRequest) -> HttpResponse:
    if not isinstance(sys.exception(), OperationalError):
        return defaults.server_error(request)
    return HttpResponse(render_to_string("503.html"), status=503)
