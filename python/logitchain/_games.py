"""The commands that make games, go over many, or need no chain."""

import os
from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import Any, Literal

import numpy as np

from . import _core
from ._arguments import File, Names, Number, as_file, existing, file_or_numbers, is_file, listed
from ._chains import native_settings
from ._errors import InputError
from ._formulas import Definitions, Files, Formulas, Variables, native_bounds
from ._graphs import with_graph
from ._options import documented, warn, warn_idle
from ._result import Result, SweepResult
from ._subjects import Game, GameLike, as_game


@documented("family")
def generate(family: str, **options: Any) -> Game:
    """A seeded game, the same on every platform.

    `family` is one of {families}; planted is the paper's.
    `actions` is one number for all players, or one for each. `graph` may also be a graph of networkx, and `stage`
    a matrix. The keywords are:

    {options}
    """
    game, notes = _core.generate(family, with_graph(options))
    warn(notes)
    return Game._of(game)


@documented("sweep")
def sweep(
    games: Game | File | Iterable[Game | File] | Mapping[str, Game] = (),
    *,
    family: Names = (),
    rule: Names = (),
    only: Names = (),
    claim: Names = (),
    bound: Formulas = (),
    bounds: Files = (),
    given: Formulas = (),
    for_: Variables = (),
    let: Definitions = (),
    start: str | None = None,
    target: str | Iterable[str] = (),
    digits: int | None = None,
    method: Literal["auto", "dense"] = "auto",
    shard: str | tuple[int, int] = (1, 1),
    merge: File | Iterable[File] = (),
    output: File | None = None,
    threads: int | None = None,
    **options: Any,
) -> SweepResult:
    """`analyze` over a grid, with one of `rows` for each rule at each point. A point that fails has a `reason`.

    `games` are files, `Game`s, or a dict of `Game`s by name; `family` generates them, as `generate` does. Each
    parameter is a number, an iterable, or a range such as "0..99", "0..1:0.1" or "1e-4..1:log9". `claim` picks
    claims in place of the main theorems; it, `bound`, `bounds`, `given`, `for_` and `let` are as in `check`, and
    each value of `let` is a column. `start` and `target` are profiles by name, such as "1,3".

    Rows are written to `output` as they come, and the same call resumes from it. `shard=(i, n)` computes every
    n-th point, and `merge` takes the rows of the shards' CSV files in place of computing them. The parameters are:

    {options}
    """
    keywords = {
        "games": _named(games),
        "family": listed(family),
        "params": with_graph(options),
        "rule": listed(rule),
        "only": listed(only),
        "bounds": native_bounds(claim=claim, bound=bound, bounds=bounds, given=given, for_=for_, let=let),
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
    seed: int | None = None,
    start: Any = None,
    path: bool = False,
    learning_rate: float | None = None,
    costs: Any = None,
    adversary: Literal["punishing", "random"] | None = None,
    actions: int | None = None,
    threads: int | None = None,
) -> Result:
    """Best responses, multiplicative weights or swap regret.

    Best responses go from `start` (as in `Settings`) for at most `rounds` moves; `path` follows a single path
    without building the graph. The regret methods play `rounds` (10,000) at `learning_rate`, and give `players`
    with a `regret` and its `bound`, and `equilibrium_gap`. In place of a game, one learner can face `costs`, an
    array or a file with a row for each round, or an `adversary` with this many `actions` (2).
    """
    if method == "best-response":
        if game is None or any(given is not None for given in (learning_rate, costs, adversary)):
            raise InputError(
                "best responses need a game; learning_rate, costs and adversary are for mwu or swap-regret"
            )
        warn_idle("the game has its own", actions=actions)
        if start is not None and not (isinstance(start, str) and start.lower() == "uniform"):
            warn_idle("the start is given", seed=seed)
        played = as_game(game)
        settings = native_settings(played, {"start": start, "seed": seed or 0, "threads": threads})
        return Result(_core.best_response(played._native, settings, rounds, path))
    if method not in ("mwu", "swap-regret"):
        raise InputError(f"there is no method {method!r}; use one of best-response, mwu, swap-regret")
    if start is not None or path:
        raise InputError("start and path are for best-response")
    if adversary != "random":
        warn_idle("nothing is drawn at random", seed=seed)
    if adversary is None:
        warn_idle("there is no adversary", actions=actions)
    keywords = {
        "game": None if game is None else as_game(game)._native,
        "costs": None if costs is None else as_file(costs) or np.array(costs, dtype=float),
        "adversary": adversary,
        "actions": 2 if actions is None else actions,
        "seed": seed or 0,
        "swap": method == "swap-regret",
        "rounds": rounds,
        "learning_rate": learning_rate,
    }
    return Result(_core.no_regret(keywords, threads))


def claims() -> Result:
    """The `claims` that `check`, `sweep` and `hunt` take, each with its `id`, `status` and `statement`."""
    return Result(_core.claims())


@documented("hunt")
def hunt(
    claim: Names = (),
    *,
    bound: Formulas = (),
    bounds: Files = (),
    given: Formulas = (),
    for_: Variables = (),
    let: Definitions = (),
    rule: Names | None = None,
    family: str | None = None,
    players: int | str | tuple[int, int] | None = None,
    actions: int | str | tuple[int, int] | None = None,
    budget: Number | None = None,
    seed: int = 0,
    certify: bool = False,
    threads: int | None = None,
    **options: Any,
) -> Result:
    """Searches `budget` (10,000) small games for one that refutes a claim, or else strains it most, and shrinks it.

    The claim is named or stated as for `check`. The result has the `game`, as a `Game`, its `beta`, and the `verdict`,
    `measured`, `bound` and `slack` on it. With `certify` that verdict is proved, or else undecided. Where the claim
    holds, `sizes` has the least slack at each size, and `growth` the powers like which it grows.

    `family` keeps the search to one family of games. `players`, `actions` and the numbers below are one value, or a
    range such as `(0.5, 20)` or "0.5..20".

    {options}

    >>> hunt(bound="regret <= 1/beta").verdict
    'violated'
    """
    claims = native_bounds(claim=claim, bound=bound, bounds=bounds, given=given, for_=for_, let=let)
    keywords = {"rule": listed(rule or ()), "family": family, "players": players, "actions": actions}
    search = keywords | {"budget": budget, "seed": seed, "certify": certify}
    record, game = _core.hunt(claims, search, with_graph(options), threads)
    return Result(record, game=Game._of(game))


def reproduce(output: File | None = None, *, games: int = 10, seed: int = 0, threads: int | None = None) -> Result:
    """The paper's Figure 1, exactly, on this many `games` in each setting. `output` is a folder for its files."""
    return Result(_core.reproduce(games, seed, output, threads))
