"""A Bot as a file: its name, Access and profile, and never its token or rules."""

import json
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from browser_plugin import limits
from browser_plugin.actions import bots
from browser_plugin.actions.base import ActionError, Actor
from browser_plugin.models import PersonaBot

VERSION = 1


class Export(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    version: int = Field(strict=False)
    name: str
    access: bool
    profile: str


def export(bot: PersonaBot) -> dict[str, Any]:
    return Export(
        version=VERSION, name=bot.name, access=bot.access, profile=bot.profile.name
    ).model_dump()


async def import_bot(data: bytes, *, actor: Actor) -> tuple[PersonaBot, str]:
    bot = parse(data)
    return await bots.create(bot.name, access=bot.access, profile=bot.profile, actor=actor)


def parse(data: bytes) -> Export:
    if len(data) > limits.EXPORT_BYTES:
        raise _not_an_export(f"it is larger than {limits.EXPORT_BYTES // 1024} KiB")
    try:
        fields = json.loads(data, object_pairs_hook=_without_repeats)
    except (ValueError, RecursionError) as error:
        raise _not_an_export(f"it is not JSON ({error})") from None
    if not isinstance(fields, dict):
        raise _not_an_export("it holds no JSON object")
    version = str(fields.get("version", VERSION))[:20]
    if version.removesuffix(".0") != str(VERSION):
        raise ActionError(
            f"This export has version {version}, and this release reads version {VERSION}. "
            "Upgrade botharness to import it."
        )
    try:
        return Export.model_validate(fields)
    except ValidationError as error:
        faults = (f"{fault['loc'][0]!r}: {fault['msg'].lower()}" for fault in error.errors()[:5])
        raise _not_an_export("; ".join(faults)) from None


def _without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    fields: dict[str, object] = {}
    for key, value in pairs:
        if fields.setdefault(key, value) != value:
            raise _not_an_export(f"it gives {key!r} two different values")
    return fields


def _not_an_export(cause: str) -> ActionError:
    return ActionError(f"This is not a Bot export: {cause}. `botharness bot export` writes one.")
