"""Schedules, formulas and functions as rules."""

import numpy as np
import pytest

import logitchain as lc

GAME = lc.Game([[4, 0, 1], [-1, 2, 3]])


def sticky(u, stay, beta):
    return beta * u + 2 * stay


def test_keywords_choose_the_protocol():
    turns = [lc.matrix(GAME, beta=1, player_weights=weights) for weights in ([1, 1e-30], [1e-30, 1])]
    np.testing.assert_allclose(lc.matrix(GAME, beta=1, schedule="round-robin"), turns[0] @ turns[1], rtol=1e-13)
    np.testing.assert_array_equal(lc.matrix(GAME, beta=1, beta_factors=[2, 2]), lc.matrix(GAME, beta=2))
    assert lc.analyze(GAME, rule="better-response", mutation=0.1, inertia=0.5).rules[0].inertia == 0.5


@pytest.mark.parametrize("schedule", ["one", "round-robin", "everybody", "independent"])
def test_a_function_gives_the_chain_of_its_formula_at_any_beta(schedule):
    found, expected = (
        lc.matrix(GAME, choose=choose, beta=2100, schedule=schedule, log10=True)
        for choose in (sticky, "exp(beta*u + 2*stay)")
    )
    np.testing.assert_allclose(found, expected, rtol=1e-14, atol=1e-14)


def test_a_function_is_asked_each_question_once():
    asked = []

    def luce(u):
        asked.append(tuple(u))
        return np.log(u + 2)

    result = lc.analyze(GAME, choose=luce, certify=True, only=["gap", "mu_min"])
    assert len(asked) == len(set(asked)) == 5
    assert (result.rules[0].rule, result.rules[0].choose, result.rules[0].beta) == ("custom", "luce", None)
    assert result.rules[0].mu_min == pytest.approx(1 / 21, rel=1e-12)


def test_a_function_reaches_every_command():
    rule = {"choose": sticky, "beta": 1}
    law = lc.stationary(GAME, **rule).stationary
    np.testing.assert_allclose(law @ lc.matrix(GAME, **rule), law, rtol=1e-12)
    assert lc.check(GAME, bound="gap <= 1", **rule).claims[0].verdict == "holds"
    assert lc.compare(GAME, GAME, **rule).matrix_distance_l2 == 0
    assert lc.hunt(bound="gap >= 0.1", budget=200, **rule).verdict == "violated"
    assert len(lc.sweep(GAME, choose=sticky, beta=[1, 2], only="gap").rows) == 2
    assert lc.passage(GAME, target="1,1", **rule).rule == "custom"
    for command in (lc.curve, lc.landscape, lc.simulate, lc.spectrum):
        assert "sticky" in command(GAME, **rule).to_json()


def test_minus_infinity_is_an_action_that_is_never_taken():
    found = lc.matrix(GAME, choose=lambda u, u_max: np.where(u == u_max, 0, -np.inf))
    np.testing.assert_array_equal(found, lc.matrix(GAME, rule="best-response"))


@pytest.mark.parametrize(
    ("function", "words"),
    [
        (lambda u: u[:1], "profile 1,1: <lambda> gives 1 log-weights for 2 actions"),
        (lambda u: u * np.nan, "log-weight NaN"),
        (lambda u: np.full(len(u), -np.inf), "none can be chosen"),
        (lambda u: 1 // 0, "profile 1,1: <lambda> raised ZeroDivisionError"),
        (lambda u: None, "one real number for each action"),
        (lambda payoffs: payoffs, "u, u_now, u_max, stay, beta"),
    ],
)
def test_a_function_that_gives_no_law_is_refused(function, words):
    with pytest.raises(lc.InputError, match=words):
        lc.stationary(GAME, choose=function)
