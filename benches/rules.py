"""A formula for logit against the built-in rule, on games of 4,096 profiles, in seconds.

    cargo build --release && python benches/rules.py target/release/logitchain

The last formula is not recognised as logit, and so shows what any other formula costs.
"""

import argparse
import json
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np

SHAPES = {"64×64": (64, 64), "4^6": (4,) * 6, "2^12": (2,) * 12}
RULES = {
    "built-in": ["--rule", "log-linear"],
    "`exp(beta*u)`": ["--choose", "exp(beta*u)"],
    "`exp(beta*u) + 0*exp(beta*u_max)`": ["--choose", "exp(beta*u) + 0*exp(beta*u_max)"],
}
JOBS = {
    "law": ["stationary", "--json"],
    "gap": ["analyze", "--only", "gap"],
    "curve": ["curve", "--times", "1,10,100"],
}


def seconds(line: list[str], repeats: int) -> float:
    def once() -> float:
        began = time.perf_counter()
        subprocess.run(line, check=True, capture_output=True)
        return time.perf_counter() - began

    return min(once() for _ in range(repeats))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("binary", type=Path, help="a release build of logitchain")
    parser.add_argument("--beta", default="5")
    parser.add_argument("--repeats", type=int, default=5)
    options = parser.parse_args()
    print("| game | job |", " | ".join(RULES), "|\n" + "|---" * (len(RULES) + 2) + "|")
    with tempfile.TemporaryDirectory() as folder:
        game = Path(folder, "game.json")
        for name, shape in SHAPES.items():
            game.write_text(json.dumps({"potential": np.random.default_rng(0).random(shape).round(6).tolist()}))
            for job, words in JOBS.items():
                line = [str(options.binary.resolve()), *words, str(game), "--beta", options.beta]
                cells = [f"{seconds(line + rule, options.repeats):.3f}" for rule in RULES.values()]
                print(f"| {name} | {job} |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
