"""The rules of authority, by machine. It runs in a process with a home of its own."""

import importlib
import multiprocessing
from concurrent.futures import ProcessPoolExecutor

import pytest

from tests.authority import exploration


@pytest.fixture(scope="module")
def explore():
    fresh = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(1, fresh, importlib.import_module, ("tests.conftest",)) as process:
        yield lambda *arguments: process.submit(exploration.explore, *arguments).result()


def test_no_tool_runs_without_authority(explore):
    violations, report = explore(70)
    assert (violations, report) == (set(), ""), report


@pytest.mark.parametrize(
    ("removed", "violation"),
    [
        ("access", "without Access"),
        ("grant", "without a grant"),
        ("scope", "without a grant"),
        ("revocation", "without a grant"),
        ("pause", "during a Pause"),
        ("freshness", "before a fresh observation"),
        ("disconnection", "after its end"),
    ],
)
def test_the_machine_fails_when_a_check_is_removed(explore, removed, violation):
    violations, report = explore(1000, removed)  # It stops at the first.
    assert violation in violations
    assert f"A tool ran {violation}." in report
