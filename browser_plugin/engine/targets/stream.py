"""The CDP byte stream of one runtime."""

import asyncio
import socket
from contextlib import suppress
from typing import Self

CHUNK = 1 << 20


class Stream:
    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._reader = reader
        self._writer = writer

    @classmethod
    async def over(cls, sock: socket.socket) -> Self:
        return cls(*await asyncio.open_connection(sock=sock, limit=CHUNK))

    def send(self, data: bytes) -> None:
        if not self._writer.is_closing():
            self._writer.write(data)

    async def receive(self) -> bytes:
        try:
            return await self._reader.read(CHUNK)
        except OSError:
            return b""

    async def answers(self, seconds: float) -> bool:
        """Whether Chrome is there. Only for a new stream, on which nothing else can arrive."""
        self.send(b'{"id":0,"method":"Browser.getVersion"}\0')
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while data := await self.receive():
                    if data.endswith(b"\0"):
                        return True
        return False

    def close(self) -> None:
        self._writer.transport.abort()
