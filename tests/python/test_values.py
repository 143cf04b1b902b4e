"""Arrays in and out, against closed forms and NumPy."""

import json
import pickle
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
import scipy.sparse

import logitchain as lc

PHI = np.random.default_rng(0).random((2, 3, 4))
WEATHER = np.array([[0.4, 0.6], [0.2, 0.8]])


@pytest.mark.parametrize(
    "phi",
    [
        PHI,
        PHI.T,
        PHI[:, ::-1, ::2],
        PHI.astype(">f8"),
        PHI.astype("f4"),
        (9 * PHI).astype("u1"),
        PHI > 0.5,
        PHI.tolist(),
    ],
)
def test_any_array_of_payoffs_gives_its_gibbs_law(phi):
    game, weights = lc.Game(phi), np.exp(2 * np.array(phi, dtype=float))
    law = lc.stationary(game, beta=2).stationary
    assert law.dtype == np.float64
    np.testing.assert_allclose(law.reshape(game.shape), weights / weights.sum(), rtol=1e-12)
    assert (game.potential == phi).all() and pickle.loads(pickle.dumps(game)) == game


def test_payoffs_stay_exact():
    big = 2**60
    for phi in (np.array([big, big + 1]), [Fraction(1, 3), Fraction(4, 3)], [Decimal("1e30"), 10**30 + 1]):
        assert lc.stationary(lc.Game(phi), beta=1).stationary[0] == pytest.approx(1 / (1 + np.e), rel=1e-12)
    assert list(lc.Game(["1/3", 0.5]).potential) == [Fraction(1, 3), Fraction(1, 2)]


def test_utilities_costs_and_names():
    tables = np.array([[[4, 0], [3, 2]], [[4, 3], [0, 2]]])
    names = [["stag", "hare"]] * 2
    for game in (lc.Game(utilities=tables, actions=names), lc.Game(costs=list(-tables), actions=names)):
        assert (game.utilities == tables).all() and game.actions == names
        assert lc.landscape(game).stochastically_stable == [("hare", "hare")]
        assert lc.equilibria(game).mixed.count([[Fraction(2, 3), Fraction(1, 3)]] * 2) == 1
    assert lc.Game(utilities=[np.eye(2), -np.eye(2)]).potential is None
    assert repr(lc.Game.from_json({"max_cut": {"edges": [[1, 2, 1.5]]}})) == "<Game of 2 players with 2×2 actions>"


def test_a_number_past_a_double_is_a_decimal():
    result = lc.stationary(lc.Game([0, 1]), beta=2000)
    low, high = result.stationary
    assert isinstance(low, Decimal) and high == 1 and abs(low / Decimal(-2000).exp() - 1) < 1e-11
    for logs in (lc.log10(result.stationary), result.table().log10_stationary):
        np.testing.assert_allclose(logs, [-2000 / np.log(10), 0], rtol=1e-14, atol=1e-15)
    times = lc.landscape(lc.Game([[1, 0], [0, 0.5]]), beta=3000).passages.times
    assert times.shape == (2, 2) and times[0, 0] == 0 and lc.log10(times[1, 0]) == pytest.approx(651.7, abs=0.1)
    assert lc.log10(Decimal("1e-4000000")) == -4e6 and lc.log10(Decimal(0)) == -np.inf
    assert isinstance(lc.analyze(lc.Game([0, 1]), only="mu_min", digits=40).rules[0].mu_min, Decimal)


def test_a_name_that_looks_like_a_number_stays_a_name():
    assert lc.stationary(lc.Game([0, 1], actions=[["1e-400", "1/3"]]), beta=1).states == [("1e-400",), ("1/3",)]


def test_the_matrix_moves_the_law_as_the_curve_does():
    game, start = lc.Game(PHI), np.arange(24) / 276
    dense = lc.matrix(game, rule="binary", beta=3)
    curve = lc.curve(game, rule="binary", beta=3, times=np.array([1, 7]), laws=True, start=start).curve
    np.testing.assert_allclose(curve.law, [start @ dense, start @ np.linalg.matrix_power(dense, 7)], atol=1e-13)
    np.testing.assert_allclose(curve.expected_potential, curve.law @ PHI.ravel(), atol=1e-13)
    assert (lc.matrix(game, rule="binary", beta=3, sparse=True).toarray() == dense).all()
    np.testing.assert_allclose(10 ** lc.matrix(game, rule="binary", beta=3, log10=True), dense, rtol=1e-13)
    with pytest.raises(lc.LimitError, match="log10=True"):
        lc.matrix(game, beta=1e5)


@pytest.mark.parametrize(
    "matrix",
    [
        lc.Matrix(WEATHER),
        lc.Matrix(np.asfortranarray(WEATHER)),
        lc.Matrix(WEATHER.T, transpose=True),
        lc.Matrix([[Fraction(2, 5), "3/5"], [Decimal("0.2"), 0.8]]),
        lc.Matrix(scipy.sparse.csc_matrix(WEATHER)),
        scipy.sparse.csr_array(WEATHER),
    ],
)
def test_any_form_of_a_matrix_gives_its_law_and_numbers_its_states_alike(matrix):
    matrix = pickle.loads(pickle.dumps(matrix))
    np.testing.assert_allclose(lc.stationary(matrix).stationary, [0.25, 0.75], rtol=1e-14)
    for start, target in [(0, 1), ("1", "2"), (np.int64(0), [1])]:
        found = lc.analyze(matrix, only="hitting_time", start=start, target=target)
        assert found.rules[0].hitting_time == pytest.approx(1 / 0.6, rel=1e-14)


