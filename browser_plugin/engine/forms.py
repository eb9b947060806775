"""Setting fields, and checking that they took their values."""

from collections.abc import Sequence
from contextlib import suppress

from browser_plugin.engine import keyboard, keys, pointer
from browser_plugin.engine.cdp import Json, ProtocolError
from browser_plugin.engine.errors import BrowserError
from browser_plugin.engine.frame import Control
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


async def _click(step: Step, control: Control, point: pointer.Point) -> None:
    await control.world.call("guardField")
    await pointer.press(step.tab, point)
    await pointer.check_landing(step, control.world)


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
        await _click(step, control, point)
        await control.world.call("focusField")
    if field["heard"] and not field["line"]:
        # An editor keeps a selection of its own, which only its keys change.
        await step.tab.input("dispatchKeyEvent", *keys.pressed("Control+a"))
    if text or field["value"]:
        await keyboard.enter_text(
            step.tab, control.world, text, heard=field["heard"], line=field["line"]
        )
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
        await _click(step, control, point)
    return wanted


async def _enter(step: Step, control: Control, field: Json, value: Value) -> str:
    """Gives what the field should then hold."""
    point = await in_viewport(control.frame, field["point"], control.ref)
    if field["kind"] == "select":
        labels = value if isinstance(value, list) else [_text(control, value)]
        return str(await control.world.call("choose", labels))
    if field["kind"] == "picker":
        await control.world.call("pick", wanted := _text(control, value).strip())
        return wanted
    enter = _write if field["kind"] == "text" else _toggle
    return await enter(step, control, field, point, _text(control, value))


async def _set(step: Step, control: Control, value: Value) -> str:
    """Sets one field. Gives a remark if it now holds something other than was asked."""
    field = await control.world.call("openField", control.target)
    step.unfinished, remark = f"Setting {control.ref} was begun, and not confirmed.", ""
    try:
        wanted = await _enter(step, control, field, value)
        with suppress(ProtocolError):  # The value took the page elsewhere.
            remark = await _read_back(step, control, field["value"], wanted)
    except BrowserError as error:
        if error.code in _CLEAN_REFUSALS:
            step.unfinished = ""
        raise
    step.unfinished = ""
    return remark


async def _read_back(step: Step, control: Control, before: str, wanted: str) -> str:
    now = await control.world.call("readField")
    if now["value"] != wanted:
        await settle(step.tab)
        now = await control.world.call("readField")
    if now["value"] == wanted:
        return ""
    holds = "another value" if now["secret"] else quoted(now["value"], 200)
    if now["value"] == before and not now.get("consumed"):
        raise BrowserError(
            "value_refused", f"{control.ref} did not take the value, and still holds {holds}."
        )
    moved = ", and the page moved the focus on" if now.get("focused") is False else ""
    return f" {control.ref} now holds {holds}, which differs from what was entered{moved}."


async def type_text(step: Step, ref: str, text: str, submit: bool) -> None:
    control = step.control(ref)
    remark = await _set(step, control, text)
    step.done = f"{'Typed into' if text else 'Cleared'} {control.ref}.{remark}"
    if submit:
        step.done += " Pressed Enter."
        await step.tab.input("dispatchKeyEvent", *keys.pressed("Enter"))


async def fill(step: Step, fields: Sequence[tuple[str, Value]]) -> None:
    done: list[str] = []
    remarks = ""
    for index, (ref, value) in enumerate(fields):
        rest = ", ".join(quoted(one, 20)[1:-1] for one, _ in fields[index:])
        try:
            control = step.control(ref)
            remarks += await _set_in_turn(step, control, value)
        except BaseException:
            step.done = f"Set {', '.join(done)}.{remarks}" if done else "No field was set."
            step.unfinished = f"Stopped at field {index + 1}. Not set, or not confirmed: {rest}."
            raise
        done.append(control.ref)
    step.done = f"Set {', '.join(done)}.{remarks}"


async def _set_in_turn(step: Step, control: Control, value: Value) -> str:
    """An earlier field may still be fetching this one's choices, as a country does its cities."""
    if control.target["role"] in ("combobox", "listbox") and await control.world.call("isBusy"):
        await settle(step.tab)
    return await _set(step, control, value)
