"""What a formula comes to, as infer/arithmetic.py has it. NaN stands for unknown."""

import math
import operator
from collections.abc import Callable, Iterable

from induce.export.python.runtime.parts import Formula
from induce.infer.arithmetic import ABSOLUTE_SLACK, CANCELLED, MOST_RELATIVE_SLACK, RELATIVE_SLACK, SIGNIFICANT_DIGITS
from induce.values import DAY, parse_date, parse_time

UNITS = {"date": DAY, "time": 60}
"""Dates and times are held as seconds, but count as days and minutes in a formula."""
_ALWAYS_WHOLE = 1e15


def number_in(text: str | float, kind: str) -> float:
    """The number that a rule spells."""
    if kind in UNITS and isinstance(text, str):
        return (parse_date if kind == "date" else parse_time)(text) or 0.0
    return float(text)


def slack(bound: float) -> float:
    """How far a calculated number may be from a bound and still equal it."""
    return RELATIVE_SLACK * abs(bound) + min(ABSOLUTE_SLACK, MOST_RELATIVE_SLACK * abs(bound))


def total(terms: Iterable[float]) -> float:
    result = size = 0.0
    for term in terms:
        result, size = result + term, size + abs(term)
    return 0.0 if abs(result) < CANCELLED * size else result


def clipped(number: float, low: float, high: float) -> float:
    return math.nan if math.isnan(low) else low if number < low else high if number > high else number


def _floor(number: float) -> float:
    nearest = round(number, 0)
    return nearest if abs(number - nearest) <= slack(nearest) else float(math.floor(number))


def _round(number: float, decimals: float = 0.0) -> float:
    scale = 10.0 ** round(decimals, 0)
    scaled = abs(number) * scale
    return number if scaled >= _ALWAYS_WHOLE else math.copysign(_floor(scaled + 0.5), number) / scale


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


def evaluate(formula: Formula, numbers: Callable[[str], float]) -> float:
    if not isinstance(formula, tuple):
        return numbers(formula) if isinstance(formula, str) else float(formula)
    op, *parts = formula
    if op in UNITS:
        return number_in(parts[0], op) / UNITS[op]
    arguments = [evaluate(part, numbers) for part in parts]
    try:
        result = math.nan if any(map(math.isnan, arguments)) else _OPERATIONS[op](*arguments)
    except (ArithmeticError, ValueError):
        return math.nan
    return result if math.isfinite(result) else math.nan


def shown(number: float) -> float | None:
    """Without the error in its last digits. Whole numbers and hundredths are never rounded away."""
    if not 1e-280 < abs(number) < _ALWAYS_WHOLE / 100:
        return None if math.isnan(number) else number + 0.0
    decimals = max(SIGNIFICANT_DIGITS - 1 - math.floor(math.log10(abs(number))), 2)
    if abs(number) * MOST_RELATIVE_SLACK >= ABSOLUTE_SLACK:
        decimals = min(decimals, round(-math.log10(ABSOLUTE_SLACK)))
    return round(number * 10.0**decimals) / 10.0**decimals
