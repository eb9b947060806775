"""`python -m tests.bench [SUITE...]`: benchmarks that print Markdown tables."""

import argparse
import os
import platform
import subprocess
import tempfile
from importlib import import_module
from importlib.metadata import version
from pathlib import Path

import psutil
import uvloop

from tests.bench.stage import Stage
from tests.support.ui import system_chromium

#: Each is a module here, with `async def run(stage)`.
SUITES = (
    "versus",
    "floor",
    "tools",
    "wide",
    "gate",
    "crowd",
    "viewer",
    "isolation",
    "host",
    "container",
    "audit",
    "soak",
)


def arguments():
    parser = argparse.ArgumentParser(prog="python -m tests.bench")
    parser.add_argument(
        "suites", nargs="*", help=f"versus (default), all, or of: {', '.join(SUITES)}"
    )
    parser.add_argument("--smoke", action="store_true", help="tiny sizes, to see that it all runs")
    options = parser.parse_args()
    options.suites = SUITES if options.suites == ["all"] else options.suites or ["versus"]
    if unknown := set(options.suites) - set(SUITES):
        parser.error(f"no such suite: {', '.join(unknown)}")
    return options


def hardware():
    chromium = subprocess.run([system_chromium(), "--version"], capture_output=True, text=True)
    return (
        f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, "
        f"{psutil.virtual_memory().total / 2**30:.0f} GiB; Python {platform.python_version()}; "
        f"{' '.join(chromium.stdout.split()[:2])}; Playwright {version('playwright')}."
    )


async def main(options):
    print(hardware() + " Times are medians in ms unless marked.")
    for name in options.suites:
        with tempfile.TemporaryDirectory(prefix="bench-", ignore_cleanup_errors=True) as folder:
            async with Stage(Path(folder), options.smoke) as stage:
                await import_module(f"tests.bench.{name}").run(stage)


for _name in [name for name in os.environ if name.startswith("BOTHARNESS_")]:
    del os.environ[_name]  # The Hosts here must never open the user's own databases.
uvloop.run(main(arguments()))
