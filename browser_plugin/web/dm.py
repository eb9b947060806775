"""The Bot DM: messages both ways, and the cards that wait for a Human."""

from dataclasses import dataclass
from functools import cached_property

from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import aget_object_or_404
from django.views.decorators.http import require_http_methods, require_POST

from browser_plugin.actions import approvals, messages
from browser_plugin.actions.base import ActionError
from browser_plugin.models import Approval, Message, PersonaBot
from browser_plugin.web.pages import done, find_bot, number, render, reports_errors
from browser_plugin.web.roles import HumanRequest, Role, requires

PAGE = 30
#: A page left open redraws all that came since it loaded, until there is this much.
MOST_REDRAWN = 120

DECISIONS = {
    "once": approvals.allow_once,
    "always": approvals.always_allow,
    "deny": approvals.deny,
    "done": approvals.help_done,
    "declined": approvals.help_declined,
}


@dataclass
class Window:
    """A run of the DM: the newest page, the page `before` a message, or all `since` one."""

    bot: PersonaBot
    before: int = 0
    since: int = 0

    @cached_property
    def _newest_first(self) -> list[Message]:
        rows: QuerySet[Message] = self.bot.messages.select_related("approval__session")
        rows = rows.filter(pk__lt=self.before) if self.before else rows.filter(pk__gte=self.since)
        return list(rows.order_by("-pk")[: (MOST_REDRAWN if self.since else PAGE) + 1])

    @property
    def starts_anew(self) -> bool:
        return not self.since or len(self._newest_first) > MOST_REDRAWN

    @property
    def has_earlier(self) -> bool:
        return self.starts_anew and len(self._newest_first) > PAGE

    @property
    def first(self) -> int:
        return self._newest_first[PAGE - 1].pk if self.has_earlier else self.since or 1

    @property
    def messages(self) -> list[Message]:
        """Without the cards that wait, which stay at the end until they are answered."""
        shown = [m for m in reversed(self._newest_first) if m.pk >= self.first]
        return [m for m in shown if not (m.approval and m.approval.state == Approval.State.PENDING)]

    @cached_property
    def waiting(self) -> list[Approval]:
        cards = self.bot.approvals.filter(state=Approval.State.PENDING)
        return list(cards.select_related("session").order_by("pk"))


@requires(Role.OPERATOR)
@require_http_methods(["GET", "HEAD", "POST"])
@reports_errors
async def conversation(request: HumanRequest, name: str) -> HttpResponse:
    bot = await find_bot(name)
    if request.method == "POST":
        await messages.post(bot, request.POST.get("text", ""), actor=request.user)
        return done(request, bot)
    window = Window(bot, number(request.GET.get("before")), number(request.GET.get("since")))
    template = "bots/_earlier.html" if window.before else "bots/_latest.html"
    return await render(request, template, {"bot": bot, "dm": window})


@requires(Role.OPERATOR)
@require_POST
@reports_errors
async def answer_card(request: HumanRequest, pk: int) -> HttpResponse:
    card = await aget_object_or_404(Approval.objects.select_related("bot__profile"), pk=pk)
    if not (decide := DECISIONS.get(request.POST.get("decision", ""))):
        raise ActionError(f"The decision must be one of: {', '.join(DECISIONS)}.")
    await decide(card, actor=request.user)
    return done(request, card.bot)
