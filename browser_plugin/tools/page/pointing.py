"""Tools that use the mouse."""

from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, FiniteFloat, model_validator

from browser_plugin.engine import dragging, keys, pointer, scrolling
from browser_plugin.engine.acting import act
from browser_plugin.tools.page.arguments import Folded, OneOrMore, Ref
from browser_plugin.tools.tool import Call, Result, Tool

Modifier = Annotated[str, AfterValidator(lambda name: keys.modifier(name).key)]


class Click(Tool):
    """Click a ref, or a point of the viewport as a screenshot shows it."""

    name = "browser_click"
    audited = ("x", "y", "button", "count", "modifiers")

    ref: Ref | None = None
    x: FiniteFloat | None = None
    y: FiniteFloat | None = None
    button: Annotated[Literal["left", "right", "middle"], Folded] = "left"
    count: int = Field(1, ge=1, le=3)
    modifiers: Annotated[list[Modifier], OneOrMore] = Field(
        [], max_length=4, description="Alt, Control, Meta, Shift"
    )

    @model_validator(mode="after")
    def _names_one_place(self) -> Self:
        if not (self.ref is not None) == (self.x is None) == (self.y is None):
            raise ValueError("give either ref, or both x and y")
        return self

    async def run(self, call: Call) -> Result:
        where = self.ref or (self.x or 0, self.y or 0)
        how = (self.button, self.count, self.modifiers)
        return Result(await act(call.seat, lambda step: pointer.click(step, where, *how)))


class Hover(Tool):
    """Move the pointer onto a ref, and leave it there."""

    name = "browser_hover"

    ref: Ref

    async def run(self, call: Call) -> Result:
        return Result(await act(call.seat, lambda step: pointer.hover(step, self.ref)))


class Spot(BaseModel):
    model_config = ConfigDict(extra="forbid")

    x: FiniteFloat
    y: FiniteFloat


def _place(where: str | Spot) -> str | pointer.Point:
    return where if isinstance(where, str) else (where.x, where.y)


class Drag(Tool):
    """Drag from one ref or point to another."""

    name = "browser_drag"

    source: Ref | Spot = Field(alias="from")
    to: Ref | Spot

    async def run(self, call: Call) -> Result:
        ends = _place(self.source), _place(self.to)
        return Result(await act(call.seat, lambda step: dragging.drag(step, *ends)))


class Scroll(Tool):
    """Scroll the page, or the pane that holds a ref. Clicking needs no scrolling first."""

    name = "browser_scroll"
    audited = ("direction", "amount")

    direction: Annotated[Literal["up", "down", "left", "right"], Folded]
    amount: int | None = Field(
        None, ge=1, le=100_000_000, description="Pixels; most of a screen by default"
    )
    ref: Ref | None = None

    async def run(self, call: Call) -> Result:
        how = (self.direction, self.amount, self.ref)
        return Result(await act(call.seat, lambda step: scrolling.scroll(step, *how)))
