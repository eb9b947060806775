"""Copies files into and out of a running container, piece by piece through its relay."""

import asyncio
import secrets
from base64 import b64decode, b64encode
from collections.abc import Awaitable, Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, BinaryIO

from browser_plugin.engine.errors import BrowserError
from browser_plugin.engine.targets.inside import DOWNLOADS, PIECE, UPLOADS

FILE_BYTES, RUNTIME_BYTES = 64 << 20, 128 << 20
#: A file that keeps growing must not be followed for ever.
DOWNLOAD_SECONDS = 120


class ContainerFiles:
    def __init__(self, ask: Callable[..., Awaitable[Any]]) -> None:
        self._ask = ask
        self._used = 0

    async def put(self, path: Path) -> str:
        copy = f"{UPLOADS}/{secrets.token_hex(8)}/{path.name}"
        try:
            with path.open("rb") as file:
                await self._within_quota(file, path.stat().st_size, copy)
        except OSError as error:
            raise BrowserError(
                "upload_failed",
                "The file could not be copied into the container, and was not attached. Try again.",
            ) from error
        return copy

    async def take(self, guid: str, destination: Path) -> None:
        try:
            async with asyncio.timeout(DOWNLOAD_SECONDS):
                with destination.open("wb") as file:
                    await self._receive(f"{DOWNLOADS}/{guid}", file)
        except OSError as error:
            destination.unlink(missing_ok=True)
            raise BrowserError(
                "download_failed",
                "The download could not be brought out of the container as a regular file. "
                "Download it again.",
            ) from error
        finally:
            await self.discard(guid)

    async def discard(self, guid: str) -> None:
        await self._remove(f"{DOWNLOADS}/{guid}")

    async def _within_quota(self, file: BinaryIO, size: int, copy: str) -> None:
        self._reserve(size)
        try:
            await self._send(file, size, copy)
        except BaseException:
            self._used -= size
            await self._remove(copy)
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

    async def _send(self, file: BinaryIO, size: int, copy: str) -> None:
        for offset in range(0, size or 1, PIECE):
            wanted = min(PIECE, size - offset)
            piece = await asyncio.to_thread(file.read, wanted)
            if len(piece) < wanted or not await self._ask(
                "append", copy, b64encode(piece).decode()
            ):
                raise OSError

    async def _receive(self, source: str, file: BinaryIO) -> None:
        while piece := await self._ask("read", source, file.tell()):
            await asyncio.to_thread(file.write, b64decode(piece))
        if piece is None:
            raise OSError

    async def _remove(self, path: str) -> None:
        with suppress(BrowserError):
            await self._ask("remove", path)
