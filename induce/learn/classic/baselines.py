"""ZeroR, and OneR (Holte, "Very simple classification rules perform well on most commonly used datasets", 1993)."""

from collections.abc import Iterator

import numpy as np

from induce.kb.model import Condition, Op, Rule
from induce.learn.grid import FIRST_VALUE, SPARE_SLOT, Scale
from induce.learn.thresholds import either_side
from induce.learn.trace import Trace, conditions_text, counts_text
from induce.learn.weights import cases_seen, class_sizes, row_weights
from induce.parallel import each
from induce.tables.table import EXACT_BELOW_ROWS, Array, Column, Table

_SMALLEST_RUN_OF_FEW = 3
_SMALLEST_RUN = 6
_MOST_RUNS = 200
"""Holte's two sizes, raised on large tables, where runs of six rows are mere noise."""

_Branch = tuple[tuple[Condition, ...], Array]


def zero_r(table: Table, trace: Trace = None) -> list[Rule]:
    classes = table.classes
    if trace:
        trace(f"every row: {counts_text(class_sizes(table), classes.values)}")
    return [Rule(1, (), classes.name, classes.values[int(class_sizes(table).argmax())])]


def _intervals(scale: Scale, counts: Array, smallest: int) -> list[_Branch]:
    """Runs of numbers, each closed once one class has `smallest` rows in it and the next number favours another."""
    running = np.vstack([np.zeros(counts.shape[1], int), counts.cumsum(0)]).T.copy()
    favourite = counts.argmax(1)
    ends: list[int] = []
    winners: list[int] = []
    start = 0
    while start < len(counts):
        end = min(min(int(row.searchsorted(row[start] + smallest)) for row in running), len(counts))
        winner = int((running[:, end] - running[:, start]).argmax())
        while end < len(counts) and favourite[end] == winner:
            end += 1
        if winners and winners[-1] == winner:
            ends.pop()
        else:
            winners.append(winner)
        ends.append(start := end)
    sides = [either_side(scale.column, *scale.edges[end - 1 : end + 1].tolist()) for end in ends[:-1]]
    branches = []
    for at, (start, end) in enumerate(zip([0, *ends], ends, strict=False)):
        bounds = [side[1] for side in sides[max(at - 1, 0) : at]] + [side[0] for side in sides[at : at + 1]]
        branches.append(
            (tuple(bounds) or (Condition(scale.column.name, Op.KNOWN),), running[:, end] - running[:, start])
        )
    return branches


def _branches(column: Column, classes: Column, weights: Array, smallest: int) -> list[_Branch]:
    scale = Scale.exact(column)
    slots = scale.slots(column.data)
    if column.stars is not None:
        # A don't-care is no blank, and speaks for no value more than another.
        slots[column.stars] = SPARE_SLOT
    width = len(classes.values)
    counts = np.bincount(slots * width + classes.data, weights, scale.size * width).reshape(-1, width)
    branches: list[_Branch] = [((Condition(column.name, Op.UNKNOWN),), counts[0])]
    if column.ordered and len(scale.edges):
        branches += _intervals(scale, counts[FIRST_VALUE:], smallest)
    for value, row in zip(column.values, counts[FIRST_VALUE:], strict=False):
        branches.append(((Condition(column.name, Op.IS, (value,)),), row))
    return [(conditions, row) for conditions, row in branches if row.any()]


def _working(column: Column, branches: list[_Branch], classes: Column) -> Iterator[str]:
    right, whole = (sum(float(figure(row)) for _, row in branches) for figure in (np.max, np.sum))
    yield f"{column.name}: {right:g} of {whole:g} right"
    for conditions, row in branches:
        yield f"  {conditions_text(conditions)}: {counts_text(row, classes.values)}, so {classes.values[row.argmax()]}"


def one_r(table: Table, trace: Trace = None) -> list[Rule]:
    classes = table.classes
    usable = [column for column in table.attributes if not column.set_aside]
    cases = cases_seen(table)
    weights = row_weights(table) * (cases / row_weights(table).sum())
    smallest = _SMALLEST_RUN_OF_FEW if cases < EXACT_BELOW_ROWS else max(_SMALLEST_RUN, int(cases) // _MOST_RUNS)
    options = each(lambda column: _branches(column, classes, weights, smallest), usable, len(table))
    best = max(options, key=lambda branches: sum(float(row.max()) for _, row in branches), default=[])
    if trace:
        for column, branches in zip(usable, options, strict=True):
            first, *others = _working(column, branches, classes)
            trace("\n".join([first + "  <- chosen" * (branches is best), *others]))
    rules = [Rule(0, conditions, classes.name, classes.values[int(row.argmax())]) for conditions, row in best]
    return rules if len({rule.value for rule in rules}) > 1 else zero_r(table)
