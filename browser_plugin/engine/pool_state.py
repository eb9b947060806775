"""What the pool tells others about its browsers."""

from dataclasses import dataclass
from enum import StrEnum, auto


class State(StrEnum):
    STOPPED = auto()
    #: Chrome is being installed, or the image pulled.
    PREPARING = auto()
    STARTING = auto()
    RUNNING = auto()
    STOPPING = auto()
    FAILED = auto()
    #: The barrier is closed while the last Target's browsers are disposed of.
    SWITCHING = auto()
    #: The barrier stays closed, because that failed.
    BLOCKED = auto()


@dataclass(frozen=True)
class Status:
    state: State
    reason: str = ""
    #: In percent.
    progress: int | None = None


@dataclass(frozen=True)
class Event:
    kind: str
    target: str
    profile: str = ""
    code: str = ""

    @property
    def audited(self) -> bool:
        return self.kind != "changed"
