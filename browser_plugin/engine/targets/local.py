"""The Local target: Chrome on the Host's own machine."""

import asyncio
import os
import re
import shutil
import sys
from pathlib import Path

from browser_plugin.engine.errors import BrowserError
from browser_plugin.engine.targets import flags, install, local_profile
from browser_plugin.engine.targets.config import TargetConfig
from browser_plugin.engine.targets.discovery import find_chrome
from browser_plugin.engine.targets.local_runtime import LocalRuntime, Process
from browser_plugin.engine.targets.protocol import Progress
from browser_plugin.engine.targets.stream import Stream

START_SECONDS = 30
_LOOPBACK = ("localhost", "localhost.", "*.localhost", "*.localhost.", "127.*", "0.0.0.0")
_LOOPBACK_6 = ("[::1]", "[::]", "[::ffff:7f*]", "[::ffff:0:0]")
_LINK_LOCAL = ("169.254.*", "::ffff:a9fe:*", "fe8?:*:*", "fe9?:*:*", "fea?:*:*", "feb?:*:*")

_installing: dict[Path, asyncio.Lock] = {}


class LocalTarget:
    name = "local"

    def __init__(self, config: TargetConfig) -> None:
        self._config = config

    def chrome(self) -> Path | None:
        return find_chrome(self._config.chrome_path) or install.installed(self._config.home)

    async def prepare(self, progress: Progress) -> None:
        async with _installing.setdefault(self._config.home, asyncio.Lock()):
            if not await asyncio.to_thread(self.chrome):
                await install.install(self._config.home, progress)

    async def start(self, profile: str) -> LocalRuntime:
        folder = self._config.profiles / profile
        window = not self._config.headless and has_display()
        process, chrome = await asyncio.to_thread(self._launch, folder, window)
        stream = await Stream.over(process.cdp)
        runtime = LocalRuntime(process, stream, folder / "downloads", window)
        if not await stream.answers(START_SECONDS):
            await runtime.stop()
            raise _launch_failure(await asyncio.to_thread(process.last_words), chrome)
        return runtime

    async def sweep(self) -> None:
        for folder in self._config.profiles.glob("*"):
            await asyncio.to_thread(local_profile.unlock, local_profile.data_folder(folder))

    def _launch(self, folder: Path, window: bool) -> tuple[Process, Path]:
        if not (chrome := self.chrome()):
            raise BrowserError(
                "chrome_not_found",
                "This machine has no Chrome. A Human can run `botharness install-chrome`.",
            )
        data = local_profile.data_folder(folder)
        local_profile.make_ready(data)
        shutil.rmtree(folder / "downloads", ignore_errors=True)
        (folder / "downloads").mkdir()
        return Process([str(chrome), *self._flags(data, window)]), chrome

    def _flags(self, data: Path, window: bool) -> list[str]:
        return flags.command_line(
            "--remote-debugging-pipe",
            f"--user-data-dir={data}",
            f"--window-size={flags.WINDOW_WIDTH},{flags.WINDOW_HEIGHT}",
            f"--host-resolver-rules={resolver_rules(self._config.port)}",
            *(_window_flags() if window else ["--headless"]),
            # Chrome's sandbox refuses to run as root.
            *(["--no-sandbox"] if os.geteuid() == 0 else []),
        )


def has_display() -> bool:
    if sys.platform == "darwin":
        return "SSH_CONNECTION" not in os.environ
    return bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))


def _window_flags() -> list[str]:
    only_wayland = "WAYLAND_DISPLAY" in os.environ and not os.environ.get("DISPLAY")
    return ["--ozone-platform=wayland"] if only_wayland else []


def resolver_rules(port: int) -> str:
    """Refuses in Chrome's resolver what the engine cannot see: WebSockets.

    Chrome matches each pattern against the canonical host, then against `host:port`.
    """
    own = [f"{host}:{port}" for host in (*_LOOPBACK, *_LOOPBACK_6)]
    return ",".join(f"MAP {pattern} ^NOTFOUND" for pattern in (*own, *_LINK_LOCAL))


def _launch_failure(output: str, chrome: Path) -> BrowserError:
    if re.search("No usable sandbox|SUID sandbox helper|Failed to move to new namespace", output):
        return BrowserError(
            "sandbox_blocked",
            "Chrome's sandbox may not start here; on Ubuntu, AppArmor stops it. A Human can "
            "install Google Chrome's .deb package, or save `abi <abi/4.0>, profile "
            f'botharness-chrome "{chrome}" flags=(unconfined) {{ userns, }}` as '
            "/etc/apparmor.d/botharness-chrome and run `sudo systemctl reload apparmor`.",
        )
    if missing := re.search(r"error while loading shared libraries: ([^:]+)", output):
        cause, step = f"{missing[1]} is missing", "install the system's Chromium package"
    elif re.search("Missing X server|Failed to connect to Wayland", output):
        cause, step = "the display cannot be opened", "turn on the headless setting"
    else:
        last = output.strip().rpartition("\n")[2].rpartition("] ")[2][:300].rstrip(".")
        cause, step = last or "it gave no reason", "run `botharness doctor`"
    return BrowserError("launch_failed", f"Chrome did not start: {cause}. A Human can {step}.")
