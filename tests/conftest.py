"""Every module of tests/support/ is a plugin, and this process has a scratch home of its own."""

import atexit
import os
import pkgutil
import shutil
import tempfile
from pathlib import Path

import django
import pytest

from botharness.cli import use_own_settings

for _name in [name for name in os.environ if name.startswith("BOTHARNESS_")]:
    if not _name.startswith("BOTHARNESS_TEST_"):
        del os.environ[_name]
os.environ["BOTHARNESS_HOME"] = tempfile.mkdtemp(prefix="botharness-tests-")
atexit.register(shutil.rmtree, os.environ["BOTHARNESS_HOME"], ignore_errors=True)
use_own_settings()
django.setup()

pytest.register_assert_rewrite("tests.support")
pytest_plugins = [
    f"tests.support.{module.name}"
    for module in pkgutil.iter_modules([str(Path(__file__).parent / "support")])
]
