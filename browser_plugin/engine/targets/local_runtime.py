"""One Chrome process on the Host's machine."""

import asyncio
import os
import shutil
import signal
import socket
import subprocess
import threading
from collections import deque
from contextlib import suppress
from pathlib import Path

from browser_plugin.engine.errors import BrowserError
from browser_plugin.engine.targets import inside
from browser_plugin.engine.targets.stream import Stream

EXIT_SECONDS = 5
# Chrome wants CDP on descriptors 3 and 4, and subprocess can place only 0 to 2.
_MOVE_DESCRIPTORS = 'exec "$@" 3<&0 4<&0 </dev/null >/dev/null'


class Process:
    """Chrome and its children, in a process group of their own."""

    def __init__(self, command: list[str]) -> None:
        self.cdp, theirs = socket.socketpair()
        with theirs:
            self._popen = subprocess.Popen(
                ["/bin/sh", "-c", _MOVE_DESCRIPTORS, "sh", *command],
                stdin=theirs.fileno(),
                stderr=subprocess.PIPE,
                env={k: v for k, v in os.environ.items() if not k.startswith("BOTHARNESS_")},
                start_new_session=True,
                text=True,
                errors="replace",
            )
        self._last_lines: deque[str] = deque(maxlen=40)
        self._listener = threading.Thread(target=self._listen, daemon=True)
        self._listener.start()

    def _listen(self) -> None:
        assert self._popen.stderr
        with self._popen.stderr as lines:
            self._last_lines.extend(lines)

    def end(self) -> None:
        with suppress(subprocess.TimeoutExpired):
            self._popen.wait(EXIT_SECONDS)
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._popen.pid, signal.SIGKILL)
        self._popen.wait()

    def last_words(self) -> str:
        self._listener.join(1)
        return "".join(self._last_lines)


class LocalRuntime:
    contained = False
    own_ports: frozenset[int] = frozenset()

    def __init__(self, process: Process, stream: Stream, downloads: Path, has_window: bool) -> None:
        self.has_window = has_window
        self.download_folder = str(downloads)
        self._process = process
        self._stream = stream

    def send(self, data: bytes) -> None:
        self._stream.send(data)

    async def receive(self) -> bytes:
        return await self._stream.receive()

    async def resolve(self, host: str) -> list[str]:
        return await asyncio.to_thread(inside.resolve, host)

    async def is_own_address(self, address: str) -> bool:
        return inside.owns(address)

    async def stage_upload(self, path: Path) -> str:
        return str(path)

    async def collect_download(self, guid: str, destination: Path) -> None:
        try:
            await asyncio.to_thread(shutil.move, Path(self.download_folder, guid), destination)
        except OSError as error:
            raise BrowserError(
                "download_failed",
                f"The download could not be saved ({error.strerror}). Download it again.",
            ) from error

    async def discard_download(self, guid: str) -> None:
        with suppress(OSError):
            await asyncio.to_thread(Path(self.download_folder, guid).unlink)

    async def ran_out_of_memory(self) -> bool:
        return False

    async def stop(self) -> None:
        # Chrome takes the end of its pipe as a request to close, and saves its cookies.
        self._stream.close()
        await asyncio.to_thread(self._process.end)
        await asyncio.to_thread(shutil.rmtree, self.download_folder, ignore_errors=True)
