"""The container image: whether it is here, and pulling it. Everything here blocks."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

from browser_plugin.engine.errors import BrowserError
from browser_plugin.engine.targets.docker_engine import Client, engine, find
from browser_plugin.engine.targets.lease import Lease

#: Unpacking a large layer can be silent for this long.
PULL_SECONDS = 600
#: How much of a layer's work lies before each step, and how much in it.
_STEPS = {
    "Pulling fs layer": (0.0, 0.0),
    "Downloading": (0.0, 0.8),
    "Download complete": (0.8, 0.0),
    "Extracting": (0.8, 0.2),
    "Pull complete": (1.0, 0.0),
}


def require(client: Client, name: str) -> Any:
    if found := find(client.images, name):
        return found
    raise BrowserError(
        "no_image",
        f"The image {name} is not on the Docker engine. A Human can pull it on the settings page "
        "or with `botharness pull-image`.",
    )


def size(name: str) -> int:
    with engine("no_image", "The image could not be looked up") as client:
        return int(require(client, name).attrs["Size"])


def pull_progress(home: Path) -> int | None:
    """In percent, while any process of this installation is pulling."""
    lease = _lease(home)
    return int(lease.note() or 0) if lease.is_held() else None


def begin_pull(home: Path) -> Lease:
    lease = _lease(home)
    if lease.is_held():
        raise BrowserError("image_pulling", "The image is already being pulled. Wait for that.")
    lease.take()
    return lease


def pull(name: str, lease: Lease, on_progress: Callable[[int], None]) -> None:
    with engine("pull_failed", f"{name} could not be pulled", PULL_SECONDS) as client:
        for percent in percentages(client.api.pull(name, stream=True, decode=True)):
            lease.write(str(percent))
            on_progress(percent)


def percentages(events: Iterable[dict[str, Any]]) -> Iterator[int]:
    """Rising figures. Docker tells a layer's size only once it starts, so layers count alike."""
    layers: dict[str, float] = {}
    shown = 0
    for event in events:
        if "error" in event:
            raise OSError(event["error"])
        if step := _STEPS.get(event.get("status", "")):
            detail = event.get("progressDetail") or {}
            part = detail.get("current", 0) / detail["total"] if detail.get("total") else 0
            layers[event["id"]] = step[0] + step[1] * part
            if (percent := min(99, int(100 * sum(layers.values()) / len(layers)))) > shown:
                yield (shown := percent)
    yield 100


def _lease(home: Path) -> Lease:
    return Lease(home / "runs" / "image.pull")
