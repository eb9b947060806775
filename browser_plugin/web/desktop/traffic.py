"""What may pass between a Human's browser and the container's Selkies. Decisions only."""

import re
from contextlib import suppress

import orjson

from browser_plugin.engine.targets import flags

LONGEST = 8192

_NAME = r"[\w-]+(?:\.[\w-]+)*"
_PATHS = re.compile(rf"|manifest\.json|api/status|(?:assets|codecs)(?:/{_NAME}){{1,3}}", re.ASCII)
#: Selkies 1 and 2.
SOCKET_PATHS = ("websockets", "api/websockets")

_NUMBER = r"-?\d{1,10}"
_VIEWING = re.compile(
    r"START_VIDEO|STOP_VIDEO|REQUEST_KEYFRAME|CLIENT_FRAME_ACK(?: -?[\d.]{1,24}){1,3}", re.ASCII
)
_INPUT = re.compile(
    rf"k[du],{_NUMBER}|kr|kh(?:,{_NUMBER})*|m2?(?:,{_NUMBER}){{4,5}}|p,[01]|co,end,.*",
    re.ASCII | re.DOTALL,
)
_MOVEMENT = re.compile(rf"m2?,{_NUMBER},{_NUMBER},0,.*|k[uhr].*|p,.")
#: The rest could resize the screen, add one, or change the keyboard under the Bots.
_PICTURE_SETTINGS = frozenset(
    {"encoder", "encoderFallback", "framerate", "jpeg_quality", "video_crf", "h264_crf", "tabId"}
)
_SCREEN = {
    "displayId": "primary",
    "initialClientWidth": flags.WINDOW_WIDTH,
    "initialClientHeight": flags.WINDOW_HEIGHT,
}
#: Lets go of every key and button.
RELEASE = ("kr", "m2,0,0,0,0")

#: A frame's first byte: H.264 in Selkies 1, JPEG stripes, and video stripes.
_VIDEO = (b"\0", b"\3", b"\4")
_SWITCHED_OFF = re.compile(r"clipboard|print|file|upload|download|mic|webcam|gamepad|_gz", re.I)

# X11 keysyms.
_CONTROL, _SHIFT, _F12 = {0xFFE3, 0xFFE4}, {0xFFE1, 0xFFE2}, 0xFFC9
_DEVTOOLS_LETTERS = set(b"ijcIJC")


def is_served(path: str) -> bool:
    return bool(_PATHS.fullmatch(path))


def reaches_human(message: str | bytes) -> bool:
    if isinstance(message, bytes):
        return message.startswith(_VIDEO)
    return not _SWITCHED_OFF.match(message)


def acts(message: str) -> bool:
    """Whether a message that was let in could change a page, as pointing alone does not."""
    return bool(_INPUT.fullmatch(message) and not _MOVEMENT.fullmatch(message))


class Inbound:
    """One socket's messages on their way to the container."""

    def __init__(self) -> None:
        self._held: set[int] = set()

    def admit(self, message: str | bytes, *, gate_open: bool) -> str | None:
        # Binary frames carry uploads, the microphone, and any other message gzipped.
        if isinstance(message, bytes) or len(message) > LONGEST:
            return None
        if message.startswith("SETTINGS,"):
            return _picture_settings(message.removeprefix("SETTINGS,"))
        if _VIEWING.fullmatch(message):
            return message
        if gate_open and _INPUT.fullmatch(message) and not self._opens_devtools(message):
            return message
        return None

    def release(self) -> tuple[str, ...]:
        self._held.clear()
        return RELEASE

    def _opens_devtools(self, message: str) -> bool:
        verb, _, argument = message.partition(",")
        if verb == "kr":
            self._held.clear()
        elif verb == "ku":
            self._held.discard(int(argument))
        elif verb == "kd":
            key = int(argument)
            self._held |= {key} & (_CONTROL | _SHIFT)
            # Selkies presses Shift by itself for a capital.
            shifted = self._held & _SHIFT or key < ord("a")
            return key == _F12 or bool(
                key in _DEVTOOLS_LETTERS and self._held & _CONTROL and shifted
            )
        return False


def _picture_settings(payload: str) -> str | None:
    with suppress(orjson.JSONDecodeError):
        if isinstance(asked := orjson.loads(payload), dict):
            plain = {k: v for k, v in asked.items() if isinstance(v, str | int | float)}
            kept = {name: plain[name] for name in _PICTURE_SETTINGS & plain.keys()}
            return f"SETTINGS,{orjson.dumps(kept | _SCREEN).decode()}" if kept else None
    return None
