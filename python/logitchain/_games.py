"""The commands that make games, go over many, or need no chain."""

import os
from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import Any, Literal

import numpy as np

from . import _core
from ._arguments import File, Names, Number, Numbers, existing, file_or_numbers, is_file, listed
from ._chains import native_settings
from ._errors import InputError
from ._result import Result, SweepResult
from ._subjects import Game, GameLike, as_game


def generate(
    family: str,
    *,
    players: int | None = None,
    actions: int | Iterable[int] = (),
    delta: Number | None = None,
    wells: int | None = None,
    radius: int | None = None,
    resources: int | None = None,
    edges: int | None = None,
    weighted: bool = False,
    seed: int = 0,
    form: Literal["auto", "table", "compact"] = "auto",
) -> Game:
    """A seeded game, the same on every platform.

    `family` is planted (the paper's), random, wells, coordination, funnel, congestion or max-cut. `actions` is
    one number for all players, or one for each. `delta` is the distance from the highest peak of Φ to the next.
    What is left out has the default that `logitchain generate --help` lists.
    """
    sizes = {
        "players": players,
        "actions": listed(actions),
        "wells": wells,
        "radius": radius,
        "resources": resources,
        "edges": edges,
    }
    return Game._of(_core.generate(family, dict(sizes, delta=delta, weighted=weighted, seed=seed, form=form)))


def sweep(
    games: Game | File | Iterable[Game | File] | Mapping[str, Game] = (),
    *,
    family: Names = (),
    players: Numbers | None = None,
    actions: Numbers | None = None,
    delta: Numbers | None = None,
    wells: Numbers | None = None,
    radius: Numbers | None = None,
    resources: Numbers | None = None,
    edges: Numbers | None = None,
    seed: Numbers | None = None,
    beta: Numbers | None = None,
    epsilon: Numbers | None = None,
    xi: Numbers | None = None,
    noise_bound: Numbers | None = None,
    alpha: Numbers | None = None,
    rule: Names = (),
    only: Names = (),
    claim: Names = (),
    start: str | None = None,
    target: str | Iterable[str] = (),
    digits: int | None = None,
    method: Literal["auto", "dense"] = "auto",
    shard: str | tuple[int, int] = (1, 1),
    merge: File | Iterable[File] = (),
    output: File | None = None,
    threads: int | None = None,
) -> SweepResult:
    """`analyze` over a grid, with one of `rows` for each rule at each point. A point that fails has a `reason`.

    `games` are files, `Game`s, or a dict of `Game`s by name; `family` generates them, as `generate` does. Each
    parameter is a number, an iterable, or a range such as "0..99", "0..1:0.1" or "1e-4..1:log9". `claim` picks
    claims in place of the main theorems. `start` and `target` are profiles by name, such as "1,3".

    Rows are written to `output` as they come, and the same call resumes from it. `shard=(i, n)` computes every
    n-th point, and `merge` takes the rows of the shards' CSV files in place of computing them.
    """
    lists = {
        "players": players,
        "actions": actions,
        "delta": delta,
        "wells": wells,
        "radius": radius,
        "resources": resources,
    }
    lists.update(edges=edges, seed=seed, beta=beta, epsilon=epsilon, xi=xi, noise_bound=noise_bound, alpha=alpha)
    keywords = {
        "games": _named(games),
        "family": listed(family),
        "values": {name: ",".join(map(str, listed(given))) for name, given in lists.items() if given is not None},
        "rule": listed(rule),
        "only": listed(only),
        "claim": listed(claim),
        "start": start,
        "target": _several(target),
        "digits": digits,
        "method": method,
        "shard": shard if isinstance(shard, str) else "/".join(map(str, shard)),
        "merge": list(map(existing, _several(merge))),
        "output": output,
    }
    return SweepResult(_core.sweep(keywords, threads))


def _several(values: Any) -> list[Any]:
    return [values] if is_file(values) else listed(values)


