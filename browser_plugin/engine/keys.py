"""A US keyboard, as the events that its keys send."""

import sys
from string import ascii_uppercase
from typing import NamedTuple

from browser_plugin.engine.cdp import Json
from browser_plugin.engine.errors import BrowserError

MODIFIERS = {"Alt": 1, "Control": 2, "Meta": 4, "Shift": 8}
SHIFT = MODIFIERS["Shift"]


class Key(NamedTuple):
    key: str
    code: str
    number: int
    text: str = ""
    shifted: bool = False


_NAMED = {
    "Backspace": 8, "Tab": 9, "Pause": 19, "CapsLock": 20, "Escape": 27, "PageUp": 33,
    "PageDown": 34, "End": 35, "Home": 36, "ArrowLeft": 37, "ArrowUp": 38, "ArrowRight": 39,
    "ArrowDown": 40, "Insert": 45, "Delete": 46, "ContextMenu": 93,
    **{f"F{number}": 111 + number for number in range(1, 13)},
}  # fmt: skip
_PRINTABLE = [
    *((letter.lower() + letter, f"Key{letter}", ord(letter)) for letter in ascii_uppercase),
    *((f"{digit}{sign}", f"Digit{digit}", 48 + digit) for digit, sign in enumerate(")!@#$%^&*(")),
    (";:", "Semicolon", 186), ("=+", "Equal", 187), (",<", "Comma", 188), ("-_", "Minus", 189),
    (".>", "Period", 190), ("/?", "Slash", 191), ("`~", "Backquote", 192),
    ("[{", "BracketLeft", 219), ("\\|", "Backslash", 220), ("]}", "BracketRight", 221),
    ("'\"", "Quote", 222), (" ", "Space", 32),
]  # fmt: skip
_SHIFTED = {pair[0]: pair[-1] for pair, _, _ in _PRINTABLE}
KEYS = {
    **{name: Key(name, name, number) for name, number in _NAMED.items()},
    **{
        name: Key(name, f"{name}Left", number)
        for name, number in {"Shift": 16, "Control": 17, "Alt": 18, "Meta": 91}.items()
    },
    **{
        sign: Key(sign, code, number, sign, bool(index))
        for pair, code, number in _PRINTABLE
        for index, sign in enumerate(pair)
    },
    "Enter": Key("Enter", "Enter", 13, "\r"),
}
_SPELLINGS = {name.lower(): name for name in KEYS if len(name) > 1} | {
    "ctrl": "Control", "cmd": "Meta", "command": "Meta", "option": "Alt", "esc": "Escape",
    "return": "Enter", "del": "Delete", "space": " ", "spacebar": " ", "up": "ArrowUp",
    "down": "ArrowDown", "left": "ArrowLeft", "right": "ArrowRight", "plus": "+",
    "controlormeta": "Control",
}  # fmt: skip
# On macOS these belong to the system's menus and not to Chrome, so they must be named.
_COMMANDS = {"a": "selectAll", "z": "undo", "Z": "redo", "y": "redo", "End": "moveToEndOfDocument"}


def _key(name: str) -> Key:
    if len(name) == 1:
        return KEYS.get({"\n": "Enter", "\t": "Tab"}.get(name, name)) or Key(name, "", 0, name)
    if known := _SPELLINGS.get(name.lower().replace("_", "").replace(" ", "")):
        return KEYS[known]
    raise BrowserError(
        "invalid_arguments",
        "That is not a key. Give one character, a name such as Enter, Tab, Escape or ArrowDown, "
        "or a chord such as Control+A. For text, use browser_type.",
    )


def modifier(name: str) -> Key:
    key = KEYS.get(_SPELLINGS.get(name.strip().lower(), ""))
    if not key or key.key not in MODIFIERS:
        raise BrowserError("invalid_arguments", "The modifiers are Alt, Control, Meta and Shift.")
    return key


def parse(chord: str) -> tuple[list[Key], Key]:
    """The modifiers and the key of a chord such as `Control+Shift+K`."""
    *held, last = (chord.strip() or chord[:1]).split("+")
    if not last.strip() and held:
        held, last = held[:-1], "+"
    modifiers, key = [modifier(name) for name in held], _key(last.strip() or last)
    if modifiers and key.text.isascii() and key.text.isalpha():
        key = KEYS[key.text.lower()]
    if KEYS["Shift"] in modifiers and key.key in _SHIFTED:
        key = KEYS[_SHIFTED[key.key]]
    return modifiers, key


def _event(kind: str, key: Key, modifiers: int) -> Json:
    return {
        "type": kind,
        "key": key.key,
        "code": key.code,
        "windowsVirtualKeyCode": key.number,
        "modifiers": modifiers | (SHIFT if key.shifted else 0),
    }


def stroke(key: Key, modifiers: int = 0) -> list[Json]:
    down = _event("rawKeyDown", key, modifiers)
    if key.text and not modifiers & ~SHIFT:
        down |= {"type": "keyDown", "text": key.text}
    elif sys.platform == "darwin" and modifiers & 6 and key.key in _COMMANDS:
        down["commands"] = [_COMMANDS[key.key]]
    return [down, _event("keyUp", key, modifiers)]


def typed(character: str) -> list[Json]:
    return stroke(_key(character))


def pressed(chord: str) -> list[Json]:
    modifiers, key = parse(chord)
    downs, ups, held = [], [], 0
    for one in modifiers:
        ups.append(_event("keyUp", one, held))
        held |= MODIFIERS[one.key]
        downs.append(_event("rawKeyDown", one, held))
    return downs + stroke(key, held) + ups[::-1]
