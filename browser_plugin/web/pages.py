"""What the Humans' views share. They are async, since actions run on the Host's loop."""

from collections.abc import Awaitable, Callable, Coroutine
from functools import wraps
from typing import Any, Concatenate, ParamSpec

from asgiref.sync import sync_to_async
from django import shortcuts
from django.http import HttpResponse, HttpResponseBadRequest, HttpResponseBase

from browser_plugin.actions.base import ActionError
from browser_plugin.engine.errors import BrowserError
from browser_plugin.models import PersonaBot
from browser_plugin.web.roles import HumanRequest

P = ParamSpec("P")

#: Templates run queries and take milliseconds, so they stay off the loop.
render = sync_to_async(shortcuts.render)


async def find_bot(name: str) -> PersonaBot:
    bots = PersonaBot.objects.select_related("profile")
    return await shortcuts.aget_object_or_404(bots, name__iexact=name)


def reports_errors(
    view: Callable[Concatenate[HumanRequest, P], Awaitable[HttpResponseBase]],
) -> Callable[Concatenate[HumanRequest, P], Coroutine[Any, Any, HttpResponseBase]]:
    """A refused action is answered in plain text, which the page shows as a toast."""

    @wraps(view)
    async def reporting(
        request: HumanRequest, /, *args: P.args, **kwargs: P.kwargs
    ) -> HttpResponseBase:
        try:
            return await view(request, *args, **kwargs)
        except (ActionError, BrowserError) as error:
            return HttpResponseBadRequest(str(error), content_type="text/plain; charset=utf-8")

    return reporting


def done(request: HumanRequest, bot: PersonaBot) -> HttpResponse:
    """The page that asked redraws at once; the others hear of it through their sockets."""
    if request.headers.get("HX-Request"):
        return HttpResponse(status=204, headers={"HX-Trigger": "changed:entry, changed:dm"})
    return shortcuts.redirect(bot)


def number(text: str | None) -> int:
    """A row's id from a query string; 0 for anything else."""
    return int(text) if text and text.isdecimal() and len(text) < 18 else 0
