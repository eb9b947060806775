"""What one session has been shown of one tab, which decides what its refs mean."""

import json
import re
from dataclasses import dataclass, field

from browser_plugin.engine import notation
from browser_plugin.engine.errors import BrowserError
from browser_plugin.engine.frame import Control
from browser_plugin.engine.observation import Observation
from browser_plugin.engine.secrets import MASK
from browser_plugin.engine.tab import Tab

#: An application that never navigates makes refs without end; past this, the oldest are dropped.
MOST_REFS = 200_000


@dataclass
class View:
    #: The last whole reading, which the next change is told against.
    baseline: Observation | None = None
    url: str = ""
    human_inputs: int = 0
    shown: dict[str, tuple[str, str]] = field(default_factory=dict)

    def rebase(self, tab: Tab, observation: Observation) -> None:
        if self.baseline and self.baseline.document != observation.document:
            self.shown = {}
        self.baseline, self.url = observation, tab.url

    def show(self, text: str) -> str:
        self.shown |= notation.controls(text)
        if len(self.shown) > MOST_REFS:
            self.shown = dict(list(self.shown.items())[-MOST_REFS // 2 :])
        return text

    def control(self, tab: Tab, ref: str) -> Control:
        ref = ref.strip(" []").lower()
        parts = re.fullmatch(r"([a-z]+)(\d+)", ref)
        for frame in tab.frames if parts and ref in self.shown else ():
            if parts and frame.entered and frame.entered.prefix == parts[1]:
                role, name = self.shown[ref]
                known = None if MASK in name else json.loads(name, strict=False)
                target = {"ref": ref, "number": int(parts[2]), "role": role, "name": known}
                return Control(ref, frame, frame.entered, target)
        raise BrowserError(
            "stale_ref",
            f"{notation.quoted(ref, 20)} is not a ref of the page now in tab {tab.id}. "
            "Observe the page and use a ref from there.",
        )
