"""The pruned tree: grow it greedily, then keep each random change to a subtree that lowers the cost."""

from collections.abc import Callable
from itertools import permutations

import numpy as np

from induce.learn import tuning
from induce.learn.grid import Test
from induce.learn.pruned.moves import choose_move
from induce.learn.pruned.rare_leaves import with_rare_classes
from induce.learn.pruned.sample import Sample
from induce.learn.pruned.tree_builder import GROW, Node, Path, Plan, TreeBuilder, growing_on, leaf_rows
from induce.learn.settings import Progress, Settings
from induce.learn.trace import Trace
from induce.tables.table import Array

_SHOWN_GAIN = 0.005
_Change = Callable[[Node, Array, Path, float], Node]
"""Another subtree for a node, given its rows, the way to it and the price of a condition."""


def _questions_below(node: Node, attribute: int, passes: Array) -> list[tuple[Array, Node]]:
    """The questions that a run of tests on one attribute leads to, each with the slots that lead there."""
    if node.test is None:
        return []
    if node.test.attribute != attribute:
        return [(passes, node)]
    sides = zip(node.children, (node.test.passes, ~node.test.passes), strict=True)
    return [found for child, side in sides for found in _questions_below(child, attribute, passes & side)]


class TreeSearch(TreeBuilder):
    def __init__(self, sample: Sample, settings: Settings, rng: np.random.Generator, trace: Trace = None) -> None:
        super().__init__(sample, settings)
        self.rng, self.trace = rng, trace

    def noted(self, step: str, tree: Node, before: Node | None = None) -> Node:
        """The tree, or the one before it if that costs less. The trace is told of each gain."""
        if before is not None and self.cost(before) < self.cost(tree):
            return before
        if self.trace and (before is None or self.cost(tree) < self.cost(before) - _SHOWN_GAIN):
            self.trace(f"{step}: {tree.leaves} leaves, {tree.conditions} conditions, cost {self.cost(tree):.2f}")
        return tree

    def _merits(self, node: Node, rows: Array) -> Array:
        """What a unit of each row's weight earns in the subtree."""
        merits = np.empty(len(self.rows))
        for leaf, own in leaf_rows(node, self.grid, rows):
            merits[own] = self.objective.merits(leaf.value).take(self.labels.take(own))
        return merits.take(rows)

    def _retested(self, node: Node, rows: Array, depth: int = tuning.REFIT_DEPTH) -> Plan | Node:
        """The node's test chosen afresh with its subtrees fixed, and likewise those just below it."""
        if node.test is None or not depth or not len(rows):
            return node
        gain_of_yes = self._merits(node.children[0], rows) - self._merits(node.children[1], rows)
        self.splitter.work += node.leaves * tuning.NODE_WORK + tuning.REFIT_ROW_WORK * len(rows)
        caring = rows[gain_of_yes != 0]
        gains = gain_of_yes[gain_of_yes != 0] * self.weights.take(caring)
        test, gain = self.splitter.by_gain(caring, gains)
        if gain <= gains[self.grid.answers(node.test, caring)].sum():
            test = node.test
        yes = self.grid.answers(test, rows)
        parts = zip(node.children, (rows[yes], rows[~yes]), strict=True)
        return Plan(test, tuple(self._retested(child, part, depth - 1) for child, part in parts))

    def _some_attributes(self) -> Array:
        width = len(self.grid.scales)
        order = self.rng.permutation(width)
        return np.sort(order[: 1 + int(self.rng.random() ** 2 * width * tuning.MOST_ATTRIBUTES_TRIED)])

    def _moved(self, node: Node, rows: Array, path: Path, price: float) -> Node:
        move = choose_move(tuning.TREE_MOVES, self.rng.random())
        if move == "regrow" or node.test is None:
            node = self.fit(GROW, rows, path, price, self._some_attributes())
        elif move == "lift":
            node = node.children[self.rng.integers(2)]
        elif move == "insert" and (
            found := self.splitter.by_impurity(rows, *self.statistics(rows), self._some_attributes())
        ):
            node = self.fit(Plan(found[0], (node, node)), rows, path, price)
        # Choosing a test afresh looks at the loss alone, and so may bring back a dear question.
        plans = [self._retested(node, rows), *[node] * self.has_costs]
        return min((self.fit(plan, rows, path, price) for plan in plans), key=lambda it: self.priced(it, price))

    def _with_twins_merged(self, node: Node, rows: Array, path: Path, price: float) -> Node:
        """Where two values lead to the same question, try asking it first and telling them apart later."""
        if node.test is None or self.grid.ordered[node.test.attribute]:
            return node
        attribute = node.test.attribute
        branches = _questions_below(node, attribute, np.ones(self.grid.sizes[attribute], bool))
        candidates = [node]
        for (one, first), (other, second) in permutations(branches, 2):
            if first.test and second.test and first.test.attribute == second.test.attribute:
                merged = self.fit(Plan(Test(attribute, one | other), (growing_on(first), node)), rows, path, price)
                candidates.append(self.fit(self._retested(merged, rows), rows, path, price))
        return min(candidates, key=lambda candidate: self.priced(candidate, price))

    def _changed(self, node: Node, target: int, rows: Array, path: Path, price: float, change: _Change) -> Node:
        """The tree with its `target`-th node, in preorder, replaced."""
        if not target or node.test is None or node.as_leaf is None:
            return change(node, rows, path, price)
        children = list(node.children)
        side = int(target > 2 * children[0].leaves - 1)
        target -= 1 + side * (2 * children[0].leaves - 1)
        part = rows[self.grid.answers(node.test, rows) != side]
        self.splitter.work += len(rows)
        way = self.after(path, node.test, not side)
        children[side] = self._changed(children[side], target, part, way, price, change)
        return self.joined(node.as_leaf, node.test, *children)

    def without_twins(self, tree: Node, budget: float) -> Node:
        """Greedy growth repeats a subtree under several values, and no single random move undoes that."""
        self.splitter.work = target = 0
        while target < 2 * tree.leaves - 1 and self.splitter.work < budget:
            price = self.prices.of_next_condition(tree.conditions)
            changed = self._changed(tree, target, self.rows, Path(), price, self._with_twins_merged)
            tree = self.noted("merged twins", changed, tree)
            target += 1
        return tree

    def improved(self, tree: Node, effort: float, budget: float, progress: Progress) -> Node:
        self.splitter.work = moves = 0
        while True:
            most_moves = tuning.MOVES_PER_LEAF * (tree.leaves + tuning.SPARE_LEAVES)
            if (done := max(moves / most_moves, self.splitter.work / budget) / effort) >= 1:
                return tree
            progress(done)
            moves += 1
            price = self.prices.of_next_condition(tree.conditions) * self.rng.uniform(*tuning.PRICE_JITTER)
            target = int(self.rng.integers(2 * tree.leaves - 1))
            changed = self._changed(tree, target, self.rows, Path(), price, self._moved)
            tree = self.noted(f"move {moves}", self.within_limit(changed, price), tree)


def search_tree(sample: Sample, settings: Settings, rng: np.random.Generator, progress: Progress, trace: Trace) -> Node:
    search = TreeSearch(sample, settings, rng, trace)
    if trace:
        trace(sample.described())
    budget = tuning.TREE_WORK / (1 + len(sample.real) / tuning.RELIABLE_ROWS)
    budget *= 1 if sample.taught else tuning.UNTAUGHT_WORK
    tree = search.improved(
        search.noted("grown and pruned", search.first_tree()),
        settings.effort * sample.objective.search_share,
        budget,
        progress,
    )
    tree = search.without_twins(tree, budget * tuning.TWIN_WORK)
    if sample.taught:
        checker = TreeBuilder(sample.for_checking(), settings)
        return with_rare_classes(checker, checker.simplified(tree, checker.rows, Path()), sample, rng)
    return with_rare_classes(search, tree, sample, rng)
