"""Games and transition matrices."""

import json
import operator
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, Protocol, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arguments import File, State, doubles, existing, is_file
from ._errors import InputError
from ._graphs import is_networkx, numbered
from ._labels import as_csv, axis_names, by_label, is_labelled

Moves: TypeAlias = Sequence[Iterable[tuple[int | str, int | str]] | None]
"""For each player, or once for all, `None` or the pairs of actions between which she can move."""


class Game:
    """A finite game, with exact payoffs.

    Give `potential`, an array with an axis for each player, which is then everyone's utility; or `utilities` or
    `costs`, one such array for each player; or a potential beside one of those, which is then verified.
    Entries may be floats, integers, `Fraction`s, `Decimal`s or strings. `actions` lists each player's names.
    With `players_axis="last"`, one array has the player on its last axis, as QuantEcon's `payoff_profile_array` does.
    Tables of pandas are matched by their labels, which name the actions. `welfare` is a table in place of the sum of
    the utilities. `moves` has, for each player, `None` or the pairs of actions between which she can move, by name
    or by index from 0.

    >>> Game([[4, 0], [-6, 2]], actions=[["stag", "hare"]] * 2)
    <Game of 2 players with 2×2 actions>
    """

    _native: _core.Game

    def __init__(
        self,
        potential: Any = None,
        *,
        utilities: Any = None,
        costs: Any = None,
        actions: Sequence[Sequence[str]] | None = None,
        players_axis: Literal["first", "last"] = "first",
        welfare: Any = None,
        moves: Moves | None = None,
    ) -> None:
        if welfare is not None or moves is not None:
            plain = Game(potential, utilities=utilities, costs=costs, actions=actions, players_axis=players_axis)
            self._native = plain.replace(welfare=welfare, moves=moves)._native
            return
        given = {"potential": potential, "utilities": utilities, "costs": costs}
        tables = {kind: table for kind, table in given.items() if table is not None}
        names = None if actions is None else [list(map(str, own)) for own in actions]
        match list(tables.items()):
            case [(kind, frame)] if is_labelled(frame) and frame.ndim == 2 and not names and players_axis == "first":
                # An empty corner marks both edges as labels.
                frame = frame.rename_axis(index=None) if frame.index.nlevels == 1 else frame
                self._native = _core.Game.from_csv(as_csv(frame), kind)
                return
        tables, names = _unlabelled(_players_first(tables, players_axis), names)
        match list(tables.items()):
            case [(kind, np.ndarray() as table)] if table.ndim and (array := doubles(table)) is not None:
                axis = "first" if kind != "potential" and len(table) == table.ndim - 1 else None
                self._native = _core.Game.from_array(array, kind, axis, names, table.dtype.char == "f")
            case _:
                self._native = self.from_json({**tables, "actions": names} if names else tables)._native

    @classmethod
    def read(
        cls,
        path: File,
        *,
        payoffs: Literal["potential", "utilities", "costs", "zero-sum"] | None = None,
        players_axis: Literal["first", "last"] | None = None,
    ) -> Self:
        """Reads `.json`, `.nfg`, `.gam`, `.csv` or `.npy`.

        `payoffs` says what a `.csv` or `.npy` file holds, and `players_axis` where an array has the player.
        """
        return cls._of(_core.Game.read(existing(path), payoffs, players_axis))

    @classmethod
    def from_json(cls, game: str | Mapping[str, Any]) -> Self:
        """The game of a JSON text, or of the same as a dict. The compact forms are made this way."""
        return cls._of(_core.Game.from_json(game if isinstance(game, str) else json.dumps(game, default=_plain)))

    @classmethod
    def graphical(cls, graph: Any, matrix: Any, *, actions: Sequence[str] | None = None) -> Self:
        """The game in which each edge of a networkx `graph` plays `matrix`, times its `weight`.

        A player gets `matrix[x][y]` from x against y. The players are the nodes, in the order of `graph.nodes`.
        """
        if not is_networkx(graph):
            raise TypeError(f"a graph of networkx is needed, not {type(graph).__name__}; generate() takes other graphs")
        players, edges = numbered(graph)
        return cls.from_json({"graphical": {"players": players, "edges": edges, "matrix": matrix, "actions": actions}})

    @classmethod
    def population(cls, size: int, matrix: Any, *, actions: Sequence[str] | None = None) -> Self:
        """The game of `size` agents, each of whom gets the mean of `matrix[x][y]` over the others' actions y."""
        return cls.from_json({"population": {"size": size, "matrix": matrix, "actions": actions}})

    def replace(self, *, welfare: Any = None, moves: Moves | None = None) -> Self:
        """The same game with another `welfare` or other `moves`, as the constructor takes them."""
        beside: dict[str, Any] = {} if welfare is None else {"welfare": self._in_order(welfare)}
        if moves is not None:
            shape = self.shape
            if len(moves) not in (1, len(shape)):
                raise InputError(f"moves needs an entry for each of the {len(shape)} players, or one for all")

            def name(player: int, action: int | str) -> str:
                is_name = isinstance(action, str)
                return str(action) if is_name else self._native.action_name(player, _index(action, shape[player]))

            beside["moves"] = [
                None if pairs is None else [[name(player, action) for action in pair] for pair in pairs]
                for player, pairs in enumerate(moves)
            ]
        # Numbers stay texts, so that none is rounded to a float.
        return self.from_json(json.loads(self.to_json(), parse_float=str) | beside)

    @classmethod
    def _of(cls, native: _core.Game) -> Self:
        game = cls.__new__(cls)
        game._native = native
        return game

    @property
    def shape(self) -> tuple[int, ...]:
        """Each player's number of actions. A flat law, reshaped to it, has an axis for each player."""
        return tuple(self._native.shape())

    @property
    def actions(self) -> list[list[str]]:
        """The names of each player's actions."""
        return [[self._native.action_name(player, a) for a in range(count)] for player, count in enumerate(self.shape)]

    @property
    def potential(self) -> NDArray[Any] | None:
        """Φ with an axis for each player, or `None` if the game has no potential."""
        values = self._native.potential()
        return None if values is None else values.reshape(self.shape)

    @property
    def utilities(self) -> NDArray[Any]:
        """Each player's utilities, with the player on the first axis. Costs are negated."""
        return self._native.utilities().reshape(-1, *self.shape)

    @property
    def welfare(self) -> NDArray[Any]:
        """The welfare with an axis for each player: the game's own, or else the sum of the utilities."""
        return self._native.welfare().reshape(self.shape)

    @property
    def notes(self) -> tuple[str, ...]:
        """What was passed over, mended or assumed as the game was read."""
        return tuple(self._native.notes())

    def to_json(self) -> str:
        """The game as JSON that reads back exactly."""
        return self._native.to_json()

    def to_dot(self) -> str:
        """The graph of best responses, for Graphviz."""
        return self._native.to_dot()

    def write(self, path: File) -> None:
        """Writes `.json` or Gambit's `.nfg`, whole or not at all."""
        self._native.write(path)

    def _in_order(self, table: Any) -> Any:
        return by_label(table, self.actions) if is_labelled(table) else table

    def _name(self, profile: State) -> str:
        if isinstance(profile, str):
            return profile
        if self._native.is_population():
            if isinstance(profile, tuple):
                return ",".join(map(str, profile))
            return self._native.action_name(0, _index(profile, self.shape[0]))
        actions, shape = profile if isinstance(profile, tuple) else (profile,), self.shape
        if len(actions) != len(shape):
            raise InputError(f"{profile!r} is not one action for each of the {len(shape)} players")
        return ",".join(
            action if isinstance(action, str) else self._native.action_name(player, _index(action, shape[player]))
            for player, action in enumerate(actions)
        )

    def __repr__(self) -> str:
        shape = self.shape
        sizes = "×".join(map(str, shape)) if len(shape) <= 8 else f"up to {max(shape)}"
        return f"<Game of {len(shape)} player{'s' * (len(shape) > 1)} with {sizes} actions>"

    def _repr_html_(self) -> str:
        return _core.Record.game_html(self._native)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Game) and self.to_json() == other.to_json()

    def __hash__(self) -> int:
        return hash(self.to_json())

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self).from_json, (self.to_json(),)


