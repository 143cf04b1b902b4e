"""The forms that arguments may take, and their plain forms for the native module."""

import os
from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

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


def file_or_numbers(value: Any) -> Path | list[Any] | None:
    if value is None:
        return None
    return existing(value) if is_file(value) else flat(value)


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
