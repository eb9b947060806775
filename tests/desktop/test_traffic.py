"""The proxy's filter, by example and by seeded fuzzing."""

import gzip
import json
import posixpath

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from browser_plugin.web.desktop import traffic

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=400)

VIEWING = [
    "START_VIDEO",
    "STOP_VIDEO",
    "REQUEST_KEYFRAME",
    "CLIENT_FRAME_ACK 7",
    "CLIENT_FRAME_ACK 7 0.5",
]
INPUT = ["kd,97", "ku,97", "kr", "kh,97,98", "m,10,20,1,0", "m2,-1,2,0,0,5", "p,1", "co,end,日本"]
NEVER = [
    *("cmd,true", "cw,aGk=", "cr", "cb,image/png,AA==", "cws,2", "REQUEST_CLIPBOARD", "js,c,0"),
    *("r,640x480", "s,192", "FILE_UPLOAD_START:a:1", "START_AUDIO", "_gz,1", "kd,97\ncmd,true"),
    *(b"\x01file", b"\x02microphone", b"\x05" + gzip.compress(b"kd,97"), b"START_VIDEO"),
]

pieces = st.sampled_from([*VIEWING, *INPUT, *NEVER[:12], "SETTINGS,", "{}", ",", " ", "\n", "٣"])
spliced = st.lists(pieces | st.text(max_size=3), max_size=4).map("".join)


def admitted(message, gate_open):
    return traffic.Inbound().admit(message, gate_open=gate_open)


def verb(message):
    """As Selkies reads it."""
    return message.split(",")[0].split(" ")[0]


@pytest.mark.parametrize("gate_open", [False, True])
def test_viewing_always_passes_input_only_through_the_gate_and_the_rest_never(gate_open):
    passed = [message for message in [*VIEWING, *INPUT, *NEVER] if admitted(message, gate_open)]
    assert passed == VIEWING + INPUT * gate_open


@seeded
@given(spliced | st.binary(), st.booleans())
def test_nothing_gets_through_under_another_verb(message, gate_open):
    if passed := admitted(message, gate_open):
        assert verb(passed) in map(verb, ["SETTINGS", *VIEWING, *INPUT * gate_open])
        assert gate_open or not traffic.acts(passed)


names = ["encoder", "displayId", "manual_width", "initialClientWidth", "enable_binary_clipboard"]
anything = st.recursive(st.none() | st.integers() | st.floats() | st.text(), st.lists, max_leaves=3)


@seeded
@given(st.dictionaries(st.sampled_from(names) | st.text(), anything) | anything)
def test_settings_can_change_the_picture_and_never_the_screen(asked):
    if passed := admitted(f"SETTINGS,{json.dumps(asked)}", gate_open=True):
        sent = json.loads(passed.removeprefix("SETTINGS,"))
        assert (sent["displayId"], sent["initialClientWidth"]) == ("primary", 1280)
        assert not {"manual_width", "enable_binary_clipboard"} & sent.keys()


def test_the_devtools_chords_stop_here_and_their_letters_do_not():
    inbound = traffic.Inbound()
    keys = ["kd,65481", "kd,73", "kd,65507", "kd,99", "kd,65505", "kd,73", "kd,106", "kr", "kd,73"]
    stopped = [n for n, key in enumerate(keys) if not inbound.admit(key, gate_open=True)]
    assert stopped == [0, 5, 6]


@seeded
@given(
    st.lists(
        st.sampled_from(
            ["assets", "codecs", "api", "status", "upload", "..", ".", "", "%2e", "a.js"]
        )
        | st.text(max_size=2),
        max_size=5,
    ).map("/".join)
)
def test_no_path_leaves_the_list(path):
    if path and traffic.is_served(path):
        assert path == posixpath.normpath(path)
        assert path == "api/status" or path.startswith(("assets/", "codecs/"))
        assert not set(path) & set("%?#\\\n ")


def test_only_the_picture_comes_out():
    kept = [b"\x03jpeg", b"\x04video", "MODE websockets", '{"type": "server_settings"}']
    dropped = [b"\x01audio", b"\x05gzip", b"", "clipboard,aGk=", "clipboard_start,9", "print_job,1"]
    assert list(filter(traffic.reaches_human, kept + dropped)) == kept
