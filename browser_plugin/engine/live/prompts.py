"""What the view draws over the page, because a screencast leaves it out."""

from itertools import count

from browser_plugin.engine.cdp import Json
from browser_plugin.engine.live.messages import Answer
from browser_plugin.engine.live.pickers import Pickers
from browser_plugin.engine.tab import AuthPrompt, Dialog, Tab

LONGEST = 2000

Prompt = Dialog | AuthPrompt | Json


class Prompts:
    def __init__(self) -> None:
        self._shown: Prompt | None = None
        self._numbers = count(1)
        self._id = 0

    def describe(self, tab: Tab | None, pickers: Pickers | None) -> Json | None:
        prompt = _on_top(tab, pickers)
        if prompt is not self._shown:
            self._shown, self._id = prompt, next(self._numbers)
        return _described(prompt) | {"id": self._id} if prompt else None

    async def answer(self, answer: Answer, tab: Tab, pickers: Pickers) -> None:
        prompt = _on_top(tab, pickers)
        if prompt is not self._shown or answer.to != self._id:
            return
        if isinstance(prompt, Dialog):
            await prompt.tab.session.send(
                "Page.handleJavaScriptDialog", accept=answer.accept, promptText=answer.text
            )
        elif isinstance(prompt, AuthPrompt):
            prompt.answer((answer.text, answer.password) if answer.accept else None)
        else:
            await pickers.answer(answer.text if answer.accept else None)


def _on_top(tab: Tab | None, pickers: Pickers | None) -> Prompt | None:
    if tab is None:
        return None
    return tab.blocker or tab.auth_prompt or (pickers.open if pickers else None)


def _described(prompt: Prompt) -> Json:
    if isinstance(prompt, Dialog):
        return {"type": prompt.type, "text": prompt.message[:LONGEST], "value": prompt.default}
    if isinstance(prompt, AuthPrompt):
        return {"type": "auth", "origin": prompt.origin, "text": prompt.realm[:LONGEST]}
    return prompt
