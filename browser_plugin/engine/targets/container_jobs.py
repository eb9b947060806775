"""The Docker work of starting and stopping. Each job blocks, and may safely run twice."""

import json
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

from filelock import FileLock

from browser_plugin.engine.errors import BrowserError
from browser_plugin.engine.targets import container_spec, image
from browser_plugin.engine.targets.container_spec import USER, Run
from browser_plugin.engine.targets.docker_engine import (
    OWNER_LABEL,
    RUN_LABEL,
    Client,
    engine,
    find,
    labels,
    owned,
    unless,
)
from browser_plugin.engine.targets.exec_stream import inside_command
from browser_plugin.engine.targets.identity import Place
from browser_plugin.engine.targets.lease import Lease


def start(run: Run) -> None:
    with _turn(run), engine("launch_failed", "The browser's container could not start") as client:
        _require_wanted(run)
        config = image.require(client, run.image).attrs["Config"]
        container = owned(client.containers, run.identity)
        if container and labels(container).get(RUN_LABEL) == run.id:
            container.start()
            return
        _check_network(client, run)
        _ensure_volume(client, run)
        # From here on there is something to dispose of, even if this process dies.
        place = asdict(Place.of(Path(run.home)))
        run.lease().write(json.dumps({"version": 1, "run": asdict(run), "place": place}))
        if container:
            _remove(container)
        _launch(client, run, config)
        if not run.lease().is_held():
            _dispose(client, run)


def stop(run: Run) -> None:
    problem = "The browser's container could not be removed"
    with _turn(run), engine("disposal_failed", problem) as client:
        _dispose(client, run)


def sweep(home: Path) -> None:
    """Stops each container whose Host has died or given up on it."""
    failures = []
    for lease in abandoned(home):
        try:
            if run := _recorded(lease, home):
                stop(run)
            lease.end()
        except BrowserError as error:
            failures.append(error)
    if failures:
        raise failures[0]


def abandoned(home: Path) -> list[Lease]:
    leases = map(Lease, home.glob("runs/*.lease"))
    return [lease for lease in leases if not lease.is_held()]


def _recorded(lease: Lease, home: Path) -> Run | None:
    """The run behind a lease, unless it made nothing or is another home's, copied here."""
    try:
        record = json.loads(lease.note())
    except ValueError:
        return None
    place = Place(**record["place"])
    if place == Place.of(home) or place.moved_to(home):
        return Run(**{**record["run"], "home": str(home)})
    return None


def _turn(run: Run) -> FileLock:
    """Workers and the Host take turns at one profile's resources."""
    return FileLock(Path(run.home, "runs", f"{run.identity}.lock"))


def _require_wanted(run: Run) -> None:
    if not run.lease().is_held():
        raise BrowserError(
            "launch_failed",
            "The worker cannot see the Host that asked for this browser. A Human must run "
            "`botharness worker` on the Host's machine, with the same BOTHARNESS_HOME.",
        )


def _check_network(client: Client, run: Run) -> None:
    if not run.network:
        owned(client.networks, run.identity)
    elif not (network := find(client.networks, run.network)) or _is_special(network):
        raise BrowserError(
            "no_network",
            f"Docker has no network named {run.network} that a browser can join (host and none "
            "cannot be used). A Human can create it, or clear the container_network setting.",
        )


def _is_special(network: Any) -> bool:
    # On the host network, CDP would be on the machine's own loopback.
    return network.attrs["Driver"] in ("host", "null")


def _ensure_volume(client: Client, run: Run) -> None:
    # Creating a volume that exists succeeds and keeps its labels, so look afterwards.
    client.volumes.create(run.name, labels=run.labels)
    owned(client.volumes, run.identity)
    for user in client.api.containers(filters={"volume": run.name}):
        writes = any(mount.get("Name") == run.name and mount["RW"] for mount in user["Mounts"])
        if writes and f"/{run.name}" not in user["Names"]:
            raise BrowserError(
                "foreign_resource",
                f"The container {user['Names'][0].lstrip('/')} is using this browser profile's "
                "volume, so both were left alone. A Human can stop that container.",
            )


def _launch(client: Client, run: Run, config: dict[str, Any]) -> None:
    if not run.network and not find(client.networks, run.name):
        client.networks.create(run.name, labels=run.labels, check_duplicate=True)
    options = container_spec.options(run, config, client.info()["NCPU"])
    client.containers.create(run.image, use_config_proxy=False, **options).start()


def _dispose(client: Client, run: Run) -> None:
    container = find(client.containers, run.name)
    if container and labels(container).get(RUN_LABEL) != run.id:
        return
    if container:
        _remove(container)
    network = find(client.networks, run.name)
    if network and labels(network).get(OWNER_LABEL) == run.identity:
        with unless(404):
            network.remove()


def _remove(container: Any) -> None:
    # A container that has stopped, or has no room for one more process, is removed all the same.
    with suppress(OSError):
        container.exec_run(inside_command("close"), user=USER)
    with unless(404):
        container.remove(force=True)
