"""A test on slots, put to the table's own values, with its threshold made exact."""

import math
from collections.abc import Callable, Sequence
from itertools import compress

import numpy as np

from induce.kb.model import Condition, Op
from induce.learn.grid import BLANK_SLOT, FIRST_VALUE, Scale, Test
from induce.learn.model import MOST_VALUES_LISTED
from induce.learn.thresholds import either_side
from induce.tables.table import Array

_LARGEST = float(np.finfo(float).max)


class Cut:
    """A test that can be put to the table's own values, and whose threshold can be moved."""

    def __init__(self, test: Test, scales: Sequence[Scale]) -> None:
        self.scale, self.passes = scales[test.attribute], test.passes
        self.column = self.scale.column
        self.blank_passes = bool(test.passes[BLANK_SLOT])
        self.below = bool(test.passes[FIRST_VALUE])
        self.last = int(np.count_nonzero(test.passes[FIRST_VALUE:] == self.below)) - 1
        self.has_threshold = self.column.ordered and self.last < len(self.scale.edges) - 1
        self.limit = float(self.scale.edges[self.last]) if self.has_threshold else np.inf
        self.sides: tuple[Condition, Condition] | None = None

    def answers(self, rows: Array) -> Array:
        data = self.column.data.take(rows)
        if not self.column.ordered:
            return np.asarray(self.passes.take(self.scale.edges).take(data))
        # Comparing with NaN gives no, which settles the blanks.
        if self.blank_passes:
            return ~(data > self.limit if self.below else data <= self.limit)
        return data <= self.limit if self.below else data > self.limit

    def settle(self, rows: Array, gain_of_yes: Callable[[Array], Array]) -> None:
        """Find the best threshold in the slots on either side, and the shortest way to write it."""
        if not self.has_threshold:
            return
        data, edges = self.column.data.take(rows), self.scale.edges
        start, end = edges[self.last - 1] if self.last else -np.inf, edges[self.last + 1]
        near = np.flatnonzero((data > start) & (data <= end))
        near = near[data[near].argsort(kind="stable")]
        numbers = data[near]
        if self.scale.coarse and len(near):
            gains = gain_of_yes(rows[near])
            worth = np.append(0, gains.cumsum()) * (1 if self.below else -1)
            worth = np.where(np.concatenate([[True], numbers[1:] > numbers[:-1], [True]]), worth, -np.inf)
            now = int(numbers.searchsorted(self.limit, "right"))
            if worth.max() > worth[now]:
                best = np.flatnonzero(worth == worth.max())
                taken = int(best[len(best) // 2])
                self.limit = float(numbers[taken - 1]) if taken else math.nextafter(numbers[0], -math.inf)
        if not len(numbers) or not numbers[0] <= self.limit < numbers[-1]:
            numbers = data
        low, high = numbers[numbers <= self.limit], numbers[numbers > self.limit]
        low_end = float(low.max()) if len(low) else self.limit
        high_end = float(high.min()) if len(high) else max(float(end), math.nextafter(low_end, math.inf))
        self.sides = below, _ = either_side(self.column, max(low_end, -_LARGEST), min(high_end, _LARGEST))
        self.limit = below.bound if below.op is Op.LE else math.nextafter(below.bound, -math.inf)

    def condition(self, answer: bool) -> Condition:
        name = self.column.name
        or_unknown = self.blank_passes == answer and self.scale.telling_blanks
        if self.sides:
            return self.sides[self.below != answer]._replace(or_unknown=or_unknown)
        if self.column.ordered:
            return Condition(name, Op.KNOWN if self.below == answer else Op.UNKNOWN)
        slots = self.scale.edges[:-1]
        passing = self.passes.take(slots) == answer
        if passing.all() or not passing.any():
            return Condition(name, Op.KNOWN if passing.all() else Op.UNKNOWN)
        # A long list of values is not published, so the side with most of them has to take all the others too.
        surplus = 2 * int(passing.sum()) - len(passing)
        negated = len(passing) > MOST_VALUES_LISTED and (surplus > 0 or (surplus == 0 and answer))
        values = tuple(compress(self.column.values, passing != negated))
        return Condition(name, Op.IS_NOT if negated else Op.IS, values, or_unknown=or_unknown)

    def blanks(self, rows: Array) -> Array:
        return self.column.take(rows).blanks()


def passing(rows: Array, cuts: Sequence[Cut]) -> Array:
    for cut in cuts:
        rows = rows[cut.answers(rows)]
    return rows


def covers(rows: Array, cuts: Sequence[Cut]) -> Array:
    return np.asarray(np.logical_and.reduce([np.ones(len(rows), bool), *(cut.answers(rows) for cut in cuts)]))
