"""What a Human's viewer may send. Points are fractions of the picture, so its size is its own."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError

from browser_plugin.engine.errors import BrowserError

MOST_CHARS = 100_000
#: Room for the longest text with every character escaped.
MOST_MESSAGE_CHARS = 7 * MOST_CHARS

Fraction = Annotated[float, Field(ge=0, le=1)]
Distance = Annotated[float, Field(ge=-100_000, le=100_000)]
Modifiers = Annotated[int, Field(ge=0, le=15)]
Words = Annotated[str, Field(max_length=MOST_CHARS)]


class _Message(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid", frozen=True)


class Signal(_Message):
    """`shown` acknowledges a frame; `drive` and `release` open and close the gate."""

    type: Literal["shown", "drive", "release"]


class Mouse(_Message):
    type: Literal["mouse"]
    action: Literal["down", "up", "move"]
    x: Fraction
    y: Fraction
    # No middle button: on Linux it pastes the selection of the machine that Chrome runs on.
    button: Literal["left", "right"] = "left"
    count: Annotated[int, Field(ge=1, le=3)] = 1
    modifiers: Modifiers = 0


class Wheel(_Message):
    type: Literal["wheel"]
    x: Fraction
    y: Fraction
    dx: Distance
    dy: Distance


class Touch(_Message):
    type: Literal["touch"]
    action: Literal["down", "up", "move", "cancel"]
    x: Fraction
    y: Fraction


class Key(_Message):
    type: Literal["key"]
    action: Literal["down", "up"]
    key: Annotated[str, Field(min_length=1, max_length=32)]
    code: Annotated[str, Field(pattern=r"^[A-Za-z0-9]{0,32}$")] = ""
    modifiers: Modifiers = 0


class Text(_Message):
    """`compose` is what an input method shows before the Human has settled on it."""

    type: Literal["text", "compose"]
    text: Words


class Lift(_Message):
    """The viewer lost the focus, and will not hear when what is held is let go."""

    type: Literal["lift"]


class Go(_Message):
    type: Literal["go"]
    url: Words


class Travel(_Message):
    type: Literal["back", "forward", "reload"]


class OnTab(_Message):
    type: Literal["show_tab", "close_tab"]
    tab: Annotated[str, Field(max_length=32)]


class Answer(_Message):
    """To whatever the view draws over the page: a dialog, a sign-in prompt or a picker."""

    type: Literal["answer"]
    #: The `id` of that prompt, so that an answer never goes to the one after it.
    to: int
    accept: bool
    text: Words = ""
    password: Annotated[Words, Field(repr=False)] = ""


Input = Mouse | Wheel | Touch | Key | Text | Lift
Command = Go | Travel | OnTab | Answer
Message = Signal | Input | Command

_READER: TypeAdapter[Message] = TypeAdapter(Annotated[Message, Field(discriminator="type")])


def parse(text: str) -> Message:
    try:
        if len(text) <= MOST_MESSAGE_CHARS:
            return _READER.validate_json(text)
    except ValidationError as error:
        if error.errors(include_input=False)[0]["type"] != "string_too_long":
            raise BrowserError(
                "invalid_arguments", "The Host did not understand this view. Reload the page."
            ) from None
    raise BrowserError(
        "too_large", f"That text is too long. Send {MOST_CHARS:,} characters at most at a time."
    )
