"""Running and timing the `logitchain` command."""

import json
import re
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy_ways import OCTAVES, Array

TIMES = ",".join(str(2**octave) for octave in range(OCTAVES + 1))
JOBS = ("stationary", "hitting_time", "gap_pp_star", "curve", "mixing_time")


@dataclass
class Timed:
    seconds: float
    value: Any


@dataclass
class Solved(Timed):
    digits: int


def timed(job: Callable[[], Any]) -> Timed:
    """The quickest of up to nine runs, which stop after two seconds."""
    times: list[float] = []
    while len(times) < 9 and sum(times) < 2:
        began = time.perf_counter()
        value = job()
        times.append(time.perf_counter() - began)
    return Timed(min(times), value)


@dataclass
class Command:
    binary: Path
    folder: Path
    seed: int

    def output(self, arguments: str, *wrapper: str) -> bytes:
        line = [*wrapper, str(self.binary), *arguments.split()]
        return subprocess.run(line, cwd=self.folder, stdout=subprocess.PIPE, check=True).stdout

    def game(self, players: int, actions: int, family: str = "planted") -> str:
        name = f"{family}-{actions}-{players}.json"
        self.output(f"generate {family} --players {players} --actions {actions} --seed {self.seed} -o {name}")
        return name

    def potential(self, game: str) -> Array:
        return np.array(json.loads((self.folder / game).read_text())["potential"], float)

    def table(self, potential: Array) -> str:
        np.save(self.folder / "table.npy", potential)
        return "table.npy --payoffs potential"

    def solved(self, job: str, options: str) -> Solved:
        """One job without starting and reading: from the first line of the log after that on reading."""
        line = [str(self.binary), *arguments(job, options).split(), "--verbose"]

        def run() -> tuple[float, Any]:
            began = time.perf_counter()
            done = subprocess.run(line, cwd=self.folder, capture_output=True, text=True, check=True)
            read = re.findall(r"\[ *([\d.]+) s\] (?!reading)", done.stderr)[0]
            return time.perf_counter() - began - float(read), json.loads(done.stdout)

        runs = []
        timed(lambda: runs.append(run()))
        result = runs[0][1] if job == "stationary" else runs[0][1]["rules"][0]
        digits = int(-np.log10(float(result["accuracy"][job]["error"])))
        return Solved(min(seconds for seconds, _ in runs), result[job], digits)

    def job(self, job: str, options: str) -> Timed:
        """The whole process: starting, reading, building the chain, solving and printing."""
        run = timed(lambda: self.output(arguments(job, options)))
        result = json.loads(run.value)
        if job == "curve":
            return Timed(run.seconds, [point["expected_potential"] for point in result["curve"]])
        return Timed(run.seconds, result["stationary"] if job == "stationary" else result["rules"][0][job])

    def cost(self, arguments: str) -> tuple[float, float]:
        """Seconds and peak MiB of one run, by GNU time."""
        began = time.perf_counter()
        self.output(arguments, "time", "--format=%M", "--output=peak")
        return time.perf_counter() - began, int((self.folder / "peak").read_text()) / 1024


def arguments(job: str, options: str) -> str:
    command = {"stationary": "stationary", "curve": f"curve --times {TIMES}"}.get(job, f"analyze --only {job}")
    return f"{command} {options} --json"
