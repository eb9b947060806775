"""The keyboard: single keys, and text as a person would enter it."""

import asyncio
import re
from functools import partial

from browser_plugin.engine import keys
from browser_plugin.engine.cdp import Json
from browser_plugin.engine.frame import Frame, World
from browser_plugin.engine.frames import within_patience
from browser_plugin.engine.step import Step
from browser_plugin.engine.tab import Tab

#: Keys sent without waiting for each other. A Pause takes effect between bursts.
BURST = 16
#: A person pastes a longer text, and so do we, up to its last key. A key costs Chrome about a
#: millisecond, but masks, lists of tags and terminals act on each, so only prose is pasted early.
LONGEST_TYPED, LONGEST_TYPED_PROSE = 1000, 50
#: Chrome's time to insert a text grows with the square of its lines, so more go by paste.js.
MOST_LINES_INSERTED = 100

# As a key, a tab would leave the field. Emoji have no key.
_KEYLESS = re.compile(r"([\x00-\x1f\U00010000-\U0010ffff\u200d\ufe0f]+)")


async def press_key(step: Step, chord: str) -> None:
    events = keys.pressed(chord)
    step.done = "Pressed."
    await step.tab.input("dispatchKeyEvent", *events)
    if keys.parse(chord)[1].key == "Tab" and not step.tab.activity.arriving:
        worlds = step.tab.frames.worlds()
        found = await asyncio.gather(
            *(w.call("focusedNumber") for w in worlds), return_exceptions=True
        )
        for world, number in zip(worlds, found, strict=True):
            if isinstance(number, int):
                step.done = f"Pressed. The focus is on {world.prefix}{number}."


async def _taking_lines(frame: Frame) -> World | None:
    world = await frame.world()
    return world if await world.call("takesLines") else None


async def insert(tab: Tab, text: str) -> None:
    """Puts text in at the caret, all at once."""
    text = re.sub(r"\r\n?", "\n", text)
    if text.count("\n") > MOST_LINES_INSERTED:
        found = await asyncio.gather(
            *(within_patience(frame, partial(_taking_lines, frame)) for frame in tab.frames)
        )
        if world := next(filter(None, found), None):
            await tab.work(world, "paste", text)
            return
    await tab.input("insertText", {"text": text})


async def _strike(tab: Tab, text: str) -> None:
    await tab.input("dispatchKeyEvent", *(event for one in text for event in keys.typed(one)))


def _last_key(text: str) -> int:
    *before, tail = _KEYLESS.split(text)
    return max(len(text) - (0 if tail else len(before[-1])) - 1, 0)


async def enter_text(tab: Tab, world: World, text: str, field: Json) -> None:
    """Enters text over the selection of a field, as `openField` described it."""
    if not text:
        return await tab.input("dispatchKeyEvent", *keys.pressed("Delete"))
    if "\n" in text:
        # As a key, Enter could send a form or indent. Chrome leaves the caret short of the end.
        await insert(tab, text)
        return await tab.input("dispatchKeyEvent", *keys.pressed("Control+End"))
    if not field["heard"]:
        return await insert(tab, text)
    longest = LONGEST_TYPED if field["line"] or field["editor"] else LONGEST_TYPED_PROSE
    if len(text) > longest and (last := _last_key(text)):
        await insert(tab, text[:last])
        text = text[last:]
    # One-line fields may reformat or move the focus a moment after a key. The first key shows
    # whether this page does, and if so each key gives it that moment.
    careful, typed = field["line"], ""
    for index, run in enumerate(_KEYLESS.split(text)):
        if index % 2:
            await insert(tab, run)
            continue
        while run:
            size = 1 if careful else BURST
            await _strike(tab, run[:size])
            typed, run = typed + run[:size], run[size:]
            careful = careful and bool(run) and await world.call("afterKey", typed)
