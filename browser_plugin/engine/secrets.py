"""Keeps the values of secret fields out of results, when a page or an address repeats them."""

import json
import re
from collections.abc import Iterable
from urllib.parse import quote, quote_plus

MASK = "•••"
MOST_KEPT = 50

_PARAMETER = re.compile(
    r"([?&#;][\w.%-]*?(?:password|passwd|passcode|pwd|otp|cv[cv]|card_?(?:number|num)|secret)\w*=)"
    r"[^&#\s]+",
    re.IGNORECASE,
)
_USER_INFO = re.compile(r"(?<=://)[^/?#]*@")


def _is_distinctive(value: str) -> bool:
    """Masking a short or plain word would garble the page, and give the word away by its gaps."""
    return len(value) > 8 or (len(value) >= 6 and not value.isalpha())


class Secrets:
    def __init__(self) -> None:
        self._values: dict[str, None] = {}
        self._spellings: list[str] = []

    def learn(self, values: Iterable[str]) -> None:
        new = [value for value in values if value and value not in self._values]
        if not new:
            return
        self._values = dict.fromkeys([*self._values, *new][-MOST_KEPT:])
        spellings = {
            spelling
            for value in filter(_is_distinctive, self._values)
            for spelling in (value, json.dumps(value, ensure_ascii=False)[1:-1], *_encoded(value))
        }
        self._spellings = sorted(spellings, key=len, reverse=True)

    def mask(self, text: str) -> str:
        for spelling in self._spellings:
            text = text.replace(spelling, MASK)
        return text

    def mask_url(self, url: str) -> str:
        url = _PARAMETER.sub(rf"\1{MASK}", _USER_INFO.sub("", self.mask(url), count=1))
        for value in self._values:
            for spelling in _encoded(value) if len(value) > 2 else ():
                url = re.sub(rf"={re.escape(spelling)}(?=[&#]|$)", f"={MASK}", url)
        return url


def _encoded(value: str) -> tuple[str, str]:
    """As a form and as `encodeURIComponent` write it."""
    return quote_plus(value, safe="*").replace("~", "%7E"), quote(value, safe="!*'()")
