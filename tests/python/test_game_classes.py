"""Graphs of networkx, moves, welfare and observables."""

from fractions import Fraction
from itertools import product

import networkx as nx
import numpy as np
import pytest

import logitchain as lc

STAG_HUNT = np.array([[4, 0], [3, 2]])


def weighted_grid():
    graph = nx.grid_2d_graph(2, 2)
    for weight, (u, v) in enumerate(graph.edges, 1):
        graph[u][v]["weight"] = np.float64(weight / 4)
    return graph


def test_a_graph_of_networkx_gives_its_utilities():
    graph = weighted_grid()
    graph.add_node("alone")
    game, weights = lc.Game.graphical(graph, STAG_HUNT), nx.to_numpy_array(graph)
    for profile in product(range(2), repeat=5):
        expected = (weights * STAG_HUNT[np.ix_(profile, profile)]).sum(axis=1)
        assert list(game.utilities[(slice(None), *profile)]) == list(expected)
        assert game.welfare[profile] == expected.sum()
    assert lc.generate("graphical", graph=graph, stage=STAG_HUNT) == game
    with pytest.raises(lc.InputError, match="directed"):
        lc.Game.graphical(nx.DiGraph([(0, 1)]), STAG_HUNT)


@pytest.mark.parametrize(
    "write",
    [
        nx.write_edgelist,
        nx.write_weighted_edgelist,
        lambda graph, path: nx.write_edgelist(graph, path, delimiter=",", data=["weight"]),
        lambda graph, path: nx.write_edgelist(graph, path, delimiter="\t"),
        lambda graph, path: nx.to_pandas_edgelist(graph).to_csv(path),
    ],
)
def test_a_file_of_networkx_gives_the_same_game(write, tmp_path):
    write(graph := weighted_grid(), path := tmp_path / "edges.txt")
    with pytest.warns(lc.OptionWarning, match="players 1, 2"):
        assert lc.generate("graphical", graph=path, stage=STAG_HUNT) == lc.Game.graphical(graph, STAG_HUNT)


def test_moves_and_welfare_stand_beside_any_game():
    game = lc.Game([2, Fraction(1, 3), 5], actions=[["a", "b", "c"]], moves=[[(0, 1), ("b", "c")]], welfare=[1, 2, 3])
    assert lc.equilibria(game, only="pure").restricted == [("a",), ("c",)]
    assert list(game.welfare) == [1, 2, 3]
    assert lc.matrix(game, beta=1)[0, 2] == 0
    population = lc.Game.population(2, STAG_HUNT).replace(welfare=[8, 0, 4])
    assert lc.analyze(population, rule="log-linear", beta=0, only="expected_welfare").rules[0].expected_welfare == 3


def test_an_observable_is_a_column():
    game, observe = lc.Game.graphical(nx.path_graph(3), STAG_HUNT), {"w": "welfare"}
    exact = lc.curve(game, beta=1, times=[0, 5], laws=True, observe=observe)
    assert exact.curve.w == pytest.approx(exact.curve.law @ game.welfare.ravel(), rel=1e-12)
    drawn = lc.simulate(game, beta=1, steps=5, every=5, observe=observe).curve
    assert (abs(drawn.w - exact.curve.w) < 4 * drawn.w_standard_error).all()


def test_a_large_game_is_simulated_without_tables():
    game = lc.Game.graphical(nx.cycle_graph(100), np.eye(2))
    result = lc.simulate(game, beta=1, runs=2, steps=10, start=(0,) * 100, paths=1, observe="first=count(1)")
    assert (result.curve.first[0], len(result.ends[0])) == (100, 100)
    assert "first" in result.plot()
