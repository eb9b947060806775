"""Runs inside the container, as `python3 -c SOURCE relay|close`. Standard library only.

Standard output carries CDP, and standard error carries answers, one JSON line each. Nothing is
written before the first input, because the Docker SDK loses what comes with its HTTP response.
"""

import base64
import json
import os
import socket
import stat
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

#: Chrome calls this port unsafe, so it refuses it to every page, WebSockets included.
CDP_PORT = 10080
PROFILE = "/config/profile"
UPLOADS = "/tmp/botharness/uploads"
DOWNLOADS = "/tmp/botharness/downloads"
CHUNK = 1 << 20
#: Files travel in pieces this large, so that CDP never waits long behind one.
PIECE = 1 << 18
START_SECONDS, EXIT_SECONDS = 30, 5
CLOSE = b'{"id":-1,"method":"Browser.close"}'

_answering = threading.Lock()


class Cdp:
    """The little of a WebSocket client that Chrome's server needs."""

    def __init__(self) -> None:
        with _request("/json/version") as first, first.makefile("rb") as reply:
            address = json.loads(reply.read(int(_headers(reply)[b"content-length"])))
        self._socket = _request(
            "/" + address["webSocketDebuggerUrl"].split("/", 3)[3],
            "Upgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
            "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n",
        )
        self._input = self._socket.makefile("rb")
        _headers(self._input)
        self._socket.settimeout(None)

    def send(self, messages: list[bytes]) -> None:
        self._socket.sendall(
            b"".join(_frame_header(len(message)) + message for message in messages)
        )

    def messages(self) -> Iterator[bytes]:
        while len(start := self._input.read(2)) == 2 and start[0] == 0x81:
            width = {126: 2, 127: 8}.get(start[1])
            size = int.from_bytes(self._input.read(width), "big") if width else start[1]
            if sys.platform == "linux":
                # Chrome's server holds back small messages until the last one is acknowledged.
                self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_QUICKACK, 1)
            yield self._input.read(size)


def _request(path: str, headers: str = "") -> socket.socket:
    connection = socket.create_connection(("127.0.0.1", CDP_PORT), EXIT_SECONDS)
    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    connection.sendall(f"GET {path} HTTP/1.1\r\nHost: localhost\r\n{headers}\r\n".encode())
    return connection


def _headers(reply: BinaryIO) -> dict[bytes, bytes]:
    lines = iter(lambda: reply.readline().strip().lower(), b"")
    return {name: value for name, _, value in (line.partition(b":") for line in lines)}


def _frame_header(size: int) -> bytes:
    """A text frame's, masked with zeros."""
    if size < 126:
        length = bytes([0x80 | size])
    elif size < 1 << 16:
        length = b"\xfe" + size.to_bytes(2, "big")
    else:
        length = b"\xff" + size.to_bytes(8, "big")
    return b"\x81" + length + bytes(4)


def _answer(number: int, name: str, arguments: list[object]) -> None:
    line = json.dumps([number, QUESTIONS[name](*arguments)])
    with _answering:
        print(line, file=sys.stderr, flush=True)


def relay() -> None:
    """Carries CDP until either side ends. Chrome is closed when the Host goes away."""
    os.makedirs(DOWNLOADS, exist_ok=True)
    batches = _batches()
    first = next(batches)
    cdp = _connect_when_up()
    threading.Thread(target=_to_host, args=(cdp,)).start()
    with suppress(OSError):
        cdp.send(first)
        for batch in batches:
            cdp.send([message for message in batch if not _is_question(message)])
        cdp.send([CLOSE])
    time.sleep(EXIT_SECONDS)
    os._exit(0)


def _connect_when_up() -> Cdp:
    deadline = time.monotonic() + START_SECONDS
    while time.monotonic() < deadline:
        with suppress(OSError):
            return Cdp()
        time.sleep(0.02)
    sys.exit(1)


def _batches() -> Iterator[list[bytes]]:
    partial = bytearray()
    while data := os.read(0, CHUNK):
        *whole, rest = data.split(b"\0")
        if whole:
            whole[0] = bytes(partial) + whole[0]
            partial.clear()
            yield whole
        partial += rest


def _to_host(cdp: Cdp) -> None:
    with suppress(OSError):
        for message in cdp.messages():
            sys.stdout.buffer.write(message + b"\0")
            sys.stdout.buffer.flush()
    os._exit(0)


def _is_question(message: bytes) -> bool:
    """CDP messages are objects. An array is a question for the relay, which answers it aside."""
    if not message.startswith(b"["):
        return False
    threading.Thread(target=_answer, args=json.loads(message)).start()
    return True


def resolve(host: str) -> list[str]:
    with suppress(OSError, UnicodeError):
        return [str(found[4][0]) for found in socket.getaddrinfo(host, 0, type=socket.SOCK_STREAM)]
    return []


def owns(address: str) -> bool:
    """Only an address of this machine can be bound."""
    family = socket.AF_INET6 if ":" in address else socket.AF_INET
    with suppress(OSError), socket.socket(family, socket.SOCK_DGRAM) as probe:
        probe.bind((address, 0))
        return True
    return False


def close() -> None:
    """Closes Chrome and waits for it, so that its cookies are saved."""
    with suppress(OSError):
        cdp = Cdp()
        cdp.send([CLOSE])
    deadline = time.monotonic() + EXIT_SECONDS
    while time.monotonic() < deadline and any(map(_is_chrome, Path("/proc").glob("[0-9]*"))):
        time.sleep(0.02)


def _is_chrome(process: Path) -> bool:
    with suppress(OSError):
        shell = (process / "comm").read_text().startswith(("bash", "sh", "wrapped"))
        return not shell and f"data-dir={PROFILE}".encode() in (process / "cmdline").read_bytes()
    return False


def append(path: str, piece: str) -> bool:
    with suppress(OSError):
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        with open(path, "ab") as file:
            file.write(base64.b64decode(piece))
        return True
    return False


def read(path: str, offset: int) -> str | None:
    """A piece of a regular file, which is empty at its end."""
    with suppress(OSError), open(path, "rb", opener=_without_following) as file:
        if stat.S_ISREG(os.fstat(file.fileno()).st_mode):
            return base64.b64encode(os.pread(file.fileno(), PIECE, offset)).decode()
    return None


def _without_following(path: str, flags: int) -> int:
    return os.open(path, flags | os.O_NOFOLLOW | os.O_NONBLOCK)


def remove(path: str) -> None:
    with suppress(OSError):
        os.unlink(path)


QUESTIONS: dict[str, Callable[..., object]] = {
    question.__name__: question for question in (resolve, owns, append, read, remove)
}

if __name__ == "__main__":
    {"relay": relay, "close": close}[sys.argv[1]]()
