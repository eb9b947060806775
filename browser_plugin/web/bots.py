"""The Bot list, a Bot's page, and what administrators do to a Bot as a whole."""

from django.contrib import messages
from django.http import HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_POST, require_safe

from browser_plugin import host, limits
from browser_plugin.actions import bots, transfer
from browser_plugin.actions.base import ActionError
from browser_plugin.models import DEFAULT_PROFILE, BrowserProfile, PersonaBot
from browser_plugin.web import agent_setup, dm, entry
from browser_plugin.web.forms import NewBotForm
from browser_plugin.web.pages import find_bot, render, reports_errors
from browser_plugin.web.roles import HumanRequest, Role, requires


@requires(Role.HUMAN)
@require_safe
async def home(request: HumanRequest) -> HttpResponse:
    if Role.OPERATOR not in request.roles:
        return redirect(
            "admin:audit_row_changelist" if Role.AUDITOR in request.roles else "account"
        )
    if await PersonaBot.objects.aexists():
        return await render(request, "bots/home.html")
    return await render(request, "bots/welcome.html", {"form": NewBotForm()})


@requires(Role.OPERATOR)
@require_safe
async def bot_list(request: HumanRequest) -> HttpResponse:
    return await render(request, "bots/_list.html", {"current": request.GET.get("current")})


@requires(Role.OPERATOR)
@require_safe
async def bot_page(request: HumanRequest, name: str) -> HttpResponse:
    return await _page(request, await find_bot(name))


@requires(Role.ADMINISTRATOR)
async def new_bot(request: HumanRequest) -> HttpResponse:
    form = NewBotForm(request.POST or None)
    if form.is_valid():
        name, access, profile = (form.cleaned_data[key] for key in ("name", "access", "profile"))
        try:
            bot, token = await bots.create(
                name, access=access, profile=profile or DEFAULT_PROFILE, actor=request.user
            )
            return await _page(request, bot, token)
        except ActionError as error:
            form.add_error(None, str(error))
    return await _new_bot_page(request, form)


@requires(Role.ADMINISTRATOR)
@require_POST
async def import_bot(request: HumanRequest) -> HttpResponse:
    upload = request.FILES.get("file")
    try:
        data = upload.read(limits.EXPORT_BYTES + 1) if upload else b""
        bot, token = await transfer.import_bot(data, actor=request.user)
    except ActionError as error:
        return await _new_bot_page(request, NewBotForm(), import_error=str(error))
    return await _page(request, bot, token)


@requires(Role.ADMINISTRATOR)
@require_safe
async def export_bot(request: HumanRequest, name: str) -> HttpResponse:
    bot = await find_bot(name)
    saved_as = {"Content-Disposition": content_disposition_header(True, f"{bot.name}.json")}
    return JsonResponse(transfer.export(bot), headers=saved_as, json_dumps_params={"indent": 2})


@requires(Role.ADMINISTRATOR)
@require_POST
@reports_errors
async def rotate_token(request: HumanRequest, name: str) -> HttpResponse:
    bot = await find_bot(name)
    return await _page(request, bot, await bots.rotate_token(bot, actor=request.user))


@requires(Role.ADMINISTRATOR)
@require_POST
@reports_errors
async def delete_bot(request: HumanRequest, name: str) -> HttpResponse:
    bot = await find_bot(name)
    await bots.delete(bot, actor=request.user)
    messages.success(request, f"{bot.name} is deleted. Its rows stay in the audit.")
    return redirect("home")


async def _page(request: HumanRequest, bot: PersonaBot, token: str = "") -> HttpResponse:
    """A new token is answered straight to the form that asked, so it is stored nowhere."""
    context = await entry.context(bot) | {
        "token": token,
        "snippets": agent_setup.snippets(host.current().base_url, token),
        "is_new": not await bot.sessions.aexists(),
        "dm": dm.Window(bot),
        "max_chars": limits.DM_CHARS,
    }
    return await render(request, "bots/bot.html", context)


async def _new_bot_page(
    request: HumanRequest, form: NewBotForm, import_error: str = ""
) -> HttpResponse:
    context = {"form": form, "profiles": BrowserProfile.objects.all(), "import_error": import_error}
    status = 400 if request.method == "POST" else 200
    return await render(request, "bots/new.html", context, status=status)
