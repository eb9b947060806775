"""Tools that move between pages and tabs."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from browser_plugin.engine import acting, navigation
from browser_plugin.engine.excerpts import DEFAULT_CHARS
from browser_plugin.tools.page.arguments import Folded, MaxChars, Text, Url, Words
from browser_plugin.tools.tool import Call, Kind, Result, Tool


class Open(Tool):
    """Open an http(s) address in the current tab, and read the page."""

    name = "browser_open"
    audited = ("max_chars",)

    url: Url
    max_chars: MaxChars = DEFAULT_CHARS

    @property
    def destination(self) -> str:
        return self.url

    async def run(self, call: Call) -> Result:
        return Result(await navigation.open_url(call.seat, self.url, max_chars=self.max_chars))


class History(Tool):
    """Go back or forward, or reload."""

    name = "browser_history"
    audited = ("action",)

    action: Annotated[Literal["back", "forward", "reload"], Folded]

    async def run(self, call: Call) -> Result:
        return Result(await navigation.travel(call.seat, self.action))


class Tabs(Tool):
    """List your tabs, open a url in a new one, or select or close one."""

    name = "browser_tabs"
    audited = ("action",)

    action: Annotated[Literal["list", "open", "select", "close"], Folded]
    url: Url | None = None
    tab: Words | None = Field(None, description="Such as t2; close defaults to the current tab")

    @model_validator(mode="after")
    def _fits_the_action(self) -> Self:
        if (self.action == "open") != (self.url is not None):
            raise ValueError("give url with the action open, and only then")
        if self.action == "select" and self.tab is None:
            raise ValueError("give the tab to select")
        return self

    @property
    def kind(self) -> Kind:
        return Kind.LOOK if self.action == "list" else Kind.ACT

    @property
    def destination(self) -> str | None:
        return self.url

    async def run(self, call: Call) -> Result:
        if self.url:
            return Result(await navigation.open_url(call.seat, self.url, new_tab=True))
        if self.action == "select" and self.tab:
            return Result(await navigation.select_tab(call.seat, self.tab))
        if self.action == "close":
            return Result(await navigation.close_tab(call.seat, self.tab))
        return Result(navigation.list_tabs(call.seat))


class Dialog(Tool):
    """Accept or dismiss the open alert, confirm, prompt or leave guard."""

    name = "browser_dialog"
    audited = ("accept",)
    counted = ("text",)

    accept: bool
    text: Text | None = Field(None, description="The answer to a prompt")

    async def run(self, call: Call) -> Result:
        return Result(await acting.answer_dialog(call.seat, self.accept, self.text))