class Sparse(Protocol):
    """A sparse array or matrix of SciPy."""

    def tocoo(self) -> Any: ...


class Matrix:
    """A transition matrix, or a generator in continuous time, in place of a game.

    `entries` is an array, a list of rows, a sparse matrix of SciPy, or a table of pandas, whose columns are matched
    to its rows by label. `Fraction`s, `Decimal`s and strings are kept exactly. With `transpose`, each column holds a
    state's moves. With `rates`, the entries are rates even if the diagonal does not show it. With `normalize`, they
    are counts, and each row is divided by its sum. Without `names` or labels, the states are called "1", "2", ….

    >>> Matrix([[0.4, 0.6], [0.2, 0.8]], names=["sun", "rain"])
    <Matrix of 2 states>
    """

    _native: _core.Matrix
    _recipe: tuple[Any, ...]

    def __init__(
        self,
        entries: Any,
        *,
        names: Sequence[str] | None = None,
        transpose: bool = False,
        rates: bool = False,
        normalize: bool = False,
    ) -> None:
        flags, names = (transpose, rates, normalize), None if names is None else list(map(str, names))
        if is_labelled(entries) and (names or _is_whole_square(entries)):
            names = names or axis_names(entries)[0]
            entries = by_label(entries, [names, names])
        # A copy is kept, so that a pickle holds the matrix as it was given.
        if is_labelled(entries):
            native = _core.Matrix.from_text(as_csv(entries := entries.copy()), flags)
        elif hasattr(entries, "tocoo"):
            entries = entries.tocoo().copy()
            if (values := doubles(entries.data)) is None or entries.ndim != 2:
                raise InputError("a sparse matrix needs two axes, and real numbers that doubles hold")
            rows, columns = entries.row.astype(np.uint64), entries.col.astype(np.uint64)
            native = _core.Matrix.from_triplets(entries.shape, rows, columns, values, flags)
        elif (array := doubles(entries := np.array(entries))) is not None:
            native = _core.Matrix.from_array(array, flags)
        else:
            native = _core.Matrix.from_text(json.dumps(entries, default=_plain), flags)
        self._native = native if names is None else native.with_names(names)
        self._recipe = (_make_matrix, (entries, names, flags))

    @classmethod
    def read(
        cls,
        path: File,
        *,
        labels: File | None = None,
        transpose: bool = False,
        rates: bool = False,
        normalize: bool = False,
    ) -> Self:
        """Reads `.csv`, `.mtx`, `.npy`, `.npz`, `.json`, or a `.tra` file with the `labels` of a `.lab` file."""
        matrix, flags = cls.__new__(cls), (transpose, rates, normalize)
        file, labels = existing(path), None if labels is None else existing(labels)
        matrix._native = _core.Matrix.read(file, labels, flags)
        matrix._recipe = (_read_matrix, (file.name, file.read_bytes(), labels and labels.read_bytes(), flags))
        return matrix

    @property
    def states(self) -> tuple[str, ...]:
        """The names of the states."""
        return tuple(map(self._native.state_name, range(self._native.states())))

    @property
    def continuous(self) -> bool:
        """Whether time is continuous."""
        return self._native.continuous()

    @property
    def notes(self) -> tuple[str, ...]:
        """What was mended or assumed as the matrix was read."""
        return tuple(self._native.notes())

    def _in_order(self, table: Any) -> Any:
        return by_label(table, [self.states]) if is_labelled(table) else table

    def _name(self, state: State) -> str:
        return state if isinstance(state, str) else self._native.state_name(_index(state, self._native.states()))

    def __repr__(self) -> str:
        return f"<Matrix of {self._native.states()} states{' in continuous time' * self.continuous}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return self._recipe


