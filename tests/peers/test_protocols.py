"""Seeded schedules, choices and games against `known.py`. LOGITCHAIN_SEEDS=FIRST..LAST runs other seeds."""

import json
import os
import random
import subprocess
from itertools import combinations

import known
import numpy as np
import pytest
from mpmath import mpf

FIRST, LAST = map(int, os.environ.get("LOGITCHAIN_SEEDS", "0..210").split(".."))
SCHEDULES = ["one", "weighted", "round-robin", "everybody", "independent"]
CHOICES = ["logit", "binary", "metropolis", "fixed-share", "noisy", "best-response", "better-response"]
CLASSES = ["potential", "utilities", "graphical", "polymatrix", "coverage", "symmetric"]
SHAPES = [(3,), (2, 2), (2, 3), (4, 3), (1, 3), (2, 2, 2), (3, 1, 2), (2, 3, 2)]
# These are not recognised as built-in choices, and so are evaluated as they stand.
FORMULAS = {
    "logit": ["--choose", "sqrt(exp(2*beta*u))"],
    "binary": ["--accept", "(1 + tanh(beta*(u - u_now)/2))/2"],
    "metropolis": ["--accept", "exp(beta*min(0, u - u_now))"],
}


def table(draw, shape):
    """Payoffs in [0, 1], which tie often."""
    return (np.array([draw.randrange(9) for _ in range(np.prod(shape))]) / 8).reshape(shape).tolist()


def draw_game(draw, kind):
    shape = draw.choice(SHAPES)
    if kind == "potential":
        return {"potential": table(draw, shape)}
    if kind == "utilities":
        return {"utilities": [table(draw, shape) for _ in shape]}
    if kind == "symmetric":
        return {"potential": np.array(table(draw, (4,)))[np.indices((2, 2, 2)).sum(axis=0)].tolist()}
    if kind == "graphical":
        players, actions = draw.choice([(2, 3), (3, 2), (4, 2)])
        pairs = list(combinations(range(1, players + 1), 2))
        edges = [[*pair, draw.choice([1, 0.5])] for pair in draw.sample(pairs, draw.randint(1, len(pairs)))]
        return {"graphical": {"players": players, "edges": edges, "matrix": table(draw, (actions, actions))}}
    if kind == "polymatrix":
        actions, edges = [2, 3, 2], []
        for i, j in draw.sample([(1, 2), (2, 3), (1, 3)], 2):
            first, second = (table(draw, (actions[i - 1], actions[j - 1])) for _ in range(2))
            edges.append({"players": [i, j], "utilities": [first, draw.choice([first, second])]})
        return {"polymatrix": {"actions": actions, "edges": edges}}
    resources = {name: sorted(table(draw, (2,))) for name in "abc"}
    plays = [["a"], ["b"], ["c"], ["a", "b"], ["b", "c"]]
    players = [{"strategies": draw.sample(plays, count)} for count in draw.choice([(2, 3), (2, 2, 2)])]
    utility = draw.choice(["marginal", "equal-share", "identical"])
    return {"coverage": {"resources": resources, "utility": utility, "players": players}}


def draw_rule(draw, schedule, choice, actions):
    """The rule as `known.py` takes it, and as options."""
    rule, options = {"schedule": schedule, "choice": "logit" if choice == "noisy" else choice}, []

    def add(key, option, value):
        rule[key] = value
        options.extend([option, ",".join(value) if isinstance(value, list) else value])

    if choice in FORMULAS and draw.random() < 0.3:
        options += FORMULAS[choice]
    else:
        options += ["--rule", "log-linear" if choice == "logit" else choice]
    if schedule == "weighted":
        add("weights", "--player-weights", [draw.choice(["1", "3", "1e-9"]) for _ in actions])
    else:
        options += ["--schedule", schedule]
    if schedule == "independent":
        add("p", "--update-probability", draw.choice(["1/2", "1e-12", "0.999", "1"]))
    if choice.endswith("response"):
        add("mutation", "--mutation", draw.choice(["0", "0.3", "0.01", "1e-30", "1e-300"]))
    else:
        add("beta", "--beta", draw.choice(["0", "0.5", "4", "40", "400", "2100"]))
        if draw.random() < 0.3:
            factors = [draw.choice(["0", "1/2", "1"]) for _ in actions]
            rule["beta"] = [known.exact(rule["beta"]) * known.exact(factor) for factor in factors]
            options += ["--beta-factors", ",".join(factors)]
    if choice == "better-response":
        add("inertia", "--inertia", draw.choice(["0", "1/4", "0.999"]))
    if choice == "fixed-share":
        add("xi", "--xi", draw.choice(["0.3", "1e-20", "1e-300"]))
    if choice in ("binary", "metropolis") and draw.random() < 0.4:
        add("trial", "--trial", "uniform")
    if draw.random() < 0.4:
        paths = [[[k, k + 1] for k in range(1, count)] for count in actions]
        rule["moves"] = [draw.choice([None, path, path, path[1:]]) for path in paths]
    return rule, options


