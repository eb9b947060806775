"""The folder that holds an installation's data."""

import os
import secrets
import stat
from pathlib import Path

from filelock import FileLock
from platformdirs import user_data_path


def prepare() -> Path:
    """Make the home if it is new, and keep it readable by its owner only."""
    named = os.environ.get("BOTHARNESS_HOME", "").strip()
    home = (Path(named).expanduser() if named else user_data_path("botharness")).resolve()
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    if home.stat().st_mode & stat.S_ISVTX:  # As /tmp is, which others could then not enter.
        raise PermissionError(f"{home} is shared by every user")
    home.chmod(0o700)
    return home


def secret_key(home: Path) -> str:
    path = home / "secret_key"
    with FileLock(home / "secret_key.lock"):
        if not (path.exists() and path.stat().st_size):  # A full disk leaves it empty.
            path.touch(mode=0o600)
            path.write_text(secrets.token_urlsafe(48))
        return path.read_text().strip()
