"""Where a formula's result must lie, when some of its names are known only to lie in a range.

The range that is found may be wider than need be, as in `x - x`, but it is never too narrow. If some of the numbers
would give the formula no value, as a divisor of 0 does, then it has no range. An overflow counts as infinite.
"""

import math
from collections.abc import Callable

from induce.engine.program import Tree
from induce.engine.reference.arithmetic import operate, total

Ends = tuple[float, float]
"""The least and the most. They are equal for a number that is known, and may be infinite."""
NO_RANGE = (math.nan, math.nan)


def _of_product(one: Ends, other: Ends) -> Ends:
    # An infinite end is only ever approached, so 0 times it is 0.
    corners = [left * right if left and right else 0.0 for left in one for right in other]
    return min(corners), max(corners)


def _of_quotient(dividend: Ends, divisor: Ends) -> Ends:
    if divisor[0] <= 0 <= divisor[1]:
        return NO_RANGE
    corners = [0.0 if math.isinf(below) else above / below for above in dividend for below in divisor]
    return min(corners), max(corners)


def _of_size(low: float, high: float) -> Ends:
    return max(low, -high, 0.0), max(-low, high)


def _raised(base: float, exponent: float) -> float:
    try:
        return math.pow(base, exponent)
    except OverflowError:
        return -math.inf if base < 0 and exponent % 2 == 1 else math.inf


def _of_power(base: Ends, exponent: Ends) -> Ends:
    is_counting_number = exponent[0] == exponent[1] and exponent[0] > 0 and exponent[0] % 1 == 0
    if is_counting_number and exponent[0] % 2 == 0:
        base = _of_size(*base)
    if not (is_counting_number or base[0] > 0 or (base[0] == 0 and exponent[0] > 0)):
        return NO_RANGE
    corners = [_raised(number, power) for number in base for power in exponent]
    return min(corners), max(corners)


def _of_rising_function(op: str, argument: Ends, others: list[float]) -> Ends:
    """A function that never falls takes the ends to the ends."""
    low, high = argument
    if (op == "sqrt" and low < 0) or (op == "ln" and low <= 0):
        return NO_RANGE
    least = low if math.isinf(low) and op != "exp" else operate(op, [low, *others])
    most = high if math.isinf(high) else operate(op, [high, *others])
    if math.isnan(least):
        return NO_RANGE
    return least, math.inf if math.isnan(most) else most


def range_of_operation(op: str, arguments: list[Ends]) -> Ends:
    lows, highs = [low for low, _ in arguments], [high for _, high in arguments]
    if lows == highs or any(map(math.isnan, lows)):
        result = operate(op, lows)
        return result, result
    match op:
        case "+":
            return total(lows), total(highs)
        case "-":
            return -highs[0], -lows[0]
        case "*":
            return _of_product(arguments[0], arguments[1])
        case "/":
            return _of_quotient(arguments[0], arguments[1])
        case "floor /":
            return range_of_operation("floor", [_of_quotient(arguments[0], arguments[1])])
        case "^":
            return _of_power(arguments[0], arguments[1])
        case "min":
            return min(lows), min(highs)
        case "max":
            return max(lows), max(highs)
        case "abs":
            return _of_size(lows[0], highs[0])
    # What is left has one argument, but for the decimals of `round`.
    return _of_rising_function(op, arguments[0], lows[1:]) if lows[1:] == highs[1:] else NO_RANGE


def evaluate_range(tree: Tree, ends_of: Callable[[str], Ends]) -> Ends:
    if isinstance(tree, str):
        low, high = ends_of(tree)
        # A sum with no end at all may have a term that has no value.
        return NO_RANGE if math.isinf(low) and math.isinf(high) else (low, high)
    if not isinstance(tree, tuple):
        return float(tree), float(tree)
    low, high = range_of_operation(tree[0], [evaluate_range(part, ends_of) for part in tree[1:]])
    return (low, high) if low < math.inf and high > -math.inf else NO_RANGE
