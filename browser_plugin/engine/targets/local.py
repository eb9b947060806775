"""The Local target: Chrome on the Host's own machine."""

import asyncio
import json
import os
import shutil
import sys
from pathlib import Path

from browser_plugin.engine.errors import BrowserError
from browser_plugin.engine.targets import flags
from browser_plugin.engine.targets.config import TargetConfig
from browser_plugin.engine.targets.discovery import find_chrome
from browser_plugin.engine.targets.local_runtime import LocalRuntime, Process
from browser_plugin.engine.targets.stream import Stream


class LocalTarget:
    name = "local"

    def __init__(self, config: TargetConfig) -> None:
        self.config = config

    async def start(self, profile: str) -> LocalRuntime:
        chrome = find_chrome(self.config.chrome_path)
        data = self.config.profiles / profile / "local"
        (data / "Default").mkdir(parents=True, exist_ok=True)
        (data / "Incoming").mkdir(exist_ok=True)
        shutil.rmtree(data / "Default" / "Sessions", ignore_errors=True)
        if not (data / "Default" / "Preferences").exists():
            (data / "Default" / "Preferences").write_text(json.dumps(flags.PREFERENCES))
        window = not self.config.headless and bool(os.environ.get("DISPLAY"))
        command = [str(chrome), *flags.COMMON, "--remote-debugging-pipe", f"--user-data-dir={data}"]
        command += ["--window-size=1280,887"] + ([] if window else ["--headless"])
        command += ["--no-sandbox"] if os.geteuid() == 0 else []
        process = Process(command)
        stream = await Stream.over(process.cdp)
        runtime = LocalRuntime(process, stream, data / "Incoming", window)
        if not await stream.answers(30):
            await runtime.stop()
            raise BrowserError("launch_failed", process.last_words())
        return runtime
