"""Which Docker resources belong to a browser profile.

A profile's directory records one identity for each place where it has been. A copied or moved
directory is in a new place, so it gets a new identity and never meets the old one's resources.
"""

import hashlib
import json
import secrets
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

from browser_plugin.engine.errors import BrowserError

VERSION = 1


@dataclass(frozen=True)
class Place:
    #: Tells apart two machines that have the same paths and use one engine.
    machine: str
    path: str

    @classmethod
    def of(cls, directory: Path) -> Self:
        source = Path("/etc/machine-id")
        machine = source.read_bytes().strip() if source.exists() else b""
        return cls(_digest(b"botharness" + machine), str(directory.resolve()))

    def moved_to(self, directory: Path) -> bool:
        """Whether `directory` left this place, rather than being copied from it."""
        return self != self.of(directory) and not Path(self.path).exists()


class Identities:
    def __init__(self, directory: Path) -> None:
        self._directory = directory
        self._file = directory / "volumes.json"
        self._here = Place.of(directory)
        self._known = self._read() if self._file.exists() else {}

    @property
    def current(self) -> str | None:
        return self._known.get(self._here)

    def ensure(self) -> str:
        return self.current or self._set(_digest(self._here.path.encode() + secrets.token_bytes()))

    def left_behind(self) -> dict[str, Place]:
        return {name: at for at, name in self._known.items() if at.moved_to(self._directory)}

    def adopt(self, identity: str) -> None:
        del self._known[self.left_behind()[identity]]
        self._set(identity)

    def _read(self) -> dict[Place, str]:
        try:
            stored = json.loads(self._file.read_bytes())
            if stored["version"] != VERSION:
                raise ValueError
            return {Place(**entry["place"]): entry["identity"] for entry in stored["volumes"]}
        except (ValueError, KeyError, TypeError) as error:
            raise BrowserError(
                "profile_unreadable",
                f"profiles/{self._directory.name}/volumes.json is damaged or from a later release. "
                "A Human can restore it from a backup, or upgrade BotHarness.",
            ) from error

    def _set(self, identity: str) -> str:
        self._known[self._here] = identity
        volumes = [{"place": asdict(at), "identity": name} for at, name in self._known.items()]
        self._directory.mkdir(parents=True, exist_ok=True)
        draft = self._file.with_suffix(".draft")
        draft.write_text(json.dumps({"version": VERSION, "volumes": volumes}, indent=2))
        draft.replace(self._file)
        return identity


def resource_name(identity: str) -> str:
    """The name of the volume, and of the container and the network while they exist."""
    return f"botharness-{identity}"


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:20]
