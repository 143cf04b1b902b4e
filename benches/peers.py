"""logitchain beside NumPy, SciPy, PyAMG, QuantEcon and deeptime, in one run on the same cores.

    pip install -r benches/requirements.txt
    python benches/peers.py [SECTION ...]

It builds the command, draws games from a fresh seed, and prints Markdown tables. All of it takes about
an hour and 8 GiB.
"""

import argparse
import json
import os
import random
import re
import subprocess
import tempfile
import warnings
from collections.abc import Callable, Iterator
from decimal import Decimal
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import scipy.io
import sparse_peers
from deeptime.markov.tools.analysis import stationary_distribution
from numpy_ways import Careful, Usual, green, transition_matrix, visits
from ours import JOBS, Command, Solved, Timed, arguments, timed
from quantecon.markov import gth_solve
from scipy_ways import routines

ROOT = Path(__file__).resolve().parent.parent
COLD = "--rule fixed-share --beta 60 --xi 1e-9"
Rows = Iterator[tuple[str, ...]]
RACE = ("size", "job", "peer", "peer, s", "its error", "logitchain, s", "its error", "ratio")
SPARSE_RACE = ("chain", "job", "peer", "peer, s", "its digits", "logitchain, s", "its digits", "ratio")
# Values of β and ξ.
Settings = list[tuple[float, float]]


def error(job: str, value: Any, truth: Any) -> str:
    """The largest error: absolute on a curve, else relative."""
    difference = np.abs(np.array(value, float) - truth)
    return f"{np.max(difference if job == 'curve' else difference / truth):.0e}"


def race(size: str, job: str, peer: str, theirs: Timed, ours: Timed, truth: Any) -> tuple[str, ...]:
    sides = [text for side in (theirs, ours) for text in (f"{side.seconds:.3g}", error(job, side.value, truth))]
    return size, job, peer, *sides, f"{theirs.seconds / ours.seconds:.1f}"


def against_numpy(command: Command, players: int, actions: int, jobs: tuple[str, ...]) -> Rows:
    game = command.game(players, actions)
    potential = command.potential(game)
    matrix = transition_matrix(potential, 60, 1e-9)
    careful = Careful(matrix, potential)
    truths = {job: getattr(careful, job)() for job in jobs}
    del careful
    usual = Usual(matrix, potential)
    assert usual.law.size  # Solved now, so that the gap and the mixing time are not charged for it.
    for job in jobs:
        theirs, ours = timed(getattr(usual, job)), command.job(job, f"{game} {COLD}")
        yield race(f"{actions}^{players}", job, "NumPy", theirs, ours, truths[job])


def cold(command: Command) -> Rows:
    """Fixed-share at β = 60 and ξ = 1e-9: our whole process against NumPy's solve alone."""
    yield RACE
    for players, actions in ((6, 4), (12, 2), (4, 8)):
        yield from against_numpy(command, players, actions, JOBS)


def two_player(command: Command) -> Rows:
    """The same for two players."""
    yield RACE
    yield from against_numpy(command, 2, 64, JOBS)


def mild(command: Command) -> Rows:
    """β = 5, in-process on both sides, against the quickest of SciPy's sparse routines."""
    yield RACE
    bench = ["cargo", "bench", "--quiet", "--bench", "jobs", "--", "^mild/", "--output-format", "bencher"]
    printed = subprocess.check_output(bench, cwd=ROOT, env=os.environ | {"LOGITCHAIN_SEED": str(command.seed)})
    nanoseconds = dict(re.findall(r"mild/(\w+) .*?bench: +([\d,]+)", printed.decode(), re.DOTALL))
    game = command.game(6, 4)
    potential = command.potential(game)
    matrix = transition_matrix(potential, 5, 1e-9)
    careful = Careful(matrix, potential)
    for job, ways in routines(matrix, potential).items():
        peer, theirs = min(((name, timed(way)) for name, way in ways.items()), key=lambda pair: pair[1].seconds)
        value = command.job(job, f"{game} --rule fixed-share --beta 5 --xi 1e-9").value
        ours = Timed(int(nanoseconds[job].replace(",", "")) / 1e9, value)
        yield race("4^6", job, peer, theirs, ours, getattr(careful, job)())


