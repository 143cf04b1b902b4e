"""The result of a command."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Unpack

from . import _core
from ._arguments import File, Names, listed
from ._errors import UndefinedError
from ._frames import as_frame
from ._plots import PlotOptions, plot
from ._values import Record, no_field

_REPR_LINES = 60


class Comparison(Record):
    """The field `expect`: how a result differs from what was expected. It is true only if they match."""

    def __bool__(self) -> bool:
        return bool(self["matches"])


@dataclass
class _Copy:
    """What a pickle keeps of a result besides its fields."""

    columns: Record
    texts: dict[str, str]

    def table(self) -> Record:
        return self.columns

    def text(self, format: str) -> str:
        return self.texts[format]

    def plot(self, path: File | None, keywords: Mapping[str, object], first_style: int | None) -> tuple[str, None]:
        raise UndefinedError("a result is plotted where it was computed, not after pickling")


class Result(Mapping[str, Any]):
    """The fields of a command's JSON, as attributes or by key. `print` gives the command's page.

    A number is an `int` or a `float`, or a `Decimal` or `Fraction` where a double would lose it. A list of
    numbers is an array, whose dtype is `object` if it holds such a number. What is missing is `None`, or NaN in
    an array, and `notes` says why. A field is converted when it is first read.
    """

    def __init__(self, source: _core.Record, **known: Any) -> None:
        self._source: _core.Record | _Copy = source
        self._known = known
        self._names: list[str] | None = None

    def table(self) -> Record:
        """The columns of the command's CSV, for `pandas.DataFrame`. `log10_NAME` is always an array of floats."""
        return self._source.table()

    def to_pandas(self) -> Any:
        """The columns of the command's CSV as a data frame, indexed by those that say which row is which.

        They are such columns as the players' actions, the rule, β and t. `reset_index()` makes them columns again.
        """
        return as_frame(self.table())

    def to_json(self) -> str:
        """What the command prints with `--json`."""
        return self._source.text("json")

    def to_csv(self) -> str:
        """What the command prints with `--csv`."""
        return self._source.text("csv")

    def to_markdown(self) -> str:
        """The command's page, with its tables as Markdown."""
        return self._source.text("md")

    def to_latex(self) -> str:
        """A `tabular` for each table of the command's page."""
        return self._source.text("tex")

    def write(self, path: File) -> None:
        """Writes `.json`, `.csv`, `.txt`, `.md` or `.tex`, whole or not at all."""
        _core.write_text(path, self._source.text(_core.format_of(path)))

    def plot(self, path: File | None = None, *, ax: Any = None, **options: Unpack[PlotOptions]) -> Any:
        """The command's plot, as a `Figure` that a notebook shows. See `PlotOptions` for the keywords.

        It is also written to `path`, a `.svg`, `.pdf` or `.png`, if that is given. With `ax`, it is drawn on those axes
        of Matplotlib, which are returned; a plot of several panels needs as many axes.
        """
        return plot(self._source.plot, path, ax, options)

    def __getitem__(self, name: str) -> Any:
        if name not in self._known and isinstance(self._source, _core.Record):
            field = self._source.fields(name)[name]
            self._known[name] = Comparison(field) if name == "expect" else field
        return self._known[name]

    def __iter__(self) -> Iterator[str]:
        if self._names is None and isinstance(self._source, _core.Record):
            self._names = list(self._source.fields(""))
        return iter(self._names or [])

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __bool__(self) -> bool:
        """False if the result was compared through `expect` and differs, so that `assert` fails."""
        return "expect" not in list(self) or bool(self["expect"])

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        try:
            return self[name]
        except KeyError:
            raise no_field(name, list(self)) from None

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Result) and self.to_json() == other.to_json()

    def __str__(self) -> str:
        return self._source.text("txt").rstrip("\n")

    def __repr__(self) -> str:
        *shown, rest = str(self).split("\n", _REPR_LINES)
        return "\n".join([*shown, "… (print shows all)" if "\n" in rest else rest])

    def _repr_html_(self) -> str:
        return self._source.text("html")

    def __getstate__(self) -> dict[str, Any]:
        texts = {format: self._source.text(format) for format in ("txt", "json", "csv", "md", "tex", "html")}
        return {"_source": _Copy(self.table(), texts), "_known": dict(self), "_names": list(self)}


class CurveResult(Result):
    """The result of `curve`."""

    def plot(
        self,
        path: File | None = None,
        *,
        ax: Any = None,
        y: Names = (),
        landmarks: bool = True,
        **options: Unpack[PlotOptions],
    ) -> Any:
        """The columns `y` against time, each in a panel: by default the observables, or else `expected_potential`.

        The `landmarks` are the target, the convergence times and the theorems' times. The rest is as in `Result.plot`.
        """
        return plot(self._source.plot, path, ax, options, y=listed(y), landmarks=landmarks)


class SweepResult(Result):
    """The result of `sweep`: `rows`, which `table()` gives as columns, and `notes`."""

    def plot(
        self,
        path: File | None = None,
        *,
        ax: Any = None,
        x: str | None = None,
        y: Names = (),
        **options: Unpack[PlotOptions],
    ) -> Any:
        """The columns `y` against the column `x`, with the median and the quartiles over the seeds.

        By default `x` is the parameter with the most values, and `y` is `convergence_time`, or else the
        columns of `only` and `claim`. The rest is as in `Result.plot`.
        """
        return plot(self._source.plot, path, ax, options, x=x, y=listed(y))
