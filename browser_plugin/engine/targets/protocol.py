"""What the engine needs from the place where Chrome runs."""

from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Protocol


class Runtime(Protocol):
    """One run of one Chrome. Failures are raised as BrowserError."""

    #: Whether a Human can reach Chrome's own window, on this machine's display.
    has_window: bool
    #: Whether Chrome's loopback is a container's and not the Host's.
    contained: bool
    #: Ports on Chrome's own machine that serve the runtime itself, and that no page may reach.
    own_ports: frozenset[int]
    #: Where Chrome saves downloads, as Chrome names it. Each file is named by its GUID.
    download_folder: str

    def send(self, data: bytes) -> None:
        """Writes NUL-ended CDP messages, without blocking."""

    async def receive(self) -> bytes:
        """The next bytes of the NUL-ended CDP stream, cut anywhere; empty once it has closed."""

    async def resolve(self, host: str) -> list[str]:
        """The IP addresses of a name as Chrome's machine sees them; empty if it has none."""

    async def is_own_address(self, address: str) -> bool:
        """Whether an IP address belongs to the machine or container that Chrome runs in."""

    async def stage_upload(self, path: Path) -> str:
        """Makes a checked Host file readable by Chrome until stop, and gives Chrome's path."""

    async def collect_download(self, guid: str, destination: Path) -> None:
        """Moves a finished download out to a Host path, as a regular file."""

    async def ran_out_of_memory(self) -> bool:
        """Whether a process was killed at the runtime's memory limit since this was last asked."""

    async def discard_download(self, guid: str) -> None:
        """Deletes a finished download that will not be kept. Never raises."""

    async def stop(self) -> None:
        """Waits for Chrome to exit, ends it if it does not, and frees all but the profile."""


#: Is told what a slow start is waiting for, and how far that has come in percent.
Progress = Callable[[str, int], None]
#: Runs a Celery task by name to its end, and raises what it refuses as a BrowserError.
RunTask = Callable[..., Awaitable[None]]


class Target(Protocol):
    name: str

    async def start(self, profile: str) -> Runtime:
        """Starts Chrome on a browser profile, with no tab open."""

    async def prepare(self, progress: Progress) -> None:
        """Fetches what a start needs. Unlike a start, it may be cancelled."""

    async def sweep(self) -> None:
        """Stops every browser of this installation that no Host is using."""
