"""Times `equilibria` beside pygambit and Nashpy on 10×10 games, then `equilibria` and `learn` on large inputs.

Usage: python benches/equilibria.py target/release/logitchain [peers] [slow-peers] [large]

Times are processor seconds over all threads. Ours is the whole process, reading and writing included;
a peer's is its solver alone. The slow peers take about a minute, on one game.
"""

import json
import resource
import subprocess
import sys
import time
from collections.abc import Callable

import nashpy
import numpy as np
import numpy.typing as npt
import pygambit

Tables = npt.NDArray[np.float64]
Solver = Callable[[], int]


def drawn(shape: tuple[int, ...], decimals: int, seed: int = 0) -> Tables:
    return np.random.default_rng(seed).random((len(shape), *shape)).round(decimals)


def text_of(tables: Tables) -> bytes:
    return json.dumps({"utilities": tables.tolist()}).encode()


def run(line: str, text: bytes = b"") -> bytes:
    return subprocess.check_output([sys.argv[1], *line.split()], input=text)


def clock() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def ours(tables: Tables) -> Solver:
    text = text_of(tables)
    return lambda: len(json.loads(run("equilibria - --only pure,mixed --json --threads 1", text))["mixed"])


def gambit(tables: Tables, rational: bool) -> Solver:
    game = pygambit.Game.from_arrays(*tables)
    return lambda: len(pygambit.nash.enummixed_solve(game, rational=rational).equilibria)


def nash(tables: Tables) -> Solver:
    game = nashpy.Game(*tables)
    return lambda: len(list(game.vertex_enumeration()))


def report(name: str, solvers: list[Solver]) -> None:
    start = clock()
    found = sum(solve() for solve in solvers)
    print(f"{name}: {1000 * (clock() - start) / len(solvers):.1f} ms a game, {found} equilibria", flush=True)


def peers() -> None:
    for decimals in [2, 4, 17]:
        games = [drawn((10, 10), decimals, seed) for seed in range(5)]
        report(f"{decimals} decimals, logitchain", [ours(tables) for tables in games])
        report(f"{decimals} decimals, pygambit in doubles", [gambit(tables, rational=False) for tables in games])


def slow_peers() -> None:
    tables = drawn((10, 10), 2)
    report("logitchain", [ours(tables)])
    report("pygambit, exact", [gambit(tables, rational=True)])
    report("Nashpy", [nash(tables)])


def large() -> None:
    crowd, graph = text_of(drawn((2,) * 14, 4)), "generate max-cut --weighted --players"
    for name, line, text in [
        ("16×16", "equilibria - --only mixed", text_of(drawn((16, 16), 2))),
        ("500×6", "equilibria - --only mixed", text_of(drawn((500, 6), 6))),
        ("16×16×16", "equilibria - --only correlated,coarse", text_of(drawn((16, 16, 16), 4))),
        ("14 players", "equilibria -", crowd),
        ("one player", "equilibria -", text_of(drawn((5000,), 6))),
        ("14 players", "learn -", crowd),
        ("cut of 18", "learn -", run(f"{graph} 18")),
        ("cut of 10,000", "learn -", run(f"{graph} 10000")),
        ("14 players", "learn - --method mwu", crowd),
        ("10×10", "learn - --method swap-regret --rounds 1e5", text_of(drawn((10, 10), 4))),
        ("2×2", "learn - --method mwu --rounds 1e7", text_of(drawn((2, 2), 4))),
    ]:
        start = clock()
        run(line, text)
        print(f"{name}, {line}: {clock() - start:.2f} s", flush=True)


if __name__ == "__main__":
    parts = {"peers": peers, "slow-peers": slow_peers, "large": large}
    for part in sys.argv[2:] or parts:
        parts[part]()
