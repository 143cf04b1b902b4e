"""Populations, annealing and limits against `known.py`; alpha-rank against OpenSpiel, and Fermi against EGTtools."""

import json
import os
import random
import subprocess

import egttools
import known
import numpy as np
import pytest
from mpmath import log, mpf
from open_spiel.python.egt import alpharank
from test_protocols import CLASSES, SCHEDULES, assert_relative, draw_game, draw_rule, table

CHOICES = ["logit", "binary", "metropolis", "fixed-share", "best-response", "better-response"]
WAYS = [[], [], ["--method", "dense"], ["--certify"], ["--digits", "30"]]


def ask(command, game, *options):
    line = [os.environ["LOGITCHAIN"], command, "-", "--json", *map(str, options)]
    done = subprocess.run(line, input=json.dumps(game), capture_output=True, text=True, check=False)
    assert done.returncode == 0, (done.stderr, line, game)
    return json.loads(done.stdout, parse_float=str)


def draw_population(draw):
    size, actions = draw.choice([(2, 2), (2, 4), (3, 3), (5, 3), (9, 2)])
    matrix = np.array(table(draw, (actions, actions)))
    return {"population": {"size": size, "matrix": draw.choice([matrix, matrix + matrix.T]).tolist()}}


def draw_process(draw, name):
    """A rule of imitation as `known.py` takes it, and as options."""
    beta = draw.choice(["0", "1e-12", "0.5", "40", "2100"])
    if name == "alpha-rank":
        size, local = draw.choice([2, 7, 50]), draw.random() < 0.5
        options = ["--rule", name, "--beta", beta, "--population", size] + ["--no-local-selection"] * (not local)
        return {"process": name, "alpha": beta, "m": size, "local": local}, options
    mutation = draw.choice(["0.3", "0.01", "1e-30", "1e-300"])
    key, option, value = (
        ("w", "--selection", "0.9") if name == "moran" and draw.random() < 0.4 else ("beta", "--beta", beta)
    )
    return {"process": name, key: value, "mutation": mutation}, ["--rule", name, option, value, "--mutation", mutation]


def draw_choice(draw, schedule, choice, actions):
    """A built-in choice with a noise that can vanish, and with one β if there are no `actions` of single players."""
    while True:
        rule, options = draw_rule(draw, schedule, choice, actions or [2])
        is_plain = actions or "moves" not in rule and "--beta-factors" not in options
        if options[0] == "--rule" and is_plain and rule.get("mutation") != "0":
            return rule, options