GameLike: TypeAlias = Game | File | Mapping[str, Any]
"""A game, its file, or its JSON as a dict."""
Subject: TypeAlias = GameLike | Matrix | Sparse


def as_game(game: Any) -> Game:
    if isinstance(game, Game):
        return game
    if is_file(game):
        return Game.read(game)
    if isinstance(game, Mapping):
        return Game.from_json(game)
    raise TypeError(f"a Game, a path or a dict is needed, not {type(game).__name__}; Game(array) makes a game")


def as_subject(subject: Any) -> Game | Matrix:
    if isinstance(subject, (Game, Matrix)):
        return subject
    if isinstance(subject, np.ndarray | list) or is_labelled(subject):
        raise TypeError("an array may hold payoffs or transition probabilities: pass Game(array) or Matrix(array)")
    return Matrix(subject) if hasattr(subject, "tocoo") else as_game(subject)


def _players_first(tables: dict[str, Any], players_axis: Literal["first", "last"]) -> dict[str, Any]:
    if players_axis == "first":
        return tables
    stacks = {kind: table for kind, table in tables.items() if kind != "potential" and not is_labelled(table)}
    if players_axis != "last" or not stacks:
        raise InputError('players_axis is "first", or "last" for an array of utilities or costs')
    arrays = {kind: t if isinstance(t, np.ndarray) else np.array(t, dtype=object) for kind, t in stacks.items()}
    return tables | {kind: np.moveaxis(array, -1, 0) for kind, array in arrays.items()}


