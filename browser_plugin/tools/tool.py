"""How a tool is declared: once, for its schema, validation, reference page and audit summary."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path
from typing import Any, ClassVar, Protocol

from pydantic import BaseModel, ConfigDict

from browser_plugin.engine.seat import Seat


class Kind(Enum):
    """What a call does, which decides what the gate asks of it."""

    #: Reads the page. Works during a Pause, and counts as the fresh observation after one.
    OBSERVE = auto()
    #: Changes nothing, so needs no fresh observation, but a Pause stops it.
    LOOK = auto()
    #: Stopped by a Pause, and needs a fresh observation after one.
    ACT = auto()
    #: Needs no browser and no place in the Bot's queue, and works during a Pause.
    ASIDE = auto()


@dataclass(frozen=True)
class Result:
    text: str
    jpeg_base64: str | None = None
    #: What the audit may keep beyond the arguments' summary, such as a file's size and type.
    audit: Mapping[str, object] | None = None


class Call(Protocol):
    """What the gate lends a tool while it runs."""

    @property
    def seat(self) -> Seat:
        """The session's place in the running browser. An ASIDE call has none."""

    async def uploadable(self, path: str) -> Path:
        """The regular file that the Bot means, or a BrowserError if it may not upload it."""


class Tool(BaseModel):
    """A subclass is a tool: its docstring describes it and its fields are its arguments."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    name: ClassVar[str]
    #: The arguments that the audit may keep as they are. Anything unlisted is dropped.
    audited: ClassVar[tuple[str, ...]] = ()
    #: The text arguments of which the audit keeps only the length.
    counted: ClassVar[tuple[str, ...]] = ()

    @property
    def kind(self) -> Kind:
        return Kind.ACT

    @property
    def destination(self) -> str | None:
        """The address that the call wants to open, for the approval card and the audit."""
        return None

    def summary(self) -> dict[str, Any]:
        kept = self.model_dump(include=set(self.audited), exclude_defaults=True)
        texts = {name: getattr(self, name) for name in self.counted}
        return kept | {
            f"{name}_chars": len(text) for name, text in texts.items() if text is not None
        }

    async def run(self, call: Call) -> Result:
        raise NotImplementedError
