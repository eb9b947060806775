"""Copies files into and out of a running container."""

import asyncio
import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from pathlib import Path
from typing import BinaryIO

from browser_plugin.engine.errors import BrowserError
from browser_plugin.engine.targets import inside
from browser_plugin.engine.targets.exec_stream import ExecStream
from browser_plugin.engine.targets.stream import CHUNK

FILE_BYTES, RUNTIME_BYTES = 64 << 20, 128 << 20
COPY_SECONDS = 120


class ContainerFiles:
    def __init__(self, container: str) -> None:
        self._container = container
        self._used = 0

    async def put(self, path: Path) -> str:
        size, folder = path.stat().st_size, secrets.token_hex(8)
        self._reserve(size)
        try:
            problem = "The file could not be copied into the container"
            arguments = ("put", folder, path.name, str(size))
            async with self._copying("upload_failed", problem, *arguments) as stream:
                with path.open("rb") as file:
                    await _send(file, size, stream)
        except BaseException:
            self._used -= size
            raise
        return f"{inside.UPLOADS}/{folder}/{path.name}"

    async def take(self, guid: str, destination: Path) -> None:
        problem = "The download could not be brought out of the container as a regular file"
        try:
            async with self._copying("download_failed", problem, "take", guid) as stream:
                with destination.open("wb") as file:
                    await _receive(stream, file)
        except BaseException:
            destination.unlink(missing_ok=True)
            raise

    def _reserve(self, size: int) -> None:
        if size > FILE_BYTES:
            raise BrowserError("file_too_large", "A file may be 64 MiB at most. Use a smaller one.")
        if self._used + size > RUNTIME_BYTES:
            raise BrowserError(
                "upload_quota",
                "This browser keeps uploads until it stops, 128 MiB at most, and has "
                f"{(RUNTIME_BYTES - self._used) >> 20} MiB left. Submit any open form, then ask a "
                "Human to stop the browser; sign-ins are kept.",
            )
        self._used += size

    @asynccontextmanager
    async def _copying(self, code: str, problem: str, *arguments: str) -> AsyncIterator[ExecStream]:
        with closing(await ExecStream.open(self._container, code, problem, *arguments)) as stream:
            stream.send(b"\n")
            try:
                async with asyncio.timeout(COPY_SECONDS):
                    yield stream
            except (OSError, EOFError, ValueError) as error:
                raise BrowserError(code, f"{problem}. Nothing was kept; try again.") from error


async def _send(file: BinaryIO, size: int, stream: ExecStream) -> None:
    # A failure is answered before the whole file has gone.
    sending = asyncio.create_task(_stream_out(file, size, stream))
    try:
        if await stream.receive() != b"stored":
            raise EOFError
    finally:
        sending.cancel()
        await asyncio.gather(sending, return_exceptions=True)


async def _stream_out(file: BinaryIO, size: int, stream: ExecStream) -> None:
    while size:
        if not (data := await asyncio.to_thread(file.read, min(size, CHUNK))):
            return stream.close()
        size -= len(data)
        stream.send(data)
        await stream.drain()


async def _receive(stream: ExecStream, file: BinaryIO) -> None:
    header, _, data = (await stream.receive()).partition(b"\n")
    left = int(header) - file.write(data)
    while left > 0 and (data := await stream.receive()):
        left -= await asyncio.to_thread(file.write, data)
    if left:
        raise EOFError
