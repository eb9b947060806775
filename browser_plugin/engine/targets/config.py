"""The settings that decide where and how Chrome runs."""

from dataclasses import dataclass
from pathlib import Path

DEFAULT_IMAGE = (
    "lscr.io/linuxserver/chrome"
    "@sha256:0614c258b65fa8acbc86d0f674efec942958b94dc341d710d27126ea3bad848c"
)


@dataclass(frozen=True)
class TargetConfig:
    home: Path
    #: The port that the Host listens on, which no page may reach.
    port: int = 0
    target: str = "local"
    idle_stop_seconds: float = 1800
    chrome_path: str = ""
    headless: bool = False
    container_image: str = DEFAULT_IMAGE
    container_network: str = ""
    max_containers: int = 4

    @property
    def profiles(self) -> Path:
        return self.home / "profiles"
