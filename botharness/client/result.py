"""What a tool returns, and the controls written in it."""

import json
import re
from base64 import b64decode
from dataclasses import dataclass, field
from typing import Any

_STRING = r'"(?:[^"\\\n]|\\.)*"'
_CONTROL = re.compile(rf'\[(\w+) ([\w-]+) ({_STRING})((?:[^\]"\n]|{_STRING})*)\]')


@dataclass(frozen=True)
class Control:
    ref: str
    role: str
    name: str
    #: The rest, as written: `value="SAVE10" disabled`.
    state: str


@dataclass(frozen=True)
class Result:
    #: Text and image blocks, as in MCP.
    content: list[dict[str, Any]]
    #: Why it failed, or None.
    code: str | None = None
    #: A Human's messages that the Bot had not yet seen. They are in `text` too.
    messages: list[dict[str, Any]] = field(default_factory=list)

    @classmethod
    def from_wire(cls, reply: dict[str, Any]) -> "Result":
        code = reply.get("code", "error") if reply.get("isError") else None
        return cls(reply["content"], code, reply.get("messages", []))

    def __repr__(self) -> str:
        return f"<Result {self.code or 'ok'}: {self.text[:2000]!r}>"

    @property
    def ok(self) -> bool:
        return self.code is None

    @property
    def text(self) -> str:
        return "\n".join(block["text"] for block in self.content if block["type"] == "text")

    @property
    def images(self) -> list[bytes]:
        return [b64decode(block["data"]) for block in self.content if block["type"] == "image"]

    def controls(self, role: str | None = None, name: str | None = None) -> list[Control]:
        """In page order. A role or name that is given must match exactly."""
        found = (
            Control(match[1], match[2], json.loads(match[3]), match[4].strip())
            for match in _CONTROL.finditer(self.text)
        )
        return [c for c in found if role in (None, c.role) and name in (None, c.name)]

    def control(self, role: str | None = None, name: str | None = None) -> Control:
        """The first that matches."""
        if found := self.controls(role, name):
            return found[0]
        raise LookupError(f"No {role or 'control'} named {name!r} in {self!r}")

    def ref(self, role: str | None = None, name: str | None = None) -> str:
        return self.control(role, name).ref
