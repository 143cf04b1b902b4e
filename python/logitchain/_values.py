"""What the fields of a result become: numbers of any size, arrays and records."""

import math
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np

_NUMBERS = {int, float, Decimal, Fraction}


class Record(dict[str, Any]):
    """A dict whose keys can also be read as attributes."""

    def __getattr__(self, name: str) -> Any:
        if name in self:
            return self[name]
        raise no_field(name, list(self))

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self]


class Records(list[Record]):
    """A list of records. An attribute gathers that field of each, as an array if they are numbers."""

    def __getattr__(self, name: str) -> Any:
        if any(name in record for record in self):
            return gather([record.get(name) for record in self])
        raise no_field(name, list(self[0]) if self else [])

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *(self[0] if self else [])]


def no_field(name: str, known: list[str]) -> AttributeError:
    return AttributeError(f"there is no field {name!r}; the fields are {', '.join(known)}")


def numeral(text: str) -> Decimal | Fraction:
    return Fraction(text) if "/" in text else Decimal(text)


def gather(items: list[Any]) -> Any:
    """Numbers as an array with NaN for a missing one, equal arrays stacked, records as `Records`."""
    kinds = set(map(type, items))
    if kinds == {Record}:
        return Records(items)
    if kinds == {np.ndarray} and len({item.shape for item in items}) == 1:
        if all(item.dtype != object for item in items):
            return np.stack(items)
        return gather([x for item in items for x in item.ravel().tolist()]).reshape(len(items), *items[0].shape)
    if not kinds & _NUMBERS or kinds - _NUMBERS - {type(None)}:
        return items
    if not kinds & {Decimal, Fraction}:
        return np.array(items, dtype=np.int64 if kinds == {int} else np.float64)
    # A float, a Decimal and a Fraction cannot be added to each other, so an array holds one kind.
    if Fraction in kinds:
        return np.array([math.nan if str(x) in ("None", "nan") else Fraction(str(x)) for x in items], dtype=object)
    return np.array([Decimal("NaN" if x is None else str(x)) for x in items], dtype=object)


def log10(values: Any) -> Any:
    """The logarithm to base 10 of a number or an array, as floats, even far outside the range of a double.

    Zero gives -inf, and a missing or negative number NaN.

    >>> log10(Decimal("1e-400"))
    -400.0
    """
    array = np.asarray(values)
    with np.errstate(divide="ignore", invalid="ignore"):
        logs = np.vectorize(_log10, otypes=[float])(array) if array.dtype == object else np.log10(array)
    return logs if array.ndim else float(logs)


def _log10(value: float | Decimal | Fraction | None) -> float:
    if isinstance(value, Decimal) and value.is_finite():
        mantissa, exponent = f"{value:.17e}".split("e")
        return float(np.log10(float(mantissa))) + int(exponent)
    if isinstance(value, int | Fraction) and value > 0:
        return math.log10(value.numerator) - math.log10(value.denominator)
    return math.nan if value is None else float(np.log10(float(value)))
