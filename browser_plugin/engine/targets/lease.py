"""A locked file that says "this is still wanted". The kernel unlocks it when its holder dies."""

import fcntl
import os
from contextlib import suppress
from pathlib import Path


class Lease:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._descriptor: int | None = None

    def take(self) -> None:
        """Creates the file already locked, so that nobody ever finds it abandoned too early."""
        self.path.parent.mkdir(parents=True, exist_ok=True)
        draft = self.path.with_suffix(f".{os.getpid()}")
        self._descriptor = os.open(draft, os.O_CREAT | os.O_WRONLY | os.O_TRUNC, 0o600)
        fcntl.flock(self._descriptor, fcntl.LOCK_EX)
        draft.replace(self.path)

    def abandon(self) -> None:
        if self._descriptor is not None:
            os.close(self._descriptor)
            self._descriptor = None

    def end(self) -> None:
        self.path.unlink(missing_ok=True)
        self.abandon()

    def is_held(self) -> bool:
        try:
            with suppress(FileNotFoundError), self.path.open() as file:
                fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except BlockingIOError:
            return True
        return False

    def note(self) -> str:
        with suppress(FileNotFoundError):
            return self.path.read_text()
        return ""

    def write(self, note: str) -> None:
        """Overwrites in place, and never brings back a lease that has ended."""
        with suppress(FileNotFoundError), self.path.open("r+") as file:
            file.write(note)
