"""Which files a Bot may touch: its own folder's, and those of folders shared with it.

Everything here blocks. Messages repeat only paths that the Bot gave or may know.
"""

import mimetypes
import os
import stat
import tempfile
import threading
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import islice
from pathlib import Path
from typing import IO, BinaryIO

from django.conf import settings

from browser_plugin import limits
from browser_plugin.engine.errors import BrowserError

_SYSTEM = (Path("/proc"), Path("/sys"), Path("/dev"))
_PATH_CHARS = 1000
_PATH_DEPTH = 32
#: Enough for any Bot's own folder. A shared one may be of any size.
_FOLDERS_WALKED = limits.FOLDER_FILES * _PATH_DEPTH
_counting = threading.Lock()


@dataclass(frozen=True)
class FileEntry:
    path: str
    size: int
    modified: datetime


def readable(own: Path, shared: Collection[Path], asked: str) -> Path:
    """The regular file that `asked` names, with links followed."""
    path = locate(own, shared, asked)
    with explained(asked):
        status = path.stat()
    if not stat.S_ISREG(status.st_mode):
        raise _refused(asked, "it is not a regular file")
    _require_small(status.st_size)
    return path


def locate(own: Path, shared: Collection[Path], asked: str) -> Path:
    """Where `asked` leads, whether or not anything is there. Relative paths start at `own`."""
    parts = Path(asked).parts
    if len(asked) > _PATH_CHARS or len(parts) > _PATH_DEPTH or any(c < " " for c in asked):
        raise _refused(asked[:80], "it is too long, or has a control character in it")
    if ".." in parts:
        raise _refused(asked, "'..' is not allowed")
    path = Path(os.path.realpath(own / asked))
    if path.is_relative_to(os.path.realpath(own)):
        return path
    if any(map(path.is_relative_to, shared)) and not _within(path, Path(settings.HOME)):
        return path
    raise _refused(asked, "it is outside this Bot's folder and the folders shared with it")


def open_own(own: Path, asked: str) -> BinaryIO:
    path = locate(own, (), asked)
    with explained(asked):
        if not stat.S_ISREG(path.stat().st_mode):
            raise _refused(asked, "it is not a regular file")
        return path.open("rb")


def put(own: Path, asked: str, content: IO[bytes]) -> int:
    """Replaces the file in one step, so that a failed copy loses nothing. Gives its size."""
    path = locate(own, (), asked)
    with explained(asked):
        if path.is_dir():
            raise _refused(asked, "it is a folder")
        own.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=own.parent, prefix=".put-") as scratch:
            copy = Path(scratch, "file")
            with copy.open("wb") as target:
                while chunk := content.read(limits.MIB):
                    _require_small(target.tell() + len(chunk))
                    target.write(chunk)
                size = target.tell()
            with _counting:
                _require_room(own, path, size)
                path.parent.mkdir(parents=True, exist_ok=True)
                copy.replace(path)
    return size


def remove(own: Path, asked: str) -> None:
    path = locate(own, (), asked)
    with explained(asked):
        if path.is_dir():
            raise _refused(asked, "it is a folder")
        path.unlink()
        for folder in path.parents:
            if folder.samefile(own) or any(folder.iterdir()):
                break
            folder.rmdir()


def list_files(folder: Path, limit: int = limits.FOLDER_FILES) -> list[FileEntry]:
    """Regular files at any depth, newest first. Links are not followed."""
    return sorted(islice(_walk(folder), limit), key=lambda entry: entry.modified, reverse=True)


def facts(path: Path | str, size: int) -> dict[str, object]:
    """All that the audit keeps of a file."""
    return {"size": size, "type": mimetypes.guess_type(Path(path).name)[0] or "unknown"}


def shareable(typed: str) -> Path:
    """The real folder that a Human means, if it may be shared."""
    text = typed.strip().strip("\"'")
    given = Path(os.path.expanduser(text)) if text.isprintable() else Path()
    if not given.is_absolute() or len(text) > _PATH_CHARS:
        raise _unshareable("Give the folder's full path on the Host's machine, starting with /.")
    if not os.path.isdir(given):
        raise _unshareable(f"There is no folder at {text} on the Host's machine.")
    folder, home = given.resolve(), Path(settings.HOME)
    if _within(folder, home) or _within(home, folder):
        raise _unshareable(
            "The Host's own data can never be shared, nor a folder that holds it: it has every "
            "sign-in and the Host's secret key. Choose a narrower or another folder."
        )
    if any(map(folder.is_relative_to, _SYSTEM)):
        raise _unshareable("/proc, /sys and /dev can never be shared.")
    return folder


def _within(path: Path, folder: Path) -> bool:
    """By identity, since letter case and mounts give one folder several names."""
    return any(os.path.exists(step) and step.samefile(folder) for step in (path, *path.parents))


def _walk(folder: Path) -> Iterator[FileEntry]:
    for parent, _, names in islice(os.walk(folder), _FOLDERS_WALKED):
        for name in names:
            path = Path(parent, name)
            try:
                status = path.lstat()
            except OSError:  # It went away, as a download in progress does.
                continue
            if stat.S_ISREG(status.st_mode):
                modified = datetime.fromtimestamp(status.st_mtime, UTC)
                yield FileEntry(printable(path.relative_to(folder)), status.st_size, modified)


def printable(path: Path | str) -> str:
    """A file system allows names that are not text."""
    return os.fsencode(path).decode(errors="replace")


def _require_small(size: int) -> None:
    if size > limits.FILE_BYTES:
        most = limits.FILE_BYTES // limits.MIB
        raise BrowserError(
            "file_too_large", f"A file may be {most} MiB at most. Use a smaller one."
        )


def _require_room(own: Path, replaced: Path, size: int) -> None:
    root = own.resolve()
    sizes = [entry.size for entry in _walk(root) if root / entry.path != replaced]
    if len(sizes) >= limits.FOLDER_FILES or sum(sizes) + size > limits.FOLDER_BYTES:
        raise BrowserError(
            "folder_full",
            f"A Bot's folder holds {limits.FOLDER_FILES:,} files and "
            f"{limits.FOLDER_BYTES // limits.MIB:,} MiB at most. Delete some first.",
        )


@contextmanager
def explained(asked: str) -> Iterator[None]:
    try:
        yield
    except (FileNotFoundError, NotADirectoryError):
        raise BrowserError(
            "file_not_found", f"There is no file {asked!r}. browser_files lists what there is."
        ) from None
    except OSError as error:
        raise _refused(asked, str(error.strerror).lower()) from None


def _refused(asked: str, cause: str) -> BrowserError:
    return BrowserError(
        "file_refused", f"Cannot use {asked!r}: {cause}. browser_files lists what this Bot may use."
    )


def _unshareable(message: str) -> BrowserError:
    return BrowserError("file_refused", message)