def test_a_pickled_matrix_needs_neither_its_file_nor_its_array(tmp_path):
    file, array = tmp_path / "p.csv", WEATHER.copy()
    file.write_text("1,1e-400\n0.5,0.5\n")
    matrices = lc.Matrix.read(file), lc.Matrix(array, names=["sun", "rain"])
    file.unlink()
    array[:] = 0
    tiny, weather = pickle.loads(pickle.dumps(matrices))
    assert lc.log10(lc.stationary(tiny).stationary[1]) == pytest.approx(np.log10(2) - 400, abs=1e-12)
    assert weather.states == ("sun", "rain") and lc.stationary(weather).stationary[0] == pytest.approx(0.25)


def test_an_index_is_not_taken_for_a_name():
    game = lc.Game([5, 6, 7], actions=[["2", "1", "0"]])
    first = [lc.curve(game, times=0, start=start).curve[0].expected_potential for start in [(0,), "0", ("2",)]]
    assert first == [5, 7, 5]


def test_noise_and_costs_as_arrays_equal_their_files(tmp_path):
    game, file = "fixtures/planted-6x6.json", Path("fixtures/planted-6x6.noise.json")
    noise = np.array(json.loads(file.read_text()))
    assert lc.stationary(game, rule="noisy", noise=noise) == lc.stationary(game, rule="noisy", noise=file)
    np.save(tmp_path / "costs.npy", PHI[0])
    assert lc.learn(method="mwu", costs=PHI[0]) == lc.learn(method="mwu", costs=tmp_path / "costs.npy")


def test_laws_counts_and_saved_curves_are_compared(tmp_path):
    game = lc.Game(PHI)
    law, counts = np.exp(PHI) / np.exp(PHI).sum(), lc.simulate(game, beta=1, runs=20_000, steps=60).counts
    lc.curve(game, beta=1, points=4).write(tmp_path / "curve.csv")
    for beta in (1, 1.5):
        assert lc.stationary(game, beta=beta, expect=law).expect.matches == (beta == 1)
        assert lc.stationary(game, beta=beta, expect=counts).expect.matches == (beta == 1)
        assert lc.curve(game, beta=beta, expect=tmp_path / "curve.csv").expect.matches == (beta == 1)


@pytest.mark.parametrize(
    ("call", "kind", "words"),
    [
        (lambda: lc.Game(np.array([0, np.nan])), ValueError, "profile 2"),
        (lambda: lc.Game([[0, 1], [2]]), ValueError, "potential"),
        (lambda: lc.Game(np.array([1j, 2])), ValueError, "potential"),
        (lambda: lc.Game(np.empty((2, 0))), ValueError, "action"),
        (lambda: lc.Game(), ValueError, "potential"),
        (lambda: lc.Game.read("missing.json"), FileNotFoundError, "missing.json"),
        (lambda: lc.Matrix(WEATHER.T), ValueError, "columns"),
        (lambda: lc.Matrix(np.ones(3)), ValueError, "axes"),
        (lambda: lc.Matrix(scipy.sparse.eye_array(2, 3)), ValueError, "square"),
        (lambda: lc.analyze(WEATHER), TypeError, r"Game\(array\) or Matrix\(array\)"),
        (lambda: lc.analyze(lc.Game(PHI), bta=1), TypeError, "bta"),
        (lambda: lc.analyze(lc.Game(PHI), noise_bound=-1), ValueError, "^noise_bound"),
        (lambda: lc.analyze(lc.Game(PHI), beta=np.inf), ValueError, "finite"),
        (lambda: lc.analyze(lc.Game(PHI), beta=1e30), RuntimeError, "limit"),
        (lambda: lc.analyze(lc.Game(PHI), rule="logit"), ValueError, "log-linear"),
        (lambda: lc.analyze(lc.Game(PHI), start=(0, 0, 4)), ValueError, "0 to 3"),
        (lambda: lc.analyze(lc.Game(PHI), start=[0.5, 0.5]), ValueError, "24 states"),
        (lambda: lc.analyze(lc.Game(PHI), rule="noisy", noise=[PHI]), ValueError, "each player"),
        (lambda: lc.simulate(lc.Game(PHI), runs=2.5), ValueError, "whole"),
        (lambda: lc.learn(method="mwu"), ValueError, "exactly one"),
        (lambda: lc.learn(method="mwu", adversary="random", actions=0), ValueError, "action"),
        (lambda: lc.sweep(family="planted", beta=[]), ValueError, "beta"),
        (lambda: lc.claims().claim, AttributeError, "claims"),
    ],
)
def test_bad_input_raises_an_ordinary_exception_with_its_cause(call, kind, words):
    with pytest.raises(kind, match=words) as caught:
        call()
    assert isinstance(pickle.loads(pickle.dumps(caught.value)), kind)


def test_payoffs_in_single_precision_keep_their_potential():
    phi = PHI[0]
    game = lc.Game(utilities=np.array([phi + PHI[1, :1], phi + PHI[1, :, :1]], dtype="f4"))
    np.testing.assert_allclose(game.potential.astype(float), phi - phi.min(), atol=1e-6)
    assert pickle.loads(pickle.dumps(game)) == game
