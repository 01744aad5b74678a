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
CANCELLED = 1e-13
SIGNIFICANT_DIGITS = 12
FEWEST_DECIMALS = 2
"""Cents are never rounded away, however large the amount."""
ALWAYS_WHOLE = 1e15
"""From here on, a float has no decimals worth rounding."""
POWERS_OF_TEN = tuple(float(10**power) for power in range(23))
"""Those that a float holds exactly. Higher ones differ between processors."""


def slack(bound: float) -> float:
    """How far a calculated number may be from a bound and still equal it."""
    size = abs(bound)
    return RELATIVE_SLACK * size + min(ABSOLUTE_SLACK, MOST_RELATIVE_SLACK * size)


def total(terms: Iterable[float]) -> float:
    """A sum. Terms that all but cancel come to 0."""
    result = size = 0.0
    for term in terms:
        result += term
        size += abs(term)
    return 0.0 if abs(result) < CANCELLED * size else result


def clipped(number: float, limits: Limits | None) -> float:
    if limits is None or math.isnan(number):
        return number
    return min(max(number, limits.low), limits.high)


def _floor(number: float) -> float:
    nearest = round(number, 0)
    if abs(number - nearest) <= slack(nearest):
        return nearest
    return float(math.floor(number))


def _round(number: float, decimals: float = 0.0) -> float:
    """A half goes away from zero."""
    scale = math.pow(10, round(decimals))
    scaled = abs(number) * scale
    if scaled >= ALWAYS_WHOLE:
        return number
    return math.copysign(_floor(scaled + 0.5), number) / scale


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
    if (op == "/" and arguments[1] == 0) or (op == "^" and arguments[0] == 0):
        return "division by zero"
    if op == "sqrt" or (op == "^" and arguments[0] < 0 and arguments[1] % 1):
        return "no root"
    return "no logarithm" if op == "ln" else "overflow"


def shown(number: float) -> float:
    """A result without the error in its last digits."""
    size = abs(number)
    if not 0 < size < ALWAYS_WHOLE / POWERS_OF_TEN[FEWEST_DECIMALS]:
        return number + 0.0
    decimals = max(SIGNIFICANT_DIGITS - 1 - math.floor(math.log10(size)), FEWEST_DECIMALS)
    if size * MOST_RELATIVE_SLACK >= ABSOLUTE_SLACK:
        decimals = min(decimals, 9)
    if decimals >= len(POWERS_OF_TEN):
        return float(f"{number:.{SIGNIFICANT_DIGITS - 1}e}")
    return round(number * POWERS_OF_TEN[decimals]) / POWERS_OF_TEN[decimals]
