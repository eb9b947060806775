"""Each tool is declared once: its reference, its validation and what the audit keeps."""

from pathlib import Path

import pytest

from browser_plugin.engine.errors import BrowserError
from browser_plugin.tools import catalog, reference


def test_the_reference_is_the_catalogs():
    page = Path(__file__).parents[2] / "docs" / "tools.md"
    assert page.read_text() == reference.markdown(catalog.listing()) + "\n"


@pytest.mark.parametrize(
    ("tool", "arguments", "kept"),
    [
        ("type", {"ref": "e1", "text": "héllo", "submit": True}, {"submit": True, "text_chars": 5}),
        ("fill", {"fields": [{"ref": "e1", "value": "abc"}]}, {"fields": 1, "text_chars": 3}),
        ("press_key", {"key": "x"}, {"text_chars": 1}),
        ("press_key", {"key": "Shift+x"}, {"text_chars": 1}),
        ("press_key", {"key": "ctrl+a"}, {"key": "Control", "text_chars": 1}),
        ("press_key", {"key": " shift + tab"}, {"key": "Shift+Tab"}),
        ("observe", {"find": "words", "ref": "words", "cursor": "words"}, {"find_chars": 5}),
        ("wait", {"gone": "words", "ms": 5}, {"ms": 5, "gone_chars": 5}),
        ("dialog", {"accept": True, "text": "words"}, {"accept": True, "text_chars": 5}),
        ("upload", {"path": "words"}, {}),
        ("tabs", {"action": " Select", "tab": "words"}, {"action": "select"}),
        ("click", {"ref": "words", "modifiers": "cmd"}, {"modifiers": ["Meta"]}),
    ],
)
def test_the_audit_keeps_no_words_of_a_bots(tool, arguments, kept):
    assert catalog.parse(f"browser_{tool}", arguments).summary() == kept


@pytest.mark.parametrize(
    ("tool", "arguments", "cause"),
    [
        ("click", {}, "either ref, or both x and y"),
        ("click", {"ref": "e1", "x": 1, "y": 1}, "either ref"),
        ("click", {"element": "e1"}, "element: Extra"),
        ("type", {"ref": "e1"}, "text: Field required"),
        ("observe", {"max_chars": 1_000_001}, "max_chars"),
        ("wait", {}, "give text, gone or ms"),
        ("tabs", {"action": "open"}, "give url"),
        ("press_key", {"key": "Hyper+a"}, "modifiers are"),
    ],
)
def test_wrong_arguments_are_named(tool, arguments, cause):
    with pytest.raises(BrowserError, match=cause) as refused:
        catalog.parse(f"browser_{tool}", arguments)
    assert refused.value.code == "invalid_arguments"