def dense(command: Command) -> Rows:
    """A matrix with no zero and no structure, whose rows are left at rates from 1 to 1e-12, read from .npy."""
    yield RACE
    generator = np.random.default_rng(command.seed)
    matrix = generator.random((4096, 4096))
    np.fill_diagonal(matrix, 0)
    matrix *= 10 ** -generator.uniform(0.01, 12, (4096, 1)) / matrix.sum(1, keepdims=True)
    np.fill_diagonal(matrix, 1 - matrix.sum(1))
    np.save(command.folder / "dense.npy", matrix)
    ours, truth = command.job("stationary", "--matrix dense.npy"), Careful(matrix, matrix[0]).stationary()
    gth_solve(np.eye(2)[::-1])  # Compiles it.
    yield race("4096", "stationary", "NumPy", timed(Usual(matrix, matrix[0]).stationary), ours, truth)
    yield race("4096", "stationary", "gth_solve", timed(lambda: gth_solve(matrix)), ours, truth)


def careful_gaps(matrix: Any, law: Any, guesses: Any) -> Any:
    """The least eigenvalues past 0 of a reversible I - P, each from the resolvent at a guess of its size."""
    root, gaps = np.sqrt(law), []
    for rank, shift in enumerate(guesses, 1):
        resolvent = shift * root[:, None] * green(matrix, np.full(len(law), shift)) / root
        value = np.linalg.eigvalsh(resolvent)[-1 - rank]
        gaps.append(shift * (1 - value) / value)
    return np.array(gaps)


def spectrum(command: Command) -> Rows:
    """1 - |λ| of the ten slowest eigenvalues, for log-linear learning: our whole process against `eigvalsh` alone."""
    yield RACE
    game = command.game(6, 4)
    potential = command.potential(game)
    for beta in (5, 60):
        matrix, law = transition_matrix(potential, beta, 0), np.exp(beta * (potential - potential.max())).ravel()
        theirs = timed(partial(np.linalg.eigvalsh, np.sqrt(matrix * matrix.T)))
        ours = timed(partial(command.output, f"spectrum {game} --beta {beta} --json"))
        gaps = [float(value["abs_gap"]) for value in json.loads(ours.value)["eigenvalues"][1:]]
        sides = Timed(theirs.seconds, 1 - theirs.value[-2:-11:-1]), Timed(ours.seconds, gaps)
        yield race(f"4^6, β = {beta}", "spectrum", "eigvalsh", *sides, careful_gaps(matrix, law, gaps))


def pairs(command: Command) -> Rows:
    """All passage times for fixed-share, written to .npy, against `inv` alone. Errors are over eight targets."""
    yield RACE
    game = command.game(6, 4)
    potential = command.potential(game)
    for beta in (5, 60):
        matrix = transition_matrix(potential, beta, 1e-9)
        law, states = Careful(matrix, potential).law, np.arange(len(matrix))
        targets = np.argsort(law)[np.linspace(0, len(law) - 1, 8, dtype=int)]
        truth = np.stack([visits(matrix, states != target).sum(1) for target in targets], 1)
        theirs = timed(partial(np.linalg.inv, np.eye(len(law)) - matrix + law))
        by_inverse = (theirs.value.diagonal()[targets] - theirs.value[:, targets]) / law[targets]
        line = f"passage {game} --rule fixed-share --beta {beta} --xi 1e-9 --pairs -o times.npy"
        ours, times = timed(partial(command.output, line)), np.load(command.folder / "times.npy")[:, targets]
        sides = Timed(theirs.seconds, by_inverse[truth > 0]), Timed(ours.seconds, times[truth > 0])
        yield race(f"4^6, β = {beta}", "passage --pairs", "inv", *sides, truth[truth > 0])


def wide(command: Command) -> Rows:
    """Past the range of a double, at 4^5."""
    yield "rule", "job", "β = 60, s", "β = 2,100, s", "ratio"
    game = command.game(5, 4)
    for rule in ("log-linear", "fixed-share"):
        for job in JOBS:
            low, high = (command.job(job, f"{game} --rule {rule} --xi 1e-9 --beta {b}").seconds for b in (60, 2100))
            yield rule, job, f"{low:.3g}", f"{high:.3g}", f"{high / low:.1f}"


def cores(command: Command) -> Rows:
    """Two threads against one, at 4^6 and β = 60."""
    yield "job", "one, s", "two, s", "ratio"
    game = command.game(6, 4)
    for job in JOBS:
        one, two = (command.job(job, f"{game} {COLD} --threads {threads}").seconds for threads in (1, 2))
        yield job, f"{one:.3g}", f"{two:.3g}", f"{one / two:.2f}"


