"""Every command with its defaults, on games of unusual kinds, in seconds.

    cargo build --release && python benches/commands.py target/release/logitchain

A cell is `refused` for exit code 3, and `>LIMIT` where the command was stopped.
"""

import argparse
import json
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Potential = NDArray[np.float64]
Random = np.random.Generator


def plateaus(random: Random) -> Potential:
    """Sixteen flat blocks."""
    return np.kron(random.permutation(16).reshape(4, 4) / 15, np.ones((8, 8))).astype(float)


def wells(random: Random) -> Potential:
    """Each of the 1,024 profiles of even parity is a strict equilibrium."""
    is_even = np.indices((2,) * 11).sum(0) % 2 == 0
    potential = 0.4 * random.random((2,) * 11) + 0.5 * is_even
    potential.flat[0] = 1
    return np.asarray(potential)


def planted(*shape: int) -> Callable[[Random], Potential]:
    def draw(random: Random) -> Potential:
        potential = 0.9 * random.random(shape)
        potential.flat[0] = 1
        return potential

    return draw


GAMES: dict[str, Callable[[Random], Potential]] = {
    "10×10": planted(10, 10),
    "32×32": planted(32, 32),
    "plateaus": plateaus,
    "ties": lambda random: random.integers(0, 4, (4,) * 5) / 4,
    "wells": wells,
    "2^14": planted(*[2] * 14),
    "5000": planted(5000),
}
COMMANDS = [
    "convert",
    "stationary",
    "stationary --rule fixed-share",
    "matrix -o p.mtx",
    "curve",
    "simulate",
    "learn",
    "learn --method swap-regret",
    "equilibria",
    "landscape",
    "analyze --rule log-linear",
    "analyze",
    "check",
]


def cell(binary: Path, command: str, folder: Path, limit: float) -> str:
    name, *options = command.split()
    line, began = [str(binary), name, "game.json", *options], time.perf_counter()
    try:
        done = subprocess.run(line, check=False, cwd=folder, capture_output=True, timeout=limit)
    except subprocess.TimeoutExpired:
        return f">{limit:g}"
    seconds = time.perf_counter() - began
    if done.returncode not in (0, 1, 3):
        raise RuntimeError(f"{command}: {done.stderr.decode()}")
    return f"{float(f'{seconds:.2g}'):g}" + (", refused" if done.returncode == 3 else "")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("binary", type=Path, help="a release build of logitchain")
    parser.add_argument("--games", nargs="+", choices=GAMES, default=list(GAMES))
    parser.add_argument("--limit", type=float, default=300, help="seconds after which a command is stopped")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    binary = options.binary.resolve()
    with tempfile.TemporaryDirectory() as root:
        folders = [Path(root, name) for name in options.games]
        for folder in folders:
            folder.mkdir()
            potential = GAMES[folder.name](np.random.default_rng(options.seed)).round(6)
            (folder / "game.json").write_text(json.dumps({"potential": potential.tolist()}))
        print("| command |", " | ".join(options.games), "|\n" + "|---" * (len(folders) + 1) + "|")
        for command in COMMANDS:
            cells = [cell(binary, command, folder, options.limit) for folder in folders]
            print(f"| `{command}` |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
