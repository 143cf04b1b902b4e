"""Drawing the outline of a figure on Matplotlib's axes.

The native module decides what is shown, and in which style. Each of its marks is one call here.
"""

from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from ._errors import InputError

_NEXT_STYLE: WeakKeyDictionary[Any, int] = WeakKeyDictionary()
"""For each artist that was drawn here, the first style that its plot left free. Clearing the axes frees them all."""


def next_style(ax: Any) -> int:
    return max((_NEXT_STYLE.get(artist, 0) for axes in _each(ax) for artist in axes.get_children()), default=0)


def draw(figure: dict[str, Any], ax: Any) -> None:
    panels, all_axes = figure["panels"], _each(ax)
    if len(panels) != len(all_axes):
        raise InputError(f"ax: the plot needs {len(panels)} axes, one for each panel, not {len(all_axes)}")
    for panel, axes in zip(panels, all_axes, strict=True):
        for side in "xy":
            if panel[side]["is_log"]:
                getattr(axes, f"set_{side}scale")("log")
        for series in panel["series"]:
            artist = _mark(series, axes, figure)
            _NEXT_STYLE[artist] = figure["next_style"]
            if series["label"] is not None:
                # A legend passes over a label that starts with an underscore.
                artist.set_label("\N{ZERO WIDTH SPACE}" * series["label"].startswith("_") + _text(series["label"]))
        for side in "xy":
            _axis(panel[side], axes, side)
        if panel["title"]:
            axes.set_title(_text(panel["title"]))
        if any(series["label"] is not None for series in panel["series"]):
            axes.legend(fontsize="small", handlelength=3)
    if figure["title"]:
        all_axes[0].figure.suptitle(_text(figure["title"]))


def _each(ax: Any) -> list[Any]:
    all_axes = list(np.ravel(np.array(ax, dtype=object)))
    if not all(hasattr(axes, "fill_between") for axes in all_axes):
        raise TypeError("ax must be axes of Matplotlib, or a list of them")
    return all_axes


def _text(text: str) -> str:
    """Matplotlib reads what stands between dollars as a formula."""
    return text.replace("$", r"\$")


def _columns(rows: list[list[float | None]], count: int = 2) -> Any:
    return np.array(rows, dtype=float).reshape(-1, count).T


def _mark(series: dict[str, Any], axes: Any, figure: dict[str, Any]) -> Any:
    data, colour, width = series["data"], series["colour"], series["width"]
    # Matplotlib measures dashes in widths of the line.
    dashes = (0, [length / width for length in series["dashes"]]) if series["dashes"] else "-"
    line = {"color": colour, "linewidth": width, "linestyle": dashes}
    match series["mark"]:
        case "line":
            x, y = _columns(data)
            return axes.plot(x, y, marker="o" if np.isfinite(x + y).sum() == 1 else "", **line)[0]
        case "dots":
            corners = [(x, -y) for x, y in series["corners"]]
            marker = corners + corners[:1] or "o"
            return axes.plot(*_columns(data), color=colour, linestyle="", marker=marker, ms=2 * series["radius"])[0]
        case "stars":
            return axes.plot(*_columns(data), "*", color=series["fill"], ms=12, mec="black", mew=0.7, zorder=3)[0]
        case "band":
            return axes.fill_between(*_columns(data, 3), color=colour, alpha=figure["band_opacity"], linewidth=0)
        case "horizontal":
            return axes.plot([], [], **line)[0] if data is None else axes.axhline(data, **line)
        case "vertical":
            return axes.axvline(data, **line)
        case "bars":
            (x, y), base = _columns(data["ends"]), data["base"]
            return axes.barh(y, x - base, figure["bar_height"], base, color=series["fill"])[0]
        case _:
            return _cells(data, axes, figure["heat"])


def _cells(data: dict[str, Any], axes: Any, colours: list[str]) -> Any:
    from matplotlib.colors import LinearSegmentedColormap, LogNorm, Normalize

    axis, shades = data["axis"], LinearSegmentedColormap.from_list("logitchain", colours)
    norm = (LogNorm if axis["is_log"] else Normalize)(*axis["span"])
    image = axes.imshow(np.array(data["rows"], dtype=float), cmap=shades, norm=norm, aspect="auto")
    bar = axes.figure.colorbar(image, ax=axes, label=_text(axis["caption"]))
    if axis["ticks"] is not None:
        bar.set_ticks([at for at, _ in axis["ticks"]], labels=[label for _, label in axis["ticks"]])
    return image


def _axis(axis: dict[str, Any], axes: Any, side: str) -> None:
    axes.set(**{f"{side}label": _text(axis["caption"])})
    if axis["ticks"] is not None:
        labels = [_text(label) for _, label in axis["ticks"]]
        is_long = side == "x" and axis["has_names"] and max(map(len, labels), default=0) > 4
        getattr(axes, f"set_{side}ticks")([at for at, _ in axis["ticks"]], labels, rotation=90 * is_long)
    if axis["has_names"]:
        axes.set(**{f"{side}lim": axis["span"][:: -1 if side == "y" else 1]})
    elif axis["limits"] != [None, None]:
        axes.set(**{f"{side}lim": axis["limits"]})
    if axis["notes"]:
        notes = axes.secondary_yaxis("right")
        notes.set_ticks(range(len(axis["notes"])), map(_text, axis["notes"]))
        notes.tick_params(length=0)
