"""Pulling the Container target's image, from the settings page or the command line."""

import asyncio
import threading
from collections.abc import Callable
from contextlib import suppress

from audit import log
from browser_plugin import host
from browser_plugin.actions.base import Actor, action, audit
from browser_plugin.engine.errors import BrowserError
from browser_plugin.engine.targets import image
from browser_plugin.engine.targets.config import TargetConfig
from browser_plugin.engine.targets.lease import Lease

#: Why this process's last pull of an image failed.
failures: dict[str, str] = {}


def pull(config: TargetConfig, on_progress: Callable[[int], None], *, actor: Actor) -> None:
    """Blocks until the image is there."""
    _pull(config.container_image, _begin(config, actor), on_progress)


@action
async def start_pull(*, actor: Actor) -> None:
    """Returns once the pull has begun. It does not hold up the Host's exit."""
    running, loop = host.current(), asyncio.get_running_loop()
    config = running.pool.config
    lease = _begin(config, actor)

    def work() -> None:
        with suppress(BrowserError):
            _pull(config.container_image, lease, lambda _: None)
        loop.call_soon_threadsafe(running.changes.announce, "settings")

    threading.Thread(target=work, daemon=True).start()
    running.changes.announce("settings")


def _begin(config: TargetConfig, actor: Actor) -> Lease:
    lease = image.begin_pull(config.home)
    failures.clear()
    audit("image_pull_started", actor, image=config.container_image)
    return lease


def _pull(name: str, lease: Lease, on_progress: Callable[[int], None]) -> None:
    try:
        image.pull(name, lease, on_progress)
    except BrowserError as error:
        failures[name] = error.message
        log.lifecycle("image_pulled", summary={"image": name}, outcome=error.code)
        raise
    else:
        log.lifecycle("image_pulled", summary={"image": name})
    finally:
        lease.end()
