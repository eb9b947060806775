"""A two-way stream to a process that Docker runs in the container. It has no address to share."""

import asyncio
import selectors
import socket
import threading
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any, Self

from browser_plugin.engine.targets import inside
from browser_plugin.engine.targets.container_spec import USER
from browser_plugin.engine.targets.docker_engine import engine
from browser_plugin.engine.targets.stream import CHUNK, Stream

OUTPUT, ANSWERS = 1, 2
_SOURCE = Path(inside.__file__).read_text()


def inside_command(name: str) -> list[str]:
    return ["python3", "-I", "-S", "-c", _SOURCE, name]


class ExecStream(Stream):
    @classmethod
    async def relay(cls, container: str) -> Self:
        return await cls.over(await asyncio.to_thread(_exec_relay, container))

    async def frame(self) -> tuple[int, bytes]:
        """The next piece of output and its channel; empty once the process has ended."""
        with suppress(asyncio.IncompleteReadError, OSError):
            header = await self._reader.readexactly(8)
            return header[0], await self._reader.readexactly(int.from_bytes(header[4:], "big"))
        return OUTPUT, b""

    async def receive(self) -> bytes:
        while (frame := await self.frame())[0] != OUTPUT:
            pass
        return frame[1]


def _exec_relay(container: str) -> socket.socket:
    with ExitStack() as stack:
        client = stack.enter_context(engine("launch_failed", "The relay to Chrome did not start"))
        made = client.api.exec_create(container, inside_command("relay"), stdin=True, user=USER)
        channel: Any = client.api.exec_start(made["Id"], socket=True)
        stack.callback(channel._response.close)
        if isinstance(channel, socket.SocketIO):
            return socket.socket(fileno=socket.dup(channel.fileno()))
        # This is TLS or SSH, which asyncio cannot take over, and which lasts as long as its client.
        ours, theirs = socket.socketpair()
        threading.Thread(target=_pump, args=(channel, theirs, stack.pop_all()), daemon=True).start()
        return ours


def _pump(channel: Any, local: socket.socket, connection: ExitStack) -> None:
    with connection, local, suppress(OSError), selectors.DefaultSelector() as selector:
        channel.settimeout(None)
        selector.register(channel, selectors.EVENT_READ, (channel, local))
        selector.register(local, selectors.EVENT_READ, (local, channel))
        while True:
            for key, _ in selector.select():
                source, sink = key.data
                if not (data := source.recv(CHUNK)):
                    return
                sink.sendall(data)
