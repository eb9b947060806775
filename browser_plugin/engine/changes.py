"""What differs between two observations of one document, in time linear in their size."""

import re
from collections import Counter

from browser_plugin.engine import notation
from browser_plugin.engine.observation import BEHIND_MODAL, MODAL

LONG_LINE = 1000
MOST_GONE = 400


def _units(text: str) -> list[str]:
    lines = text.split("\n")
    if max(map(len, lines)) <= LONG_LINE:
        return lines
    return [unit for line in lines for unit in _pieces(line)]


def _pieces(line: str) -> list[str]:
    if len(line) <= LONG_LINE:
        return [line]
    return [piece for piece in re.split(r'(?=\[[a-z]+\d+ [a-z]+ ")', line) if piece]


def _trimmed(old: list[str], new: list[str]) -> tuple[list[str], list[str]]:
    shortest = min(len(old), len(new))
    head = next((i for i in range(shortest) if old[i] != new[i]), shortest)
    tail = next((i for i in range(shortest - head) if old[~i] != new[~i]), shortest - head)
    return old[head : len(old) - tail], new[head : len(new) - tail]


def _sorted_out(lines: list[str], others: list[str]) -> tuple[list[str], list[tuple[int, str]]]:
    """The lines that the others have too, and the rest, each with how many of those precede it."""
    available = Counter(others)
    kept: list[str] = []
    own = []
    for line in lines:
        if available[line]:
            available[line] -= 1
            kept.append(line)
        else:
            own.append((len(kept), line))
    return kept, own


def _blocked_apart(text: str) -> tuple[str, str]:
    modal, marked, rest = text.partition(f"\n{BEHIND_MODAL}\n")
    return (modal, rest) if marked and text.startswith(MODAL) else ("", text)


def _difference(before: str, after: str) -> tuple[list[str], list[str]]:
    old, new = _trimmed(_units(before), _units(after))
    old_kept, removed = _sorted_out(old, new)
    new_kept, added = _sorted_out(new, old)
    # A line has only changed if its refs, or without any its place, are among the new lines'.
    refs = notation.controls("\n".join(line for _, line in added))
    places = Counter(place for place, line in added if not notation.controls(line))
    words = {notation.plain(line) for _, line in added} if removed else set()
    gone = []
    for place, line in removed:
        own = notation.controls(line)
        places[place] -= not own
        unmatched = refs.keys().isdisjoint(own) if own else places[place] < 0
        if unmatched and notation.plain(line) not in words:
            gone.append(line)
    came = new if old_kept != new_kept else [line for _, line in added]
    return [line for line in came if line], [line for line in gone if line]


def describe(before: str, after: str) -> str:
    if before == after:
        return ""
    (old_modal, old), (new_modal, new) = _blocked_apart(before), _blocked_apart(after)
    came, gone = _difference(old, new)
    if new_modal:
        modal_came, modal_gone = _difference(old_modal, new_modal)
        came, gone = modal_came + ([BEHIND_MODAL, *came] if came else []), modal_gone + gone
    parts = ["The modal dialog closed."] if old_modal and not new_modal else []
    if words := " / ".join(filter(str.strip, map(notation.plain, gone[:MOST_GONE]))):
        parts.append(f"Gone: {notation.quoted(words, MOST_GONE)}")
    return "\n".join(parts + (["Now:", *came] if came else []))
