"""One run of Chrome in a container, reached through a relay that Docker runs beside it."""

import asyncio
import json
import re
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import Any

from browser_plugin.engine.cdp import browser_gone
from browser_plugin.engine.errors import BrowserError
from browser_plugin.engine.targets import container_spec, inside
from browser_plugin.engine.targets.container_files import ContainerFiles
from browser_plugin.engine.targets.docker_engine import engine
from browser_plugin.engine.targets.exec_stream import ANSWERS, ExecStream

ANSWER_SECONDS = 15
#: Where cgroups 2 and 1 count the processes killed at the memory limit.
_KILL_COUNTS = ("/sys/fs/cgroup/memory.events", "/sys/fs/cgroup/memory/memory.oom_control")


@dataclass(frozen=True)
class Desktop:
    """How the Host reaches the container's Selkies viewer: on 127.0.0.1, with basic auth."""

    port: int
    password: str = field(repr=False)
    #: The engine is on another machine, and so is the port.
    remote: bool
    user: str = container_spec.USER
    prefix: str = container_spec.VIEWER_PREFIX


class ContainerRuntime:
    has_window = False
    contained = True
    own_ports = container_spec.OWN_PORTS
    download_folder = inside.DOWNLOADS

    def __init__(
        self,
        container: str,
        relay: ExecStream,
        desktop: Desktop,
        dispose: Callable[[], Awaitable[None]],
    ) -> None:
        self.container = container
        self.desktop = desktop
        self.ended = asyncio.Event()
        self._relay = relay
        self._dispose = dispose
        self._files = ContainerFiles(self._ask)
        self._numbers = count()
        self._asked: dict[int, asyncio.Future[Any]] = {}
        self._answers = b""
        self._kills = 0

    def send(self, data: bytes) -> None:
        self._relay.send(data)

    async def receive(self) -> bytes:
        while (frame := await self._relay.frame())[0] == ANSWERS:
            *lines, self._answers = (self._answers + frame[1]).split(b"\n")
            for line in lines:
                self._answered(line)
        if not frame[1]:
            self._end()
        return frame[1]

    async def resolve(self, host: str) -> list[str]:
        return list(await self._ask("resolve", host))

    async def is_own_address(self, address: str) -> bool:
        return bool(await self._ask("owns", address))

    async def stage_upload(self, path: Path) -> str:
        return await self._files.put(path)

    async def collect_download(self, guid: str, destination: Path) -> None:
        await self._files.take(guid, destination)

    async def discard_download(self, guid: str) -> None:
        await self._files.discard(guid)

    async def ran_out_of_memory(self) -> bool:
        before = self._kills
        with suppress(BrowserError):
            self._kills = await asyncio.to_thread(self._count_kills)
        return self._kills > before

    async def stop(self) -> None:
        self._end()
        await self._dispose()

    def _end(self) -> None:
        self.ended.set()
        self._relay.close()
        for asked in self._asked.values():
            if not asked.done():
                asked.set_exception(browser_gone())

    async def _ask(self, question: str, *arguments: object) -> Any:
        if self.ended.is_set():
            raise browser_gone()
        number = next(self._numbers)
        self._asked[number] = asyncio.get_running_loop().create_future()
        self.send(json.dumps([number, question, arguments]).encode() + b"\0")
        try:
            return await asyncio.wait_for(self._asked[number], ANSWER_SECONDS)
        except TimeoutError:
            raise BrowserError(
                "timeout", "The browser's container did not answer in time. Try again."
            ) from None
        finally:
            del self._asked[number]

    def _answered(self, line: bytes) -> None:
        with suppress(ValueError, TypeError, KeyError, asyncio.InvalidStateError):
            number, value = json.loads(line)
            self._asked[number].set_result(value)

    def _count_kills(self) -> int:
        with engine("no_docker", "The container could not be examined") as client:
            container = client.containers.get(self.container)
            if container.status != "running":
                return self._kills + int(container.attrs["State"]["OOMKilled"])
            counts: Any = container.exec_run(["cat", *_KILL_COUNTS]).output
        return sum(map(int, re.findall(rb"oom_kill (\d+)", counts)))
