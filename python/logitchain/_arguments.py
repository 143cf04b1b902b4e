"""The forms that arguments may take, and their plain forms for the native module."""

import json
import os
from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from ._labels import as_csv, is_labelled

Number: TypeAlias = float | Decimal | Fraction | str | np.integer[Any] | np.floating[Any]
"""A float stands for the decimal that it prints as. A string holds what a float cannot: `"1e400"`, `"1/3"`."""
Numbers: TypeAlias = Number | Iterable[Number]
Names: TypeAlias = str | Iterable[str]
"""One name, several, or several in one string with commas between them."""
File: TypeAlias = str | os.PathLike[str]
State: TypeAlias = str | int | tuple[str | int, ...]
"""Strings are names, as on the command line. Integers are indices from 0, as in NumPy."""


def listed(values: Any) -> list[Any]:
    if values is None:
        return []
    if isinstance(values, str):
        return values.split(",")
    return list(values) if isinstance(values, Iterable) else [values]


def is_file(value: Any) -> bool:
    return isinstance(value, str | os.PathLike)


def existing(path: File) -> Path:
    """Raises the `OSError` that `open` would, if there is no such file."""
    os.stat(path)
    return Path(path)


def as_file(value: Any) -> Path | bytes | None:
    """A path, or an object of pandas as the file that keeps its labels; `None` for anything else."""
    if is_labelled(value):
        return as_csv(value).encode()
    return existing(value) if is_file(value) else None


def file_or_numbers(value: Any) -> Path | bytes | list[Any] | None:
    if is_labelled(value):
        return as_csv(value, is_law=True).encode()
    return None if value is None else as_file(value) or flat(value)


def file_or_rows(value: Any) -> Path | bytes | None:
    """An array becomes the JSON of its rows, with an empty string for NaN."""
    if value is None or is_file(value) or is_labelled(value):
        return as_file(value)
    texts = np.atleast_1d(np.asarray(value, dtype=object)).astype(str)
    return json.dumps(np.where(np.isin(texts, ["nan", "NaN", "None"]), "", texts).tolist()).encode()


def flat(table: Any) -> list[Any]:
    # As objects, so that whole numbers and fractions keep every digit.
    return list(np.asarray(table, dtype=object).ravel())


def doubles(array: Any) -> Any:
    """`array` as doubles, or `None` if that would change one of its numbers."""
    kind = array.dtype.kind
    is_exact = kind == "b" or kind == "f" and array.itemsize <= 8
    if is_exact or kind in "iu" and np.abs(array.astype(float)).max(initial=0) < 2**53:
        return np.require(array, np.float64, ["ALIGNED", "ENSUREARRAY"])
    return None
