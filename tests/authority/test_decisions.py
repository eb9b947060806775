"""Races that are decided in plain state."""

from browser_plugin.authority.allowance import Allowance
from browser_plugin.authority.freshness import Freshness
from browser_plugin.authority.grants import Grants, Place, Scope

HERE = Place("local", "default")


def test_an_answer_for_an_earlier_scope_grants_nothing_even_in_the_same_place():
    grants = Grants(asked := Scope(HERE))
    grants.raise_scope(HERE)
    grants.allow_once("session", asked, "ada")
    assert grants.of("session") is None
    grants.allow_once("session", grants.scope, "ada")
    assert grants.of("session").by == "ada"


def test_an_observation_that_began_before_resume_is_not_fresh():
    freshness = Freshness()
    freshness.join("session")
    began_in = freshness.epoch
    freshness.expire()
    freshness.observed("session", began_in)
    assert not freshness.is_fresh("session")
    freshness.observed("session", freshness.epoch)
    assert freshness.is_fresh("session")


def test_an_allowance_refills_at_its_rate_and_no_further_than_its_burst():
    allowance = Allowance(per_second=2, burst=3)
    taken = {now: sum(allowance.take(now) for _ in range(9)) for now in (0, 1, 100)}
    assert taken == {0: 3, 1: 2, 100: 3}
