"""The assertions of `logitchain.testing`."""

import re
import runpy
from fractions import Fraction
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array

import logitchain as lc
from logitchain.testing import (
    assert_bound_holds,
    assert_curve_close,
    assert_matrix_close,
    assert_paths_fit,
    assert_stationary_close,
)

HUNT, PATH = "fixtures/files/stag-hunt.csv", "fixtures/files/stag-hunt-path.csv"
FRAME = pd.read_csv(PATH)
NAMES = FRAME[["player_1", "player_2"]].to_numpy()
ACTIONS = (NAMES == "hare").astype(int)


@pytest.mark.parametrize(
    "paths",
    [
        FRAME,
        NAMES,
        ACTIONS,
        ACTIONS.astype(float),
        ACTIONS.astype(bool),
        ACTIONS[None],
        [ACTIONS],
        map(tuple, ACTIONS),
        ACTIONS @ [2, 1],
        (ACTIONS @ [2, 1])[None],
        pd.Series(ACTIONS @ [2, 1]),
        pd.DataFrame(ACTIONS),
    ],
)
def test_every_form_of_a_path_gives_the_outcome_of_its_file(paths):
    assert assert_paths_fit(HUNT, paths, beta=1).expect == assert_paths_fit(HUNT, PATH, beta=1).expect


def test_a_failure_is_explained():
    with pytest.raises(AssertionError, match="(?s)likely moves are made too seldom.*Worst fit.*β = 2"):
        assert_paths_fit(HUNT, ACTIONS, beta=2)
    with pytest.raises(AssertionError, match="step 1 of run 2 goes from stag,stag to hare,hare"):
        assert_paths_fit(HUNT, [ACTIONS, [(0, 0), (1, 1)]], beta=1)


def test_what_cannot_be_tested_is_an_error_and_never_a_pass():
    for paths, cause in [(ACTIONS + 1, "numbered 0 to 1"), (FRAME[::2], "every=1"), ([], "no step"), (None, "None")]:
        with pytest.raises(lc.InputError, match=cause):
            assert_paths_fit(HUNT, paths, beta=1)
    for assertion in (assert_matrix_close, assert_stationary_close, assert_curve_close):
        with pytest.raises(lc.InputError, match="None"):
            assertion(HUNT, None, beta=1)


def test_the_result_of_simulate_is_tested_by_its_paths():
    runs = lc.simulate(HUNT, rule="binary", beta=1, runs=3, paths=3, steps=5000, every=1)
    for paths in (runs, runs.paths):
        assert assert_paths_fit(HUNT, paths, rule="binary", beta=1).expect.steps == 15_000
    with pytest.raises(AssertionError):
        assert_paths_fit(HUNT, runs, rule="metropolis", beta=1)


def test_a_matrix_in_any_form():
    rows = [[Fraction(2, 5), Fraction(3, 5)], [Fraction(1, 5), Fraction(4, 5)]]
    array, names = np.array(rows, dtype=float), ["sun", "rain"]
    chain = lc.Matrix(array, names=names)
    for matrix in (rows, array, csr_array(array), pd.DataFrame(array, names, names).iloc[::-1, ::-1]):
        assert_matrix_close(chain, matrix)
    with pytest.raises(AssertionError, match="transpose"):
        assert_matrix_close(chain, array.T)
    with pytest.raises(AssertionError, match="sun → rain"):
        assert_matrix_close(chain, array + [[0, 1e-6], [0, 0]])
    assert_matrix_close(chain, array + [[0, 1e-6], [0, 0]], atol=1e-5)


def test_laws_curves_and_bounds():
    assert_stationary_close(HUNT, [0.25] * 4, beta=0)
    assert_curve_close(HUNT, [0.75, 0.75], times=[0, 10], beta=0)
    assert_bound_holds(HUNT, "gap >= 0.4", beta=0)
    with pytest.raises(AssertionError, match="4 of 4 entries"):
        assert_stationary_close(HUNT, [0.25] * 4, beta=1)
    with pytest.raises(AssertionError, match="t = 10"):
        assert_curve_close(HUNT, [0.75, 0.75], times=[0, 10], beta=1)
    with pytest.raises(AssertionError, match="bound-1 is violated"):
        assert_bound_holds(HUNT, "gap >= 0.6", beta=0)
    with pytest.raises(AssertionError, match="no claim applies"):
        assert_bound_holds(HUNT, "gap >= 0.4", given="beta > 1", beta=0)


def test_check_shows_every_verdict_only_if_asked():
    brief, whole = (lc.check("fixtures/planted-4x4.json", rule="binary,log-linear", all=all) for all in (False, True))
    assert brief == whole and len(str(brief).splitlines()) <= 45 < len(str(whole).splitlines())


def test_the_recipe_of_the_docs(tmp_path):
    script = tmp_path / "recipe.py"
    script.write_text(re.findall("```python\n(.*?)```", Path("docs/regression-tests.md").read_text(), re.DOTALL)[0])
    recipe = runpy.run_path(str(script))
    recipe["test_simulator"]()
    recipe["test_law"]()
