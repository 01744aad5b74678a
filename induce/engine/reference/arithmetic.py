"""What a formula comes to. NaN stands for a number that is not known."""

import math
import operator
from collections.abc import Callable, Iterable

from induce.engine.program import Limits, Tree

NumberOf = Callable[[str], float]
"""Gives the number that a name stands for."""

# Binary fractions cannot hold 0.1, so results carry an error in about their 16th digit. These say how much of it
# is forgiven. Subtracting large amounts leaves an error that is large for the small result, hence the second part.
RELATIVE_SLACK = 1e-12
ABSOLUTE_SLACK = 1e-9
MOST_RELATIVE_SLACK = 1e-6
MOST_SLACK = 1e-3
"""However large the amounts are, a difference of a cent is never forgiven."""
SIGNIFICANT_DIGITS = 12

# Terms that nearly cancel leave their error in plain sight: 1000000.1 - 1000000 is 0.10000000009. All but the
# number of digits are shares of the terms' sizes together.
NEARLY_CANCELLED = 1e-3
CANCELLED = 1e-13
ERROR_OF_A_SUM = 1e-15
SOUND_DIGITS = 14

FEWEST_DECIMALS = 2
"""Cents are never rounded away, however large the amount."""
ALWAYS_WHOLE = 1e15
"""From here on, a float has no decimals worth rounding."""
POWERS_OF_TEN = tuple(float(10**power) for power in range(23))
"""Those that a float holds exactly. Higher ones differ between processors."""


def slack(bound: float) -> float:
    """How far a calculated number may be from a bound and still equal it."""
    size = abs(bound)
    return min(RELATIVE_SLACK * size + min(ABSOLUTE_SLACK, MOST_RELATIVE_SLACK * size), MOST_SLACK)


def decimals_for(digits: int, size: float) -> int:
    """How many decimals a number of this size has, when it has so many significant digits."""
    return digits - 1 - math.floor(math.log10(size))


def _to_decimals(number: float, decimals: int) -> float:
    return round(number * POWERS_OF_TEN[decimals]) / POWERS_OF_TEN[decimals]


def _without_error(remainder: float, size: float) -> float:
    """What is left of terms that nearly cancel: 0, or a short decimal, if it is within their error of that."""
    if abs(remainder) < min(CANCELLED * size, MOST_SLACK):
        return 0.0
    decimals = decimals_for(SOUND_DIGITS, size)
    if not FEWEST_DECIMALS <= decimals < len(POWERS_OF_TEN):
        return remainder
    short = _to_decimals(remainder, decimals)
    return short if abs(short - remainder) <= ERROR_OF_A_SUM * size else remainder


def total(terms: Iterable[float]) -> float:
    result = size = 0.0
    for term in terms:
        result += term
        size += abs(term)
    if abs(result) < NEARLY_CANCELLED * size < math.inf:
        return _without_error(result, size)
    return result


def clipped(number: float, limits: Limits | None) -> float:
    if limits is None or math.isnan(number):
        return number
    return min(max(number, limits.low), limits.high)


def _floor(number: float) -> float:
    nearest = round(number, 0)
    if abs(number - nearest) <= slack(nearest):
        return nearest
    return float(math.floor(number))


def _floor_of_quotient(dividend: float, divisor: float) -> float:
    """Whole numbers have no error to forgive, and forgiving one would spoil their remainder."""
    if dividend % 1 or divisor % 1:
        return _floor(dividend / divisor)
    return float(math.floor(dividend / divisor))


def _round(number: float, decimals: float = 0.0) -> float:
    """A half goes away from zero."""
    places = round(decimals)
    scale = float(f"1e{abs(places)}")
    scaled = abs(number) * scale if places >= 0 else abs(number) / scale
    if not scaled < ALWAYS_WHOLE:
        return number
    whole = math.copysign(_floor(scaled + 0.5), number)
    return whole / scale if places >= 0 else whole * scale


_OPERATIONS: dict[str, Callable[..., float]] = {
    "+": lambda *terms: total(terms),
    "-": operator.neg,
    "*": operator.mul,
    "/": operator.truediv,
    "^": math.pow,
    "min": lambda *numbers: min(numbers),
    "max": lambda *numbers: max(numbers),
    "abs": abs,
    "round": _round,
    "floor": _floor,
    "floor /": _floor_of_quotient,
    "ceil": lambda number: -_floor(-number),
    "sqrt": math.sqrt,
    "exp": math.exp,
    "ln": math.log,
}


def operate(op: str, arguments: list[float]) -> float:
    """NaN if an argument is, or if the result is not a finite number."""
    if any(map(math.isnan, arguments)):
        return math.nan
    try:
        result = _OPERATIONS[op](*arguments)
    except (ArithmeticError, ValueError):
        return math.nan
    return result if math.isfinite(result) else math.nan


def evaluate(tree: Tree, number_of: NumberOf) -> float:
    if isinstance(tree, str):
        return number_of(tree)
    if not isinstance(tree, tuple):
        return float(tree)
    return operate(tree[0], [evaluate(part, number_of) for part in tree[1:]])


def failure(tree: Tree, number_of: NumberOf) -> str | None:
    """Why a formula has no value though all that it names has, as the key of a phrase."""
    if not isinstance(tree, tuple) or not math.isnan(evaluate(tree, number_of)):
        return None
    op, *parts = tree
    arguments = [evaluate(part, number_of) for part in parts]
    if any(map(math.isnan, arguments)):
        for part in parts:
            if reason := failure(part, number_of):
                return reason
        return None
    if (op in ("/", "floor /") and arguments[1] == 0) or (op == "^" and arguments[0] == 0):
        return "division by zero"
    if op == "sqrt" or (op == "^" and arguments[0] < 0 and arguments[1] % 1):
        return "no root"
    return "no logarithm" if op == "ln" else "overflow"


def shown(number: float) -> float:
    """A result without the error in its last digits."""
    size = abs(number)
    if not 0 < size < ALWAYS_WHOLE / POWERS_OF_TEN[FEWEST_DECIMALS]:
        return number + 0.0
    decimals = max(decimals_for(SIGNIFICANT_DIGITS, size), FEWEST_DECIMALS)
    if decimals >= len(POWERS_OF_TEN):
        return float(f"{number:.{SIGNIFICANT_DIGITS - 1}e}")
    return _to_decimals(number, decimals)
