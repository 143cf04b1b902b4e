"""Several games and starts for one call of `curve`, each with the name that its rows get."""

import os
from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np

from ._arguments import is_file
from ._errors import InputError
from ._subjects import Game, Matrix, Subject, as_subject

Games: TypeAlias = Subject | Sequence[Subject] | Mapping[str, Subject]
Starts: TypeAlias = Sequence[Any] | Mapping[str, Any]


def named_games(games: Games) -> dict[str, Game | Matrix]:
    """A file is named by its path, and any other game by its key or by its place, from 1."""

    def is_subject(game: Any) -> bool:
        return isinstance(game, Game | Matrix) or hasattr(game, "tocoo") or is_file(game)

    # A dict may also be the JSON of one game, and a list its payoffs.
    if isinstance(games, Mapping) and games and all(map(is_subject, games.values())):
        return {str(name): as_subject(game) for name, game in games.items()}
    is_list = isinstance(games, list | tuple) and any(is_subject(game) or isinstance(game, Mapping) for game in games)
    every: list[Any] = list(games) if is_list and isinstance(games, list | tuple) else [games]
    return {os.fspath(game) if is_file(game) else str(n): as_subject(game) for n, game in enumerate(every, 1)}


def named_starts(start: Any, starts: Starts | None) -> dict[str | int, Any]:
    """The starts by their names, or else by their places. A list for `start` is a law, unless it holds a name."""
    if starts is None:
        starts = start if isinstance(start, list) and any(map(_is_name, start)) else [start]
    elif start is not None:
        raise InputError("pass start= or starts=, not both")
    if isinstance(starts, Mapping):
        return {str(name): own for name, own in starts.items()}
    return dict(enumerate([starts] if isinstance(starts, str) else starts, 1))


def start_name(subject: Game | Matrix, key: str | int, start: Any) -> str:
    if isinstance(key, str):
        return key
    if start is None or is_file(start):
        return "uniform" if start is None else os.fspath(start)
    return (
        f"law {key}"
        if isinstance(start, list) or not isinstance(start, tuple) and np.ndim(start)
        else subject._name(start)
    )


def _is_name(start: Any) -> bool:
    if isinstance(start, tuple):
        return any(map(_is_name, start))
    return isinstance(start, os.PathLike) or isinstance(start, str) and bool(set(start) - set("0123456789./eE+- "))
