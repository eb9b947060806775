"""The first page's button. The demo Bot runs beside the Host, and uses its API like any other."""

import asyncio
from contextvars import Context

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from botharness.address import direct_url
from botharness.client.demo import play
from browser_plugin import host
from browser_plugin.actions import demo
from browser_plugin.actions.base import ActionError
from browser_plugin.web.roles import HumanRequest, Role, requires

# Not among the Host's own tasks, which a stopping Host waits for.
_playing: set[asyncio.Task[None]] = set()


@requires(Role.ADMINISTRATOR)
@require_POST
async def start_demo(request: HumanRequest) -> HttpResponse:
    try:
        bot, token = await demo.create_bot(actor=request.user)
    except ActionError as error:
        messages.error(request, str(error))
        return redirect("home")
    running = host.current()
    url = direct_url(running.address, running.port)
    task = asyncio.create_task(play(url, token), context=Context())
    _playing.add(task)
    task.add_done_callback(_playing.discard)
    return redirect(bot)
