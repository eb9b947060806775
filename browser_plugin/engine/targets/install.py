"""Installs a pinned Chrome for Testing into the home, for a machine that has no Chrome."""

import asyncio
import os
import platform
import stat
import sys
import tempfile
import zipfile
from pathlib import Path

from browser_plugin.engine.errors import BrowserError
from browser_plugin.engine.targets.protocol import Progress

VERSION = "156.0.8078.80"
SOURCE = "https://storage.googleapis.com/chrome-for-testing-public"
_BUILDS = {
    ("linux", "x86_64"): "linux64",
    ("linux", "aarch64"): "linux-arm64",
    ("darwin", "x86_64"): "mac-x64",
    ("darwin", "arm64"): "mac-arm64",
}
BUILD = _BUILDS.get((sys.platform, platform.machine()), "unsupported")
_MAC_PROGRAM = "Google Chrome for Testing.app/Contents/MacOS/Google Chrome for Testing"
PROGRAM = f"chrome-{BUILD}/{_MAC_PROGRAM if BUILD.startswith('mac') else 'chrome'}"


def installed(home: Path) -> Path | None:
    program = home / "chrome" / VERSION / PROGRAM
    return program if program.exists() else None


async def install(home: Path, progress: Progress) -> None:
    """Either the whole of Chrome is there afterwards, or nothing is."""
    import httpx

    (home / "chrome").mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=home / "chrome", ignore_cleanup_errors=True) as work:
        archive, unpacked = Path(work, "chrome.zip"), Path(work, "unpacked")
        try:
            await _download(archive, progress)
            await asyncio.to_thread(_unpack, archive, unpacked)
            (unpacked / PROGRAM).stat()
            if not installed(home):
                unpacked.replace(home / "chrome" / VERSION)
        except (httpx.HTTPError, zipfile.BadZipFile, OSError) as error:
            cause = str(error).partition("\n")[0] or type(error).__name__
            raise BrowserError(
                "chrome_install_failed",
                f"This machine has no Chrome, and downloading one failed ({cause}). A Human can "
                "install Chrome, Chromium or Edge, or set chrome_path.",
            ) from error


async def _download(archive: Path, progress: Progress) -> None:
    import httpx

    source = os.environ.get("BOTHARNESS_CHROME_MIRROR", SOURCE).rstrip("/")
    url = f"{source}/{VERSION}/{BUILD}/chrome-{BUILD}.zip"
    progress(step := f"Installing Chrome {VERSION}", shown := 0)
    client = await asyncio.to_thread(httpx.AsyncClient, follow_redirects=True, timeout=30)
    async with client, client.stream("GET", url) as response:
        total = int(response.raise_for_status().headers.get("content-length", 0))
        with archive.open("wb") as file:
            async for data in response.aiter_bytes():
                file.write(data)
                if total and (percent := 100 * response.num_bytes_downloaded // total) > shown:
                    progress(step, shown := percent)


def _unpack(archive: Path, folder: Path) -> None:
    """zipfile keeps neither modes nor links, and Chrome needs both."""
    with zipfile.ZipFile(archive) as bundle:
        files = [(Path(bundle.extract(entry, folder)), entry) for entry in bundle.infolist()]
    # Links come last, so that nothing is ever written through one.
    for path, entry in files:
        if stat.S_ISLNK(mode := entry.external_attr >> 16):
            target = path.read_text()
            path.unlink()
            path.symlink_to(target)
        elif mode & stat.S_IXUSR:
            path.chmod(0o755)
