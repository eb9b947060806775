"""What may run, stated apart from the gate.

It gains a permission before the Human's action starts, and loses it when the action has returned.
"""

from dataclasses import dataclass, field

CALLS = {
    "browser_press_key": {"key": "a"},
    "browser_observe": {},
    "browser_screenshot": {},
    "browser_files": {},
    "browser_ask_human": {"reason": "Help"},
}
ACTION, OBSERVATION, SCREENSHOT, FILES, HELP = CALLS


@dataclass
class Model:
    access: bool = True
    target: str = "local"
    profile: str = "default"
    auto_allow: bool = False
    paused: bool = False
    rules: set = field(default_factory=set)
    allowed_once: set = field(default_factory=set)
    must_observe: set = field(default_factory=set)
    resumes: int = 0
    #: Calls that were cancelled, lost their socket or saw their scope end.
    dead: set = field(default_factory=set)

    def faults(self, tool, session, number):
        ruled = (self.target, self.profile) in self.rules
        found = {
            "without Access": not self.access,
            "without a grant": not (self.auto_allow or ruled or session in self.allowed_once),
            "during a Pause": self.paused and tool in (ACTION, SCREENSHOT),
            "after its end": number in self.dead,
        }
        return [fault for fault, is_so in found.items() if is_so]
