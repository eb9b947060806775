"""Tries an image in a throwaway container, started as a Bot's would be."""

import asyncio
import json
import tempfile
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import httpx
import websockets

from browser_plugin.engine.errors import BrowserError
from browser_plugin.engine.targets import container_jobs, container_spec, profile_data
from browser_plugin.engine.targets.config import TargetConfig
from browser_plugin.engine.targets.container import ContainerTarget
from browser_plugin.engine.targets.container_runtime import ContainerRuntime, Desktop
from browser_plugin.engine.targets.docker_engine import engine, find
from browser_plugin.engine.targets.protocol import Runtime

#: Is told a check's name, whether it passed, and what was found.
Report = Callable[[str, bool, str], None]
VIEWER_SECONDS = 30
OFF_SWITCHES = (
    "enable_sharing",
    "clipboard_enabled",
    "file_transfers",
    "command_enabled",
    "microphone_enabled",
    "gamepad_enabled",
    "printing_enabled",
    "webcam_enabled",
)
# Each line reads cgroups 2, or else cgroups 1.
_READ_LIMITS = """cd /sys/fs/cgroup
echo CPUs $(( $(cut -d' ' -f1 cpu.max || cat cpu/cpu.cfs_quota_us) / 100000 ))
echo memory $(cat memory.max || cat memory/memory.limit_in_bytes)
echo swap $(cat memory.swap.max ||
  echo $(( $(cat memory/memory.memsw.limit_in_bytes) - $(cat memory/memory.limit_in_bytes) )))
echo PIDs $(cat pids.max || cat pids/pids.max)
echo shm $(df -B1 --output=size /dev/shm | tail -1)
grep NoNewPrivs /proc/self/status | tr -d :
"""


async def qualify(config: TargetConfig, report: Report) -> None:
    with tempfile.TemporaryDirectory() as home:
        config = replace(config, home=Path(home))
        try:
            await _try(await ContainerTarget(config, _run_here).start("doctor"), report)
        except BrowserError as error:
            report("stop" if error.code == "disposal_failed" else "start", False, error.message)
        finally:
            with suppress(BrowserError):
                profile_data.delete_container(config.profiles / "doctor")


async def version(runtime: Runtime) -> str:
    runtime.send(b'{"id":1,"method":"Browser.getVersion"}\0')
    reply = b""
    while b"\0" not in reply and (data := await runtime.receive()):
        reply += data
    return str(json.loads(reply.partition(b"\0")[0])["result"]["product"])


async def _try(runtime: ContainerRuntime, report: Report) -> None:
    try:
        report("start", True, "a throwaway container is running")
        report("CDP", True, await asyncio.wait_for(version(runtime), 10))
        report("limits", *_limits(runtime.container))
        await _check_viewer(runtime.desktop, report)
    finally:
        await runtime.stop()
    with engine("disposal_failed", "The container could not be looked for") as client:
        gone = find(client.containers, runtime.container) is None
    report("stop", gone, "the container is removed" if gone else "the container is still there")


async def _run_here(name: str, run: dict[str, Any]) -> None:
    job = container_jobs.start if name == "start_container" else container_jobs.stop
    await asyncio.to_thread(job, container_spec.Run(**run))


def _limits(container: str) -> tuple[bool, str]:
    with engine("launch_failed", "The limits could not be read") as client:
        done: Any = client.containers.get(container).exec_run(
            ["sh", "-c", _READ_LIMITS], stderr=False
        )
        cpus = min(container_spec.CPUS, client.info()["NCPU"])
    found = {name: rest for name, *rest in map(str.split, done.output.decode().splitlines())}
    wanted = {
        "CPUs": cpus,
        "memory": container_spec.MEMORY,
        "swap": 0,
        "PIDs": container_spec.PIDS,
        "shm": container_spec.SHARED_MEMORY,
        "NoNewPrivs": 1,
    }
    if wrong := [name for name, value in wanted.items() if found.get(name) != [str(value)]]:
        return False, f"not in force: {', '.join(wrong)}. Check `docker info` for cgroup warnings."
    return True, f"{cpus} CPUs, 2 GiB, no swap, 512 MiB shared, 1024 PIDs, no new privileges"


async def _check_viewer(desktop: Desktop, report: Report) -> None:
    if desktop.remote:
        report("viewer", True, "not tried, nor its off switches: its port is not on this machine")
        return
    address = f"127.0.0.1:{desktop.port}{desktop.prefix}"
    signed = f"{desktop.user}:{desktop.password}@{address}"
    try:
        settings = await asyncio.wait_for(_viewer_settings(signed), VIEWER_SECONDS)
        async with httpx.AsyncClient(trust_env=False) as http:
            statuses = [(await http.get(f"http://{url}")).status_code for url in (address, signed)]
    except (TimeoutError, httpx.HTTPError):
        report("viewer", False, "Selkies 2 does not answer on port 3000. Choose another image.")
        return
    if statuses == [401, 200]:
        report("viewer", True, "answers on loopback, and only with this run's password")
    else:
        report("viewer", False, "it does not keep to PASSWORD or SUBFOLDER. Choose another image.")
    if on := [name for name in OFF_SWITCHES if settings.get(name, {}).get("value", True)]:
        report("off switches", False, f"not off: {', '.join(on)}. Choose another image.")
    else:
        report("off switches", True, ", ".join(OFF_SWITCHES))


async def _viewer_settings(address: str) -> Any:
    """Selkies says what is in force to each new client. It starts later than Chrome."""
    while True:
        with suppress(OSError, websockets.WebSocketException):
            async with websockets.connect(f"ws://{address}api/websockets", proxy=None) as socket:
                async for message in socket:
                    if isinstance(message, str) and '"server_settings"' in message:
                        return json.loads(message)["settings"]
        await asyncio.sleep(0.2)
