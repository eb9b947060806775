"""Seeded fuzzing of what a viewer sends: first the reader and the chords, then the real socket."""

import json
import random

from hypothesis import given, settings
from hypothesis import strategies as st

from browser_plugin.engine.errors import BrowserError
from browser_plugin.engine.live import chords, messages
from tests.support.viewer import sees
from tests.viewer.pages import WITNESS

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=300)

POINT = {"x": 0.5, "y": 0.5}
GOOD = [
    *({"type": "mouse", "action": a, "count": 1, **POINT} for a in ("down", "move", "up")),
    *({"type": "touch", "action": a, **POINT} for a in ("down", "move", "up", "cancel")),
    *({"type": "key", "action": a, "key": "a", "code": "", "modifiers": 0} for a in ("down", "up")),
    {"type": "wheel", "dx": 0, "dy": 1, **POINT},
    {"type": "text", "text": "a"},
    {"type": "compose", "text": "a"},
    {"type": "lift"},
    {"type": "shown"},
    {"type": "show_tab", "tab": "t1"},
    {"type": "answer", "to": 1, "accept": True, "text": "0"},
]
ODD = [
    None,
    True,
    -1,
    0,
    1,
    15,
    1e308,
    float("nan"),
    10**30,
    "",
    "\0",
    "\ud800",
    "🙂",
    "F12",
    [],
    {},
]

values = st.recursive(
    st.sampled_from(ODD) | st.text() | st.floats(), lambda inner: st.lists(inner, max_size=2)
)


@st.composite
def bent(draw):
    message = draw(st.sampled_from(GOOD))
    return json.dumps(message | {draw(st.sampled_from([*message, "other"])): draw(values)})


@seeded
@given(bent() | st.text())
def test_a_message_is_either_read_within_its_bounds_or_refused_in_words(text):
    try:
        message = messages.parse(text)
    except BrowserError as error:
        refusal = error.code
    else:
        refusal = None
        assert 0 <= getattr(message, "x", 0) <= 1
        assert json.dumps(message.model_dump(), ensure_ascii=False, allow_nan=False).encode()
    assert refusal in (None, "invalid_arguments")


@seeded
@given(
    st.characters(codec="utf-8") | st.sampled_from([*"cCxXvVijIJ", "Insert", "Delete", "F12"]),
    st.sampled_from(["", "KeyC", "KeyV", "KeyA", "F12"]),
    st.integers(0, 15),
)
def test_no_stroke_is_a_clipboard_or_devtools_chord_whatever_its_code_claims(key, code, held):
    message = messages.Key(type="key", action="down", key=key, code=code, modifiers=held)
    for event in chords.stroke(message):
        assert event["windowsVirtualKeyCode"] not in (45, 123)
        assert not (event["key"] == "Delete" and held & chords.SHIFT)
        if held & (chords.CONTROL | chords.META):
            assert event["code"] not in ("KeyC", "KeyX", "KeyV", "KeyJ")
            assert not (event["code"] == "KeyI" and held & (chords.SHIFT | chords.ALT))


async def test_the_socket_outlives_a_storm_of_bent_messages(bot, site, watch):
    await bot.open(site.page(WITNESS))
    view, dice = await watch(bot), random.Random(5)
    logged = len(bot.host.log)
    await view.drive()
    for _ in range(400):
        message = dice.choice(GOOD)
        await view.socket.send(json.dumps(message | {dice.choice([*message]): dice.choice(ODD)}))
    for junk in (b"\0binary", "", "[" * 100_000):
        await view.socket.send(junk)
    await view.send("text", text="x" * (messages.MOST_CHARS + 1))
    await view.until(lambda: any("too long" in event.get("text", "") for event in view.events))
    await view.send("lift")
    await view.click(0.5, 0.5)
    await view.press("§")
    await sees(bot, "keyup:§")
    assert bot.host.log[logged:] == ""
