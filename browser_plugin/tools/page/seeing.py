"""Tools that read."""

from typing import Self

from pydantic import Field, model_validator

from browser_plugin.engine import looking, screenshots
from browser_plugin.engine.excerpts import DEFAULT_CHARS
from browser_plugin.tools.page.arguments import MaxChars, Ref, Words
from browser_plugin.tools.tool import Call, Kind, Result, Tool

DEFAULT_WAIT_MS = 10_000


class Observe(Tool):
    """Read the current tab as text, with each control in place as [REF ROLE "NAME" state].
    A long page starts at the viewport. Actions already return what they changed."""

    name = "browser_observe"
    audited = ("max_chars",)
    counted = ("find",)

    max_chars: MaxChars = DEFAULT_CHARS
    cursor: Words | None = Field(None, description="Where to go on, from the last observation")
    ref: Ref | None = Field(None, description="Read only this part")
    find: Words | None = Field(None, description="Show only the lines that hold this text")

    @property
    def kind(self) -> Kind:
        return Kind.OBSERVE

    async def run(self, call: Call) -> Result:
        query = looking.Query(self.max_chars, self.cursor, self.ref, self.find)
        return Result(await looking.look(call.seat, query))


class Screenshot(Tool):
    """A picture of the viewport, for what text cannot show."""

    name = "browser_screenshot"
    audited = ("full_page", "marks")

    ref: Ref | None = Field(None, description="Only this part")
    full_page: bool = False
    marks: bool = Field(False, description="Draw the refs")

    @property
    def kind(self) -> Kind:
        return Kind.LOOK

    async def run(self, call: Call) -> Result:
        return Result(
            *await screenshots.screenshot(call.seat, self.ref, self.full_page, self.marks)
        )


class Wait(Tool):
    """Wait until text appears or is gone, or for a time. Actions wait for their own effects."""

    name = "browser_wait"
    audited = ("ms",)
    counted = ("text", "gone")

    text: Words | None = None
    gone: Words | None = None
    ms: int | None = Field(
        None, ge=0, le=45_000, description="The time; with text or gone, the limit (10000)"
    )

    @model_validator(mode="after")
    def _has_a_condition(self) -> Self:
        if self.text is None and self.gone is None and self.ms is None:
            raise ValueError("give text, gone or ms")
        return self

    @property
    def kind(self) -> Kind:
        return Kind.LOOK

    async def run(self, call: Call) -> Result:
        seconds = (DEFAULT_WAIT_MS if self.ms is None else self.ms) / 1000
        return Result(await looking.wait(call.seat, self.text, self.gone, seconds))
