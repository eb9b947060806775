"""Runs inside the container, as `python3 -c SOURCE COMMAND ARGUMENTS`. Standard library only.

Standard output carries data, and standard error carries answers, one JSON line each. Nothing is
written before the first input, because the Docker SDK loses what comes with its HTTP response.
"""

import json
import os
import socket
import stat
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

#: Chrome calls this port unsafe, so it refuses it to every page, WebSockets included.
CDP_PORT = 10080
PROFILE = "/config/profile"
UPLOADS = "/tmp/botharness/uploads"
DOWNLOADS = "/tmp/botharness/downloads"
CHUNK = 1 << 20
START_SECONDS, EXIT_SECONDS = 30, 5
CLOSE = b'{"id":-1,"method":"Browser.close"}'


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
        self._input = self._socket.makefile("rb", CHUNK)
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


def answer(*values: object) -> None:
    os.write(2, json.dumps(values).encode() + b"\n")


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
    number, name, argument = json.loads(message)
    threading.Thread(target=lambda: answer(number, QUESTIONS[name](argument))).start()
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


def put(folder: str, name: str, size: str) -> None:
    path, left = Path(UPLOADS, folder, name), int(size)
    sys.stdin.buffer.readline()
    try:
        path.parent.mkdir(parents=True)
        with path.open("xb") as file:
            while left and (data := sys.stdin.buffer.read(min(left, CHUNK))):
                left -= file.write(data)
        if left:
            raise EOFError
    except (OSError, EOFError):
        with suppress(OSError):
            path.unlink()
        os.write(1, b"failed")
        # Docker never ends an exec that has left input unread.
        while os.read(0, CHUNK):
            pass
    else:
        os.write(1, b"stored")


def take(name: str) -> None:
    """Writes a download's size and then its bytes, if it is a regular file."""
    path = Path(DOWNLOADS, name)
    sys.stdin.buffer.readline()
    with open(os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK), "rb") as file:
        path.unlink()
        if stat.S_ISREG((status := os.fstat(file.fileno())).st_mode):
            sys.stdout.buffer.write(b"%d\n" % status.st_size)
            sys.stdout.buffer.writelines(iter(lambda: file.read(CHUNK), b""))


def discard(name: str) -> None:
    with suppress(OSError):
        Path(DOWNLOADS, name).unlink()


QUESTIONS = {question.__name__: question for question in (resolve, owns, discard)}

if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
