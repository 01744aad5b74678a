"""What a formula comes to, for many cases at once. NaN stands for unknown."""

from collections.abc import Callable, Iterable, Mapping
from functools import reduce

import numpy as np

from induce.kb.formula import Call, Formula, Name, Number
from induce.tables.table import Array
from induce.values import DAY, Kind

Numbers = Callable[[str], Array]
"""Gives the numbers that a name stands for."""

SECONDS_A_UNIT = {Kind.DATE: DAY, Kind.TIME: 60}
"""Dates and times are held as seconds, but count as days and minutes in a formula."""

# Binary fractions cannot hold 0.1, so results carry an error in about their 16th digit. These say how much of it
# is forgiven. Subtracting large amounts leaves an error that is large for the small result, hence the second part.
RELATIVE_SLACK = 1e-12
ABSOLUTE_SLACK = 1e-9
MOST_RELATIVE_SLACK = 1e-6
CANCELLED = 1e-13
SIGNIFICANT_DIGITS = 12
_ANYTHING = (-np.inf, np.inf)
_POWERS_OF_TEN = np.array([float(10**power) for power in range(23)])
"""Those that a float holds exactly. `10.0 ** 23` differs between processors."""
_WHOLE_DIGITS = 15
"""With this many digits before the point, a float has none after it to round."""


def slack(bound: Array) -> Array:
    """How far a calculated number may be from a bound and still equal it."""
    size = np.abs(bound)
    result: Array = RELATIVE_SLACK * size + np.minimum(ABSOLUTE_SLACK, MOST_RELATIVE_SLACK * size)
    return result


def total(terms: Iterable[Array]) -> Array:
    result = size = np.asarray(0.0)
    for term in terms:
        result, size = result + term, size + np.abs(term)
    return np.where(np.abs(result) < CANCELLED * size, 0.0, result)


def _floor(number: Array) -> Array:
    nearest = np.rint(number)
    return np.where(np.abs(number - nearest) <= slack(nearest), nearest, np.floor(number))


def _round(number: Array, decimals: Array | float = 0.0) -> Array:
    scale = 10.0 ** np.rint(decimals)
    scaled = np.abs(number) * scale
    return np.where(scaled >= 10.0**_WHOLE_DIGITS, number, np.sign(number) * _floor(scaled + 0.5) / scale)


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
    "ceil": lambda number: -_floor(-number),
    "sqrt": np.sqrt,
    "exp": np.exp,
    "ln": np.log,
}


def evaluate(formula: Formula, numbers: Numbers) -> Array:
    """A formula without names gives a single number, which numpy spreads over the cases."""
    if isinstance(formula, Number):
        return np.asarray(formula.value / SECONDS_A_UNIT.get(formula.kind, 1))
    if isinstance(formula, Name):
        return numbers(formula.name)
    arguments = [evaluate(argument, numbers) for argument in formula.arguments]
    with np.errstate(all="ignore"):
        result = np.asarray(_OPERATIONS[formula.op](*arguments))
    infinite = np.isinf(result)
    return np.where(infinite, np.nan, result) if infinite.any() else result


def limits(formula: Formula, ranges: Mapping[str, tuple[float, float]]) -> tuple[float, float]:
    """The least and the most that a formula can come to, given those of its names. They may be wider than need be."""
    if not isinstance(formula, Call):
        return (formula.value,) * 2 if isinstance(formula, Number) else ranges.get(formula.name, _ANYTHING)
    ends = [limits(argument, ranges) for argument in formula.arguments]
    lows, highs = zip(*ends, strict=True)
    if formula.op == "+":
        return sum(lows), sum(highs)
    if formula.op in ("min", "max"):
        return (min(lows), min(highs)) if formula.op == "min" else (max(lows), max(highs))
    if formula.op == "-":
        return -highs[0], -lows[0]
    if formula.op == "/" and not lows[1] <= 0 <= highs[1]:
        ends[1] = 1 / highs[1], 1 / lows[1]
    elif formula.op != "*":
        return _ANYTHING
    products = [one * other if one and other else 0.0 for one in ends[0] for other in ends[1]]
    return min(products), max(products)


def failure(formula: Formula, numbers: Numbers) -> str | None:
    """For one case, why the formula has no value though its parts have: the key of a phrase in wording.py."""
    if not isinstance(formula, Call) or not np.isnan(evaluate(formula, numbers)).any():
        return None
    values = [evaluate(argument, numbers).item() for argument in formula.arguments]
    if np.isnan(values).any():
        return next(filter(None, (failure(argument, numbers) for argument in formula.arguments)), None)
    if (formula.op == "/" and values[1] == 0) or (formula.op == "^" and values[0] == 0):
        return "division by zero"
    if formula.op == "sqrt" or (formula.op == "^" and values[0] < 0 and values[1] % 1):
        return "no root"
    return "no logarithm" if formula.op == "ln" else "overflow"


def shown(numbers: Array) -> Array:
    """Without the error in their last digits. Whole numbers and hundredths are never rounded away."""
    size = np.abs(numbers)
    with np.errstate(all="ignore"):
        decimals = SIGNIFICANT_DIGITS - 1 - np.floor(np.log10(size))
        most = np.where(size * MOST_RELATIVE_SLACK >= ABSOLUTE_SLACK, -np.log10(ABSOLUTE_SLACK), np.inf)
        decimals = np.nan_to_num(np.clip(decimals, 2, most), posinf=2).astype(int)
        scale = _POWERS_OF_TEN.take(decimals, mode="clip")
        rounded = np.array(np.rint(numbers * scale) / scale)
    tiny = decimals >= len(_POWERS_OF_TEN)
    rounded[tiny] = [float(f"{number:.{SIGNIFICANT_DIGITS - 1}e}") for number in np.asarray(numbers)[tiny]]
    result: Array = np.where(np.isfinite(rounded) & (size < 10.0 ** (_WHOLE_DIGITS - 2)), rounded, numbers) + 0.0
    return result
