"""logitchain beside OpenSpiel's alpha-rank and EGTtools' Fermi process, in one run on the same cores.

    pip install -r benches/requirements.txt
    python benches/populations.py [--binary FILE] [--small] [SECTION ...]

It builds the command, draws games from a fresh seed, and prints Markdown tables. All of it takes about ten minutes,
nearly all in the peers' dense eigensolvers. Our times are of the whole process, from reading the game to printing.
"""

import argparse
import json
import random
import runpy
import subprocess
import tempfile
import warnings
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import egttools
import numpy as np
from mpmath import log10, mpf
from open_spiel.python.egt import alpharank
from ours import Command, Timed, timed
from scipy.sparse import eye_array
from scipy.sparse.linalg import spsolve

ROOT = Path(__file__).resolve().parent.parent
# The chains from their definitions, in 60 digits.
KNOWN = runpy.run_path(str(ROOT / "tests" / "peers" / "known.py"))
Rows = Iterator[tuple[str, ...]]
RACE = ("job", "peer", "peer, s", "logitchain, s", "ratio", "largest difference")
CYCLE = [[0, -1, 2], [1, 0, -1], [-1, 1, 0.5]]


def write(command: Command, game: dict[str, Any]) -> str:
    (command.folder / "game.json").write_text(json.dumps(game))
    return "game.json"


def payoffs(command: Command, shape: tuple[int, ...]) -> Any:
    """A table for each player. The game has no potential, so no formula gives its law."""
    return np.random.default_rng(command.seed).random((len(shape), *shape)).round(4)


def race(job: str, peer: str, theirs: Timed, ours: Timed) -> tuple[str, ...]:
    difference = np.max(np.abs(np.array(ours.value, float) - theirs.value))
    ratio = theirs.seconds / ours.seconds
    return job, peer, f"{theirs.seconds:.3g}", f"{ours.seconds:.3g}", f"{ratio:.1f}", f"{difference:.0e}"


def right_digits(find: Callable[[], Sequence[Any]], truth: Sequence[Any]) -> str:
    """Of the worst entry."""
    try:
        found = find()
    except (ValueError, np.linalg.LinAlgError):
        return "raises an error"
    worst = max(abs(mpf(str(one)) / true - 1) for one, true in zip(found, truth, strict=True))
    return f"{float(-log10(max(worst, mpf('1e-17')))):.1f}" if worst < 1 else "0"


def open_spiel_law(tables: Any, alpha: float) -> Any:
    return alpharank.compute(list(tables), m=50, alpha=alpha)[2]


def fermi(size: int, matrix: Any) -> Any:
    game = egttools.games.Matrix2PlayerGameHolder(len(matrix), np.array(matrix, float))
    # The process does not keep its game alive.
    return egttools.analytical.PairwiseComparison(size, game), game


def egttools_law(size: int, beta: float, sparse: bool = False) -> Any:
    process, _game = fermi(size, CYCLE)
    matrix = process.calculate_transition_matrix(beta, 0.01)
    if not sparse:
        return egttools.utils.calculate_stationary_distribution(matrix.transpose())
    balance = (eye_array(matrix.shape[0]) - matrix.transpose()).tocsc()
    law = np.append(1, spsolve(balance[1:, 1:], -balance[1:, [0]].toarray()))
    return law / law.sum()


def alpha_rank_speed(command: Command, small: bool) -> Rows:
    """Alpha-rank at α = 0.1 and m = 50, where OpenSpiel works."""
    yield RACE
    for shape in [(4, 4, 4)] if small else [(4,) * 5, (32, 32), (4,) * 6, (64, 64)]:
        tables = payoffs(command, shape)
        game = write(command, {"utilities": tables.tolist()})
        ours = command.job("stationary", f"{game} --rule alpha-rank --beta 0.1")
        theirs = timed(lambda tables=tables: open_spiel_law(tables, 0.1))  # type: ignore[misc]
        yield race(f"{shape[0]}^{len(shape)} = {np.prod(shape):,} profiles", "OpenSpiel", theirs, ours)


