"""Finds a Chrome, Chromium or Edge that is already on this machine."""

import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from browser_plugin.engine.errors import BrowserError

COMMANDS = (
    "google-chrome-stable",
    "google-chrome",
    "chromium",
    "chromium-browser",
    "microsoft-edge-stable",
    "microsoft-edge",
)
MAC_APPS = ("Google Chrome", "Chromium", "Microsoft Edge")


def find_chrome(configured: str = "") -> Path | None:
    if configured:
        return _configured(configured)
    return next((path for path in _installed() if not is_snap(path)), None)


def is_snap(path: Path) -> bool:
    """A snap cannot write to a hidden folder of the user's, which is where profiles are."""
    if path.resolve().name == "snap":
        return True
    with path.open("rb") as file:
        start = file.read(8192)
    return start.startswith(b"#!") and b"/snap/bin/" in start


def _configured(text: str) -> Path:
    path = Path(text.strip()).expanduser()
    if found := shutil.which(_inside(path) if path.suffix == ".app" else path):
        return Path(found)
    raise BrowserError(
        "chrome_not_found",
        "The chrome_path setting does not name a program that can be run. "
        "A Human can correct or clear it on the settings page.",
    )


def _installed() -> Iterator[Path]:
    for command in COMMANDS:
        for folder in os.get_exec_path():
            if found := shutil.which(command, path=folder):
                yield Path(found)
    for name in MAC_APPS:
        for apps in (Path("/Applications"), Path.home() / "Applications"):
            if (program := _inside(apps / f"{name}.app")).is_file():
                yield program


def _inside(app: Path) -> Path:
    return app / "Contents" / "MacOS" / app.stem
