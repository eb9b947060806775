"""Handing the browser to a Human, and getting it back."""

from typing import Annotated

from pydantic import StringConstraints

from audit import log
from browser_plugin import limits
from browser_plugin.engine.errors import BrowserError
from browser_plugin.host.cards import State
from browser_plugin.models import Approval
from browser_plugin.tools.page.seeing import Observe
from browser_plugin.tools.passage import Passage
from browser_plugin.tools.tool import Call, Kind, Result, Tool

Reason = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=limits.REASON_CHARS)
]


class AskHuman(Tool):
    """Pause and ask a Human to do a step (sign-in, CAPTCHA, payment). Returns the page when they
    are done. After a timeout, call again to keep waiting."""

    name = "browser_ask_human"
    counted = ("reason",)

    reason: Reason

    @property
    def kind(self) -> Kind:
        return Kind.ASIDE

    async def run(self, call: Call) -> Result:
        assert isinstance(call, Passage)
        answers, session = call.bot.help_answers, call.session.id
        answer = answers.get(session)
        if answer is None or (answer == State.DONE and call.bot.authority.paused):
            answer = await self._ask(call)
        answers.pop(session, None)
        if answer == State.DECLINED:
            raise BrowserError(
                "declined",
                "The Human can't do it. This Bot stays paused until they press Resume. "
                "Tell them what is left undone.",
            )
        page = await call.in_turn(Observe.model_validate({}))
        return Result(f"A Human handed the browser back. Check the page.\n{page.text}")

    async def _ask(self, call: Passage) -> State:
        bot, session = call.bot, call.session
        card = bot.cards.join(Approval.Kind.HELP, session, bot.authority.grants.scope, self.reason)
        if not bot.authority.paused:
            log.lifecycle("pause", bot=bot.name, summary={"why": "ask_human"})
        bot.start_pause()
        return await call.wait_for(card)
