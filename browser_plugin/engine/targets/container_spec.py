"""What a browser's container is made of. It relies only on the official image's contract."""

import json
import secrets
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from browser_plugin.engine.targets import flags, inside
from browser_plugin.engine.targets.docker_engine import OWNER_LABEL, PROFILE_LABEL, RUN_LABEL
from browser_plugin.engine.targets.identity import resource_name
from browser_plugin.engine.targets.lease import Lease

USER = "abc"
VIEWER_PORT = 3000
VIEWER_PREFIX = "/desktop/"
#: nginx, nginx with TLS, Selkies and CDP.
OWN_PORTS = frozenset({VIEWER_PORT, 3001, 8082, inside.CDP_PORT})
CPUS, MEMORY, SHARED_MEMORY, PIDS = 2, 2 << 30, 512 << 20, 1024

#: Selkies 1 and 2 name their switches differently, so both sets are here.
_SWITCHES = (
    "CLIPBOARD_ENABLED CLIPBOARD_IN_ENABLED CLIPBOARD_OUT_ENABLED ENABLE_BINARY_CLIPBOARD "
    "COMMAND_ENABLED MICROPHONE_ENABLED GAMEPAD_ENABLED PRINTING_ENABLED WEBCAM_ENABLED "
    "ENABLE_SHARING ENABLE_SHARED ENABLE_COLLAB ENABLE_PLAYER2 ENABLE_PLAYER3 ENABLE_PLAYER4 "
    "AUDIO_ENABLED ENABLE_DUAL_MODE SECOND_SCREEN UI_SHOW_SIDEBAR"
)
ENVIRONMENT = {
    **{f"SELKIES_{name}": "false|locked" for name in _SWITCHES.split()},
    "SELKIES_ENABLE_CLIPBOARD": "false",
    "SELKIES_FILE_TRANSFERS": "none",
    # Selkies then asks for the password on its own port too, which pages share a loopback with.
    "SELKIES_ENABLE_BASIC_AUTH": "true",
    "SELKIES_MANUAL_WIDTH": str(flags.WINDOW_WIDTH),
    "SELKIES_MANUAL_HEIGHT": str(flags.WINDOW_HEIGHT),
    # Under Wayland, Chrome paints only while somebody watches.
    "PIXELFLUX_WAYLAND": "false",
    "START_DOCKER": "false",
    "HARDEN_DESKTOP": "true",
    # Without it, Chrome cannot open an upload whose name is not ASCII.
    "LC_CTYPE": "C.UTF-8",
    "CUSTOM_USER": USER,
    "SUBFOLDER": VIEWER_PREFIX,
    "CHROME_CLI": " ".join(
        flags.command_line(
            f"--user-data-dir={inside.PROFILE}", f"--remote-debugging-port={inside.CDP_PORT}"
        )
    ),
}

# Runs before the image's own entry point, and so before Chrome.
_PREPARE_PROFILE = f"""
rm -rf {inside.PROFILE}/Singleton* {inside.PROFILE}/Default/Sessions*
if [ ! -e {inside.PROFILE}/Default/Preferences ]; then
  mkdir -p {inside.PROFILE}/Default
  printf %s "$0" > {inside.PROFILE}/Default/Preferences
  chown -R {USER}: {inside.PROFILE}
fi
exec "$@"
"""


@dataclass(frozen=True)
class Run:
    """One run of one container, as it is passed to a task."""

    id: str
    home: str
    profile: str
    identity: str
    image: str
    network: str

    @property
    def name(self) -> str:
        return resource_name(self.identity)

    @property
    def labels(self) -> dict[str, str]:
        return {OWNER_LABEL: self.identity, PROFILE_LABEL: self.profile}

    def lease(self) -> Lease:
        return Lease(Path(self.home, "runs", f"{self.id}.lease"))


def options(run: Run, image: dict[str, Any], engine_cpus: int) -> dict[str, Any]:
    """The arguments of `containers.create`, given the image's `Config`."""
    return {
        "name": run.name,
        "hostname": run.name,
        "labels": {**run.labels, RUN_LABEL: run.id},
        "entrypoint": ["/bin/sh", "-c", _PREPARE_PROFILE, json.dumps(flags.PREFERENCES)],
        "command": [*(image.get("Entrypoint") or []), *(image.get("Cmd") or [])],
        "environment": {**ENVIRONMENT, "PASSWORD": secrets.token_hex(24)},
        "volumes": {run.name: {"bind": "/config", "mode": "rw"}},
        "network": run.network or run.name,
        "ports": {f"{VIEWER_PORT}/tcp": ("127.0.0.1", None)},
        "extra_hosts": {"host.docker.internal": "host-gateway"},
        # Docker refuses a limit above what the machine has.
        "nano_cpus": min(CPUS, engine_cpus) * 10**9,
        "mem_limit": MEMORY,
        "memswap_limit": MEMORY,
        "shm_size": SHARED_MEMORY,
        "pids_limit": PIDS,
        "security_opt": ["no-new-privileges"],
    }
