"""What the audit may keep of an address or a summary. In doubt, it keeps less."""

import json
import re
from collections.abc import Mapping
from itertools import islice, pairwise
from typing import NamedTuple
from urllib.parse import SplitResult, unquote, urlsplit

HIDDEN = "***"
MAX_TEXT = 200
MAX_PARTS = 30

_NAMED_SCHEMES = frozenset(
    {"about", "blob", "chrome", "chrome-error", "data", "devtools", "file", "ftp", "javascript"}
    | {"mailto", "tel", "view-source", "ws", "wss"}
)
_HOST = re.compile(r"[\w.-]{1,253}|[0-9a-f:.]{2,45}")
_WITHOUT_SCHEME = re.compile(r"(?:localhost|[\w-]+(?:\.[\w-]+)+)(?::[0-9]+)?(?:[/?#]|$)")
_SEPARATORS = re.compile(r"[-_.,:()\[\] ]+")
_WORD = re.compile(r"[a-z]+|[A-Z]{1,10}|(?:[a-z]{2,12})?(?:[A-Z][a-z]{2,12}){1,2}")
_NUMBERED = re.compile(r"[0-9]{1,5}|[A-Za-z]{1,8}[0-9]{1,3}|[0-9]{1,2}[a-z]{1,2}")
_UNSPEAKABLE = re.compile(r"[b-df-hj-np-tv-xz]{6}|[a-f]{8}", re.IGNORECASE)
_ANNOUNCES_SECRET = re.compile(r"(?:token|secret|key|password|otp|invite|reset|verify)s?$", re.I)


class Address(NamedTuple):
    url: str
    site: str = ""


def redact_url(url: str) -> Address:
    """Drops credentials, query values, the fragment and token-like path segments."""
    if url in ("", "about:blank"):
        return Address(url)
    if _WITHOUT_SCHEME.match(url):
        whole, site = redact_url(f"http://{url}")
        return Address(whole.removeprefix("http://") if site else HIDDEN, site)
    try:
        # Chrome reads a backslash as a slash, so this is the host that it would reach.
        parts = urlsplit(url.strip().replace("\\", "/").replace(" ", "%20"))
        if parts.scheme in ("http", "https"):
            return _web_address(parts)
    except ValueError:
        return Address(HIDDEN)
    return Address(f"{parts.scheme}:{HIDDEN}" if parts.scheme in _NAMED_SCHEMES else HIDDEN)


def _web_address(parts: SplitResult) -> Address:
    site = parts.hostname or ""
    if not _HOST.fullmatch(site):
        return Address(f"{parts.scheme}:{HIDDEN}")
    host = f"[{site}]" if ":" in site else site
    port = "" if parts.port is None else f":{parts.port}"
    return Address(f"{parts.scheme}://{host}{port}{_path(parts.path)}{_query(parts.query)}", site)


def _path(path: str) -> str:
    return "".join(
        "/" + (HIDDEN if segment and _is_secret(segment, before) else segment)
        for before, segment in pairwise(path.split("/", MAX_PARTS))
    )


def _is_secret(segment: str, before: str) -> bool:
    return bool(_ANNOUNCES_SECRET.search(before)) or not _reads_as_words(segment)


def _query(query: str) -> str:
    pairs = (pair.partition("=") for pair in query.split("&", MAX_PARTS) if pair)
    # What has no value may itself be one, and so may base64, which ends in "=".
    kept = [
        f"{name}={HIDDEN}" if value.strip("=") and _reads_as_words(name) else HIDDEN
        for name, _, value in pairs
    ]
    return "?" + "&".join(kept) if kept else ""


def _reads_as_words(part: str) -> bool:
    if len(part) > 80:
        return False
    words = [word for word in _SEPARATORS.split(unquote(part)) if word]
    others = [word for word in words if not _is_word(word)]
    mixed = sum(not word.isdigit() for word in others)
    return (
        all(map(_NUMBERED.fullmatch, others))
        and mixed <= (1 if len(words) <= 2 or part.islower() else 0)
        and sum(map(len, others)) <= 10
    )


def _is_word(word: str) -> bool:
    if len(word) > 15 or not word.isascii():
        return len(word) <= 15 and word.isalpha()
    return bool(_WORD.fullmatch(word)) and not _UNSPEAKABLE.search(word)


def storable(text: str) -> str:
    """Bounded, and free of what a database or a terminal would choke on."""
    text = text[:MAX_TEXT]
    return text if text.isprintable() else "".join(c if c.isprintable() else "\ufffd" for c in text)


def redact_summary(summary: Mapping[str, object]) -> str:
    """JSON, with long values cut and every value whose name ends in `url` redacted."""
    return json.dumps(_redacted(summary), ensure_ascii=False)


def _redacted(value: object, name: str = "") -> object:
    if isinstance(value, Mapping):
        return {storable(str(key)): _redacted(item, str(key)) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_redacted(item, name) for item in islice(value, MAX_TEXT)]
    if value is None or isinstance(value, int):
        return value
    if isinstance(value, float) and value - value == 0:  # JSON has no NaN or infinity.
        return value
    return redact_url(str(value)).url if name.endswith("url") else storable(str(value))
