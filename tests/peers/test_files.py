"""What we write opens in NumPy, SciPy, pandas, QuantEcon, pygambit and Storm, and what they write opens here."""

import json
import os
import subprocess
from fractions import Fraction
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import scipy.io
import scipy.sparse
from numpy.testing import assert_allclose, assert_array_equal

WELLS = Path(__file__).parents[2] / "fixtures" / "wells-4x4.json"
NAMES = ["sun", "rain, heavy", "=fog", "snow", "hail"]


def run(*words):
    done = subprocess.run([os.environ["LOGITCHAIN"], *map(str, words)], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def result(*words):
    return json.loads(run(*words, "--json"))


def stochastic(states=5):
    weights = np.random.default_rng(states).random((states, states)) * (1 - np.eye(states, k=1))
    return weights / weights.sum(axis=1, keepdims=True)


def save(path, array, version=None):
    with open(path, "wb") as file:
        np.lib.format.write_array(file, array, version)


def moves(matrix):
    table = pd.DataFrame(matrix, index=NAMES, columns=NAMES).rename_axis(index="from", columns="to")
    return table.stack().rename("probability")


WRITERS = {
    "c.npy": np.save,
    "fortran.npy": lambda path, p: np.save(path, np.asfortranarray(p)),
    "big-endian.npy": lambda path, p: np.save(path, p.astype(">f8")),
    "version-2.npy": lambda path, p: save(path, p, (2, 0)),
    "version-3.npy": lambda path, p: save(path, p, (3, 0)),
    "savetxt.txt": np.savetxt,
    "savetxt.csv": lambda path, p: np.savetxt(path, p, delimiter=",", header="a matrix"),
    "triplets.txt": lambda path, p: np.savetxt(path, np.column_stack([*p.nonzero(), p[p.nonzero()]])),
    "array.mtx": scipy.io.mmwrite,
    "coordinate.mtx": lambda path, p: scipy.io.mmwrite(path, scipy.sparse.coo_array(p)),
    "default.csv": lambda path, p: pd.DataFrame(p).to_csv(path),
    "no-index.csv": lambda path, p: pd.DataFrame(p).to_csv(path, index=False),
    "columns.csv": lambda path, p: pd.DataFrame(p, columns=NAMES).to_csv(path),
    "shuffled.csv": lambda path, p: pd.DataFrame(p, NAMES, NAMES)[sorted(NAMES)].to_csv(path),
    "european.csv": lambda path, p: pd.DataFrame(p, NAMES, NAMES).to_csv(path, sep=";", decimal=","),
    "utf-16.tsv": lambda path, p: pd.DataFrame(p, NAMES, NAMES).to_csv(path, sep="\t", encoding="utf-16"),
    "stacked.csv": lambda path, p: moves(p).to_csv(path),
    "stacked-index.csv": lambda path, p: moves(p).reset_index().to_csv(path),
    "stacked-unnamed.csv": lambda path, p: moves(p).rename(None).to_csv(path),
    "pivot.csv": lambda path, p: pd.DataFrame(p, NAMES, NAMES).replace(0, np.nan).to_csv(path),
    "dense.npz": np.savez_compressed,
    "rows.json": lambda path, p: path.write_text(json.dumps(p.tolist())),
}


@pytest.mark.parametrize("name", WRITERS)
def test_their_matrices_open_here(tmp_path, name):
    WRITERS[name](tmp_path / name, stochastic())
    assert_array_equal(result("matrix", "--matrix", tmp_path / name)["matrix"], stochastic())


def test_other_number_types_and_symmetric_storage_open_here(tmp_path):
    lazy_cycle = (2 * np.eye(4) + np.roll(np.eye(4), 1, 0) + np.roll(np.eye(4), -1, 0)) / 4
    for stored in lazy_cycle, scipy.sparse.coo_array(lazy_cycle):
        scipy.io.mmwrite(tmp_path / "P.mtx", stored, symmetry="symmetric")
        assert_array_equal(result("matrix", "--matrix", tmp_path / "P.mtx")["matrix"], lazy_cycle)
    for array in stochastic(40).astype("f4"), np.eye(3, dtype=bool), np.array([[-3, 3], [4, -4]]):
        np.save(tmp_path / "P.npy", array)
        assert_allclose(result("matrix", "--matrix", tmp_path / "P.npy")["matrix"], array, rtol=1e-6)


@pytest.mark.parametrize("layout", ["csr", "csc", "coo", "dia", "bsr"])
@pytest.mark.parametrize("compressed", [False, True])
def test_each_sparse_layout_opens_here(tmp_path, layout, compressed):
    stored = scipy.sparse.csr_array(stochastic(6))
    stored = stored.tobsr((2, 3)) if layout == "bsr" else stored.asformat(layout)
    scipy.sparse.save_npz(tmp_path / "P.npz", stored, compressed)
    assert_array_equal(result("matrix", "--matrix", tmp_path / "P.npz")["matrix"], stochastic(6))


@pytest.mark.parametrize("seed", range(6))
def test_a_frame_with_any_of_its_labels_is_read_exactly_or_refused(tmp_path, seed):
    rng, path = np.random.default_rng(seed), tmp_path / "table.csv"
    states = 2 + seed % 3
    tables = {
        "matrix": (["matrix", "--json", "--matrix"], rng.multinomial(8, np.ones(states) / states, states) / 8),
        "potential": (["convert"], rng.integers(0, 9, (states, 2 + seed // 2)) / (1 + seed % 2)),
    }
    for (key, (command, table)), is_named, index, header in product(tables.items(), *[[False, True]] * 3):
        names = [NAMES[:count] if is_named else None for count in table.shape]
        style = [{}, {"sep": ";", "decimal": ",", "encoding": "utf-8-sig", "lineterminator": "\r\n"}][rng.integers(2)]
        pd.DataFrame(table, *names).to_csv(path, index=index, header=header, **style)
        done = subprocess.run([os.environ["LOGITCHAIN"], *command, path], capture_output=True, check=False)
        # Payoffs such as `3,5` may be pairs.
        if done.returncode != 2 or (index and header and not (style and key == "potential")):
            assert json.loads(done.stdout)[key] == table.tolist(), path.read_text()


@pytest.mark.parametrize(
    ("kind", "matrix"),
    [("DTMC", stochastic()), ("CTMC", np.array([[0, 3, 1e-20], [4, 0, 0], [0, 0, 0]])), ("CTMC", np.eye(3, k=1))],
)
def test_storm_loads_our_transitions(tmp_path, kind, matrix):
    stormpy = pytest.importorskip("stormpy")
    np.save(tmp_path / "P.npy", matrix)
    rates = ["--rates"] * (kind == "CTMC")
    run("matrix", "--matrix", tmp_path / "P.npy", *rates, "--layout", "storm", "-o", tmp_path / "P.tra")
    (tmp_path / "P.lab").write_text("#DECLARATION\ninit\n#END\n0 init\n")
    model = stormpy.build_model_from_explicit(str(tmp_path / "P.tra"), str(tmp_path / "P.lab"))
    loaded = np.zeros((model.nr_states,) * 2)
    for state in range(model.nr_states):
        for entry in model.transition_matrix.get_row(state):
            # An absorbing state has a rate to itself, which changes nothing.
            loaded[state, entry.column] = 0 if rates and entry.column == state else entry.value
    assert model.model_type.name == kind
    assert_allclose(loaded, matrix, rtol=1e-15)


def from_list(path):
    table = pd.read_csv(path)
    return table.pivot(index="from", columns="to", values="probability").fillna(0)


READERS = {
    "P.npy": np.load,
    "P.npy --log10": lambda path: 10 ** np.load(path),
    "P.csv": lambda path: np.loadtxt(path, delimiter=","),
    "P.csv --layout named": lambda path: pd.read_csv(path, index_col=0),
    "P.csv --layout list": from_list,
    "P.mtx": lambda path: scipy.io.mmread(path, spmatrix=False).toarray(),
}


@pytest.mark.parametrize("output", READERS)
def test_our_matrices_open_there(tmp_path, output):
    name, *options = output.split()
    run("matrix", WELLS, "--beta", 40, "-o", tmp_path / name, *options)
    weights = np.exp(40 * np.array(json.loads(WELLS.read_text())["potential"]))
    by_row = np.einsum("cb,bd->bcd", weights / weights.sum(axis=0), np.eye(4))[None]
    by_column = np.einsum("ad,ac->acd", weights / weights.sum(axis=1, keepdims=True), np.eye(4))[:, None]
    assert_allclose(READERS[output](tmp_path / name), ((by_row + by_column) / 2).reshape(16, 16), rtol=1e-13)


def test_our_laws_and_curves_open_there(tmp_path):
    for name in "law.npy", "law.csv":
        run("stationary", WELLS, "--beta", 40, "-o", tmp_path / name)
    weights = np.exp(40 * np.ravel(json.loads(WELLS.read_text())["potential"]))
    assert_allclose(np.load(tmp_path / "law.npy"), weights / weights.sum(), rtol=1e-13)
    assert_allclose(10 ** pd.read_csv(tmp_path / "law.csv").log10_stationary, weights / weights.sum(), rtol=1e-12)
    for name in "curve.npy", "curve.csv":
        run("curve", WELLS, "--beta", 40, "--rule", "log-linear,binary", "--times", "0,5,1e9", "-o", tmp_path / name)
    columns = pd.read_csv(tmp_path / "curve.csv")[["t", "expected_potential", "tv", "relative_entropy", "optimal_mass"]]
    assert_allclose(np.load(tmp_path / "curve.npy"), columns.to_numpy().reshape(2, 3, 5), atol=1e-15)


def test_their_laws_are_what_we_expect(tmp_path):
    quantecon = pytest.importorskip("quantecon")
    np.save(tmp_path / "P.npy", stochastic())
    law = quantecon.gth_solve(stochastic())
    np.save(tmp_path / "law.npy", law)
    np.savetxt(tmp_path / "law.txt", law)
    pd.Series(law).to_csv(tmp_path / "law.csv")
    np.save(tmp_path / "counts.npy", np.random.default_rng(0).multinomial(10**9, law))
    for name in "law.npy", "law.txt", "law.csv", "counts.npy":
        assert run("stationary", "--matrix", tmp_path / "P.npy", "--expect", tmp_path / name).startswith("match")


def payoffs():
    return np.random.default_rng(3).integers(-99, 99, (3, 2, 4, 5))


def utilities(path, *options):
    return np.array(json.loads(run("convert", path, *options))["utilities"])


def test_their_games_open_here(tmp_path):
    game_theory = pytest.importorskip("quantecon.game_theory")
    game = game_theory.NormalFormGame(np.moveaxis(payoffs(), 0, -1) / 4)
    game_theory.to_gam(game, str(tmp_path / "game.gam"))
    assert_array_equal(utilities(tmp_path / "game.gam"), payoffs() / 4)
    np.save(tmp_path / "game.npy", game.payoff_profile_array)
    assert_array_equal(utilities(tmp_path / "game.npy", "--payoffs", "utilities"), payoffs() / 4)
    profiles = pd.MultiIndex.from_product([range(2), range(4), range(5)], names=["player1", "player2", "player3"])
    table = pd.DataFrame(payoffs().reshape(3, -1).T, profiles, ["u1", "u2", "u3"])
    table.sample(frac=1, random_state=0).reset_index().to_csv(tmp_path / "game.csv")
    assert_array_equal(utilities(tmp_path / "game.csv"), payoffs())


def test_nfg_goes_to_gambit_and_back(tmp_path):
    gambit = pytest.importorskip("pygambit")
    theirs = gambit.Game.from_arrays(*payoffs(), title='a "title"')
    (tmp_path / "theirs.nfg").write_text(theirs.to_nfg())
    assert_array_equal(utilities(tmp_path / "theirs.nfg"), payoffs())
    table = [["1/3", "-2.5e-30"], ["1e25", "0.1"]]
    actions = [['say "hi"', "b {1}"], ["x", "y"]]
    (tmp_path / "game.json").write_text(json.dumps({"actions": actions, "utilities": [table, table[::-1]]}))
    run("convert", tmp_path / "game.json", "-o", tmp_path / "ours.nfg")
    ours = gambit.read_nfg(str(tmp_path / "ours.nfg"))
    assert [[strategy.label for strategy in player.strategies] for player in ours.players] == actions
    arrays = ours.to_arrays()
    for row, column in product(range(2), repeat=2):
        assert arrays[0][row, column] == Fraction(table[row][column])
        assert arrays[1][row, column] == Fraction(table[1 - row][column])
