"""How often, and in how many seconds of processor time, `hunt` refutes false conjectures with its default options.

Usage: LOGITCHAIN=target/release/logitchain python benches/hunt_score.py [SEEDS [ID ...]]
"""

import json
import os
import resource
import statistics
import subprocess
import sys

# Each weakens a true bound. The ten after the first two were written before the search was tuned.
CONJECTURES = {
    "half-gibbs": ["regret <= log(states)/(2*beta)"],
    "depth-alone": ["exp(-beta*largest_barrier)/states <= gap"],
    "gibbs-by-players": ["regret <= players/beta"],
    "relaxation-no-log": ["t_mix(1/4) <= ceil(8/gap)", "--given", "reversible"],
    "gap-by-local-change": ["exp(-beta*local_change)/players <= gap", "--given", "has_potential"],
    "cheeger-linear": ["2*bottleneck/3 <= gap"],
    "hitting-third": ["t_mix(1/4) <= ceil(max_hit/3)", "--given", "has_potential"],
    "dominant-linear": ["t_mix(1/4) <= ceil(players*actions*log(2*players))", "--given", "has_dominant_actions"],
    "depth-by-players": ["gap*exp(beta*largest_barrier) <= players"],
    "cutwidth-half": ["1/gap <= players*exp(2*beta*cutwidth)", "--given", "is_ising"],
    "interaction-half": [
        "d(t) <= players*(1 - (1 - max_degree*tanh(beta*interaction/8))/players)^t",
        *("--given", "max_degree*tanh(beta*interaction/4) < 1", "--for", "t=1..30"),
    ],
    "log-sobolev-by-states": ["gap_pp_star/(4*log(states)) <= log_sobolev"],
}


def processor_time() -> float:
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime


def score(name: str, seeds: int) -> None:
    seconds, shapes = [], []
    for seed in range(seeds):
        command = [os.environ.get("LOGITCHAIN", "logitchain"), "hunt", "--bound", *CONJECTURES[name]]
        before = processor_time()
        found = json.loads(subprocess.check_output([*command, "--seed", str(seed), "--json"]))
        seconds.append(processor_time() - before)
        if found["verdict"] == "violated" and found["certified"]:
            shapes.append("×".join(map(str, sorted(found["game"]["actions"]))))
    times = f"{statistics.median(seconds):.2f} | {max(seconds):.2f}"
    usual = statistics.mode(shapes) if shapes else ""
    print(f"| `{name}` | {len(shapes)} of {seeds} | {times} | {usual} |", flush=True)


if __name__ == "__main__":
    print("| Conjecture | Refuted and certified | Median seconds | Most seconds | Usual game |\n|---|---|---|---|---|")
    for name in sys.argv[2:] or CONJECTURES:
        score(name, int(sys.argv[1]) if sys.argv[1:] else 20)
