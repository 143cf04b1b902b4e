"""The 4×4 games that `hunt` tries in a second of processor time, beside a plain NumPy loop over random games.

Usage: LOGITCHAIN=target/release/logitchain python benches/hunt_speed.py [SCRIPT.py]

A script is timed too. Its `Quantities(game, rule).sides(formula)` must give the sides of a formula.
"""

import json
import os
import resource
import runpy
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import numpy as np
from numpy.typing import NDArray

Table = NDArray[np.float64]


def law(phi: Table, beta: float) -> Table:
    weights = np.exp(beta * phi).ravel()
    return np.asarray(weights / weights.sum())


def moves(phi: Table, beta: float) -> Table:
    weights, same = np.exp(beta * phi), np.eye(4)
    first = np.einsum("bd,cd->bcd", same, weights / weights.sum(0))[None]
    second = np.einsum("ac,cd->acd", same, weights / weights.sum(1, keepdims=True))[:, None]
    return np.asarray((first + second).reshape(16, 16) / 2)


def regret(phi: Table, beta: float) -> float:
    return float(phi.max() - law(phi, beta) @ phi.ravel())


def gap(phi: Table, beta: float) -> float:
    root = np.sqrt(law(phi, beta))
    return float(1 - np.linalg.eigvalsh(moves(phi, beta) * root[:, None] / root)[-2])


def mixing_time(phi: Table, beta: float) -> float:
    matrix, limit, low, high = moves(phi, beta), law(phi, beta), 0, 1

    def is_mixed(t: int) -> bool:
        return bool(np.abs(np.linalg.matrix_power(matrix, t) - limit).sum(1).max() <= 0.5)

    while not is_mixed(high):
        low, high = high, 2 * high
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (low, middle) if is_mixed(middle) else (middle, high)
    return high


# True bounds, so that a hunt spends its whole budget.
BOUNDS = {
    "regret <= log(states)/beta": regret,
    "exp(-beta*range)/players <= gap": gap,
    "t_mix(1/4) <= 1 + log(4/mu_min)/gap": mixing_time,
}


def loop_rate(measure: Callable[[Table, float], object]) -> float:
    random, games, start = np.random.default_rng(0), 0, time.process_time()
    while time.process_time() < start + 1:
        measure(random.random((4, 4)).round(4), round(0.1 * 300 ** random.random(), 4))
        games += 1
    return games / (time.process_time() - start)


def hunt_rate(bound: str) -> float:
    command = [os.environ.get("LOGITCHAIN", "logitchain"), "hunt", "--bound", bound, "--players", "2", "--actions", "4"]
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    tried = json.loads(subprocess.check_output([*command, "--threads", "1", "--json"]))["tried"]
    return float(tried / (sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before))


def by_script(script: dict[str, Any], bound: str, phi: Table, beta: float) -> object:
    return script["Quantities"]({"potential": phi.tolist()}, {"choice": "logit", "beta": beta}).sides(bound)


if __name__ == "__main__":
    sys.path.extend(str(Path(path).parent) for path in sys.argv[1:])
    scripts = [runpy.run_path(path) for path in sys.argv[1:]]
    print("| Bound | `hunt` | NumPy |" + " Script |" * len(scripts), "|---|---|---|" + "---|" * len(scripts), sep="\n")
    for bound, measure in BOUNDS.items():
        others = [loop_rate(partial(by_script, script, bound)) for script in scripts]
        rates = " | ".join(f"{rate:,.0f}" for rate in [hunt_rate(bound), loop_rate(measure), *others])
        print(f"| `{bound}` | {rates} |", flush=True)
