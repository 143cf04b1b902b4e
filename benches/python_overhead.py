"""What a call costs from Python, against the same call from Rust.

    pip install . && cargo build --release --example time_call
    python benches/python_overhead.py target/release/examples/time_call

Python's time includes reading the main field of the result. The two take turns, and medians are compared.
"""

import argparse
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

import logitchain as lc

TURNS = 5
# The command, its main field, the actions of a planted game, β, and the calls in a turn.
CASES = [
    ("stationary", "stationary", (2, 2), 5, 200),
    ("stationary", "stationary", (10, 10), 90, 200),
    ("stationary", "stationary", (32, 32), 90, 10),
    ("analyze", "rules", (10, 10), 90, 20),
    ("analyze", "rules", (20, 20), 90, 2),
    ("curve", "curve", (10, 10), 90, 20),
    ("landscape", "wells", (10, 10), 90, 4),
    ("simulate", "counts", (10, 10), 5, 20),
]


def python_seconds(command: str, field: str, game: lc.Game, beta: int) -> float:
    rule = {"rule": "fixed-share"} if command == "stationary" else {}
    start = time.perf_counter()
    getattr(lc, command)(game, beta=beta, **rule)[field]
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("timer", help="a release build of the example time_call")
    timer = parser.parse_args().timer
    print("| call | actions | Rust, ms | Python, ms | ratio |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for command, field, actions, beta, calls in CASES:
            game, file = lc.generate("planted", actions=actions, seed=1), Path(folder, "game.json")
            game.write(file)
            in_rust: list[float] = []
            in_python: list[float] = []
            for _ in range(TURNS):
                in_rust += map(float, subprocess.check_output([timer, command, file, str(beta), str(calls)]).split())
                in_python += (python_seconds(command, field, game, beta) for _ in range(calls))
            rust, python = (1e3 * statistics.median(times) for times in (in_rust, in_python))
            size = "×".join(map(str, actions))
            print(f"| `{command}` | {size} | {rust:.3g} | {python:.3g} | {python / rust:.2f} |", flush=True)


if __name__ == "__main__":
    main()
