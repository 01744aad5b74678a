"""The arithmetic of reference/arithmetic.py, for arrays. NaN stands for a number that is not known."""

from collections.abc import Callable, Iterable
from functools import reduce

import numpy as np

from induce.engine.program import Limits, Tree
from induce.engine.reference import arithmetic as one
from induce.tables.table import Array

NumbersOf = Callable[[str], Array]
"""Gives the numbers that a name stands for."""

_POWERS_OF_TEN = np.array(one.POWERS_OF_TEN)


def slack(bounds: Array) -> Array:
    size = np.abs(bounds)
    result: Array = one.RELATIVE_SLACK * size + np.minimum(one.ABSOLUTE_SLACK, one.MOST_RELATIVE_SLACK * size)
    return result


def total(terms: Iterable[Array]) -> Array:
    result = size = np.asarray(0.0)
    with np.errstate(all="ignore"):
        for term in terms:
            result, size = result + term, size + np.abs(term)
    return np.where(np.abs(result) < one.CANCELLED * size, 0.0, result)


def clipped(numbers: Array, limits: Limits | None) -> Array:
    return numbers if limits is None else np.clip(numbers, limits.low, limits.high)


def _floor(numbers: Array) -> Array:
    nearest = np.rint(numbers)
    return np.where(np.abs(numbers - nearest) <= slack(nearest), nearest, np.floor(numbers))


def _round(numbers: Array, decimals: Array | float = 0.0) -> Array:
    scale = 10.0 ** np.rint(decimals)
    scaled = np.abs(numbers) * scale
    return np.where(scaled >= one.ALWAYS_WHOLE, numbers, np.sign(numbers) * _floor(scaled + 0.5) / scale)


def _power(base: Array, exponent: Array) -> Array:
    # IEEE gives 1 for 1 ^ NaN and for NaN ^ 0.
    return np.where(np.isnan(base + exponent), np.nan, np.power(base, exponent))


_OPERATIONS: dict[str, Callable[..., Array]] = {
    "+": lambda *terms: total(terms),
    "-": np.negative,
    "*": np.multiply,
    "/": np.divide,
    "^": _power,
    "min": lambda *numbers: reduce(np.minimum, numbers),
    "max": lambda *numbers: reduce(np.maximum, numbers),
    "abs": np.abs,
    "round": _round,
    "floor": _floor,
    "ceil": lambda numbers: -_floor(-numbers),
    "sqrt": np.sqrt,
    "exp": np.exp,
    "ln": np.log,
}


def evaluate(tree: Tree, numbers_of: NumbersOf) -> Array:
    """A formula without names gives a single number, which numpy spreads over the rows."""
    if isinstance(tree, str):
        return numbers_of(tree)
    if not isinstance(tree, tuple):
        return np.asarray(float(tree))
    arguments = [evaluate(part, numbers_of) for part in tree[1:]]
    with np.errstate(all="ignore"):
        result = np.asarray(_OPERATIONS[tree[0]](*arguments))
    infinite = np.isinf(result)
    return np.where(infinite, np.nan, result) if infinite.any() else result


def shown(numbers: Array) -> Array:
    size = np.abs(numbers)
    is_rounded = (size > 0) & (size < one.ALWAYS_WHOLE / one.POWERS_OF_TEN[one.FEWEST_DECIMALS])
    digits = np.floor(np.log10(np.where(is_rounded, size, 1))).astype(np.intp)
    decimals = np.maximum(one.SIGNIFICANT_DIGITS - 1 - digits, one.FEWEST_DECIMALS)
    decimals = np.where(size * one.MOST_RELATIVE_SLACK >= one.ABSOLUTE_SLACK, np.minimum(decimals, 9), decimals)
    scale = _POWERS_OF_TEN.take(decimals, mode="clip")
    with np.errstate(all="ignore"):
        result: Array = np.where(is_rounded, np.rint(numbers * scale) / scale, numbers) + 0.0
    tiny = np.flatnonzero(decimals >= len(_POWERS_OF_TEN))
    result[tiny] = [one.shown(number) for number in numbers[tiny].tolist()]
    return result
