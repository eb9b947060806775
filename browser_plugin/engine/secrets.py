"""Keeps the values of secret fields out of results, when a page or an address repeats them."""

import json
import re
from collections.abc import Iterable, Iterator
from urllib.parse import quote, quote_plus

MASK = "•••"
MOST_KEPT = 50
LONGEST = 4000
#: A value that was cut short is still masked, if this many of its characters are there.
RECOGNISABLE = 24

_PARAMETER = re.compile(
    r"([?&#;][\w.%-]*?(?:password|passwd|passcode|pwd|otp|cv[cv]|card_?(?:number|num)|secret)\w*=)"
    r"[^&#\s]+",
    re.IGNORECASE,
)
_USER_INFO = re.compile(r"(?<=://)[^/?#]*@")


def _is_distinctive(value: str) -> bool:
    """Masking a short or plain word would garble the page, and give the word away by its gaps."""
    return len(value) > 8 or (len(value) >= 6 and not value.isalpha())


def _spellings(value: str) -> Iterator[str]:
    """Patterns for a value as a page, a JSON string or an address may write it."""
    digits = re.sub(r"[ -]", "", value)
    if digits.isdecimal():
        yield r"[\s-]{0,3}".join(digits)
    for text in (value, json.dumps(value, ensure_ascii=False)[1:-1], *_encoded(value)):
        yield r"\s+".join(map(re.escape, text.split())) or re.escape(text)
    if len(value) > RECOGNISABLE:
        yield re.escape(value[:RECOGNISABLE]) + r'[^\s"\\]*'


class Secrets:
    def __init__(self) -> None:
        self._values: dict[str, None] = {}
        self._pattern: re.Pattern[str] | None = None

    def learn(self, values: Iterable[str]) -> None:
        new = [value[:LONGEST] for value in values if value and value[:LONGEST] not in self._values]
        if not new:
            return
        self._values = dict.fromkeys([*self._values, *new][-MOST_KEPT:])
        longest_first = sorted(filter(_is_distinctive, self._values), key=len, reverse=True)
        patterns = dict.fromkeys(one for value in longest_first for one in _spellings(value))
        self._pattern = re.compile("|".join(patterns), re.IGNORECASE) if patterns else None

    def mask(self, text: str) -> str:
        return self._pattern.sub(MASK, text) if self._pattern else text

    def mask_url(self, url: str) -> str:
        url = _PARAMETER.sub(rf"\1{MASK}", _USER_INFO.sub("", self.mask(url), count=1))
        for value in self._values:
            for spelling in _encoded(value) if len(value) > 2 else ():
                url = re.sub(rf"={re.escape(spelling)}(?=[&#]|$)", f"={MASK}", url)
        return url


def _encoded(value: str) -> tuple[str, str]:
    """As a form and as `encodeURIComponent` write it."""
    return quote_plus(value, safe="*").replace("~", "%7E"), quote(value, safe="!*'()")
