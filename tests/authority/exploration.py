"""Runs the machine, on the gate as it is or with one check taken out."""

from unittest.mock import patch

import hypothesis
from hypothesis.stateful import (
    run_state_machine_as_test,
)

from botharness import databases
from browser_plugin.authority.bot import Authority
from browser_plugin.authority.grants import Basis, Grant, Grants, Scope
from browser_plugin.host import LiveBot
from browser_plugin.host.session import LiveSession
from browser_plugin.tools import catalog
from tests.authority.machine import Machine, violations
from tests.authority.model import CALLS, HELP


def _nothing(*_):
    pass


def _keep_grants(grants, place):
    grants.scope = Scope(place)


WITHOUT = {
    "access": (Authority, "require_access", _nothing),
    "grant": (Grants, "of", lambda *_: Grant(Basis.ONCE, "nobody")),
    "scope": (Grants, "raise_scope", _keep_grants),
    "pause": (Authority, "require_unpaused", _nothing),
    "freshness": (Authority, "require_fresh", _nothing),
    "revocation": (LiveBot, "reconsider", _nothing),
    "disconnection": (LiveSession, "abort", _nothing),
}


def explore(examples, removed=None):
    """What ran that should not have, and Hypothesis's report. `removed` names a check to drop."""
    databases.migrate()
    violations.clear()

    def stand_in(name):
        return patch.object(
            catalog.TOOLS[name], "run", lambda _, call: Machine.current.run_tool(name, call)
        )

    patches = [stand_in(name) for name in CALLS if name != HELP]
    patches += [patch.object(*WITHOUT[removed])] if removed else []
    for each in patches:
        each.start()
    try:
        run_state_machine_as_test(hypothesis.seed(0)(Machine), settings=_settings(examples))
    except AssertionError as failure:
        return set(violations), "\n".join([str(failure), *getattr(failure, "__notes__", [])])
    finally:
        patch.stopall()
    return set(violations), ""


def _settings(examples):
    return hypothesis.settings(
        max_examples=examples,
        stateful_step_count=25,
        deadline=None,
        database=None,
        phases=[hypothesis.Phase.generate],
        suppress_health_check=list(hypothesis.HealthCheck),
        report_multiple_bugs=False,
    )
