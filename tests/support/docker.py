"""The real Docker engine, and Hosts whose Target is a container."""

import json
import os
from contextlib import suppress
from pathlib import Path

import docker
import pytest

from tests.support import site as site_script
from tests.support.host import Host, wait_until
from tests.support.human import Human, unique

IMAGE = os.environ.get("BOTHARNESS_TEST_IMAGE", "botharness-test-chrome")
OWNER_LABEL = "ai.botharness.browser.owner"


def identities(home, profile="*"):
    """Oldest first."""
    records = (
        json.loads(file.read_text()) for file in home.glob(f"profiles/{profile}/volumes.json")
    )
    return [volume["identity"] for record in records for volume in record["volumes"]]


class Resources:
    """What one browser profile of one Host has on the engine."""

    def __init__(self, engine, host, profile="default"):
        self.engine, self.host, self.profile = engine, host, profile

    @property
    def name(self):
        return f"botharness-{identities(self.host.home, self.profile)[-1]}"

    def _get(self, collection):
        with suppress(docker.errors.NotFound, IndexError):
            return collection.get(self.name)

    container = property(lambda self: self._get(self.engine.containers))
    volume = property(lambda self: self._get(self.engine.volumes))
    network = property(lambda self: self._get(self.engine.networks))

    @property
    def environment(self):
        return dict(line.split("=", 1) for line in self.container.attrs["Config"]["Env"])

    def sh(self, script):
        """The output of a script that runs inside the container."""
        return self.container.exec_run(["sh", "-c", script], stderr=False).output.decode().strip()

    def signal_chrome(self, name):
        self.sh(f"kill -{name} $(readlink /config/profile/SingletonLock | sed 's/.*-//')")


def remove_leftovers(engine, home):
    for identity in identities(home):
        ours = {"label": f"{OWNER_LABEL}={identity}"}
        for container in engine.containers.list(all=True, filters=ours, ignore_removed=True):
            container.remove(force=True)
        for resource in (*engine.networks.list(filters=ours), *engine.volumes.list(filters=ours)):
            resource.remove()


async def switch(host, target):
    return await Human.of(host).post("/settings/targets/switch/", {"target": target})


@pytest.fixture(scope="session")
def engine():
    try:
        client = docker.from_env()
        client.images.get(IMAGE)
    except docker.errors.DockerException as error:
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up(f"Needs a Docker engine and the image {IMAGE} (`make test-image`): {error}")
    yield client
    client.close()


@pytest.fixture(scope="session")
def site_network(engine):
    network = engine.networks.create(unique("botharness-test"))
    yield network
    network.remove()


@pytest.fixture(scope="session")
def container_site(engine, site_network):
    """Like `site`, in a container of its own."""
    names = engine.api.create_endpoint_config(aliases=["site.test", "other.test"])
    container = engine.containers.run(
        IMAGE,
        entrypoint=["python3", "-c", Path(site_script.__file__).read_text(), "8080"],
        network=site_network.name,
        networking_config={site_network.name: names},
        ports={"8080/tcp": ("127.0.0.1", None)},
        detach=True,
    )
    try:
        container.reload()
        control = f"http://127.0.0.1:{container.ports['8080/tcp'][0]['HostPort']}"
        served = site_script.Site(control, "http://site.test:8080", "http://other.test:8080")
        wait_until(lambda: _answers(served), "the site's container")
        yield served
    finally:
        container.remove(force=True, v=True)


def _answers(served):
    with suppress(OSError):
        return served.page("Ready")


@pytest.fixture(scope="session")
def container_host(engine, site_network, tmp_path_factory):
    """Shared like `host`. Its browsers reach `container_site`."""
    shared = Host(tmp_path_factory.mktemp("host"))
    shared.configure(target="container", container_image=IMAGE, container_network=site_network.name)
    try:
        yield shared.start()
    finally:
        shared.stop()
        remove_leftovers(engine, shared.home)


@pytest.fixture
async def container_bot(container_host, make_bot):
    return await make_bot(container_host)


@pytest.fixture
def make_container_host(engine, site_network, make_host):
    """`await make_container_host(env={...}, target="container", max_containers=1, ...)`"""
    made = []

    async def make(*, env=None, target="container", **settings):
        made.append(host := make_host(env=env))
        usual = {"container_image": IMAGE, "container_network": site_network.name}
        await Human.of(host).change_settings(**usual | settings)
        assert (await switch(host, target)).is_success
        return host

    yield make
    for host in made:
        host.stop()
    for host in made:
        remove_leftovers(engine, host.home)


@pytest.fixture
def run_container(engine):
    """`run_container(**options)`: somebody else's container, which only sleeps."""
    made = []

    def run(**options):
        sleep = {"entrypoint": ["sleep", "600"], "detach": True}
        made.append(engine.containers.run(IMAGE, **sleep, **options))
        return made[-1]

    yield run
    for container in made:
        with suppress(docker.errors.NotFound):
            container.remove(force=True, v=True)


@pytest.fixture
def engine_link(engine, tmp_path_factory):
    """A link to the engine's socket, for DOCKER_HOST. `cut()` makes the engine unreachable."""
    return EngineLink(engine.api._custom_adapter.socket_path, tmp_path_factory.mktemp("d") / "s")


class EngineLink:
    def __init__(self, socket_path, path):
        self.socket_path, self.path = socket_path, path
        self.env = {"DOCKER_HOST": f"unix://{path}"}
        self.mend()

    def cut(self):
        self.path.unlink()

    def mend(self):
        self.path.symlink_to(self.socket_path)
