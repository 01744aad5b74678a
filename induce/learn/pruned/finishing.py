"""From tests on a sample's slots to conditions on the whole table, with exact thresholds."""

import math
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from induce.kb.model import Condition, Op, Rule
from induce.learn.grid import BLANK_SLOT, FIRST_VALUE, Scale, Test
from induce.learn.objective import Objective, Value
from induce.learn.pruned.tree_builder import Node
from induce.learn.thresholds import either_side
from induce.learn.tree import Tree, with_condition
from induce.tables.table import Array, Table

_LARGEST = float(np.finfo(float).max)


class _Cut:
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
        passing = self.passes.take(self.scale.edges[:-1]) == answer
        if passing.all() or not passing.any():
            return Condition(name, Op.KNOWN if passing.all() else Op.UNKNOWN)
        values = tuple(value for value, passes in zip(self.column.values, passing, strict=True) if passes)
        return Condition(name, Op.IS, values, or_unknown=or_unknown)


class Finisher:
    def __init__(self, table: Table, scales: Sequence[Scale], objective: Objective, weights: Array) -> None:
        self.table, self.objective, self.weights = table, objective, weights
        columns = {column.name: column for column in table.attributes}
        self.scales = [scale._replace(column=columns[scale.column.name]) for scale in scales]
        self._cuts: dict[int, _Cut] = {}

    def _earned(self, value: Value, rows: Array) -> Array:
        statistics = self.objective.statistics(self.table.classes.data[rows])
        earned: Array = self.objective.earned(value, statistics) * self.weights[rows]
        return earned

    def _earned_in(self, node: Node, rows: Array) -> Array:
        if node.test is None or not len(rows):
            return self._earned(node.value, rows)
        if (cut := self._cuts.get(id(node.test))) is None:
            cut = self._cuts[id(node.test)] = _Cut(node.test, self.scales)
        earned, yes = np.empty(len(rows)), cut.answers(rows)
        earned[yes] = self._earned_in(node.children[0], rows[yes])
        earned[~yes] = self._earned_in(node.children[1], rows[~yes])
        return earned

    def tree(self, root: Node) -> Tree:
        return self._subtree(root, np.arange(len(self.table)))

    def _subtree(self, node: Node, rows: Array) -> Tree:
        if node.test is None:
            return Tree(self.table.classes.values[node.value])
        on_yes, on_no = node.children
        cut = _Cut(node.test, self.scales)
        cut.settle(rows, lambda near: self._earned_in(on_yes, near) - self._earned_in(on_no, near))
        yes = cut.answers(rows)
        tests = cut.condition(True), cut.condition(False)
        known = yes[~cut.column.take(rows).blanks()]
        if known.all() or not known.any():
            # The test parts no two values, so at most it asks whether there is one.
            values_pass = bool(known[0] if len(known) else yes[0])
            if (yes == values_pass).all() or not cut.scale.telling_blanks:
                return self._subtree(on_yes if values_pass else on_no, rows)
            sides = Condition(cut.column.name, Op.KNOWN), Condition(cut.column.name, Op.UNKNOWN)
            tests = sides if values_pass else sides[::-1]
        branches = [(tests[0], self._subtree(on_yes, rows[yes])), (tests[1], self._subtree(on_no, rows[~yes]))]
        # The branch that takes the blanks comes first, so that no undecided rule precedes it.
        branches.sort(key=lambda it: (not (it[0].or_unknown or it[0].op is Op.UNKNOWN), it[0].op in (Op.GT, Op.GE)))
        tree = Tree(branches=branches)
        tree.collapse()
        return tree

    def rule_list(self, drafts: Sequence[tuple[tuple[Test, ...], Value]]) -> list[Rule]:
        """The last of the drafts has no tests."""
        goal, classes = self.table.classes.name, self.table.classes.values
        cuts = [[_Cut(test, self.scales) for test in tests] for tests, _ in drafts]

        def passing(rows: Array, tests: Sequence[_Cut]) -> Array:
            for cut in tests:
                rows = rows[cut.answers(rows)]
            return rows

        def gain_of_covering(position: int, rows: Array) -> Array:
            gains, left = self._earned(drafts[position][1], rows), np.ones(len(rows), bool)
            for later in range(position + 1, len(drafts)):
                if (own := np.logical_and.reduce([left, *(cut.answers(rows) for cut in cuts[later])])).any():
                    gains[own] -= self._earned(drafts[later][1], rows[own])
                    left &= ~own
            return gains

        rules = []
        remaining = np.ones(len(self.table), bool)
        for position, (tests, (_, value)) in enumerate(zip(cuts, drafts[:-1], strict=False)):
            rows = np.flatnonzero(remaining)
            conditions: tuple[Condition, ...] = ()
            for cut in tests:
                if cut.has_threshold:
                    reaching = passing(rows, [other for other in tests if other is not cut])
                    cut.settle(reaching, partial(gain_of_covering, position))
                conditions = with_condition(conditions, cut.condition(True))
            if len(covered := passing(rows, tests)):
                remaining[covered] = False
                rules.append(Rule(0, conditions, goal, classes[value]))
        default = classes[drafts[-1][1]]
        while rules and rules[-1].value == default:
            rules.pop()
        return [*rules, Rule(0, (), goal, default)]
