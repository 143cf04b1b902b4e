"""The objects of pandas are matched by label, and the options of files reach Python."""

import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import logitchain as lc

STATES = ["idle", "busy", "down"]
MACHINE = pd.DataFrame([[0.6, 0.3, 0.1], [0.2, 0.7, 0.1], [0.5, 0, 0.5]], STATES, STATES)
LAW = pd.Series([5 / 12, 5 / 12, 1 / 6], STATES)
ROW = pd.DataFrame([[4, 0, 1], [3, 2, 7]], ["up", "low"], ["l", "c", "r"])
COLUMN = 2 * ROW + 1


def backwards(table):
    return table.iloc[::-1, ::-1]


@pytest.mark.parametrize(
    "table",
    [
        MACHINE,
        MACHINE[["down", "idle", "busy"]],
        MACHINE[["down", "idle", "busy"]].replace(0, np.nan),
        MACHINE.reset_index(drop=True),
        MACHINE.reset_index(),
        MACHINE.stack(),
        MACHINE.rename_axis(index="from", columns="to").stack().rename("probability").reset_index(),
    ],
)
def test_a_frame_is_the_chain_that_its_labels_say(table):
    matrix = pickle.loads(pickle.dumps(lc.Matrix(table)))
    assert matrix.states == tuple(STATES)
    assert_array_equal(lc.matrix(matrix), MACHINE)


def test_names_put_a_frame_in_their_order_and_never_rename_it():
    assert_array_equal(lc.matrix(lc.Matrix(MACHINE, names=STATES[::-1])), backwards(MACHINE))
    assert_array_equal(lc.matrix(lc.Matrix(pd.DataFrame(MACHINE.to_numpy()), names=STATES)), MACHINE)
    with pytest.raises(lc.InputError, match="labels disagree"):
        lc.Matrix(MACHINE, names=["idle", "busy", "off"])
    with pytest.raises(lc.InputError, match="share no name"):
        lc.Matrix(MACHINE.set_axis(["x", "y", "z"], axis=1))


def test_observed_moves_are_normalized_and_the_last_state_absorbs():
    path = pd.Series([0, 1, 1, 2, 1, 2, 3])
    counts = pd.crosstab(path.shift().rename("from"), path.rename("to"))
    matrix = pickle.loads(pickle.dumps(lc.Matrix(counts, normalize=True)))
    assert matrix.states == ("0", "1", "2", "3") and "absorbing" in " ".join(matrix.notes)
    assert_allclose(lc.matrix(matrix), [[0, 1, 0, 0], [0, 1 / 3, 2 / 3, 0], [0, 0.5, 0, 0.5], [0, 0, 0, 1]])
    with pytest.raises(lc.InputError, match="normalize=True"):
        lc.Matrix(counts)


def test_a_series_is_the_law_that_its_labels_say():
    matrix = lc.Matrix(MACHINE)
    for start, law in [
        (pd.Series({"down": 0.75, "idle": 0.25}), [0.25, 0, 0.75]),
        (MACHINE.loc["busy"][::-1], [0.2, 0.7, 0.1]),
        (pd.Series([0.5, 0.5, 0]), [0.5, 0.5, 0]),
    ]:
        assert_allclose(lc.curve(matrix, times=0, laws=True, start=start).curve.law[0], law)
    assert lc.stationary(matrix, expect=LAW[::-1]).expect.matches
    assert not lc.stationary(matrix, expect=LAW.set_axis(STATES[::-1])).expect.matches
    with pytest.raises(lc.InputError, match="off"):
        lc.stationary(matrix, expect=LAW.rename({"down": "off"}))


def test_the_tables_of_a_game_are_aligned():
    for tables in [ROW, backwards(COLUMN)], [ROW.stack(), backwards(COLUMN).stack()]:
        game = lc.Game(utilities=tables)
        assert game.actions == [["up", "low"], ["l", "c", "r"]]
        assert_array_equal(game.utilities, [ROW, COLUMN])
    profiles = pd.DataFrame({"u1": ROW.stack(), "u2": COLUMN.stack()})
    assert lc.Game(utilities=profiles) == game
    assert lc.Game(ROW) == lc.Game(backwards(ROW), actions=game.actions) == lc.Game(ROW.stack())
    assert lc.Game(ROW.rename_axis("price").set_axis([5, 15, 25], axis=1)).shape == (2, 3)
    with pytest.raises(lc.InputError, match="labels disagree"):
        lc.Game(utilities=[ROW, COLUMN.rename(columns={"c": "m"})])


def test_a_law_on_profiles_may_be_a_frame_or_a_series():
    game, gibbs = lc.Game(ROW), np.exp(ROW) / np.exp(ROW).sum(axis=None)
    for law in backwards(gibbs), backwards(gibbs).stack():
        assert lc.stationary(game, beta=1, expect=law).expect.matches
        assert lc.equilibria(game, test=law).to_json() == lc.equilibria(game, test=gibbs).to_json()


def test_the_options_of_game_files(tmp_path):
    by_profile = np.stack([ROW, COLUMN], axis=-1)
    np.save(tmp_path / "game.npy", by_profile)
    with pytest.raises(lc.InputError, match="players_axis"):
        lc.Game.read(tmp_path / "game.npy", payoffs="utilities")
    read = lc.Game.read(tmp_path / "game.npy", payoffs="utilities", players_axis="last")
    assert read == lc.Game(utilities=by_profile, players_axis="last")
    assert_array_equal(read.utilities, [ROW, COLUMN])
    (tmp_path / "game.csv").write_text("Match of the day\n" + ROW.to_csv())
    game = lc.Game.read(tmp_path / "game.csv", payoffs="zero-sum")
    assert_array_equal(game.utilities, [ROW, -ROW])
    assert "Match of the day" in game.notes[0] and game.notes[0] in lc.equilibria(game).notes


def test_noise_costs_and_curves_may_be_frames():
    game, noise = lc.Game(ROW), [ROW / 1000, COLUMN / -2000]
    laws = [lc.stationary(game, rule="noisy", beta=1, noise=n) for n in (np.array(noise), map(backwards, noise))]
    assert laws[0] == laws[1]
    costs = pd.DataFrame({"round": [1, 2, 3], "bus": [0.5, 0.25, 1], "car": [0, 0.75, 0.5]})
    regrets = [lc.learn(method="mwu", costs=given).to_csv() for given in (costs, costs.to_numpy()[:, 1:])]
    assert regrets[0] == regrets[1]
    curve = pd.DataFrame(lc.curve(game, beta=1, times=[0, 3]).table())
    for beta in (1, 2):
        for expect in curve[["tv", "t"]], curve.set_index("t").expected_potential:
            assert lc.curve(game, beta=beta, expect=expect).expect.matches == (beta == 1)
