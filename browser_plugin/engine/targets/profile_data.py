"""What browser profiles have stored on each Target. Everything here blocks."""

import shutil
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from browser_plugin.engine.errors import BrowserError
from browser_plugin.engine.targets import local_profile
from browser_plugin.engine.targets.docker_engine import OWNER_LABEL, engine, owned
from browser_plugin.engine.targets.identity import Identities, resource_name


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


def survey(profiles: Path, names: list[str]) -> tuple[list[ProfileData], str]:
    """Each profile's data, and why its Container sizes are unknown, if they are."""
    known: dict[str, Identities] = {}
    sizes: dict[str | None, int] = {}
    problem = ""
    try:
        known = {name: Identities(profiles / name) for name in names}
        if any(ids.current or ids.left_behind() for ids in known.values()):
            sizes = _volume_sizes()
    except BrowserError as error:
        problem = error.message
    return [_describe(profiles / name, known.get(name), sizes) for name in names], problem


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
        with engine("delete_failed", "The volume could not be deleted") as client:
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


def _volume_sizes() -> dict[str | None, int]:
    with engine("no_docker", "The volumes could not be listed", timeout=120) as client:
        volumes = client.df()["Volumes"] or []
    return {
        identity: max(0, volume["UsageData"]["Size"])
        for volume in volumes
        if (identity := (volume["Labels"] or {}).get(OWNER_LABEL))
        and volume["Name"] == resource_name(identity)
    }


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
