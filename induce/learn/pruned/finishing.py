"""From tests on a sample's slots to conditions on the whole table, with exact thresholds."""

from collections.abc import Sequence
from functools import partial, reduce
from itertools import count
from typing import NamedTuple

import numpy as np

from induce.kb.model import Condition, Op, Rule
from induce.learn.grid import Test
from induce.learn.objective import Errors, Value
from induce.learn.pruned.cuts import Cut, covers, passing
from induce.learn.pruned.sample import Sample
from induce.learn.pruned.tree_builder import Node
from induce.learn.tree import Tree, with_condition
from induce.learn.weights import row_weights
from induce.tables.table import Array, Table

_NO_CONDITIONS: tuple[Condition, ...] = ()


class _Listed(NamedTuple):
    cuts: list[Cut]
    value: Value


class Finisher:
    """Where the conclusions are to be chosen afterwards, each group is given a name of its own for now."""

    def __init__(self, table: Table, sample: Sample) -> None:
        assert table.target is not None
        self.table, self.target, self.objective = table, table.target, sample.objective
        self.weights = row_weights(table) / sample.stands_for.mean()
        self.least_gain = (sample.for_checking() if sample.taught else sample).prices.least
        columns = {column.name: column for column in table.attributes}
        self.scales = [scale._replace(column=columns[scale.column.name]) for scale in sample.grid.scales]
        self._cuts: dict[int, Cut] = {}
        self.taught = sample.taught
        self._groups = count(1)

    def _name(self, value: Value) -> str:
        return self.target.values[value] if isinstance(self.objective, Errors) else f"group {next(self._groups)}"

    def _earned(self, value: Value, rows: Array) -> Array:
        statistics = self.objective.statistics(self.target.data[rows])
        return np.asarray(self.objective.earned(value, statistics) * self.weights[rows])

    def _earned_in(self, node: Node, rows: Array) -> Array:
        if node.test is None or not len(rows):
            return self._earned(node.value, rows)
        if (cut := self._cuts.get(id(node.test))) is None:
            cut = self._cuts[id(node.test)] = Cut(node.test, self.scales)
        earned, yes = np.empty(len(rows)), cut.answers(rows)
        earned[yes] = self._earned_in(node.children[0], rows[yes])
        earned[~yes] = self._earned_in(node.children[1], rows[~yes])
        return earned

    def _is_idle(self, rows: Array, yes: Array) -> bool:
        """Whether two groups hardly differ, now that thresholds are exact and only the decided rows count."""
        if isinstance(self.objective, Errors):
            return False
        statistics = self.objective.statistics(self.target.data[rows]) * self.weights[rows]
        whole, *parts = (self.objective.fit(statistics[:, part].sum(1))[1] for part in (slice(None), yes, ~yes))
        return whole - sum(parts) < self.least_gain

    def tree(self, root: Node) -> Tree:
        return self._subtree(root, np.arange(len(self.table)))

    def _subtree(self, node: Node, rows: Array) -> Tree:
        """Every leaf keeps some of the rows. Those that a blank leaves undecided go no further, as in the engine."""
        if node.test is None:
            return Tree(self._name(node.value))
        on_yes, on_no = node.children
        cut = Cut(node.test, self.scales)
        decided = rows if cut.scale.telling_blanks else rows[~cut.blanks(rows)]
        cut.settle(decided, lambda near: self._earned_in(on_yes, near) - self._earned_in(on_no, near))
        if (yes := cut.answers(decided)).all() or not yes.any():
            return self._subtree(on_yes if yes.any() else on_no, rows)
        rows, tests = decided, (cut.condition(True), cut.condition(False))
        if cut.scale.telling_blanks and (cut.blanks(rows) == (yes == cut.blank_passes)).all():
            # The test parts no two values, so it only asks whether there is one.
            sides = Condition(cut.column.name, Op.KNOWN), Condition(cut.column.name, Op.UNKNOWN)
            tests = sides[::-1] if cut.blank_passes else sides
        branches = [(tests[0], self._subtree(on_yes, rows[yes])), (tests[1], self._subtree(on_no, rows[~yes]))]
        if not any(child.branches for _, child in branches) and self._is_idle(rows, yes):
            return branches[0][1]
        # The branch that takes the blanks comes first, so that no undecided rule precedes it.
        branches.sort(key=lambda it: (not (it[0].or_unknown or it[0].op is Op.UNKNOWN), it[0].op in (Op.GT, Op.GE)))
        tree = Tree(branches=branches)
        tree.collapse()
        return tree

    def _gain_of_covering(self, rules: Sequence[_Listed], rows: Array) -> Array:
        """What each row earns by the first of the rules, over what it would by those after it."""
        gains, left = self._earned(rules[0].value, rows), np.ones(len(rows), bool)
        for later in rules[1:]:
            if (own := left & covers(rows, later.cuts)).any():
                gains[own] -= self._earned(later.value, rows[own])
                left &= ~own
        return gains

    def _barred(self, rules: Sequence[_Listed], rows: Array) -> list[Condition]:
        """`is not ?` wherever the search had a blank fail the first rule, and it matters that the engine agrees."""
        cuts, bars = rules[0].cuts, []
        failing = {
            cut.column.name: cut
            for cut in cuts
            if cut.scale.telling_blanks and not cut.condition(True).mentions_unknown
        }
        for cut in cuts if failing else ():
            rows = rows[cut.answers(rows) | (cut.blanks(rows) & (cut.column.name in failing))]
        for name, cut in failing.items():
            blank = cut.blanks(rows)
            if -self._gain_of_covering(rules, rows[blank]).sum() > self.least_gain:
                bars.append(Condition(name, Op.KNOWN))
                rows = rows[~blank]
        return bars

    def _settle(self, listed: list[_Listed]) -> None:
        rows = np.arange(len(self.table))
        for position, (cuts, _) in enumerate(listed):
            for cut in cuts:
                if cut.has_threshold:
                    reaching = passing(rows, [other for other in cuts if other is not cut])
                    cut.settle(reaching, partial(self._gain_of_covering, listed[position:]))
            rows = rows[~covers(rows, cuts)]

    def _without_idle_rules(self, listed: list[_Listed]) -> list[_Listed]:
        """Without the rules whose groups hardly differ from those that their rows would otherwise join."""
        statistics = self.objective.statistics(self.target.data) * self.weights
        covered = np.array([covers(np.arange(len(self.table)), cuts) for cuts, _ in listed])

        def loss(kept: list[int]) -> float:
            first = covered[kept].argmax(0)
            return sum(self.objective.fit(it)[1] for it in np.array([np.bincount(first, row) for row in statistics]).T)

        kept = list(range(len(listed)))
        for position in reversed(kept[:-1]):
            if loss(fewer := [other for other in kept if other != position]) - loss(kept) < self.least_gain:
                kept = fewer
        return [listed[position] for position in kept]

    def rule_list(self, drafts: Sequence[tuple[tuple[Test, ...], Value]], longest: int | None) -> list[Rule]:
        """The last of the drafts has no tests."""
        listed = [_Listed([Cut(test, self.scales) for test in tests], value) for tests, value in drafts]
        self._settle(listed)
        if self.taught and not isinstance(self.objective, Errors):
            listed = self._without_idle_rules(listed)
        rules, rows = [], np.arange(len(self.table))
        for position, (cuts, value) in enumerate(listed):
            if (covered := covers(rows, cuts)).any() or not cuts:
                conditions = reduce(with_condition, (cut.condition(True) for cut in cuts), _NO_CONDITIONS)
                conditions = (*conditions, *self._barred(listed[position:], rows))[:longest]
                rules.append(Rule(0, conditions, self.target.name, self._name(value)))
                rows = rows[~covered]
        return rules