def _named(games: Any) -> list[tuple[str, _core.Game | None]]:
    """A file is left to the sweep, where one that cannot be read fails only its own rows."""
    if isinstance(games, Mapping):
        return [(str(name), as_game(game)._native) for name, game in games.items()]
    return [
        (os.fspath(game), None) if is_file(game) else (f"game {index}", as_game(game)._native)
        for index, game in enumerate(_several(games))
    ]


def equilibria(game: GameLike, *, only: Names = (), test: Any = None, threads: int | None = None) -> Result:
    """The `pure`, `strong`, `mixed`, `correlated` and `coarse_correlated` equilibria, or `only` some of them.

    A mixed equilibrium is a list of `Fraction`s for each player. With `test`, a law over the profiles as an
    array or a file, the result says instead how far that law is from each concept.
    """
    record = _core.equilibria(as_game(game)._native, listed(only), file_or_numbers(test), threads)
    if test is not None or not (mixed := record.fields("mixed").get("mixed")):
        return Result(record)
    return Result(record, mixed=[[list(map(Fraction, strategy)) for strategy in found] for found in mixed])


def learn(
    game: GameLike | None = None,
    *,
    method: Literal["best-response", "mwu", "swap-regret"] = "best-response",
    rounds: Number | None = None,
    seed: int = 0,
    start: Any = None,
    path: bool = False,
    learning_rate: float | None = None,
    costs: Any = None,
    adversary: Literal["punishing", "random"] | None = None,
    actions: int = 2,
    threads: int | None = None,
) -> Result:
    """Best responses, multiplicative weights or swap regret.

    Best responses go from `start` (as in `Settings`) for at most `rounds` moves; `path` follows a single path
    without building the graph. The regret methods play `rounds` (10,000) at `learning_rate`, and give `players`
    with a `regret` and its `bound`, and `equilibrium_gap`. In place of a game, one learner can face `costs`, an
    array or a file with a row for each round, or an `adversary` with this many `actions`.
    """
    if method == "best-response":
        if game is None or any(given is not None for given in (learning_rate, costs, adversary)):
            raise InputError(
                "best responses need a game; learning_rate, costs and adversary are for mwu or swap-regret"
            )
        played = as_game(game)
        settings = native_settings(played, {"start": start, "seed": seed, "threads": threads})
        return Result(_core.best_response(played._native, settings, rounds, path))
    if method not in ("mwu", "swap-regret"):
        raise InputError(f"there is no method {method!r}; use one of best-response, mwu, swap-regret")
    if start is not None or path:
        raise InputError("start and path are for best-response")
    keywords = {
        "game": None if game is None else as_game(game)._native,
        "costs": None if costs is None else existing(costs) if is_file(costs) else np.array(costs, dtype=float),
        "adversary": adversary,
        "actions": actions,
        "seed": seed,
        "swap": method == "swap-regret",
        "rounds": rounds,
        "learning_rate": learning_rate,
    }
    return Result(_core.no_regret(keywords, threads))


def claims() -> Result:
    """The `claims` that `check`, `sweep` and `hunt` take, each with its `id`, `status` and `statement`."""
    return Result(_core.claims())


def hunt(
    claim: str,
    *,
    rule: str | None = None,
    players: int | None = None,
    actions: int | None = None,
    budget: Number | None = None,
    seed: int = 0,
    threads: int | None = None,
) -> Result:
    """Searches `budget` (10,000) small games for the one that strains `claim` most, and shrinks it.

    The result has that `game`, as a `Game`, and the `verdict`, `measured`, `bound` and `slack` on it.
    """
    record, game = _core.hunt(
        claim, {"rule": rule, "players": players, "actions": actions, "budget": budget, "seed": seed}, threads
    )
    return Result(record, game=Game._of(game))


def reproduce(output: File | None = None, *, games: int = 10, seed: int = 0, threads: int | None = None) -> Result:
    """The paper's Figure 1, exactly, on this many `games` in each setting. `output` is a folder for its files."""
    return Result(_core.reproduce(games, seed, output, threads))
