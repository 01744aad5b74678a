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
    uncapped = one.RELATIVE_SLACK * size + np.minimum(one.ABSOLUTE_SLACK, one.MOST_RELATIVE_SLACK * size)
    return np.asarray(np.minimum(uncapped, one.MOST_SLACK))


def _decimals_for(digits: int, sizes: Array) -> Array:
    return np.asarray(digits - 1 - np.floor(np.log10(sizes)).astype(np.intp))


def _to_decimals(numbers: Array, decimals: Array) -> Array:
    """It is right only where the decimals are those of an exact power of ten."""
    scale = _POWERS_OF_TEN.take(decimals, mode="clip")
    with np.errstate(all="ignore"):
        return np.asarray(np.rint(numbers * scale) / scale)


def _without_error(remainders: Array, sizes: Array) -> Array:
    decimals = _decimals_for(one.SOUND_DIGITS, sizes)
    short = _to_decimals(remainders, decimals)
    can_be_rounded = (decimals >= one.FEWEST_DECIMALS) & (decimals < len(one.POWERS_OF_TEN))
    is_short = can_be_rounded & (np.abs(short - remainders) <= one.ERROR_OF_A_SUM * sizes)
    is_zero = np.abs(remainders) < np.minimum(one.CANCELLED * sizes, one.MOST_SLACK)
    return np.where(is_zero, 0.0, np.where(is_short, short, remainders))


def total(terms: Iterable[Array]) -> Array:
    result = size = np.asarray(0.0)
    with np.errstate(all="ignore"):
        for term in terms:
            result, size = np.asarray(result + term), np.asarray(size + np.abs(term))
    cancelling = (np.abs(result) < one.NEARLY_CANCELLED * size) & np.isfinite(size)
    if cancelling.any():
        result[cancelling] = _without_error(result[cancelling], size[cancelling])
    return result


def clipped(numbers: Array, limits: Limits | None) -> Array:
    return numbers if limits is None else np.clip(numbers, limits.low, limits.high)


def _floor(numbers: Array) -> Array:
    nearest = np.rint(numbers)
    return np.where(np.abs(numbers - nearest) <= slack(nearest), nearest, np.floor(numbers))


def _floor_of_quotient(dividends: Array, divisors: Array) -> Array:
    are_whole = (dividends == np.floor(dividends)) & (divisors == np.floor(divisors))
    return np.where(are_whole, np.floor(dividends / divisors), _floor(dividends / divisors))


def _round(numbers: Array, decimals: Array | float = 0.0) -> Array:
    places = np.rint(decimals)
    is_exact = np.abs(places) < len(_POWERS_OF_TEN)
    exact_scale = _POWERS_OF_TEN.take(np.where(is_exact, np.abs(places), 0).astype(np.intp))
    scale = np.where(is_exact, exact_scale, 10.0 ** np.abs(places))
    scaled = np.where(places >= 0, np.abs(numbers) * scale, np.abs(numbers) / scale)
    whole = np.sign(numbers) * _floor(scaled + 0.5)
    rounded = np.where(places >= 0, whole / scale, whole * scale)
    return np.where((scaled < one.ALWAYS_WHOLE) | np.isnan(places), rounded, numbers)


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
    "floor /": _floor_of_quotient,
    "ceil": lambda numbers: -_floor(-numbers),
    "sqrt": np.sqrt,
    "exp": np.exp,
    "ln": np.log,
}


def operate(op: str, arguments: list[Array]) -> Array:
    """NaN where an argument is, or where the result is not a finite number."""
    with np.errstate(all="ignore"):
        result = np.asarray(_OPERATIONS[op](*arguments))
    infinite = np.isinf(result)
    return np.where(infinite, np.nan, result) if infinite.any() else result


def evaluate(tree: Tree, numbers_of: NumbersOf) -> Array:
    """A formula without names gives a single number, which numpy spreads over the rows."""
    if isinstance(tree, str):
        return numbers_of(tree)
    if not isinstance(tree, tuple):
        return np.asarray(float(tree))
    return operate(tree[0], [evaluate(part, numbers_of) for part in tree[1:]])


def shown(numbers: Array) -> Array:
    size = np.abs(numbers)
    is_rounded = (size > 0) & (size < one.ALWAYS_WHOLE / one.POWERS_OF_TEN[one.FEWEST_DECIMALS])
    decimals = np.maximum(_decimals_for(one.SIGNIFICANT_DIGITS, np.where(is_rounded, size, 1)), one.FEWEST_DECIMALS)
    result: Array = np.where(is_rounded, _to_decimals(numbers, decimals), numbers) + 0.0
    tiny = np.flatnonzero(decimals >= len(_POWERS_OF_TEN))
    result[tiny] = [one.shown(number) for number in numbers[tiny].tolist()]
    return result
