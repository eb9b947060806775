from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect

from browser_plugin import host
from browser_plugin.actions import settings
from browser_plugin.actions.base import ActionError
from browser_plugin.web.forms import SettingsForm
from browser_plugin.web.pages import render
from browser_plugin.web.roles import HumanRequest, Role, requires


@requires(Role.ADMINISTRATOR)
async def settings_page(request: HumanRequest) -> HttpResponse:
    current = host.current().settings
    form = SettingsForm(current)
    if request.method != "POST":
        return await render(request, "settings.html", {"form": form})
    typed = form.typed({key: request.POST.get(key, "") for key in request.POST})
    try:
        await settings.change(typed, actor=request.user)
    except ActionError as error:
        context = {"form": SettingsForm(current, typed), "error": error}
        return await render(request, "settings.html", context, status=400)
    messages.success(request, "Settings are saved.")
    return redirect("settings")
