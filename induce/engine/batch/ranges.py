"""The ranges of reference/ranges.py, for arrays. The rarer operations are left to it, a row at a time."""

from collections.abc import Callable

import numpy as np

from induce.engine.batch.arithmetic import operate, total
from induce.engine.program import Tree
from induce.engine.reference.ranges import range_of_operation
from induce.tables.table import Array

Ends = tuple[Array, Array]


def _by_corners(op: str, one: Ends, other: Ends) -> Ends:
    """A product or a quotient is least and greatest at corners. An infinite end is only ever approached."""
    if op == "*":
        corners = [np.where((left == 0) | (right == 0), 0.0, left * right) for left in one for right in other]
    else:
        has_zero = (other[0] <= 0) & (other[1] >= 0)
        corners = [np.where(np.isinf(below), 0.0, above / below) for above in one for below in other]
        corners = [np.where(has_zero, np.nan, corner) for corner in corners]
    return np.minimum.reduce(corners), np.maximum.reduce(corners)


def _of_ranges(op: str, arguments: list[Ends]) -> Ends:
    """For rows in which every argument has ends, and some are not equal."""
    lows, highs = [low for low, _ in arguments], [high for _, high in arguments]
    match op:
        case "+":
            return total(lows), total(highs)
        case "-":
            return -highs[0], -lows[0]
        case "*" | "/":
            return _by_corners(op, arguments[0], arguments[1])
        case "min":
            return np.minimum.reduce(lows), np.minimum.reduce(highs)
        case "max":
            return np.maximum.reduce(lows), np.maximum.reduce(highs)
    rows = list(zip(*(zip(low.tolist(), high.tolist(), strict=True) for low, high in arguments), strict=True))
    found = {row: range_of_operation(op, list(row)) for row in set(rows)}
    low, high = np.array([found[row] for row in rows]).T
    return low, high


def evaluate_range(tree: Tree, ends_of: Callable[[str], Ends], count: int) -> Ends:
    if isinstance(tree, str):
        low, high = ends_of(tree)
        is_lost = np.isinf(low) & np.isinf(high)
    elif not isinstance(tree, tuple):
        return np.full(count, float(tree)), np.full(count, float(tree))
    else:
        arguments = [evaluate_range(part, ends_of, count) for part in tree[1:]]
        low = np.array(operate(tree[0], [least for least, _ in arguments]))
        high = low.copy()
        has_ends = np.all([least <= most for least, most in arguments], 0)
        rows = np.flatnonzero(has_ends & np.any([least < most for least, most in arguments], 0))
        if len(rows):
            with np.errstate(all="ignore"):
                low[rows], high[rows] = _of_ranges(tree[0], [(least[rows], most[rows]) for least, most in arguments])
        is_lost = ~((low < np.inf) & (high > -np.inf))
    return np.where(is_lost, np.nan, low), np.where(is_lost, np.nan, high)
