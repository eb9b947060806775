"""The Browser entry beside a Bot DM, and its controls."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

from django.http import Http404, HttpResponse
from django.shortcuts import aget_object_or_404
from django.views.decorators.http import require_POST, require_safe

from audit import log
from browser_plugin import host
from browser_plugin.actions import approvals, bots, control, folders
from browser_plugin.models import ApprovalRule, BrowserProfile, PersonaBot, SharedFolder
from browser_plugin.web.pages import done, find_bot, render, reports_errors
from browser_plugin.web.roles import HumanRequest, Role, requires

RECENT_ROWS = 8


async def context(bot: PersonaBot) -> dict[str, Any]:
    try:
        live = await host.snapshot(bot)
    except PersonaBot.DoesNotExist:  # Deleted since the view found it.
        raise Http404 from None
    return {
        "bot": bot,
        "live": live,
        "allowed": any(session.grant for session in live.sessions),
        "status": host.current().pool.status(bot.profile.name),
        "auto_allow": host.current().settings.auto_allow,
        "profiles": BrowserProfile.objects.all(),
        "rules": bot.rules.select_related("profile"),
        "recent": partial(log.recent, bot.name, RECENT_ROWS),
    }


@requires(Role.OPERATOR)
@require_safe
async def entry(request: HumanRequest, name: str) -> HttpResponse:
    return await render(request, "bots/_redraw.html", await context(await find_bot(name)))


@requires(Role.OPERATOR)
@require_safe
@reports_errors
async def preview(request: HumanRequest, name: str) -> HttpResponse:
    jpeg = await host.preview(await find_bot(name))
    return HttpResponse(jpeg, content_type="image/jpeg") if jpeg else HttpResponse(status=204)


def _control(role: Role, action: Callable[..., Awaitable[object]], *fields: str) -> Any:
    """A view that hands a Bot, and these fields of the form, to one action."""

    async def view(request: HumanRequest, name: str) -> HttpResponse:
        bot = await find_bot(name)
        await action(bot, *(request.POST.get(field, "") for field in fields), actor=request.user)
        return done(request, bot)

    return requires(role)(require_POST(reports_errors(view)))


async def _set_access(bot: PersonaBot, checked: str, *, actor: Any) -> None:
    await bots.set_access(bot, checked == "on", actor=actor)


set_access = _control(Role.ADMINISTRATOR, _set_access, "access")
set_profile = _control(Role.ADMINISTRATOR, bots.set_profile, "profile")
share_folder = _control(Role.ADMINISTRATOR, folders.share, "path")
pause = _control(Role.OPERATOR, control.pause)
resume = _control(Role.OPERATOR, control.resume)
stop = _control(Role.OPERATOR, control.stop_browser)
bring_to_front = _control(Role.OPERATOR, control.bring_to_front)
end_session = _control(Role.OPERATOR, control.end_session, "session")


@requires(Role.OPERATOR)
@require_POST
@reports_errors
async def revoke_rule(request: HumanRequest, pk: int) -> HttpResponse:
    rules = ApprovalRule.objects.select_related("bot__profile", "profile")
    rule = await aget_object_or_404(rules, pk=pk)
    await approvals.revoke(rule, actor=request.user)
    return done(request, rule.bot)


@requires(Role.ADMINISTRATOR)
@require_POST
@reports_errors
async def unshare_folder(request: HumanRequest, pk: int) -> HttpResponse:
    folder = await aget_object_or_404(SharedFolder.objects.select_related("bot__profile"), pk=pk)
    await folders.unshare(folder, actor=request.user)
    return done(request, folder.bot)
