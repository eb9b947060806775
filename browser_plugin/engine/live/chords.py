"""Which of a Human's keys reach a page: those that type, move and edit, and no others.

Chrome's own chords would open its windows and tools, or use the clipboard of the Host's machine.
"""

import sys

from browser_plugin.engine import keys
from browser_plugin.engine.cdp import Json
from browser_plugin.engine.live.messages import Key

ALT, CONTROL, META, SHIFT = (keys.MODIFIERS[name] for name in ("Alt", "Control", "Meta", "Shift"))

_MOVING = {"ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown", "Home", "End"}
_EDITING = _MOVING | {"Backspace", "Enter"}
_PAGING = {"Tab", "PageUp", "PageDown"}
_ALLOWED = {
    0: _EDITING | _PAGING | {"Delete", "Escape", "F2"},
    SHIFT: _EDITING | _PAGING,
    CONTROL: _EDITING | {"Delete", "a", "b", "i", "y", "z"},
    CONTROL | SHIFT: _MOVING | {"z"},
    ALT: {"ArrowUp", "ArrowDown", "Backspace", "Enter"},
}


def modifiers(held: int) -> int:
    """Command and Control mean the same, whichever systems the Human and Chrome are on."""
    primary = META if sys.platform == "darwin" else CONTROL
    return held & (ALT | SHIFT) | (primary if held & (CONTROL | META) else 0)


def _is_allowed(name: str, held: int) -> bool:
    chord = held & (ALT | SHIFT) | (CONTROL if held & (CONTROL | META) else 0)
    if len(name) == 1:
        return (
            name.isprintable() if chord in (0, SHIFT) else name.lower() in _ALLOWED.get(chord, ())
        )
    return name in ("Shift", "Control") or name in _ALLOWED.get(chord, ())


def stroke(message: Key) -> list[Json]:
    """The key's two events, down and up; or none, if it is not for the page."""
    name, held = message.key, message.modifiers
    if not _is_allowed(name, held):
        return []
    key = keys.KEYS.get(name) or keys.Key(name, "", 0, name)
    # Chrome tells a chord by its physical key, which must therefore be the one that was checked.
    code = message.code if len(name) == 1 and not held & ~SHIFT else ""
    return keys.stroke(key._replace(code=code or key.code, shifted=False), modifiers(held))
