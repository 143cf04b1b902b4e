"""Populations, annealing and stochastic stability from Python."""

import numpy as np
import pytest

import logitchain as lc

STAG_HUNT = {"population": {"size": 8, "actions": ["stag", "hare"], "matrix": np.array([[4, 0], [3, 2]])}}


def test_a_state_is_its_counts_or_one_action():
    laws = [lc.curve(STAG_HUNT, times=0, laws=True, start=start).curve[0].law for start in [(0, 8), "0,8", "hare", 1]]
    np.testing.assert_array_equal(laws, [np.eye(9)[8]] * 4)


def test_fixation_takes_actions_by_name_or_index():
    by_name, by_index = (lc.fixation(STAG_HUNT, selection=0, mutant=mutant).invasions[0] for mutant in ("hare", 1))
    assert (by_name.resident, by_index.resident) == ("stag", "stag")
    assert (by_index.probability, by_index.fixation_time) == pytest.approx((1 / 8, 8 * 7))


def test_alpha_rank_starts_from_a_law_on_the_actions():
    options = {"rule": "alpha-rank", "beta": 0.5, "population": 8, "no_local_selection": True}
    assert list(lc.curve(STAG_HUNT, times=0, laws=True, start=[0.25, 0.75], **options).curve[0].law) == [0.25, 0.75]
    assert [one.state for one in lc.stationary(STAG_HUNT, **options).ranking] == ["hare", "stag"]


def test_annealing_is_a_keyword_of_curve_and_simulate():
    game = lc.Game([0, 1])
    assert lc.curve(game, anneal="log(t+3)", times=1).curve[0].optimal_mass == pytest.approx(0.75)
    assert lc.simulate(game, anneal="100*t", steps=2, runs=10).counts[1] == 10
    with pytest.raises(TypeError, match="anneal"):
        lc.stationary(game, anneal="t")


def test_the_limit_is_an_array():
    result = lc.landscape(STAG_HUNT, rule="best-response")
    np.testing.assert_array_equal(result.limit, np.eye(9)[8])
    assert list(result.recurrent_classes[1].resistances) == [3, 0]