def fermi_speed(command: Command, small: bool) -> Rows:
    """The matrix and the stationary law of the Fermi process with 3 actions, at β = 1 and a mutation of 0.01."""
    yield RACE
    size = 10 if small else 100
    game = write(command, {"population": {"size": size, "matrix": CYCLE}})
    ours = command.job("stationary", f"{game} --rule fermi --beta 1 --mutation 0.01")
    yield race(f"{size} agents", "EGTtools", timed(lambda: egttools_law(size, 1)), ours)
    yield race(f"{size} agents", "its matrix, and SciPy's sparse LU", timed(lambda: egttools_law(size, 1, True)), ours)


def our_law(command: Command, options: str) -> Any:
    return json.loads(command.output(f"stationary game.json {options} --json"), parse_float=str)["stationary"]


def alpha_rank_digits(command: Command, _small: bool) -> Rows:
    """Right digits of the worst entry of the law of alpha-rank, on a 4×4 game with payoffs in [0, 1]."""
    yield "α", "OpenSpiel", "logitchain"
    tables = payoffs(command, (4, 4))
    game = {"utilities": tables.tolist()}
    write(command, game)

    def row(alpha: float) -> tuple[str, ...]:
        truth = KNOWN["stationary"](KNOWN["chain"](game, {"process": "alpha-rank", "alpha": alpha, "m": 50})[1])
        ours = right_digits(lambda: our_law(command, f"--rule alpha-rank --beta {alpha}"), truth)
        return str(alpha), right_digits(lambda: open_spiel_law(tables, alpha), truth), ours

    yield from map(row, (0.01, 0.1, 1, 3, 10, 100, 2100))


def fermi_digits(command: Command, _small: bool) -> Rows:
    """Right digits of the worst entry of Fermi's law for 12 agents, and of a cooperator's fixation among 31."""
    yield "β", "law, EGTtools", "law, logitchain", "fixation, EGTtools", "fixation, logitchain"
    game, donation = {"population": {"size": 12, "matrix": CYCLE}}, [[2, -1], [3, 0]]
    process, _game = fermi(31, donation)

    def our_fixation(beta: float) -> list[str]:
        name = write(command, {"population": {"size": 31, "matrix": donation}})
        result = json.loads(command.output(f"fixation {name} --beta {beta} --mutant 1 --json"), parse_float=str)
        return [result["invasions"][0]["probability"]]

    def row(beta: float) -> tuple[str, ...]:
        rule = {"process": "fermi", "beta": beta, "mutation": 0.01}
        law, chance = KNOWN["stationary"](KNOWN["chain"](game, rule)[1]), [KNOWN["fixation"](donation, 31, rule, 0, 1)]
        write(command, game)
        return (
            str(beta),
            right_digits(lambda: egttools_law(12, beta), law),
            right_digits(lambda: our_law(command, f"--rule fermi --beta {beta} --mutation 0.01"), law),
            right_digits(lambda: [process.calculate_fixation_probability(0, 1, beta)], chance),
            right_digits(lambda: our_fixation(beta), chance),
        )

    yield from map(row, (0.01, 0.1, 1, 10, 100, 2100))


SECTIONS = {section.__name__: section for section in (alpha_rank_speed, fermi_speed, alpha_rank_digits, fermi_digits)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=", ".join(SECTIONS))
    parser.add_argument("--binary", type=Path, help="the command to time, in place of a fresh release build")
    parser.add_argument("--small", action="store_true", help="time tiny games, to see that it runs")
    parser.add_argument("--seed", type=int, default=random.randrange(10**6))
    options = parser.parse_args()
    if options.binary is None:
        subprocess.run(["cargo", "build", "--release", "--quiet"], cwd=ROOT, check=True)
    binary = (options.binary or ROOT / "target" / "release" / "logitchain").resolve()
    warnings.simplefilter("ignore")
    print(f"Seed {options.seed}.")
    with tempfile.TemporaryDirectory() as folder:
        for section in (SECTIONS[name] for name in options.sections or SECTIONS):
            print(f"\n{section.__doc__}\n")
            for number, row in enumerate(section(Command(binary, Path(folder), options.seed), options.small)):
                print("|", " | ".join(row), "|", flush=True)
                if number == 0:
                    print("|---" * len(row) + "|")


if __name__ == "__main__":
    main()