def cost(command: Command, line: str) -> str:
    seconds, peak = command.cost(line)
    return f"{seconds:.3g} s, {peak:.0f} MiB"


def growth(command: Command) -> Rows:
    """Time and peak memory against the number of profiles, for fixed-share at β = 60."""
    yield "size", *JOBS
    for players, actions in ((4, 4), (5, 4), (6, 4), (7, 4), (2, 128), (2, 1000)):
        game = command.game(players, actions)
        yield f"{actions}^{players}", *(cost(command, arguments(job, f"{game} {COLD}")) for job in JOBS)


def reach(command: Command) -> Rows:
    """The largest jobs of each kind."""
    yield "game", "command", "cost"
    for players, actions, family, line in (
        (13, 2, "planted", "analyze {} --rule log-linear --beta 2100 --only gap,hitting_time,mixing_time"),
        (2, 1000, "planted", "curve {} --beta 60"),
        (10, 4, "planted", "analyze {} --rule log-linear --beta 2100 --only expected_potential,mu_min"),
        (10, 4, "planted", "analyze {} --rule log-linear --beta 2 --only gap_pp_star"),
        (10, 4, "planted", "curve {} --beta 2"),
        (200, 3, "coordination", "curve {} --beta 1000"),
        (40, 4, "coordination", "curve {} --beta 200"),
    ):
        game = command.game(players, actions, family)
        yield f"{family} {actions}^{players}", f"`{line.format('GAME')}`", cost(command, line.format(game))


def right_digits(solve: Callable[[], Any], truth: list[str]) -> str:
    try:
        with warnings.catch_warnings(action="ignore"):
            values = [Decimal(str(value)) for value in np.ravel(np.array(solve(), object))]
        worst = max(abs(value / Decimal(true) - 1) for value, true in zip(values, truth, strict=True))
        return str(int(min(16.0, max(0.0, float(-worst.log10())))))
    except (ArithmeticError, ValueError, RuntimeError, np.linalg.LinAlgError):
        return "fails"


def digits(command: Command) -> Rows:
    """Right digits in the worst entry of the law, and in the gap of PP*: log-linear learning on a 6x6 game."""
    yield "β", "law: logitchain", "NumPy", "QuantEcon", "deeptime", "gap: logitchain", "NumPy"
    game = command.game(2, 6, "wells")
    potential = command.potential(game)

    def row(beta: int) -> tuple[str, ...]:
        weights = [(beta * Decimal(str(value))).exp() for value in potential.flat]
        law, options = [str(weight / sum(weights)) for weight in weights], f"{game} --rule log-linear --beta {beta}"
        gap = [
            json.loads(command.output(arguments("gap_pp_star", f"{options} --digits 30")))["rules"][0]["gap_pp_star"]
        ]
        with np.errstate(all="ignore"):
            usual = Usual(transition_matrix(potential, beta, 0), potential)
        return (
            str(beta),
            right_digits(lambda: command.job("stationary", f"{options} --method dense").value, law),
            right_digits(usual.stationary, law),
            right_digits(lambda: gth_solve(usual.matrix), law),
            right_digits(lambda: stationary_distribution(usual.matrix), law),
            right_digits(lambda: command.job("gap_pp_star", options).value, gap),
            right_digits(usual.gap_pp_star, gap),
        )

    yield from map(row, (5, 20, 40, 60, 90, 300, 700, 1100, 2100))


def quickest_right(ways: sparse_peers.Ways, truth: Any) -> tuple[str, Timed, str]:
    """The quickest routine with nine right digits, or else the most accurate; and its digits."""
    runs = []
    for name, way in ways.items():
        with warnings.catch_warnings(action="ignore"):
            try:
                run = timed(way)
            except (ArithmeticError, ValueError, RuntimeError, np.linalg.LinAlgError):
                run = Timed(np.nan, np.nan)
            worst = np.max(np.abs(np.array(run.value, float) / np.array(truth, float) - 1))
            runs.append((name, run, int(np.clip(np.nan_to_num(-np.log10(worst)), 0, 15))))
    name, run, right = min(runs, key=lambda entry: (-min(entry[2], 9), entry[1].seconds))
    return name, run, str(right)


def sparse_race(label: str, job: str, ways: sparse_peers.Ways, ours: Solved) -> tuple[str, ...]:
    peer, theirs, right = quickest_right(ways, ours.value)
    ratio = f"{theirs.seconds / ours.seconds:.1f}" if int(right) >= 9 else "-"
    return label, job, peer, f"{theirs.seconds:.3g}", right, f"{ours.seconds:.3g}", str(ours.digits), ratio


