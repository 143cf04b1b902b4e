"""Each function gives what its command gives. `$LOGITCHAIN` is the binary."""

import json
import os
import pickle
import re
import subprocess
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

import logitchain as lc

WELLS, PLANTED = "fixtures/wells-4x4.json", "fixtures/planted-4x4.json"
LIGHTS, EDGES = "fixtures/lecture/traffic-lights.json", "fixtures/lecture/six-edges.json"


def command(line):
    return subprocess.run([os.environ["LOGITCHAIN"], *line.split()], capture_output=True, text=True, check=False).stdout


def ruin():
    return lc.Matrix.read("fixtures/files/ruin.tra", labels="fixtures/files/ruin.lab")


CALLS = {
    f"analyze {WELLS}": lambda: lc.analyze(WELLS),
    f"analyze {PLANTED} --beta 3 --certify": lambda: lc.analyze(PLANTED, beta=3, certify=True),
    f"stationary {PLANTED} --certify": lambda: lc.stationary(PLANTED, certify=True),
    f"curve {PLANTED} --times 5 --certify": lambda: lc.curve(PLANTED, times=5, certify=True),
    f"compare {PLANTED} {WELLS} --beta 3 --certify": lambda: lc.compare(PLANTED, WELLS, beta=3, certify=True),
    f"check {PLANTED} --claim lemma-2 --certify": lambda: lc.check(PLANTED, claim="lemma-2", certify=True),
    f"analyze {WELLS} --rule binary,noisy --only gap,hitting_time --beta 1200 --noise-bound 0.01 --seed 3 "
    "--start 2,2 --target 3,3 --target 4,4": lambda: lc.analyze(
        WELLS,
        rule=["binary", "noisy"],
        only="gap,hitting_time",
        beta=1200,
        noise_bound=0.01,
        seed=3,
        start=(1, 1),
        target=["3,3", (-1, -1)],
    ),
    f"stationary {WELLS} --rule fixed-share --xi 1/3 --digits 30 --method dense": lambda: lc.stationary(
        WELLS, rule="fixed-share", xi=Fraction(1, 3), digits=30, method="dense"
    ),
    "stationary --matrix fixtures/files/ruin.tra --labels fixtures/files/ruin.lab": lambda: lc.stationary(ruin()),
    "stationary fixtures/planted-6x6.json --rule noisy --beta 3 --noise fixtures/planted-6x6.noise.json": lambda: (
        lc.stationary("fixtures/planted-6x6.json", rule="noisy", beta=3, noise="fixtures/planted-6x6.noise.json")
    ),
    f"curve {WELLS} --beta 1200 --times 0,10,1e400 --laws": lambda: lc.curve(
        WELLS, beta=1200, times=[0, 10, 10**400], laws=True
    ),
    f"curve {WELLS} --beta 3 --points 5 --simulate 100": lambda: lc.curve(WELLS, beta=3, points=5, simulate=100),
    f"check {PLANTED} --epsilon 0.2": lambda: lc.check(PLANTED, epsilon=0.2),
    f"compare {PLANTED} {WELLS} --beta 5": lambda: lc.compare(PLANTED, WELLS, beta=5),
    f"passage {WELLS} --target 1,1 --avoid 4,4": lambda: lc.passage(WELLS, target=(0, 0), avoid="4,4"),
    f"passage {WELLS} --pairs --certify": lambda: lc.passage(WELLS, pairs=True, certify=True),
    f"spectrum {WELLS} --beta 1200 --count 4": lambda: lc.spectrum(WELLS, beta=1200, count=4),
    f"curve {WELLS} --target 2,2 --times 5": lambda: lc.curve(WELLS, target="2,2", times=5),
    f"landscape {WELLS} --passages 2": lambda: lc.landscape(WELLS, passages=2),
    f"simulate {WELLS} --beta 2 --runs 20 --steps 1e2 --paths 2 --every 7": lambda: lc.simulate(
        WELLS, beta=2, runs=20, steps=1e2, paths=2, every=7
    ),
    f"sweep {WELLS} --family random --beta 1..3 --xi 0.1,0.2 --only gap --shard 2/3": lambda: lc.sweep(
        WELLS, family="random", beta=range(1, 4), xi=np.array([0.1, 0.2]), only="gap", shard=(2, 3)
    ),
    f"equilibria {LIGHTS}": lambda: lc.equilibria(LIGHTS),
    f"equilibria {EDGES} --test fixtures/lecture/six-edges-coarse.csv": lambda: lc.equilibria(
        EDGES, test="fixtures/lecture/six-edges-coarse.csv"
    ),
    f"learn {WELLS} --start 1,2": lambda: lc.learn(WELLS, start="1,2"),
    f"learn {LIGHTS} --method swap-regret --rounds 200": lambda: lc.learn(LIGHTS, method="swap-regret", rounds=200),
    "learn --method mwu --adversary random --actions 4 --rounds 50": lambda: lc.learn(
        method="mwu", adversary="random", actions=4, rounds=50
    ),
    "claims": lc.claims,
    "hunt --claim lemma-4 --budget 200": lambda: lc.hunt("lemma-4", budget=200),
    "hunt --bound regret<=xi --rule fixed-share --beta 1..2 --xi 0.1 --players 2..3 --family needle": lambda: lc.hunt(
        bound="regret<=xi", rule="fixed-share", beta=(1, 2), xi=0.1, players="2..3", family="needle"
    ),
    "reproduce --games 1": lambda: lc.reproduce(games=1),
}


