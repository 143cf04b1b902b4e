"""The objects of pandas, which are matched by their labels and never by position."""

import csv
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._errors import InputError


def is_labelled(value: Any) -> bool:
    """Whether `value` is a `Series` or a `DataFrame`."""
    return hasattr(value, "to_csv") and hasattr(value, "axes")


def label(value: Any) -> str:
    """The name that a label stands for: 1.0 is "1", and ("a", "b") is "a,b"."""
    if isinstance(value, tuple):
        return ",".join(map(label, value))
    return str(int(value) if isinstance(value, float | np.floating) and value.is_integer() else value)


def as_csv(table: Any, *, is_law: bool = False) -> str:
    """`table` for the readers of files, which know lists of moves, rows of profiles and the like."""
    if table.ndim == 1:
        # The name of a law may be that of a state, as when it is a row of a matrix.
        table = table.to_frame("value" if is_law or table.name is None else table.name)
        table = table.rename_axis(index="state") if is_law and table.index.nlevels == 1 else table
    if table.columns.nlevels > 1:
        table = table.set_axis(list(map(label, table.columns)), axis=1)
    has_levels = table.index.nlevels > 1
    table = table.reset_index() if has_levels else table
    return str(table.to_csv(index=not has_levels, quoting=csv.QUOTE_NONNUMERIC))


def axis_names(table: Any) -> list[list[str]]:
    """The labels of a frame's rows and columns, or of each level of a series."""
    return [list(map(label, axis)) for axis in _axes(table)]


def by_label(table: Any, names: Sequence[Sequence[str]]) -> NDArray[Any]:
    """`table` as an array whose axes run over `names`."""
    axes = _axes(table)
    if len(axes) != len(names):
        raise InputError(f"a table with {len(axes)} axes of labels is given where {len(names)} are needed")
    if len(axes) > table.ndim:
        profiles = type(table.index).from_product(axes)
        if len(table) != len(profiles) or not table.index.is_unique:
            raise InputError("the series needs exactly one entry for each combination of its labels")
        table = table.reindex(profiles)
    array: NDArray[Any] = table.to_numpy().reshape(list(map(len, axes)))
    return array[np.ix_(*map(_places, axes, names))]


def _axes(table: Any) -> list[Any]:
    if table.ndim == 1 and table.index.nlevels > 1:
        return [table.index.unique(level) for level in range(table.index.nlevels)]
    return list(table.axes)


def _places(axis: Any, names: Sequence[str]) -> list[int]:
    own, count = list(map(label, axis)), len(names)
    if sorted(own) == sorted(names):
        places = {name: place for place, name in enumerate(own)}
        return [places[name] for name in names]
    # pandas' own numbering names nothing, so it cannot disagree with words, or with a numbering from 1.
    from_zero, from_one = ([str(first + place) for place in range(count)] for first in (0, 1))
    if own == from_zero and (list(names) == from_one or set(own).isdisjoint(names)):
        return list(range(count))
    if strays := set(own).symmetric_difference(names):
        raise InputError(f"the labels disagree: {min(strays)!r} is in one table or list of names, but not in another")
    raise InputError("a label is repeated")
