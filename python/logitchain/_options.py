"""Help and warnings for the options that the native module declares."""

import inspect
import warnings
from collections.abc import Callable, Iterable
from typing import TypeVar

from . import _core

_Documented = TypeVar("_Documented")

TABLES = frozenset(key for key, _, is_tables, _ in _core.options("chain") if is_tables)
"""The keywords that take a table for each player."""
LISTS = tuple(key for key, _, _, is_list in _core.options("chain") if is_list)
"""The keywords that `curve` takes several values of."""


class OptionWarning(UserWarning):
    """An option was given and has no effect. A result with `notes` may say so there instead."""


def documented(kind: str) -> Callable[[_Documented], _Documented]:
    """Fills in `{options}`, `{rules}` and `{families}` in a docstring."""

    def fill(target: _Documented) -> _Documented:
        rules, families = map(", ".join, _core.names())
        options = "\n".join(f"{key}: {line}" for key, line, *_ in _core.options(kind))
        target.__doc__ = inspect.cleandoc(target.__doc__ or "").format(options=options, rules=rules, families=families)
        return target

    return fill


def warn(notes: Iterable[str], depth: int = 3) -> None:
    for note in notes:
        warnings.warn(note, OptionWarning, stacklevel=depth)


def warn_idle(reason: str, **options: object) -> None:
    """Warns of each of `options` that is not `None`."""
    warn((f"{key}= has no effect, as {reason}" for key, value in options.items() if value is not None), depth=4)
