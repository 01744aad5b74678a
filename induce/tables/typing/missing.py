"""What people and programs write for "not known"."""

import re
from collections.abc import Sequence

import numpy as np

from induce.tables.table import Array

_SPREADSHEET_ERROR = r"#(?:N/[AD]|NV|[A-Z]{3,}(?:/0)?[!?])"
_NULL = re.compile(rf"{_SPREADSHEET_ERROR}|NULL|null|\(null\)|\\N|NaN|nan|NaT|<NA>")
NOT_AVAILABLE = re.compile(r"(?i:na|#?n/a|n\.a\.|nan|null|#+)")
"""Missing among numbers, but among words perhaps a value: NA is also North America."""
_NO_NUMBER = re.compile(
    rf"{_NULL.pattern}|{NOT_AVAILABLE.pattern}|(?i:none|nil|missing|unknown|[-+]?inf(?:inity)?|--?|[.\u2013\u2014])"
)
_NINES = re.compile(r"9{2,}(?:\.9+)?")
_FAR = 3
"""A positive code lies this many times the range of the true values beyond them. Skewed amounts reach about twice."""
_ENOUGH_TO_JUDGE = 10
_LEAST_GAP = 10
"""Between -1 or -9 and the true values."""
_GLANCE = 1000


def is_null(text: str) -> bool:
    """Whether the text is what a program writes for a missing value, even among words."""
    return _NULL.fullmatch(text) is not None


def is_no_number(text: str) -> bool:
    """Whether the text stands for a missing value among numbers, dates and times."""
    return _NO_NUMBER.fullmatch(text) is not None


def _others(extreme: float, numbers: Array) -> Array:
    others: Array = numbers[(numbers != extreme) & ~np.isnan(numbers)]
    return others


def _is_nines(number: float) -> bool:
    return _NINES.fullmatch(f"{abs(number):.10g}") is not None


def _is_suspect(extreme: float, numbers: Array) -> bool:
    if not (_is_nines(extreme) or extreme in (-1, -9)):
        return False
    # A near neighbour among the first rows clears a 99.9 that is merely the largest, without a pass over them all.
    others = _others(extreme, numbers[:_GLANCE])
    if extreme > 0:
        return not (others > extreme * 0.9).any()
    return _is_nines(extreme) or not (others <= extreme + _LEAST_GAP).any()


def may_hold_codes(numbers: Array) -> bool:
    """Whether some of these numbers could be codes in a longer column that they are part of."""
    return len(numbers) > 0 and any(_is_suspect(float(end.reduce(numbers)), numbers) for end in (np.fmin, np.fmax))


def _is_code(extreme: float, numbers: Array, bounds: Sequence[float]) -> bool:
    if not _is_suspect(extreme, numbers):
        return False
    if not len(rest := np.append(_others(extreme, numbers), bounds)):
        return False
    low, high = float(rest.min()), float(rest.max())
    if _is_nines(extreme) and extreme < 0:
        return low >= 0 or low - extreme > high - low > 0
    # 999 and -1 can be true values, so they must recur and stand well apart from many others.
    if np.count_nonzero(numbers == extreme) < 2 or len(rest) < _ENOUGH_TO_JUDGE:
        return False
    if extreme < 0:
        return low >= 0 and low - extreme > max(_LEAST_GAP, (high - low) / 10) and high > low
    return extreme - high > _FAR * (high - low) > 0


def missing_codes(numbers: Array, bounds: Sequence[float] = ()) -> list[float]:
    """The numbers such as -999 and 9999 that lie apart from the rest, and from the `bounds` of a model."""
    codes = []
    for extreme_of in np.fmin.reduce, np.fmax.reduce:
        # A survey may have several codes, as -999 and -99.
        while len(numbers) and _is_code(extreme := float(extreme_of(numbers)), numbers, bounds):
            codes.append(extreme)
            numbers = numbers[numbers != extreme]
    return codes
