"""Seeded games against the oracle. LOGITCHAIN_SEEDS=FIRST..LAST runs other seeds."""

import json
import os
import random
import subprocess
from argparse import Namespace
from decimal import Decimal

import numpy as np
import oracle
import pytest

FIRST, LAST = map(int, os.environ.get("LOGITCHAIN_SEEDS", "0..150").split(".."))
SHAPES = [(1,), (2,), (7,), (1, 1), (1, 4), (2, 2), (2, 3), (3, 3), (4, 3), (2, 6), (2, 2, 2), (2, 1, 3), (2, 2, 2, 2)]
FAMILIES = {
    "random": lambda draw: draw.randrange(1001) / 1000,
    "ties": lambda draw: draw.randrange(5) / 4,
    "plateau": lambda draw: int(draw.random() < 0.25),
    "wells": lambda draw: draw.randrange(500, 1001) / 1000 if draw.random() < 0.3 else draw.randrange(150) / 1000,
    "offset": lambda draw: (10**12 + draw.randrange(1001)) / 1000,
    "unscaled": lambda draw: draw.randrange(-20, 21) / 10,
    "constant": lambda draw: 0.3,
}
TIMES = "0,1,3,100,5000,1e7,1e12,1e20,1e45,1e120"
RELATIVE = {"gap": "1e-11", "gap_pp_star": "1e-11", "hitting_time": "1e-11"}
RELATIVE |= dict.fromkeys(["mixing_time", "convergence_time", "worst_convergence_time"], "1e-8")
RELATIVE |= dict.fromkeys(["stationary_distance_l2", "matrix_distance_l2"], "1e-8")


def ask(line):
    done = subprocess.run([os.environ["LOGITCHAIN"], *line.split(), "--json"], capture_output=True, check=False)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout, parse_float=Decimal)


def table(shape, value):
    return np.array([value() for _ in range(np.prod(shape))]).reshape(shape).tolist()


def draw_case(seed, folder):
    draw = random.Random(seed)
    shape, family, rule = draw.choice(SHAPES), draw.choice(list(FAMILIES)), draw.choice(oracle.RULES)
    tables = [table(shape, lambda: FAMILIES[family](draw)) for _ in shape]
    has_potential = family != "random" or len(shape) == 1 or draw.random() < 0.5
    game = {"potential": tables[0]} if has_potential else {"utilities": tables}
    (folder / "game.json").write_text(json.dumps(game))
    (folder / "noise.json").write_text(json.dumps([table(shape, lambda: draw.randrange(-9, 10) / 1e4) for _ in shape]))
    options = {
        "rule": rule,
        "beta": draw.choice(["0", "0.5", "5", "30", "60", "90", "160", "320", "640", "750"]),
        "xi": draw.choice(["0.3", "0.01", "1e-6", "1e-20"]) if rule == "fixed-share" else "0",
        "epsilon": draw.choice(["0.01", "0.05", "0.2"]),
    }
    line = f"{folder / 'game.json'} " + " ".join(f"--{name} {value}" for name, value in options.items())
    with open(folder / "noise.json") as noise:
        expected = oracle.answers(game, Namespace(**options, noise=noise, times=TIMES))
    return f"{line} --noise {noise.name}" if rule == "noisy" else line, game, expected


def apart(found, expected):
    return abs(Decimal(found) - Decimal(expected))


def assert_covered(miss, value, accuracy, place):
    """The true error is within the reported one. With `pytest -s`, each ratio is printed."""
    error = Decimal(accuracy["error"]) * (abs(Decimal(value)) if accuracy["relative"] else 1)
    # The oracle prints 20 digits.
    miss = max(miss - Decimal("1e-19") * abs(Decimal(value)), 0)
    assert miss <= error, place
    assert accuracy["basis"] != "estimated" or "--certify" not in place[0], place
    if error:
        print(f"ratio {accuracy['basis']} {place[1]} {miss / error:.3e}")


def check_law(line, expected):
    result = ask(f"stationary {line}")
    for found, mass in zip(result["stationary"], expected["stationary"], strict=True):
        assert apart(found, mass) <= Decimal("1e-11") * Decimal(mass), line
    found, mass = max(
        zip(result["stationary"], expected["stationary"], strict=True), key=lambda pair: apart(*pair) / Decimal(pair[1])
    )
    assert_covered(apart(found, mass), found, result["accuracy"]["stationary"], (line, "stationary"))


def check_fields(line, expected):
    fields = [field for field in RELATIVE if field in expected]
    analysis = ask(f"analyze {line} --only {','.join(fields)}")["rules"][0]
    for field in fields:
        found, truth = analysis[field], expected[field]
        if bounds := analysis.get(f"{field}_bounds"):
            # No interval shows that an exact tie is met.
            assert "--certify" in line and Decimal(bounds["lower"]) <= Decimal(truth), (line, field)
            assert bounds["upper"] is None or Decimal(truth) <= Decimal(bounds["upper"]), (line, field)
        elif field.endswith("l2") and found == 0:
            # Where chains are equal, the oracle prints its own rounding, which is 2^-300 at the most.
            assert Decimal(truth) < Decimal("1e-80"), (line, field)
        elif found is None or truth is None:
            assert found == truth, (line, field)
        else:
            assert apart(found, truth) <= Decimal(RELATIVE[field]) * Decimal(truth), (line, field)
            assert_covered(apart(found, truth), found, analysis["accuracy"][field], (line, field))


def check_curve(line, game, expected):
    scales = {"tv": 1, "relative_entropy": 1 - min(map(Decimal, expected["stationary"])).ln(), "optimal_mass": 1}
    potential = np.array(game.get("potential", 0))
    # A double holds a potential near 1e9 no better than to its own rounding.
    scales["expected_potential"] = Decimal(float(np.ptp(potential) + 2e-5 * np.abs(potential).max()))
    result = ask(f"curve {line} --laws --times {TIMES}")
    pairs = list(zip(result["curve"], expected["curve"], strict=True))
    miss = max(sum(map(apart, found["law"], point["law"])) for found, point in pairs)
    assert miss <= Decimal("1e-11"), line
    assert_covered(miss, 1, result["accuracy"]["law"], (line, "law"))
    for field in scales.keys() & expected["curve"][0].keys():
        miss, value = max((apart(found[field], point[field]), Decimal(found[field])) for found, point in pairs)
        assert miss <= Decimal("1e-11") * scales[field], (line, field)
        assert_covered(miss, value, result["accuracy"][field], (line, field))


@pytest.mark.parametrize("seed", range(FIRST, LAST))
def test_the_promise_and_the_reported_errors_hold(seed, tmp_path):
    line, game, expected = draw_case(seed, tmp_path)
    for options in [line, f"{line} --certify"]:
        check_law(options, expected)
        check_fields(options, expected)
        check_curve(options, game, expected)
