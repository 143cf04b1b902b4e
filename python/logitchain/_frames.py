"""A result's table as a data frame."""

import re
from itertools import takewhile
from typing import Any

from . import _core
from ._values import Record

_LABEL = re.compile(r"(player|count)_\w+|game|start|rule|id|name|run|t|state|from|to|well|profile|concept|equilibrium")
_PARAMETERS = frozenset(key for key, *_ in _core.options("sweep"))


def as_frame(table: Record) -> Any:
    import pandas as pd

    frame = pd.DataFrame(
        {name: list(column) if isinstance(column, tuple) else column for name, column in table.items()}
    )
    index = _index(frame)
    return frame.set_index(index) if index else frame


def _index(frame: Any) -> list[str]:
    """The first columns, as far as they are labels. A sweep has many, of which only those that vary count."""
    names = list(frame.columns)
    if "version" in names and "status" in names:
        axes = [name for name in names[1 : names.index("status")] if frame[name].nunique() > 1]
        return axes or ["rule"]
    # Parameters label the rows only where they come before the rule, as those of several curves do.
    before_rule = names[: names.index("rule")] if "rule" in names else []
    return list(takewhile(lambda name: _LABEL.fullmatch(name) or name in _PARAMETERS and name in before_rule, names))
