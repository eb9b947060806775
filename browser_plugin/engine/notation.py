"""How a control is written in an observation, and how page text is kept from imitating one."""

import json
import re

# The marks of js/isolated/layout.js.
CONTROL, FRAME, VIEWPORT = "\x01", "\x02", "\x03"

_STRING = r'"[^"\\\n]*(?:\\.[^"\\\n]*)*"'
_IMITATION = re.compile(r'\[(\s*[\w-]+\s+[\w-]+\s+)"')
_HEAD = re.compile(rf"\[([a-z]+\d+) ([a-z]+) ({_STRING})")
_WHOLE = re.compile(rf'{_HEAD.pattern}((?:[^\]"\n]|{_STRING})*)\]')
_SHOWN_STATE = re.compile(rf"(?:value|text)=({_STRING})")


def escape(text: str) -> str:
    return _IMITATION.sub(r'\\[\1\\"', text)


def quoted(text: str, most: int = 500) -> str:
    """A page's words as one JSON string."""
    cut = text if len(text) <= most else text[: most - 1] + "…"
    return json.dumps(cut.strip(), ensure_ascii=False)


def controls(text: str) -> dict[str, tuple[str, str]]:
    """Each ref in a text, with its role and its name, the latter still as JSON."""
    return {ref: (role, name) for ref, role, name in _HEAD.findall(text)}


def plain(text: str) -> str:
    """The text as a person would read it: each control is only its name and its value."""

    def words(control: re.Match[str]) -> str:
        strings = (control[3], *_SHOWN_STATE.findall(control[4]))
        return " ".join(
            json.loads(one, strict=False) if "\\" in one else one[1:-1] for one in strings
        )

    return _WHOLE.sub(words, text)


def safe_cut(text: str, start: int, end: int) -> int:
    """The best place up to `end` to stop: a line's end, else a gap that is outside any control."""
    if end >= len(text):
        return len(text)
    line = text.rfind("\n", start, end + 1) + 1
    if line > start + (end - start) * 0.7:
        return line
    for control in _WHOLE.finditer(text, max(line, start), end + 20_000):
        if control.start() >= end:
            break
        if control.end() > end:
            return control.start() if control.start() > start else end
    gap = text.rfind(" ", max(start, end - 40), end) + 1
    return gap if gap and "]" not in text[gap:end] else end
