"""Fits a page's text to what was asked for: a stretch of it, or the lines that hold some words."""

import re
import zlib

from browser_plugin.engine import notation
from browser_plugin.engine.errors import BrowserError

DEFAULT_CHARS = 12_000
FOOTER_ROOM = 170
CONTEXT = 300
ANCHOR = 40


def _fingerprint(text: str, offset: int) -> int:
    return zlib.crc32(text[offset : offset + ANCHOR].encode()) % 10_000


def cursor_at(text: str, offset: int) -> str:
    return f"{offset}-{_fingerprint(text, offset)}"


def offset_of(cursor: str, text: str) -> int:
    """Where a cursor points, even if text has since come or gone above it."""
    found = re.fullmatch(r"(\d{1,9})(?:-(\d{1,4}))?", cursor.strip())
    if not found:
        raise BrowserError(
            "invalid_arguments", 'Give a cursor as an observation gave it, or "0" for the top.'
        )
    offset = int(found[1])
    if found[2] is None and offset <= len(text):
        return offset
    mark = int(found[2] or -1)
    if _fingerprint(text, offset) == mark and offset < len(text):
        return offset
    starts = [line.end() for line in re.finditer(r"\n", text)]
    near = sorted(starts, key=lambda start: abs(start - offset))[:200]
    for start in near:
        if _fingerprint(text, start) == mark:
            return start
    raise BrowserError(
        "stale_cursor", "The page has changed since that cursor. Observe again without it."
    )


def stretch(text: str, start: int, most: int, spent: int = 0) -> str:
    """The text from `start`. When it must be cut, it and what was `spent` stay within `most`."""
    if len(text) <= most and start == 0:
        return text
    room = max(most - spent - FOOTER_ROOM, most // 4)
    end = notation.safe_cut(text, start, start + room)
    above = f'({start} characters above: browser_observe with cursor="0".)\n' if start else ""
    below = (
        f'{len(text) - end} characters more: browser_observe with cursor="{cursor_at(text, end)}"'
    )
    shown = above + text[start:end].rstrip("\n")
    return f"{shown}\n({below}, or with find.)" if end < len(text) else shown


def _pattern(words: str) -> re.Pattern[str]:
    return re.compile(r"\s+".join(map(re.escape, words.split())), re.IGNORECASE)


def holds(text: str, words: str) -> bool:
    return bool(_pattern(words).search(notation.plain(text)))


def matching(text: str, words: str) -> str:
    """The lines that hold the words, each under the heading that it stands under."""
    pattern, found, heading = _pattern(words), [], ""
    for line in text.split("\n"):
        if pattern.search(line) or ("[" in line and pattern.search(notation.plain(line))):
            found += [heading] if heading and not line.startswith("#") else []
            found += _around(line, pattern)
            heading = ""
        elif line.startswith("#"):
            heading = line
    return "\n".join(found)


def _around(line: str, pattern: re.Pattern[str]) -> list[str]:
    if len(line) <= 4 * CONTEXT:
        return [line]
    pieces, end = [], 0
    for match in pattern.finditer(line):
        if match.end() > end:
            start = max(end, match.start() - CONTEXT)
            start = notation.safe_cut(line, end, start) if start > end else end
            end = notation.safe_cut(line, start, match.end() + CONTEXT)
            pieces.append(f"…{line[start:end]}…")
    return pieces or [line]
