"""A browser profile's data on the Local target. Everything here blocks."""

import json
import os
import shutil
import signal
from contextlib import suppress
from pathlib import Path

import psutil

from browser_plugin.engine.targets import flags
from browser_plugin.engine.targets.local_runtime import EXIT_SECONDS


def data_folder(profile: Path) -> Path:
    return profile / "local"


def make_ready(data: Path) -> None:
    unlock(data)
    (data / "Default").mkdir(parents=True, exist_ok=True)
    for old_tabs in data.glob("Default/Sessions*"):
        shutil.rmtree(old_tabs, ignore_errors=True)
    if not (preferences := data / "Default" / "Preferences").exists():
        preferences.write_text(json.dumps(flags.PREFERENCES))


def unlock(data: Path) -> None:
    """Ends the Chrome that a dead Host left on this profile, and removes its lock."""
    with suppress(OSError, ValueError, psutil.Error):
        holder = psutil.Process(int(os.readlink(data / "SingletonLock").rpartition("-")[2]))
        # The id may have been reused, or the lock copied from another home.
        if f"--user-data-dir={data} " in " ".join([*holder.cmdline(), ""]):
            _end(holder)
    for lock in data.glob("Singleton*"):
        lock.unlink(missing_ok=True)


def _end(chrome: psutil.Process) -> None:
    family = [chrome, *chrome.children(recursive=True)]
    # Its pipe is closed, so once it can run it exits by itself and saves its cookies.
    for sent, seconds in ((signal.SIGCONT, EXIT_SECONDS), (signal.SIGKILL, 1)):
        for process in family:
            with suppress(psutil.Error):
                process.send_signal(sent)
        psutil.wait_procs([chrome], seconds)