def with_noise(draw, game, path):
    """The game as noisy players see it. Their noise is written to `path`."""
    actions, utility, _ = known.load_game(game)
    noise = [(np.array(table(draw, actions)) / 16) for _ in actions]
    path.write_text(json.dumps([own.tolist() for own in noise]))
    seen = [[str(utility(i, a) + known.exact(own[a])) for a in np.ndindex(*actions)] for i, own in enumerate(noise)]
    return {"utilities": [np.array(own).reshape(actions).tolist() for own in seen]}


def assert_relative(found, expected, part):
    for one, truth in zip(np.ravel(np.array(found, object)), np.ravel(np.array(expected, object)), strict=True):
        assert abs(mpf(one) - truth) <= (mpf(part) + mpf("1e-45")) * abs(truth), (one, truth)


@pytest.mark.parametrize("seed", range(FIRST, LAST))
def test_a_protocol_on_a_game(seed, tmp_path):
    # The lengths 5, 7 and 6 have no common factor, so 210 seeds in a row meet every combination.
    draw, choice = random.Random(seed), CHOICES[seed % 7]
    game = draw_game(draw, CLASSES[seed % 6])
    rule, options = draw_rule(draw, SCHEDULES[seed % 5], choice, known.load_game(game)[0])
    text = json.dumps(game | {key: rule[key] for key in ["moves"] if key in rule})
    if choice == "noisy":
        game = with_noise(draw, game, tmp_path / "noise.json")
        options += ["--noise", str(tmp_path / "noise.json")]
    way = draw.choice([[], [], ["--method", "dense"], ["--certify"], ["--digits", "30"]])

    def ask(command, *more):
        line = [os.environ["LOGITCHAIN"], command, "-", "--json", *options, *more]
        done = subprocess.run(line, input=text, capture_output=True, text=True, check=False)
        assert done.returncode == 0, (done.stderr, line, text)
        return json.loads(done.stdout, parse_float=str)

    states, matrix = known.chain(game, rule)
    assert_relative(ask("matrix")["matrix"], matrix, "1e-13")

    law = [mpf(1) / len(states)] * len(states)
    for _ in range(5):
        law = [known.mp.fdot(law, column) for column in zip(*matrix, strict=True)]
    found = ask("curve", "--times", "5", "--laws", *way)["curve"][0]["law"]
    assert sum(abs(mpf(one) - truth) for one, truth in zip(found, law, strict=True)) < 1e-11

    result = ask("stationary", *way)
    numbers = {tuple(state): number for number, state in enumerate(result["states"])}
    whole = [{"states": result["states"], "stationary": result["stationary"]}]
    error = result["accuracy"]["stationary" if result["stationary"] else "classes"]["error"]
    assert mpf(error) <= 1e-11
    for part in result.get("classes") or whole:
        kept = [(numbers[tuple(s)], mass) for s, mass in zip(part["states"], part["stationary"], strict=True)]
        inside, masses = zip(*[(state, mass) for state, mass in kept if mpf(mass)], strict=True)
        assert not any(matrix[a][b] for a in inside for b in range(len(states)) if b not in inside)
        assert_relative(masses, known.stationary([[matrix[a][b] for b in inside] for a in inside]), error)

    # In 60 digits, the reference resolves a gap and an imbalance only where no move is very rare.
    if len(inside) == len(states) and min(x for row in matrix for x in row if x) > 1e-9:
        assert_relative([ask("analyze", "--only", "gap")["rules"][0]["gap"]], [known.gap(matrix)], "1e-11")
        # No test of equality sees through a root, and the reference does not see a share of 1e-300.
        if "--rule" in options and rule.get("xi") != "1e-300":
            assert ask("analyze", "--only", "reversible")["rules"][0]["reversible"] == known.reversible(matrix)