@pytest.mark.parametrize("seed", range(135))
def test_a_rule_on_a_population(seed):
    draw, name = random.Random(seed), [*CHOICES, "fermi", "moran", "alpha-rank"][seed % 9]
    game, way = draw_population(draw), WAYS[seed % 5]
    if name in CHOICES:
        rule, options = draw_choice(draw, ["one", "everybody", "independent"][seed // 9 % 3], name, None)
    else:
        rule, options = draw_process(draw, name)
    # The reference takes the chance of staying as a remainder, which cancels.
    with known.mp.workdps(2500):
        matrix = known.chain(game, rule)[1]
        law = known.stationary(matrix)
    assert_relative(ask("matrix", game, *options)["matrix"], matrix, "1e-13")
    result = ask("stationary", game, *options, *way)
    assert float(result["accuracy"]["stationary"]["error"]) < 1e-11
    assert_relative(result["stationary"], law, result["accuracy"]["stationary"]["error"])


@pytest.mark.parametrize("seed", range(120))
def test_the_limit_of_vanishing_noise(seed):
    draw, choice = random.Random(seed), CHOICES[seed // 2 % 6]
    if seed % 4:
        game = draw_game(draw, draw.choice(CLASSES))
        rule, options = draw_choice(draw, SCHEDULES[seed % 5], choice, known.load_game(game)[0])
    elif seed % 8:
        game = draw_population(draw)
        rule, options = draw_choice(draw, draw.choice(["one", "everybody", "independent"]), choice, None)
    else:
        game = draw_population(draw)
        rule, options = draw_process(draw, ["fermi", "moran", "alpha-rank"][seed % 3])
    if "--beta-factors" in options:
        rule["beta"] = options[options.index("--beta-factors") + 1].split(",")
    moves = {key: rule[key] for key in ["moves"] if key in rule}
    result = ask("landscape", game | moves, *options, "--passages", 0, "--epsilon", 0.99)
    try:
        law, rates = known.limit(game, rule)
    except (ValueError, ZeroDivisionError):
        assert "cannot be reached" in str(result["notes"])
        return
    assert [float(known.exact(rate)) for rate in result["decay_rates"]] == pytest.approx(list(map(float, rates)))
    assert_relative(result["limit"], law, result["accuracy"]["limit"]["error"])


@pytest.mark.parametrize("seed", range(20))
def test_an_annealed_law(seed):
    draw = random.Random(seed)
    game = draw_population(draw) if seed % 2 else draw_game(draw, "utilities")
    choice, schedule = CHOICES[seed // 2 % 3], ["one", "everybody", "independent"][seed % 3]
    rule = {"choice": choice, "schedule": schedule, "p": "1/2"}
    options = ["--rule", choice.replace("logit", "log-linear"), "--schedule", schedule, *WAYS[seed % 5]]
    result = ask("curve", game, *options, "--anneal", "30*log(t+1)", "--times", 12, "--laws")
    found = result["curve"][0]["law"]
    truth = known.anneal(game, rule, [mpf(1) / len(found)] * len(found), [30 * log(t + 1) for t in range(12)])
    miss = sum(abs(mpf(one) - true) for one, true in zip(found, truth, strict=True))
    assert miss <= mpf(result["accuracy"]["law"]["error"]) < 1e-11


@pytest.mark.parametrize("shape", [(2, 2), (5, 3), (2, 3, 4), (3, 3, 3, 3)])
@pytest.mark.parametrize(("alpha", "size"), [(0.01, 50), (0.1, 50), (2, 5)])
def test_several_populations_agree_with_open_spiel(shape, alpha, size):
    tables = np.random.default_rng(size + len(shape)).random((len(shape), *shape)).round(3)
    ours = ask(
        "stationary", {"utilities": tables.tolist()}, "--rule", "alpha-rank", "--beta", alpha, "--population", size
    )
    theirs = alpharank.compute(list(tables), m=size, alpha=alpha)[2]
    np.testing.assert_allclose(np.array(ours["stationary"], float), theirs, rtol=1e-8)


@pytest.mark.parametrize("local", [True, False])
@pytest.mark.parametrize("actions", [2, 3, 8])
def test_one_population_agrees_with_open_spiel(actions, local):
    matrix = np.random.default_rng(actions).random((actions, actions)).round(3)
    options = ["--rule", "alpha-rank", "--beta", 0.2] + ["--no-local-selection"] * (not local)
    ours = ask("stationary", {"population": {"size": 50, "matrix": matrix.tolist()}}, *options)
    theirs = alpharank.compute([matrix], m=50, alpha=0.2, use_local_selection_model=local)[2]
    np.testing.assert_allclose(np.array(ours["stationary"], float), theirs, rtol=1e-8)


@pytest.mark.parametrize(("size", "actions"), [(20, 2), (10, 3), (6, 4)])
@pytest.mark.parametrize("beta", [0, 0.3, 2])
def test_fermi_agrees_with_egttools(size, actions, beta):
    matrix = np.random.default_rng(size).random((actions, actions)).round(3)
    game, holder = (
        {"population": {"size": size, "matrix": matrix.tolist()}},
        egttools.games.Matrix2PlayerGameHolder(actions, matrix),
    )
    process, options = egttools.analytical.PairwiseComparison(size, holder), ["--rule", "fermi", "--beta", beta]
    theirs, ours = process.calculate_transition_matrix(beta, 0.05), ask("matrix", game, *options, "--mutation", 0.05)
    assert ours["states"] == [list(egttools.sample_simplex(state, size, actions)) for state in range(theirs.shape[0])]
    np.testing.assert_allclose(np.array(ours["matrix"], float), theirs.toarray(), rtol=1e-12)
    law = np.array(ask("stationary", game, *options, "--mutation", 0.05)["stationary"], float)
    np.testing.assert_allclose(law, egttools.utils.calculate_stationary_distribution(theirs.transpose()), rtol=1e-8)
    for one in ask("fixation", game, *options)["invasions"]:
        chance = process.calculate_fixation_probability(int(one["mutant"]) - 1, int(one["resident"]) - 1, beta)
        assert float(one["probability"]) == pytest.approx(chance, rel=1e-10)
