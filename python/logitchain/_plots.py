"""The keywords of `plot`, and the figure that it gives."""

import json
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal, TypeAlias, TypedDict

from . import _axes
from ._arguments import File, Number
from ._errors import InputError
from ._options import warn

_Range: TypeAlias = tuple[Number | None, Number | None] | str | None
_Native: TypeAlias = Callable[[File | None, Mapping[str, object], int | None], tuple[str, str | None]]


class Figure(str):
    """A plot as SVG, which a notebook shows as a picture."""

    def _repr_svg_(self) -> str:
        return str(self)

    def __repr__(self) -> str:
        return "<Figure>"


class PlotOptions(TypedDict, total=False):
    """The keywords that every `plot` takes. Text is drawn as it is written, so `"β"` works and `"$\\\\beta$"` does not.

    title, xlabel, ylabel: the title and the captions of the axes; "" leaves one out.
    xscale, yscale: "linear" or "log".
    xlim, ylim: the range of an axis, such as (1, "1e400"). An end that is None fits the data.
    legend: names for the curves, in their order; or False, for no legend.
    size: the size on paper, as (width, height) in inches, a width alone, or a string such as "8.5x6cm".
    font_size: that of the ticks and the legend, in points; 8 in a PDF or with `size`.
    """

    title: str | None
    xlabel: str | None
    ylabel: str | None
    xscale: Literal["linear", "log"] | None
    yscale: Literal["linear", "log"] | None
    xlim: _Range
    ylim: _Range
    legend: str | Sequence[str] | bool | None
    size: tuple[float, float] | float | str | None
    font_size: float | None


def plot(native: _Native, path: File | None, ax: Any, options: PlotOptions, **columns: object) -> Any:
    if path is not None and hasattr(path, "plot"):
        raise TypeError("the first argument is a path; pass Matplotlib's axes as ax=")
    keywords = {"x": None, "y": [], "landmarks": True} | _plain(options) | columns
    text, note = native(path, keywords, None if ax is None else _axes.next_style(ax))
    notes = [] if note is None else [note]
    if ax is not None and path is None:
        idle = (key for key in ("size", "font_size") if keywords[key] is not None)
        notes += [f"{key}= has no effect, as the axes are Matplotlib's" for key in idle]
    warn(notes, depth=4)
    if ax is None:
        return Figure(text)
    _axes.draw(json.loads(text), ax)
    return ax


def _plain(options: PlotOptions) -> dict[str, object]:
    plain: dict[str, Any] = dict.fromkeys(PlotOptions.__annotations__)
    for key in options.keys() - plain.keys():
        raise TypeError(f"unexpected keyword argument '{key}'")
    plain |= options
    for key, between in (("xlim", ","), ("ylim", ","), ("size", "x")):
        if hasattr(pair := plain[key], "__len__") and not isinstance(pair, str):
            if len(pair) != 2:
                raise InputError(f"{key}: a pair is needed, not {len(pair)} values")
            plain[key] = between.join("" if end is None else str(end) for end in pair)
    legend = plain["legend"]
    names = [legend] if isinstance(legend, str) else [] if isinstance(legend, bool | None) else list(map(str, legend))
    return plain | {"legend": names, "no_legend": legend is False}