def against_sparse(command: Command, family: str, players: int, actions: int, settings: Settings) -> Rows:
    potential = sparse_peers.potential(family, players, actions, command.seed)
    game = command.table(potential)
    for beta, xi in settings:
        rule = f"--beta {beta} --rule " + (f"fixed-share --xi {xi}" if xi else "log-linear")
        label = f"{family} {actions}^{players}, β = {beta}" + (f", ξ = {xi}" if xi else "")
        with np.errstate(all="ignore"):
            jobs = sparse_peers.preconditioned(potential, beta, xi)
        for job, ways in jobs.items():
            yield sparse_race(label, job, ways, command.solved(job, f"{game} {rule}"))


def preconditioned(command: Command) -> Rows:
    """Against the quickest sparse routine that gets nine digits. Our time leaves out starting and reading.
    Our digits are those of our own error, and the peer's are against our answer."""
    yield SPARSE_RACE
    for family, players, actions in (("random", 6, 4), ("random", 16, 2), ("graph", 16, 2), ("coverage", 5, 9)):
        yield from against_sparse(command, family, players, actions, [(5, 0), (30, 0), (100, 0), (300, 0), (30, 0.01)])


def preconditioned_million(command: Command) -> Rows:
    """The same at 2^20, where the peers still have digits."""
    yield SPARSE_RACE
    for family in ("random", "graph"):
        yield from against_sparse(command, family, 20, 2, [(5, 0), (30, 0), (30, 0.01)])


def matrices(command: Command) -> Rows:
    """The walk on a graph of nearest neighbours, against `splu`: its law, and the mean time to one state."""
    yield SPARSE_RACE
    for states, dimensions in ((40_000, 2), (40_000, 3), (1_000_000, 2)):
        walk = sparse_peers.neighbours(states, dimensions, command.seed)
        scipy.io.mmwrite(command.folder / "walk.mtx", walk)
        for job, way in sparse_peers.by_factors(walk).items():
            ours = command.solved(job, "--matrix walk.mtx" + (" --target 1" if job == "hitting_time" else ""))
            yield sparse_race(f"{states:,} points in {dimensions} dimensions", job, {"splu": way}, ours)


def million(command: Command) -> Rows:
    """Time and peak memory of the whole process, on up to 2^22 profiles."""
    jobs = ("gap", "hitting_time")
    yield "game", "β", *jobs, "both, on one thread", "on two"
    sizes = [("random", 20, 2), ("graph", 20, 2), ("random", 10, 4), ("coverage", 6, 9), ("random", 22, 2)]
    for family, players, actions in sizes:
        game = command.table(sparse_peers.potential(family, players, actions, command.seed))
        for beta in (300,) if players > 20 else (1, 300, 9000):
            options = f"{game} --rule log-linear --beta {beta}"
            lines = [arguments(job, options) for job in jobs]
            lines += [arguments(",".join(jobs), f"{options} --threads {threads}") for threads in (1, 2)]
            yield f"{family} {actions}^{players}", str(beta), *(cost(command, line) for line in lines)


SMALL = (cold, two_player, mild, dense, spectrum, pairs, wide, cores, growth, reach, digits)
SECTIONS = {job.__name__: job for job in (*SMALL, preconditioned, preconditioned_million, matrices, million)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=f"any of {', '.join(SECTIONS)}; all by default")
    parser.add_argument("--seed", type=int, default=random.randrange(10**6))
    parser.add_argument("--binary", type=Path, help="a release build, in place of building one")
    options = parser.parse_args()
    if unknown := set(options.sections) - set(SECTIONS):
        parser.error(f"no section is called {', '.join(unknown)}")
    if not options.binary:
        subprocess.run(["cargo", "build", "--quiet", "--release"], cwd=ROOT, check=True)
    binary = (options.binary or ROOT / "target/release/logitchain").resolve()
    print(f"Seed {options.seed}, {os.cpu_count()} cores, NumPy {np.__version__}.")
    with tempfile.TemporaryDirectory() as folder:
        for section in (SECTIONS[name] for name in options.sections or SECTIONS):
            print(f"\n{section.__doc__}\n")
            for index, row in enumerate(section(Command(binary, Path(folder), options.seed))):
                print("| " + " | ".join(row) + " |" + ("\n|" + "---|" * len(row) if index == 0 else ""), flush=True)


if __name__ == "__main__":
    main()
