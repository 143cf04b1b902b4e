"""Exact analysis of learning in potential games, right at any β.

Each command of `logitchain` is a function here, with its options as keywords and the fields of its JSON as
attributes of the result.

>>> import logitchain as lc
>>> lc.stationary(lc.Game([[1, 0], [0, 1]]), beta=0).stationary
array([0.25, 0.25, 0.25, 0.25])
"""

from . import testing
from ._chains import (
    Settings,
    analyze,
    check,
    compare,
    curve,
    fixation,
    landscape,
    matrix,
    passage,
    simulate,
    spectrum,
    stationary,
)
from ._core import VERSION as __version__
from ._errors import AccuracyError, Error, InputError, LimitError, UndefinedError
from ._formulas import bounds, quantities
from ._games import claims, equilibria, generate, hunt, learn, reproduce, sweep
from ._options import OptionWarning
from ._plots import Figure, PlotOptions
from ._progress import show_progress
from ._result import CurveResult, Result, SweepResult
from ._subjects import Game, Matrix
from ._values import Record, Records, log10

__all__ = [
    "AccuracyError",
    "CurveResult",
    "Error",
    "Figure",
    "Game",
    "InputError",
    "LimitError",
    "Matrix",
    "OptionWarning",
    "PlotOptions",
    "Record",
    "Records",
    "Result",
    "Settings",
    "SweepResult",
    "UndefinedError",
    "__version__",
    "analyze",
    "bounds",
    "check",
    "claims",
    "compare",
    "curve",
    "equilibria",
    "fixation",
    "generate",
    "hunt",
    "landscape",
    "learn",
    "log10",
    "matrix",
    "passage",
    "quantities",
    "reproduce",
    "show_progress",
    "simulate",
    "spectrum",
    "stationary",
    "sweep",
    "testing",
]