def assert_same(ours, theirs):
    if isinstance(ours, lc.Game):
        assert ours == lc.Game.from_json(theirs)
    elif isinstance(theirs, dict):
        assert list(ours) == list(theirs)
        for key, value in theirs.items():
            assert_same(ours[key], value)
    elif isinstance(theirs, list):
        for one, other in zip(ours, theirs, strict=True):
            assert_same(one, other)
    elif theirs is None:
        assert ours is None or np.isnan(float(ours))
    elif isinstance(ours, Decimal | Fraction):
        assert ours == type(ours)(str(theirs))
    else:
        assert ours == theirs


@pytest.mark.parametrize("line", CALLS)
def test_a_result_has_the_fields_of_its_command_and_pickles(line):
    result, printed = CALLS[line](), command(f"{line} --json")
    if not line.startswith("hunt"):  # Its arguments are a command line in Python too.
        printed = re.sub(r"--([a-z]+)", r"\1=", printed)  # A note names an option as a keyword.
    copy = pickle.loads(pickle.dumps(result))
    assert result.to_json() == copy.to_json() == printed
    expected = {key: value for key, value in json.loads(printed).items() if key != "format"}
    assert_same(result, expected)
    assert_same(copy, expected)
    assert list(copy.table()) == result.to_csv().splitlines()[0].split(",")
    assert copy == result and str(copy) == str(result)


def test_every_command_has_a_function():
    listed = command("--help").split("Options:")[0]
    commands = set(re.findall(r"^  (\w+)", listed, re.MULTILINE))
    assert len(commands) > 12 and commands - set(lc.__all__) <= {"convert", "help", "man", "completions"}


def test_games_are_generated_and_converted_as_on_the_command_line(tmp_path):
    game = lc.generate("wells", actions=(3, 4, 5), wells=2, delta="0.2", seed=7)
    assert game.to_json() == command("generate wells --actions 3,4,5 --wells 2 --delta 0.2 --seed 7")
    lc.Game.read(LIGHTS).write(tmp_path / "game.nfg")
    assert (lc.Game.read(tmp_path / "game.nfg").utilities == lc.Game.read(LIGHTS).utilities).all()
    assert lc.Game.read(LIGHTS).to_dot() == command(f"learn {LIGHTS} --dot")


def test_pages_files_and_plots_are_those_of_the_command(tmp_path):
    result = lc.landscape(WELLS)
    assert f"{result!r}\n" == command(f"landscape {WELLS} --plot {tmp_path}/theirs.svg")
    assert result.plot(tmp_path / "ours.png")._repr_svg_() == (tmp_path / "theirs.svg").read_text()
    assert (tmp_path / "ours.png").read_bytes().startswith(b"\x89PNG")
    result.write(tmp_path / "wells.csv")
    assert (tmp_path / "wells.csv").read_text() == command(f"landscape {WELLS} --csv")
    with pytest.raises(lc.UndefinedError, match="no plot"):
        lc.analyze(WELLS, only="gap").plot()


def test_a_sweep_resumes_the_file_of_the_command(tmp_path):
    file, line = tmp_path / "rows.csv", f"sweep {WELLS} --beta 0..4 --only gap"
    command(f"{line} --shard 1/2 -o {file}")
    result = lc.sweep(Path(WELLS), beta="0..4", only="gap", output=file)
    assert file.read_text() == command(line)
    assert result.rows.gap[0] == pytest.approx(0.5) and "β" in result.plot(y="gap")
    by_name = lc.sweep({"mine": lc.Game([0, 1])}, rule="binary,modified", beta=[1, 1e9], only="gap")
    assert by_name.rows.game[0] == "mine" and by_name.rows.status[-1] == "failed"
