"""`expect` in an `assert`."""

import pickle
from decimal import Decimal

import numpy as np
import pytest

import logitchain as lc

PHI = np.array([[1, 0], [0, 2]])
LAW = np.exp(PHI) / np.exp(PHI).sum()


@pytest.mark.parametrize(("beta", "matches"), [(1, True), (1.001, False)])
def test_a_result_and_its_comparison_are_false_on_a_mismatch(beta, matches):
    result = lc.stationary(lc.Game(PHI), beta=beta, expect=LAW)
    for copy in (result, pickle.loads(pickle.dumps(result))):
        assert bool(copy) == bool(copy.expect) == bool(copy["expect"]) == copy.expect.matches == matches
    assert lc.stationary(lc.Game(PHI), beta=beta)


@pytest.mark.parametrize(("beta", "matches"), [(1, True), (1.001, False)])
def test_a_curve_is_compared_with_an_array(beta, matches):
    # One player draws from the Gibbs law at every step, so only the start differs from it.
    game, mean = lc.Game([0, 1]), np.e / (1 + np.e)
    cases = [
        ([0, 1, 5], np.array([0.5, mean, mean])),
        ([0, 1], [Decimal("0.5"), mean]),
        ((), np.array([[0, 0.5], [3, mean]])),
        (3, np.array([1 - mean, mean])),
    ]
    for times, expect in cases:
        assert bool(lc.curve(game, beta=beta, times=times, expect=expect).expect) == matches
    with pytest.raises(ValueError, match="3 values"):
        lc.curve(game, beta=beta, times=[0, 1], expect=np.array([0.5, mean, mean]))
