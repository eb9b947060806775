"""What a running container is allowed, and who can reach what in it."""

import asyncio
import json

import httpx
import psutil
import pytest
import websockets

from tests.support.docker import OWNER_LABEL, Resources
from tests.support.human import eventually
from tests.targets.helpers import local_chromes, probe, websocket_probe


@pytest.fixture
async def running(engine, container_bot, container_site):
    await container_bot.open(container_site.page("Hello"))
    return Resources(engine, container_bot.host)


def viewer_address(running):
    [published] = running.container.ports["3000/tcp"]
    return f"{published['HostIp']}:{published['HostPort']}/desktop/"


async def viewer_settings(running):
    url = f"ws://abc:{running.environment['PASSWORD']}@{viewer_address(running)}api/websockets"

    async def read():
        try:
            async with websockets.connect(url, proxy=None) as socket:
                async for message in socket:
                    if '"server_settings"' in str(message):
                        return json.loads(message)["settings"]
        except (OSError, websockets.WebSocketException):
            return None

    return await eventually(read, "Selkies")


def test_the_limits_read_from_inside(running):
    def read(version_2, version_1):
        return running.sh(f"cd /sys/fs/cgroup; cat {version_2} || cat {version_1}").split()[0]

    assert read("cpu.max", "cpu/cpu.cfs_quota_us") == "200000"
    assert read("memory.max", "memory/memory.limit_in_bytes") == str(2 << 30)
    assert read("memory.swap.max", "memory/memory.memsw.limit_in_bytes") in ("0", str(2 << 30))
    assert read("pids.max", "pids/pids.max") == "1024"
    assert running.sh("df -B1 --output=size /dev/shm").split()[1] == str(512 << 20)
    assert running.sh("grep NoNewPrivs /proc/1/status").split()[1] == "1"


def test_the_labelled_volume_is_the_only_mount(running):
    [mount] = running.container.attrs["Mounts"]
    assert (mount["Type"], mount["Name"], mount["Destination"]) == (
        "volume",
        running.name,
        "/config",
    )
    assert running.name.endswith(running.volume.attrs["Labels"][OWNER_LABEL])
    assert running.name.endswith(running.container.labels[OWNER_LABEL])


def test_the_host_keeps_no_browser_data_and_runs_no_chrome(running):
    assert running.sh("ls /config/profile/Default/Preferences")
    assert [p.name for p in (running.host.home / "profiles/default").iterdir()] == ["volumes.json"]
    assert not local_chromes(running.host)


def test_cdp_is_not_published_and_the_relay_has_no_address(running):
    assert [port for port, published in running.container.ports.items() if published] == [
        "3000/tcp"
    ]
    listening = running.sh("grep -h ':2760 .* 0A ' /proc/net/tcp /proc/net/tcp6")
    assert [line.split()[1] for line in listening.splitlines()] == ["0100007F:2760"]
    sockets = psutil.Process(running.host.process.pid).net_connections("all")
    assert [s.laddr.port for s in sockets if s.status == psutil.CONN_LISTEN] == [running.host.port]
    assert not [s for s in sockets if isinstance(s.laddr, str) and s.laddr]


async def test_the_viewer_is_on_loopback_behind_the_runs_password(running):
    assert viewer_address(running).startswith("127.0.0.1:")
    await viewer_settings(running)
    url, password = f"http://{viewer_address(running)}", running.environment["PASSWORD"]
    async with httpx.AsyncClient(trust_env=False) as http:
        tries = (http.get(url, auth=auth) for auth in (None, ("abc", "abc"), ("abc", password)))
        assert [reply.status_code for reply in await asyncio.gather(*tries)] == [401, 401, 200]
    assert password not in running.host.log


async def test_the_viewers_features_are_off(running):
    settings = await viewer_settings(running)
    features = "clipboard command microphone gamepad printing webcam"
    off = ["enable_sharing", "file_transfers", *(f"{name}_enabled" for name in features.split())]
    assert [name for name in off if settings[name]["value"]] == []


@pytest.mark.parametrize("port", [3000, 8082, 10080])
async def test_a_bot_cannot_open_the_containers_own_services(running, container_bot, port):
    for name in ("127.0.0.1", "localhost", running.name):
        result = await container_bot.call("browser_open", url=f"http://{name}:{port}/")
        assert result.code == "blocked_url"


async def test_a_page_cannot_open_a_socket_to_cdp_or_the_viewer(
    running, container_bot, container_site
):
    await viewer_settings(running)
    version = json.loads(running.sh("curl -s 127.0.0.1:10080/json/version"))
    viewers = [f"ws://127.0.0.1:{port}/desktop/api/websockets" for port in (3000, 8082)]
    page = container_site.page(websocket_probe(version["webSocketDebuggerUrl"], *viewers))
    assert "refused refused refused done" in await probe(container_bot, page)


async def test_a_bot_that_opens_localhost_is_told_that_it_is_the_container(container_bot):
    result = await container_bot.call("browser_open", url="http://localhost:5173/")
    assert not result.ok
    assert "container" in result.text
    assert "host.docker.internal" in result.text
