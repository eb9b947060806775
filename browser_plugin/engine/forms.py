"""Setting fields, and checking that they took their values."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import zip_longest
from typing import Any, NamedTuple

from browser_plugin.engine import keyboard, keys, pointer
from browser_plugin.engine.cdp import Json, ProtocolError
from browser_plugin.engine.errors import BrowserError
from browser_plugin.engine.frame import Control, World, accepted
from browser_plugin.engine.notation import quoted
from browser_plugin.engine.settling import settle
from browser_plugin.engine.step import Step, in_viewport

Value = str | bool | int | float | list[str]

_TRUTH = {
    **dict.fromkeys(("true", "on", "yes", "checked", "1"), "true"),
    **dict.fromkeys(("false", "off", "no", "unchecked", "0", ""), "false"),
}
_CLEAN_REFUSALS = ("invalid_value", "value_refused", "not_editable", "covered", "missed")


def _text(control: Control, value: Value) -> str:
    if isinstance(value, list):
        raise BrowserError("invalid_value", f"{control.ref} takes one value, not a list.")
    text = str(value).lower() if isinstance(value, bool) else str(value)
    return text.replace("\r\n", "\n").replace("\r", "\n")


async def _click(step: Step, control: Control, field: Json, point: pointer.Point) -> None:
    await control.world.call("guardField")
    await pointer.press_control(step, control, field["point"], point, pointer.Buttons())


async def _write(step: Step, control: Control, field: Json, point: pointer.Point, text: str) -> str:
    if field["line"] and "\n" in text:
        raise BrowserError(
            "invalid_value",
            f"{control.ref} holds one line, and the text has a line break. Remove it; "
            "to press Enter, use submit.",
        )
    if field["secret"]:
        step.tab.secrets.learn([text])
    if field["wantsClick"]:
        await _click(step, control, field, point)
        await step.tab.work(control.world, "focusField")
    if field["heard"] and not field["line"]:
        # An editor keeps a selection of its own, which only its keys change.
        await step.tab.input("dispatchKeyEvent", *keys.pressed("Control+a"))
    if text or field["value"] or not field["line"]:
        await keyboard.enter_text(step.tab, control.world, text, field)
    return text


async def _toggle(
    step: Step, control: Control, field: Json, point: pointer.Point, text: str
) -> str:
    wanted = _TRUTH.get(text.strip().lower())
    if wanted is None:
        raise BrowserError("invalid_value", f"{control.ref} takes true or false.")
    if wanted == "false" and control.target["role"].endswith("radio") and field["value"] == "true":
        await control.world.call("refuseUnchecking")
    if field["value"] != wanted:
        await _click(step, control, field, point)
    # From mixed, a click only leads to one of the two.
    if field["value"] == "mixed" and (await control.world.call("readField"))["value"] != wanted:
        await _click(step, control, field, point)
    return wanted


async def _enter(step: Step, control: Control, field: Json, value: Value) -> str:
    """Gives what the field should then hold."""
    point = await in_viewport(control.frame, field["point"], control.ref)
    if field["kind"] == "select":
        labels = value if isinstance(value, list) else [_text(control, value)]
        return str(await step.tab.work(control.world, "choose", labels))
    if field["kind"] == "picker":
        wanted = _text(control, value).strip()
        await step.tab.work(control.world, "pick", wanted)
        return wanted
    enter = _write if field["kind"] == "text" else _toggle
    return await enter(step, control, field, point, _text(control, value))


class Entered(NamedTuple):
    #: Says how the field's value differs from what was asked, if it does.
    remark: str = ""
    #: Whether it differs by more than its spacing, punctuation and case.
    altered: bool = False
    #: The next field, if it was opened in the same breath.
    following: Json | None = None


async def _set(step: Step, control: Control, value: Value, then: Json, field: Json) -> Entered:
    """Sets a field that is open. `then` says how it is left: see `closeField`."""
    step.unfinished, entered = f"Setting {control.ref} was begun, and not confirmed.", Entered()
    try:
        wanted = await _enter(step, control, field, value)
        with suppress(ProtocolError):  # The value took the page elsewhere.
            now = await step.tab.work(control.world, "closeField", wanted, then)
            if now["value"] != wanted:
                await settle(step.tab)
                now = await step.tab.work(control.world, "closeField", wanted, {})
            entered = _compare(control.ref, field["value"], wanted, now)
    except BrowserError as error:
        if error.code in _CLEAN_REFUSALS:
            step.unfinished = ""
        raise
    step.unfinished = ""
    return entered


def _holds(now: Json) -> str:
    return "another value" if now["secret"] else quoted(now["value"], 200)


def _essence(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))


def _compare(ref: str, before: str, wanted: str, now: Json) -> Entered:
    if now.get("strayed"):
        raise BrowserError(
            "value_refused",
            f"The page took the focus from {ref}, which holds {_holds(now)}. Typing stopped there.",
        )
    if now["value"] == wanted or now.get("consumed"):
        return Entered(following=now.get("following"))
    if now.get("pasted"):
        raise BrowserError(
            "value_refused",
            f"{ref} does not show the pasted text, and may have refused it. Look before you retry.",
        )
    if now["value"] == before and _essence(before) != _essence(wanted):
        raise BrowserError(
            "value_refused", f"{ref} did not keep the value, and holds {_holds(now)} as before."
        )
    moved = now.get("focused") is False
    remark = f" {ref} now holds {_holds(now)}, which differs from what was entered"
    remark += ", and the page moved the focus on." if moved else "."
    return Entered(remark, not moved and _essence(wanted) not in _essence(now["value"]))


async def _check_they_stayed(step: Step, worlds: set[World]) -> None:
    """A page may undo a value later: after a request, or when another field is set."""
    await step.settle()
    for world in worlds:
        with suppress(ProtocolError):
            for now in await world.call("driftedFields"):
                entered = _compare(
                    now["ref"], now["before"], now["entered"], now | {"focused": None}
                )
                step.done = f"{step.done}{entered.remark}"


async def type_text(step: Step, ref: str, text: str, submit: bool) -> None:
    control = step.control(ref)
    field = await step.tab.work(control.world, "openField", control.target)
    entered = await _set(step, control, text, {}, field)
    step.done = f"{'Typed into' if text else 'Cleared'} {control.ref}.{entered.remark}"
    if not submit:
        return await _check_they_stayed(step, {control.world})
    if entered.altered:
        raise BrowserError(
            "value_refused", "Enter was not pressed. If that value will do, use browser_press_key."
        )
    step.done += " Pressed Enter."
    await step.tab.input("dispatchKeyEvent", *keys.pressed("Enter"))


def _has_choices(control: Control) -> bool:
    """An earlier field may still be fetching them, as a country does cities."""
    return control.target["role"] in ("combobox", "listbox")


async def _open(step: Step, control: Control) -> Any:
    if _has_choices(control) and await control.world.call("isBusy"):
        await settle(step.tab)
    return await step.tab.work(control.world, "openField", control.target)


def _leaving(step: Step, control: Control, next_ref: str | None) -> Json:
    """Opening the next field while closing this one saves a round trip of three."""
    if next_ref is None:
        return {"leave": True, "stay": True}
    with suppress(BrowserError):  # A stale ref is refused in its own turn.
        following = step.control(next_ref)
        if following.world is control.world and not _has_choices(following):
            return {"leave": True, "open": following.target}
    return {"leave": True}


async def fill(step: Step, fields: Sequence[tuple[str, Value]]) -> None:
    done: list[Control] = []
    remarks, entered = "", Entered()
    try:
        for (ref, value), next_ref in zip_longest(fields, [ref for ref, _ in fields[1:]]):
            control = step.control(ref)
            field = accepted(entered.following) or await _open(step, control)
            entered = await _set(step, control, value, _leaving(step, control, next_ref), field)
            remarks += entered.remark
            done.append(control)
    finally:
        refs = ", ".join(control.ref for control in done)
        step.done = f"Set {refs}.{remarks}" if done else "No field was set."
        if rest := ", ".join(quoted(ref, 20)[1:-1] for ref, _ in fields[len(done) :]):
            step.unfinished = (
                f"Stopped at field {len(done) + 1}. Not set, or not confirmed: {rest}."
            )
    await _check_they_stayed(step, {control.world for control in done})