def _unlabelled(tables: dict[str, Any], names: list[list[str]] | None) -> tuple[dict[str, Any], list[list[str]] | None]:
    """The tables of pandas as arrays, all in the order of `names`, or else of the labels of the first."""

    def plain(table: Any) -> Any:
        nonlocal names
        if is_labelled(table):
            names = names or axis_names(table)
            return by_label(table, names)
        return list(map(plain, table)) if isinstance(table, list | tuple) and any(map(is_labelled, table)) else table

    return {kind: plain(table) for kind, table in tables.items()}, names


def _is_whole_square(table: Any) -> bool:
    """Whether a table of pandas needs only its columns put in order, which is much faster than reading its text."""
    edges = list(map(sorted, axis_names(table)))
    return bool(table.ndim == 2 and edges[0] == edges[1] and table.notna().all(axis=None))


def _index(index: Any, count: int) -> int:
    if not -count <= operator.index(index) < count:
        raise InputError(f"the index {index} is not one of 0 to {count - 1}")
    return operator.index(index) % count


def _plain(value: Any) -> Any:
    """For JSON: an array as lists, and a number that JSON lacks as its text."""
    if hasattr(value, "__array__") and np.ndim(value):
        return list(np.asarray(value))
    return int(value) if isinstance(value, np.bool_) else str(value)


def _make_matrix(entries: Any, names: list[str] | None, flags: tuple[bool, bool, bool]) -> Matrix:
    return Matrix(entries, names=names, transpose=flags[0], rates=flags[1], normalize=flags[2])


def _read_matrix(name: str, contents: bytes, labels: bytes | None, flags: tuple[bool, bool, bool]) -> Matrix:
    with tempfile.TemporaryDirectory() as folder:
        file, label_file = Path(folder, name), Path(folder, f"{name}.lab")
        file.write_bytes(contents)
        label_file.write_bytes(labels or b"")
        given = label_file if labels else None
        return Matrix.read(file, labels=given, transpose=flags[0], rates=flags[1], normalize=flags[2])
