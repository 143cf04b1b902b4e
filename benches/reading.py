"""CPU time and peak memory of reading 10 MB and 100 MB in each format (Linux).

Usage: LOGITCHAIN=target/release/logitchain python benches/reading.py [MEGABYTES ...]
"""

import json
import math
import os
import random
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

Lines = Iterator[str]


def payoffs(count: int) -> list[str]:
    return [f"0.{random.randrange(10**16):016}" for _ in range(count)]


def rows(size: int) -> Iterator[list[str]]:
    """A square of payoffs that takes `size` bytes."""
    side = math.isqrt(size // 19)
    values = payoffs(2 * side)
    return (values[row : row + side] for row in range(side))


def json_game(size: int) -> Lines:
    yield '{"potential": [['
    yield "],\n[".join(",".join(row) for row in rows(size))
    yield "]]}"


def csv_game(size: int) -> Lines:
    return (",".join(row) + "\n" for row in rows(size))


def profile_rows(size: int) -> Lines:
    yield "player1,player2,potential\n"
    for i, row in enumerate(rows(size * 19 // 28)):
        yield from (f"{i},{j},{value}\n" for j, value in enumerate(row))


def common_payoffs(head: str, size: int, per_profile: bool) -> Lines:
    table = list(rows(size // 2))
    yield head.replace("#", str(len(table)))
    for row in table if per_profile else table * 2:
        yield " ".join(f"{value} {value}" if per_profile else value for value in row) + "\n"


def dense_matrix(size: int) -> Lines:
    weights = [random.random() for _ in range(math.isqrt(size // 22))]
    total = math.fsum(weights)
    row = [repr(weight / total) for weight in weights]
    return (",".join(row[shift:] + row[:shift]) + "\n" for shift in range(len(row)))


def ring(head: str, separator: str, size: int) -> Lines:
    """A walk on a ring, whose states count from 1 only in Matrix Market."""
    states, first = size // 68, int("Market" in head)
    yield head.format(states=states, moves=2 * states)
    for state in range(states):
        for step, chance in (1, 1 / 3), (-1, 2 / 3):
            yield f"{state + first}{separator}{(state + step) % states + first}{separator}{chance}\n"


MARKET = "%%MatrixMarket matrix coordinate real general\n{states} {states} {moves}\n"
FILES: dict[str, Callable[[int], Lines]] = {
    "game.json": json_game,
    "game.csv": csv_game,
    "game-rows.csv": profile_rows,
    "game.nfg": lambda size: common_payoffs('NFG 1 R "" { "a" "b" } { # # }\n', size, True),
    "game.gam": lambda size: common_payoffs("2\n# #\n", size, False),
    "matrix.csv": dense_matrix,
    "matrix-list.csv": lambda size: ring("from,to,probability\n", ",", size),
    "matrix.mtx": lambda size: ring(MARKET, " ", size),
    "matrix.tra": lambda size: ring("{states} {moves}\n", " ", size),
}


def measure(path: Path) -> str:
    """`--only beta` reads and checks the file, and solves nothing."""
    source = ["--matrix", str(path)] if path.name.startswith("matrix") else [str(path), "--rule", "binary"]
    command = ["/usr/bin/time", "-f", "%U %S %M", os.environ["LOGITCHAIN"], "analyze", "--only", "beta", "--json"]
    done = subprocess.run([*command, *source], capture_output=True, text=True, check=True)
    assert json.loads(done.stdout)["game"]["states"] > 1
    user, system, kilobytes = map(float, done.stderr.split())
    return f"{user + system:.2f} s, {kilobytes / 1000:.0f} MB"


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        for name, lines in FILES.items():
            path, cells = Path(folder, name), []
            for megabytes in map(int, sys.argv[1:] or ["10", "100"]):
                with path.open("w") as file:
                    file.writelines(lines(megabytes * 10**6))
                cells.append(f"{path.stat().st_size / 1e6:.0f} MB: {measure(path)}")
            path.unlink()
            print(name, *cells, sep=" | ", flush=True)


if __name__ == "__main__":
    main()
