"""Argument types that several tools share."""

from typing import Annotated

from pydantic import BeforeValidator, Field


def _folded(value: object) -> object:
    return value.strip().lower() if isinstance(value, str) else value


def _as_text(value: object) -> object:
    return str(value) if type(value) in (int, float) else value


def _as_list(value: object) -> object:
    return [value] if isinstance(value, str) else value


#: For a choice among words, which people and models write in any case.
Folded = BeforeValidator(_folded)
OneOrMore = BeforeValidator(_as_list)

Ref = Annotated[str, Field(min_length=1, max_length=40)]
Url = Annotated[str, Field(min_length=1, max_length=32_000)]
Words = Annotated[str, Field(max_length=2000, pattern=r"\S"), BeforeValidator(_as_text)]
Text = Annotated[str, Field(max_length=500_000), BeforeValidator(_as_text)]
Paths = Annotated[
    list[str],
    Field(min_length=1, max_length=50),
    BeforeValidator(_as_list, json_schema_input_type=str | list[str]),
]
MaxChars = Annotated[int, Field(ge=1, le=1_000_000)]
