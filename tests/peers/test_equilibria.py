"""Equilibria against pygambit, and the correlated programs against SciPy's HiGHS."""

import json
import os
import subprocess
from fractions import Fraction
from pathlib import Path

import numpy as np
import pygambit
import pytest
from scipy.optimize import linprog

PUBLIC = sorted(Path(os.environ.get("LOGITCHAIN_PUBLIC", "/nowhere"), "nfg").glob("*.nfg"))


def equilibria(path, only, text=None):
    command = [os.environ["LOGITCHAIN"], "equilibria", str(path), "--json", "--only", only]
    return json.loads(subprocess.run(command, input=text, capture_output=True, text=True, check=True).stdout)


def equilibria_of(tables, only):
    return equilibria("-", only, json.dumps({"utilities": tables.tolist()}))


def fractions(profiles):
    return sorted([[Fraction(p) for p in strategy] for strategy in profile] for profile in profiles)


def listed(game, result):
    """Each equilibrium once: in a degenerate game Gambit repeats a vertex for each of its bases."""
    return fractions(
        {
            tuple(tuple(str(found[strategy]) for strategy in player.strategies) for player in game.players)
            for found in result.equilibria
        }
    )


def random_tables(seed, players, most_actions):
    """Generic payoffs, payoffs with many ties, and payoffs of 0 and 1, by turns."""
    random = np.random.default_rng(seed)
    shape = random.integers(2, most_actions + 1, players)
    return random.integers(0, [10_000, 4, 2][seed % 3], (players, *shape))


def regret(tables, strategies):
    most = 0
    for player, table in enumerate(tables):
        values = np.moveaxis(table, player, 0)
        for strategy in reversed(strategies[:player] + strategies[player + 1 :]):
            values = values @ np.array(strategy)
        most = max(most, values.max() - values @ np.array(strategies[player]))
    return most


def deviations(tables, coarse):
    """One row for each constraint: what the deviation gains in each profile."""
    rows = []
    for player, table in enumerate(tables):
        told = np.indices(table.shape)[player]
        for to in range(table.shape[player]):
            gain = table.take([to], player) - table
            rows += [gain] if coarse else [gain * (told == action) for action in range(table.shape[player])]
    return np.array([row.ravel() for row in rows], dtype=float)


def check_correlated(tables, ours):
    welfare, scale = tables.sum(0).ravel().astype(float), max(1, float(np.ptp(tables)))
    for concept in ["correlated", "coarse_correlated"]:
        rows = deviations(tables, concept != "correlated")
        for end, sign in [("best", -1), ("worst", 1)]:
            peer = linprog(sign * welfare, rows / scale, np.zeros(len(rows)), np.ones((1, len(welfare))), [1])
            law = np.array(ours[concept][end]["law"])
            assert law.min() >= 0 and abs(law.sum() - 1) < 1e-12
            assert (rows @ law).max() < 1e-11 * scale
            assert ours[concept][end]["welfare"] == pytest.approx(law @ welfare, abs=1e-12 * scale)
            assert ours[concept][end]["welfare"] == pytest.approx(sign * peer.fun, abs=1e-9 * scale)


@pytest.mark.parametrize("path", PUBLIC, ids=lambda path: path.stem)
def test_public_game(path):
    game = pygambit.read_nfg(str(path))
    ours = equilibria(path, "pure,mixed,correlated,coarse_correlated")
    mixed, pure = fractions(ours["mixed"]), listed(game, pygambit.nash.enumpure_solve(game))
    assert sorted(ours["states"].index(profile) for profile in ours["pure"]) == sorted(
        np.ravel_multi_index([strategy.index(1) for strategy in profile], ours["game"]["actions"]) for profile in pure
    )
    tables = np.array(game.to_arrays(dtype=Fraction))
    if len(tables) == 2:
        assert mixed == listed(game, pygambit.nash.enummixed_solve(game, rational=True))
    assert mixed and all(regret(tables, profile) <= 1e-12 * np.ptp(tables) for profile in mixed)
    check_correlated(tables, ours)


@pytest.mark.parametrize("seed", range(90))
def test_extreme_equilibria_of_random_games(seed):
    tables = random_tables(seed, 2, 6)
    game = pygambit.Game.from_arrays(*tables)
    peer = listed(game, pygambit.nash.enummixed_solve(game, rational=True))
    assert fractions(equilibria_of(tables, "mixed")["mixed"]) == peer


@pytest.mark.parametrize("seed", range(30))
def test_mixed_equilibria_of_more_players_leave_nothing_to_gain(seed):
    tables = random_tables(seed, 3 + seed % 2, 4)
    ours = equilibria_of(tables, "mixed")
    assert ours["mixed"] and not ours["mixed_complete"]
    for profile, detail in zip(ours["mixed"], ours["mixed_details"], strict=True):
        (profile,) = fractions([profile])
        assert all(sum(strategy) == 1 and min(strategy) >= 0 for strategy in profile)
        assert regret(tables.astype(object), profile) <= (0 if detail["exact"] else 1e-12 * np.ptp(tables))


@pytest.mark.parametrize("seed", range(36))
def test_correlated_equilibria_of_random_games(seed):
    tables = random_tables(seed, *[(2, 16), (3, 7), (4, 4), (6, 2)][seed % 4])
    check_correlated(tables, equilibria_of(tables, "correlated,coarse_correlated"))
