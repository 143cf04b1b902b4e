"""Times the listing of all equilibria of 10×10 games, beside pygambit and Nashpy.

Usage: python benches/equilibria.py target/release/logitchain

Our time is the whole process on one thread, reading and writing included. A peer's is its solver alone.
"""

import json
import statistics
import subprocess
import sys
import time
import warnings
from collections.abc import Callable

import nashpy
import numpy as np
import numpy.typing as npt
import pygambit

GAMES = 3
Tables = npt.NDArray[np.float64]
Solver = Callable[[], int]


def ours(tables: Tables) -> Solver:
    command = [sys.argv[1], "equilibria", "-", "--only", "pure,mixed", "--json", "--threads", "1"]
    text = json.dumps({"utilities": tables.tolist()}).encode()
    return lambda: len(json.loads(subprocess.check_output(command, input=text))["mixed"])


def gambit(tables: Tables, rational: bool) -> Solver:
    game = pygambit.Game.from_arrays(*tables)
    return lambda: len(pygambit.nash.enummixed_solve(game, rational=rational).equilibria)


def nash(tables: Tables) -> Solver:
    game = nashpy.Game(*tables)
    return lambda: len(list(game.vertex_enumeration()))


SOLVERS: dict[str, Callable[[Tables], Solver]] = {
    "logitchain": ours,
    "pygambit, exact": lambda tables: gambit(tables, rational=True),
    "pygambit, doubles": lambda tables: gambit(tables, rational=False),
    "Nashpy": nash,
}
PAYOFFS: dict[str, Callable[[Tables], Tables]] = {
    "whole, below 100": lambda tables: np.floor(100 * tables),
    "4 decimals": lambda tables: tables.round(4),
    "17 digits": lambda tables: tables,
}


def timed(solve: Solver) -> tuple[float, int]:
    """The least time of up to five runs within a second, and the number of equilibria."""
    times: list[float] = []
    while len(times) < 5 and sum(times) < 1:
        start = time.perf_counter()
        count = solve()
        times.append(time.perf_counter() - start)
    return min(times), count


def main() -> None:
    warnings.simplefilter("ignore")
    print("| payoffs | " + " | ".join(SOLVERS) + " |\n" + "|---" * (len(SOLVERS) + 1) + "|")
    for kind, rounded in PAYOFFS.items():
        games = [rounded(np.random.default_rng(seed).random((2, 10, 10))) for seed in range(GAMES)]
        cells = []
        for prepare in SOLVERS.values():
            seconds, counts = zip(*(timed(prepare(tables)) for tables in games), strict=True)
            cells.append(f"{1000 * statistics.mean(seconds):.0f} ms ({sum(counts)} found)")
        print(f"| {kind} | " + " | ".join(cells) + " |", flush=True)


if __name__ == "__main__":
    main()
