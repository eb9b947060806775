"""The keyboard: single keys, and text as a person would enter it."""

import asyncio
import re

from browser_plugin.engine import keys
from browser_plugin.engine.frame import World
from browser_plugin.engine.step import Step
from browser_plugin.engine.tab import Tab

#: Keys sent without waiting for each other. A Pause takes effect between bursts.
BURST = 16
#: A person pastes a longer text, and so do we, all but its last character. One-line fields get far
#: more keys, since masks and lists of tags act on each; a key costs Chrome about a millisecond.
LONGEST_TYPED_LINE, LONGEST_TYPED = 1000, 50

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


async def _insert(tab: Tab, text: str) -> None:
    await tab.input("insertText", {"text": text})


async def _strike(tab: Tab, text: str) -> None:
    await tab.input("dispatchKeyEvent", *(event for one in text for event in keys.typed(one)))


async def enter_text(tab: Tab, world: World, text: str, *, heard: bool, line: bool) -> None:
    """Enters text over the selection. `heard` says whether the page listens as it is typed."""
    if not text:
        return await tab.input("dispatchKeyEvent", *keys.pressed("Delete"))
    if "\n" in text:
        # As a key, Enter could send a form or indent. Chrome leaves the caret short of the end.
        await _insert(tab, text)
        return await tab.input("dispatchKeyEvent", *keys.pressed("Control+End"))
    if not heard:
        return await _insert(tab, text)
    if len(text) > (LONGEST_TYPED_LINE if line else LONGEST_TYPED):
        await _insert(tab, text[:-1])
        text = text[-1]
    # One-line fields may reformat or move the focus a moment after a key. The first key shows
    # whether this page does, and if so each key gives it that moment.
    careful, typed = line, ""
    for index, run in enumerate(_KEYLESS.split(text)):
        if index % 2:
            await _insert(tab, run)
            continue
        while run:
            size = 1 if careful else BURST
            await _strike(tab, run[:size])
            typed, run = typed + run[:size], run[size:]
            careful = careful and bool(run) and await world.call("afterKey", typed)
