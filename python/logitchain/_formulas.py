"""The keywords that name claims, and state bounds and values as formulas."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, TypeAlias

from . import _core
from ._arguments import File, Names, Number, Numbers, existing, is_file, listed
from ._result import Result

Formulas: TypeAlias = str | Iterable[str]
"""One formula, or several."""
Definitions: TypeAlias = Formulas | Mapping[str, Number]
"""Texts such as "relaxation=1/gap", or a dict of formulas and numbers by name."""
Variables: TypeAlias = Formulas | Mapping[str, Numbers]
"""Texts such as "t=1..100", or a dict of such lists, or of iterables, by name."""
Files: TypeAlias = File | Iterable[File]


def quantities() -> Result:
    """The `quantities` that formulas can name, each with its `name`, `arguments`, `kind` and `definition`."""
    return Result(_core.quantities())


def bounds() -> str:
    """The library of known bounds, as the text of a TOML file to read or to copy. `bounds="library"` checks them."""
    return _core.library()


def native_bounds(
    *,
    claim: Names = (),
    bound: Formulas = (),
    bounds: Files = (),
    given: Formulas = (),
    for_: Variables = (),
    let: Definitions = (),
) -> _core.Bounds:
    files = [Path(file) if file == "library" else existing(file).absolute() for file in _each(bounds)]
    return _core.Bounds(listed(claim), _each(bound), files, _each(given), assignments(for_), assignments(let))


def _each(values: Any) -> list[Any]:
    """Unlike a list of names, a formula is not split at its commas."""
    return [values] if is_file(values) else listed(values)


def assignments(values: Any) -> list[str]:
    if isinstance(values, Mapping):
        return [f"{name}={_as_list(value)}" for name, value in values.items()]
    return _each(values)


def _as_list(values: Any) -> str:
    if isinstance(values, range) and values and values.step > 0:
        return f"{values[0]}..{values[-1]}:{values.step}"
    return ",".join(map(str, _each(values)))
