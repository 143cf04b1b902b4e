"""Keywords follow from the declared options, and one that has no effect says so."""

import warnings

import pytest

import logitchain as lc
from logitchain import _core

GAME = "fixtures/overshoot-2x2.json"


def idle(call):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        notes = list(getattr(call(), "notes", []))
    assert all(one.category is lc.OptionWarning and one.filename == __file__ for one in caught)
    lines = notes + [str(one.message) for one in caught]
    return sorted(line.split("=")[0] for line in lines if " has no effect" in line)


@pytest.mark.parametrize(
    ("call", "keys"),
    [
        (lambda: lc.stationary(GAME, beta=1, epsilon=0.1, rtol=0.1), "epsilon rtol"),
        (lambda: lc.matrix(GAME, beta=1, start="1,2"), "start"),
        (lambda: lc.simulate(GAME, beta=1, runs=2, steps=2, xi=0.01, seed=1), "xi"),
        (lambda: lc.curve(GAME, beta=1, times=[1], points=5, simulate_until=3), "points simulate_until"),
        (lambda: lc.analyze(GAME, beta=1, rule="binary", only="gap", xi=0.1, seed=1), "seed xi"),
        (lambda: lc.analyze(GAME, beta=1, only="gap", xi=0.1, seed=1, alpha=None), ""),
        (lambda: lc.generate("funnel", players=2, seed=1, weighted=False), "seed"),
        (lambda: lc.sweep(family="random", actions=2, radius=[1, 2], only="gap"), "radius"),
        (lambda: lc.learn(GAME, method="mwu", rounds=5, seed=1), "seed"),
        (lambda: lc.learn(GAME, seed=1), ""),
    ],
)
def test_an_option_with_no_effect_is_noted(call, keys):
    assert idle(call) == keys.split()


@pytest.mark.parametrize(("kind", "holder"), [("chain", lc.Settings), ("family", lc.generate), ("sweep", lc.sweep)])
def test_the_help_lists_every_option(kind, holder):
    assert all(f"\n{key}: " in holder.__doc__ for key, _, *_ in _core.options(kind))


def test_keywords_are_validated_and_named_as_keywords():
    with pytest.raises(lc.InputError, match=r"^noise_bound: .* cannot be negative"):
        lc.analyze(GAME, noise_bound=-1)
    with pytest.raises(lc.InputError, match="takes no target="):
        lc.stationary(GAME, target="1,1")
    with pytest.raises(lc.InputError, match="random takes no delta="):
        lc.generate("random", delta=0.2)
    with pytest.raises(lc.InputError, match="--beta"):
        lc.analyze(GAME, start="--beta")
    for call in (lc.analyze, lc.sweep):
        with pytest.raises(TypeError, match="'temperature'"):
            call(GAME, temperature=1)
