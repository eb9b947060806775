import shutil
import subprocess
import sys
from pathlib import Path

import pytest

DEPLOY = Path(__file__).parents[2] / "deploy"


@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="This machine has no systemd.")
def test_systemd_finds_nothing_wrong_with_the_service_files(tmp_path):
    units = [tmp_path / name for name in ("botharness.service", "botharness-worker.service")]
    for unit in units:
        unit.write_text((DEPLOY / unit.name).read_text().replace("/opt/botharness", sys.prefix))
    done = subprocess.run(["systemd-analyze", "verify", *units], capture_output=True, text=True)
    # A key that it does not know is only a warning.
    assert (done.returncode, "botharness" in done.stderr) == (0, False), done.stderr
