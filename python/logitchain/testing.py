"""Assertions for the tests of your own simulator or solver. Each explains its failure.

Each takes the game, or a `Matrix`, then what your code gave, then `rule` and the keywords of `Settings`. It raises
`AssertionError` on a mismatch and `InputError` if nothing can be compared, and else returns the result.

>>> import logitchain as lc
>>> from logitchain.testing import assert_paths_fit
>>> assert_paths_fit(lc.Game([[1, 0], [0, 2]]), [(0, 0), (0, 1), (1, 1)], beta=1).expect.steps
2
"""

import io
import json
import numbers
from pathlib import Path
from typing import Any, Unpack

import numpy as np

from . import _core
from ._arguments import Number, Numbers, as_file, doubles, file_or_rows, is_file
from ._chains import Settings, check, curve, prepare, stationary
from ._errors import InputError
from ._labels import is_labelled
from ._result import Result
from ._subjects import Game, Subject, as_subject

__all__ = [
    "assert_bound_holds",
    "assert_curve_close",
    "assert_matrix_close",
    "assert_paths_fit",
    "assert_stationary_close",
]


def assert_paths_fit(
    game: Subject,
    paths: Any,
    *,
    rule: str | None = None,
    significance: float | None = None,
    **settings: Unpack[Settings],
) -> Result:
    """Asserts that sample paths move by the transition matrix of `rule`. One long path is enough.

    A path has its start, and the state after every step. A state is one action for each player, or the number of
    the profile. Integers are indices from 0, and strings are names. `paths` is one such path, a list of them, the
    result of `simulate`, or a data frame or file with the columns `player_1`, `player_2`, … (or `state`) and
    perhaps `t` and `run`. Right paths fail with the chance `significance` (0.001).
    """
    __tracebackhide__ = True
    subject = as_subject(game)
    file, kind = _paths_file(paths, len(subject.shape) if isinstance(subject, Game) else 1)
    return _passed(
        Result(_core.compare_moves(*prepare(subject, settings), rule, file, kind, (None, None, significance)))
    )


def assert_matrix_close(
    game: Subject,
    matrix: Any,
    *,
    rule: str | None = None,
    rtol: Number | None = None,
    atol: Number | None = None,
    **settings: Unpack[Settings],
) -> Result:
    """Asserts that each entry of `matrix` is that of the transition matrix, within `rtol` (1e-9) and `atol` (0).

    `matrix` is an array, a list of rows, a sparse matrix of SciPy, a data frame or a file. Each row holds the moves
    out of one state.
    """
    __tracebackhide__ = True
    file = _matrix_file(matrix)
    return _passed(Result(_core.compare_moves(*prepare(game, settings), rule, file, "matrix", (rtol, atol, None))))


def assert_stationary_close(
    game: Subject,
    law: Any,
    *,
    rule: str | None = None,
    rtol: Number | None = None,
    atol: Number | None = None,
    significance: float | None = None,
    **settings: Unpack[Settings],
) -> Result:
    """Asserts that `law` is the stationary law, within `rtol` (1e-9) and `atol` (0).

    Whole numbers are counts of where independent runs ended, and get a test of fit at this `significance` (0.001).
    """
    __tracebackhide__ = True
    law = _required(law)
    return _passed(stationary(game, rule=rule, expect=law, rtol=rtol, atol=atol, significance=significance, **settings))


def assert_curve_close(
    game: Subject,
    values: Any,
    *,
    times: Numbers = (),
    rule: str | None = None,
    rtol: Number | None = None,
    atol: Number | None = None,
    significance: float | None = None,
    **settings: Unpack[Settings],
) -> Result:
    """Asserts that `values` are the expected potential at `times`, within `rtol` and `atol` (both 1e-9).

    `values` may also be rows (t, value), a data frame or file with the columns of `curve`, or a law or visit counts
    at one time.
    """
    __tracebackhide__ = True
    tolerances: dict[str, Any] = {"rtol": rtol, "atol": atol, "significance": significance}
    return _passed(curve(game, rule=rule or (), times=times, expect=_required(values), **tolerances, **settings))


def assert_bound_holds(game: Subject, bound: str, **keywords: Any) -> Result:
    """Asserts that a formula such as `"gap >= 0.01"` holds. It takes the keywords of `check`.

    A bound that is undecided or does not apply fails too, since nothing was shown.
    """
    __tracebackhide__ = True
    result = check(game, bound=bound, **keywords)
    if any(claim.verdict != "holds" for claim in result.claims):
        raise AssertionError(str(result))
    return result


def _passed(result: Result) -> Result:
    __tracebackhide__ = True
    if not result:
        raise AssertionError(str(result))
    return result


def _required(value: Any) -> Any:
    """`None` would mean that nothing is expected, and so would pass."""
    if value is None:
        raise InputError("there is nothing to compare with: None was given")
    return value


def _paths_file(paths: Any, players: int) -> tuple[Path | bytes, str]:
    """`paths` for the reader of files, and whether their numbers are names or indices."""
    if isinstance(paths, Result):
        return paths.to_json().encode(), "paths"
    if is_labelled(paths) and paths.ndim == 1:
        paths = paths.to_frame("state")
    if is_file(paths) or is_labelled(paths):
        return _required(as_file(paths)), "paths"
    items = _as_lists(_required(paths))
    first, depth = items, 0
    while isinstance(first, list) and first:
        first, depth = first[0], depth + 1
    if items and depth not in (1, 2, 3):
        raise InputError("paths are a list of states, a list of profiles, or a list of such lists")
    is_one_run = depth <= 1 or depth == 2 and len(items[0]) == players
    return json.dumps({"paths": [items] if is_one_run else items}).encode(), "paths" if isinstance(
        first, str
    ) else "indices"


def _as_lists(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic) and value.dtype.kind in "iufU":
        return value.tolist()
    if isinstance(value, numbers.Integral | np.bool_):
        return int(value)
    return value if isinstance(value, str | float) else [_as_lists(item) for item in value]


def _matrix_file(matrix: Any) -> Path | bytes:
    buffer = io.BytesIO()
    if hasattr(matrix, "tocoo"):
        from scipy.sparse import save_npz

        save_npz(buffer, matrix.tocsr(), compressed=False)
    elif is_file(matrix) or is_labelled(matrix) or (array := doubles(np.asarray(_required(matrix)))) is None:
        file: Path | bytes = _required(file_or_rows(matrix))
        return file
    else:
        np.save(buffer, array)
    return buffer.getvalue()
