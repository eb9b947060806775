import os
import socket
import subprocess
import sys

import pytest

from browser_plugin.engine.targets.identity import Identities
from tests.support.docker import IMAGE, Resources, switch
from tests.support.human import unique
from tests.targets.helpers import delete_data, entry, local_chromes


async def refused(bot, code, words):
    """To the Bot and to the Human, with no fallback to Local."""
    result = await bot.call("browser_tabs", action="list")
    assert (result.code, words in result.text) == (code, True), result
    assert words in await entry(bot)
    assert not local_chromes(bot.host)


async def test_without_docker_the_call_is_refused_and_the_way_back_is_open(
    make_host, make_bot, tmp_path, site
):
    host = make_host(env={"DOCKER_HOST": f"unix://{tmp_path}/none"})
    await switch(host, "container")
    await refused(await make_bot(host), "no_docker", "install or start Docker")
    assert (await switch(host, "local")).is_success
    await (await make_bot(host)).open(site.page("Hello"))


def test_a_socket_that_the_user_may_not_open_is_named(tmp_path):
    script = """
import os, docker, docker.transport, netrc
from browser_plugin.engine.errors import BrowserError
from browser_plugin.engine.targets import image
if os.geteuid() == 0:
    os.seteuid(65534)
try:
    image.size("any")
except BrowserError as error:
    print(error.code, error.message)
"""
    with socket.socket(socket.AF_UNIX) as closed:
        closed.bind(str(path := tmp_path / "s"))
        path.chmod(0)
        env = {**os.environ, "DOCKER_HOST": f"unix://{path}"}
        said = subprocess.check_output([sys.executable, "-c", script], env=env, text=True)
    assert said.startswith("docker_permission")
    assert "`docker` group" in said


async def test_a_missing_image_or_network_and_a_failed_launch_are_named(
    engine, make_container_host, make_bot
):
    bot = await make_bot(host := await make_container_host(container_image="no-such-image"))
    await refused(bot, "no_image", "botharness pull-image")
    for network in ("no-such-network", "none"):
        await bot.human.change_settings(container_image=IMAGE, container_network=network)
        await refused(bot, "no_network", "container_network")
    source = engine.containers.create(IMAGE)
    broken = source.commit(changes='ENTRYPOINT ["false"]')
    source.remove(v=True)
    try:
        await bot.human.change_settings(container_image=broken.id, container_network="")
        await refused(bot, "launch_failed", "botharness doctor")
        assert (Resources(engine, host).container, Resources(engine, host).network) == (None, None)
    finally:
        broken.remove(force=True)


async def test_nothing_foreign_is_touched(engine, make_container_host, make_bot, run_container):
    bot = await make_bot(host := await make_container_host(container_network=""))
    Identities(host.home / "profiles/default").ensure()
    name = Resources(engine, host).name
    for make, kind in (
        (lambda: engine.volumes.create(name), "volume"),
        (lambda: engine.networks.create(name), "network"),
        (lambda: run_container(name=name, network_mode="none"), "container"),
    ):
        foreign = make()
        try:
            await refused(bot, "foreign_resource", f"Docker {kind} {name}")
            await delete_data(host, "default", "container")
            foreign.reload()
        finally:
            foreign.remove(**{"force": True, "v": True} if kind == "container" else {})


@pytest.fixture
def stopped(engine, container_host):
    return Resources(engine, container_host, unique("profile"))


async def test_locks_are_left_alone_while_another_container_uses_the_volume(
    stopped, make_bot, run_container
):
    bot = await make_bot(stopped.host, profile=stopped.profile)
    await bot.do("browser_tabs", action="list")
    await bot.human.stop_browser(bot)
    other = run_container(volumes=[f"{stopped.name}:/config"], network_mode="none")
    other.exec_run("touch /config/profile/SingletonLock")
    await refused(bot, "foreign_resource", other.name)
    assert not (await delete_data(stopped.host, stopped.profile, "container")).is_success
    assert other.exec_run("ls /config/profile/SingletonLock").exit_code == 0
