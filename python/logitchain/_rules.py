"""A Python function as the choice of the rule `custom`."""

import inspect
from collections.abc import Callable
from typing import Any

import numpy as np

from ._errors import InputError

_NAMES = ("u", "u_now", "u_max", "stay", "beta")

Call = Callable[[list[float], int, float], list[float]]


def adapt(function: Callable[..., Any]) -> tuple[str, bool, bool, Call]:
    """The function's name, whether it reads her present action and β, and how the native module calls it."""
    name = getattr(function, "__name__", type(function).__name__)
    try:
        parameters = list(inspect.signature(function).parameters.values())
    except ValueError as error:
        raise InputError(f"choose: the parameters of {name} are not known\nhelp: wrap it in a lambda") from error
    by_name = [p for p in parameters if p.name in _NAMES and p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY)]
    for p in parameters:
        if p not in by_name and p.default is p.empty:
            raise InputError(f"choose: {name} asks for `{p}`\nhelp: name its parameters from {', '.join(_NAMES)}")
    wanted = [p.name for p in by_name]

    def call(utilities: list[float], current: int, beta: float) -> list[float]:
        u = np.array(utilities)
        stay = (np.arange(len(u)) == current).astype(float)
        known = {"u": u, "u_now": utilities[current], "u_max": max(utilities), "stay": stay, "beta": beta}
        answer = np.asarray(function(**{key: known[key] for key in wanted}))
        if answer.ndim != 1 or answer.dtype.kind not in "fiub":
            raise TypeError("it must return one real number for each action")
        return [float(weight) for weight in answer]

    return name, "u_now" in wanted or "stay" in wanted, "beta" in wanted, call
