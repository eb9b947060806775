"""Changing the installation's settings, the Target among them."""

from collections.abc import Mapping

from django.core.exceptions import ValidationError
from django.db import models

from browser_plugin import host
from browser_plugin.actions.base import ActionError, Actor, action, audit
from browser_plugin.host.background import query
from browser_plugin.models import Installation

_SWITCH = {
    **dict.fromkeys(("true", "on", "yes", "1"), True),
    **dict.fromkeys(("false", "off", "no", "0"), False),
}
#: The audit says that this changed, but keeps no Host path.
_PRIVATE = {"chrome_path"}


@action
async def change(values: Mapping[str, object], *, actor: Actor) -> Installation:
    cleaned = {key: _clean(key, value) for key, value in values.items()}
    if not host.is_running():
        return await _store(cleaned, actor)
    running = host.current()
    async with running.changing:
        if cleaned.get("target", running.settings.target) != running.settings.target:
            raise ActionError("Change the Target with its own switch on the settings page.")
        running.configure(await _store(cleaned, actor))
    return running.settings


@action
async def switch_target(name: str, *, actor: Actor) -> None:
    """Naming the current Target tries a failed disposal again."""
    target = str(_clean("target", name))
    running = host.current()
    async with running.changing:
        if target == running.settings.target and running.pool.barrier is None:
            return
        stored = await query(lambda: _save({"target": target})[0])
        audit("target_switched", actor, target=target)
        # No await between these two: nothing may start in the new scope on the old browser.
        running.configure(stored)
        disposal = running.pool.switch(target)
    await disposal


def require_key(key: str) -> str:
    known = Installation.keys()
    name = key.strip().lower().replace("-", "_")
    if name not in known:
        raise ActionError(f"There is no setting {key!r}. The settings are: {', '.join(known)}.")
    return name


def _clean(key: str, value: object) -> object:
    field = Installation._meta.get_field(require_key(key))
    assert isinstance(field, models.Field)
    if isinstance(value, str):
        value = _as_typed(field, value.strip())
    try:
        return field.clean(value, None)
    except ValidationError as error:
        choices = (
            f" Choose {' or '.join(v for v, _ in field.flatchoices)}." if field.choices else ""
        )
        raise ActionError(f"{key}: {' '.join(error.messages)}{choices}") from None


def _as_typed(field: "models.Field[object, object]", text: str) -> object:
    if isinstance(field, models.BooleanField):
        return _SWITCH.get(text.lower(), text)
    if field.name == "public_url":
        return text.lower().removesuffix("/")
    return text.lower() if field.choices else text


async def _store(values: Mapping[str, object], actor: Actor) -> Installation:
    stored, changed = await query(lambda: _save(values))
    for key in changed:
        audit("setting_changed", actor, **{key: "changed" if key in _PRIVATE else values[key]})
    return stored


def _save(values: Mapping[str, object]) -> tuple[Installation, list[str]]:
    stored = Installation.load()
    changed = [key for key, value in values.items() if getattr(stored, key) != value]
    for key in changed:
        setattr(stored, key, values[key])
    stored.save()
    return stored, changed
