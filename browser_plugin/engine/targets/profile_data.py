"""What browser profiles have stored on each Target. Everything here blocks."""

import shutil
import threading
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from browser_plugin.engine.errors import BrowserError
from browser_plugin.engine.targets import image, local_profile
from browser_plugin.engine.targets.config import TargetConfig
from browser_plugin.engine.targets.docker_engine import (
    OWNER_LABEL,
    Client,
    engine,
    labels,
    owned,
    unless,
)
from browser_plugin.engine.targets.identity import Identities, resource_name

#: A volume cannot be deleted while it is being measured.
_volumes_mounted = threading.Lock()


@dataclass(frozen=True)
class OldVolume:
    identity: str
    #: Where the home was when the volume was made.
    home: Path
    size: int


@dataclass(frozen=True)
class ProfileData:
    name: str
    #: Sizes in bytes, or None where the profile has nothing.
    local: int | None
    container: int | None
    old_volumes: list[OldVolume]


def survey(config: TargetConfig, names: list[str]) -> tuple[list[ProfileData], str]:
    """Each profile's data, and why its Container sizes are unknown, if they are."""
    known: dict[str, Identities] = {}
    sizes: dict[str | None, int] = {}
    problem = ""
    try:
        known = {name: Identities(config.profiles / name) for name in names}
        every = [each for ids in known.values() for each in (ids.current, *ids.left_behind())]
        if any(every):
            sizes = _volume_sizes(config.container_image, list(filter(None, every)))
    except BrowserError as error:
        problem = error.message
    return [_describe(config.profiles / name, known.get(name), sizes) for name in names], problem


def delete_local(profile: Path) -> None:
    try:
        with suppress(FileNotFoundError):
            shutil.rmtree(local_profile.data_folder(profile))
    except OSError as error:
        raise BrowserError(
            "delete_failed",
            f"Not all of the data could be deleted ({error.strerror}). Check the folder's "
            "permissions, and try again.",
        ) from error


def delete_container(profile: Path) -> None:
    if identity := Identities(profile).current:
        with _volumes_mounted, engine("delete_failed", "The volume could not be deleted") as client:
            if volume := owned(client.volumes, identity):
                volume.remove()


def adopt(profile: Path, identity: str) -> None:
    """Takes back the volume that a profile had before its home was moved."""
    identities = Identities(profile)
    with engine("adopt_failed", "The volume could not be adopted") as client:
        if identity not in identities.left_behind() or not owned(client.volumes, identity):
            raise BrowserError(
                "adopt_failed", "That volume is gone, or the home it belongs to still exists."
            )
        if identities.current and owned(client.volumes, identities.current):
            raise BrowserError(
                "adopt_failed",
                "This profile has stored new Container data since the move. Delete that first.",
            )
    identities.adopt(identity)


def _describe(profile: Path, ids: Identities | None, sizes: dict[str | None, int]) -> ProfileData:
    old = [
        OldVolume(identity, Path(place.path).parents[1], sizes[identity])
        for identity, place in (ids.left_behind() if ids else {}).items()
        if identity in sizes
    ]
    local = _folder_size(local_profile.data_folder(profile))
    return ProfileData(profile.name, local, sizes.get(ids.current if ids else None), old)


def _volume_sizes(image_name: str, identities: list[str]) -> dict[str | None, int]:
    with _volumes_mounted, engine("no_docker", "The volumes could not be measured") as client:
        volumes = client.volumes.list(filters={"label": OWNER_LABEL})
        owners = {volume.name: labels(volume)[OWNER_LABEL] for volume in volumes}
        ours = [each for each in identities if owners.get(resource_name(each)) == each]
        if not ours:
            return {}
        image.require(client, image_name)
        lines = _disk_usage(client, image_name, ours).splitlines()
    return {path.removeprefix("/volumes/"): int(size) for size, path in map(str.split, lines)}


def _disk_usage(client: Client, image_name: str, identities: list[str]) -> str:
    """Docker's own figures come only with those of every container, which can take minutes."""
    mounts = {
        resource_name(each): {"bind": f"/volumes/{each}", "mode": "ro"} for each in identities
    }
    container = client.containers.create(
        image_name,
        entrypoint=["du", "-sb", *(mount["bind"] for mount in mounts.values())],
        volumes=mounts,
        network_mode="none",
        security_opt=["no-new-privileges"],
        auto_remove=True,
    )
    try:
        output = container.attach(stream=True, stderr=False)
        container.start()
        return b"".join(output).decode()
    finally:
        with unless(404, 409):
            container.remove(force=True, v=True)
        with unless(404):
            container.wait(condition="removed")


def _folder_size(folder: Path) -> int | None:
    if not folder.is_dir():
        return None
    total = 0
    # A running Chrome removes files all the time.
    with suppress(FileNotFoundError):
        for path in folder.rglob("*"):
            with suppress(FileNotFoundError):
                total += path.lstat().st_size
    return total
