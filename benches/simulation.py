"""Steps per second of `logitchain simulate` on one thread, against QuantEcon's LogitDynamics.

    cargo build --release && python benches/simulation.py target/release/logitchain

Both play log-linear learning on the same random games, and both are timed in CPU seconds. Our time
is that of the whole command, with starting, reading and writing; QuantEcon's is that of `play` alone.
"""

import argparse
import json
import resource
import subprocess
import time

import numpy as np
from numpy.typing import NDArray
from quantecon.game_theory import LogitDynamics, NormalFormGame

CASES = [((2, 2), 4), ((10, 10), 4), ((10, 10), 90), ((4,) * 6, 4), ((2,) * 14, 4), ((300, 300), 4)]
OUR_STEPS = 50_000_000
THEIR_STEPS = 200_000


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def our_rate(binary: str, potential: NDArray[np.float64], beta: int) -> float:
    options = f"simulate - --beta {beta} --runs 1 --steps {OUR_STEPS} --threads 1 --json".split()
    game = json.dumps({"potential": potential.tolist()})
    before = children_seconds()
    done = subprocess.run([binary, *options], input=game, text=True, capture_output=True, check=True)
    seconds = children_seconds() - before
    steps: int = sum(json.loads(done.stdout)["visits"])
    return steps / seconds


def their_rate(potential: NDArray[np.float64], beta: int) -> float:
    payoffs = np.stack([potential] * potential.ndim, axis=-1)
    dynamics = LogitDynamics(NormalFormGame(payoffs), beta=beta)
    before = time.process_time()
    dynamics.play(num_reps=THEIR_STEPS, random_state=np.random.default_rng(0))
    return THEIR_STEPS / (time.process_time() - before)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("binary", help="a release build of logitchain")
    binary = parser.parse_args().binary
    print("| actions | β | logitchain, steps/s | QuantEcon, steps/s | ratio |\n|---|---|---|---|---|")
    for shape, beta in CASES:
        potential = np.random.default_rng(1).random(shape).round(6)
        ours, theirs = our_rate(binary, potential, beta), their_rate(potential, beta)
        print(f"| {shape[0]}^{len(shape)} | {beta} | {ours:.1e} | {theirs:.1e} | {ours / theirs:.0f} |", flush=True)


if __name__ == "__main__":
    main()
