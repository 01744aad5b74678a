"""Growing a tree on the sample's cases, and pruning it."""

import math
from itertools import product
from typing import NamedTuple

import numpy as np

from induce.learn import tuning
from induce.learn.grid import FIRST_VALUE, Grid, Test
from induce.learn.objective import Value
from induce.learn.pruned.sample import Sample
from induce.learn.pruned.splits import Splitter
from induce.learn.settings import Settings
from induce.tables.table import Array


class Node(NamedTuple):
    """A subtree that has been fitted to some cases."""

    value: Value
    loss: float
    """The loss and small fees of the whole subtree."""
    leaves: int
    conditions: int
    test: Test | None = None
    children: tuple["Node", ...] = ()
    """The subtree for yes, then for no."""
    as_leaf: "Node | None" = None

    def depth(self) -> int:
        return max((1 + child.depth() for child in self.children), default=0)


class Plan(NamedTuple):
    """The tests of a subtree that is still to be fitted."""

    test: Test | None
    children: tuple["Plan | Node", ...] = ()


GROW = Plan(None)
"""A place where the tree is to be grown afresh."""


class Path(NamedTuple):
    """The way to a node, as bit sets: a second bound on the same side adds neither condition nor question."""

    conditions: int = 0
    questions: int = 0
    depth: int = 0
    dearness: float = 0.0
    """Of its questions together."""


def growing_on(node: Node) -> Plan:
    """The node's tests, to be grown further at every leaf."""
    return Plan(node.test, tuple(map(growing_on, node.children))) if node.test else GROW


def leaf_rows(node: Node, grid: Grid, rows: Array) -> list[tuple[Node, Array]]:
    """The leaves that these rows of the grid come to, each with its own."""
    if node.test is None or not len(rows):
        return [(node, rows)]
    yes = grid.answers(node.test, rows)
    return leaf_rows(node.children[0], grid, rows[yes]) + leaf_rows(node.children[1], grid, rows[~yes])


class TreeBuilder:
    """A tree's cost is not a sum over its subtrees, so they are pruned at a `price` for each condition."""

    def __init__(self, sample: Sample, settings: Settings) -> None:
        # A case with weight under several labels becomes one row for each.
        cases, self.labels = sample.statistics.T.nonzero()
        self.weights = sample.statistics[self.labels, cases]
        self.grid = sample.grid if len(cases) == len(sample.grid) else sample.grid.take(cases)
        self._weighted = bool((self.weights != 1).any())
        self.rows = np.arange(len(cases))
        self.objective, self.prices = sample.objective, sample.prices
        self.splitter = Splitter(self.grid, self.objective, self.prices.least)
        self.dearness = sample.dearness
        self.has_costs = any(it != 1 for it in self.dearness)
        self.deepest = min(settings.max_depth or tuning.DEEPEST, tuning.DEEPEST)
        self.most_leaves = settings.max_rules or math.inf
        self.patience = tuning.PATIENCE if sample.taught else 0

    def after(self, path: Path, test: Test, answer: bool) -> Path:
        at = test.attribute
        side = bool(self.grid.ordered[at] and test.passes[FIRST_VALUE] == answer)
        dearness = path.dearness + (0 if path.questions >> at & 1 else self.dearness[at])
        return Path(path.conditions | 1 << 2 * at + side, path.questions | 1 << at, path.depth + 1, dearness)

    def dearness_after(self, path: Path) -> Array | None:
        """Of each attribute, if they differ. One that was asked on the way, or is cheap, counts as usual."""
        if not self.has_costs:
            return None
        return np.array([1 if path.questions >> at & 1 else max(it, 1) for at, it in enumerate(self.dearness)])

    def cost(self, root: Node) -> float:
        if root.leaves > self.most_leaves:
            return math.inf
        return root.loss + self.prices.least * root.leaves + self.prices.of_size(root.conditions)

    def priced(self, node: Node, price: float) -> float:
        return node.loss + self.prices.least * node.leaves + price * node.conditions

    def joined(self, leaf: Node, test: Test, yes: Node, no: Node) -> Node:
        loss = yes.loss + no.loss + self.splitter.fee(test)
        return Node(leaf.value, loss, yes.leaves + no.leaves, yes.conditions + no.conditions, test, (yes, no), leaf)

    def _cheaper(self, leaf: Node, node: Node, price: float) -> Node:
        return node if self.priced(node, price) < self.priced(leaf, price) else leaf

    def statistics(self, rows: Array) -> tuple[Array, Array | None, Array]:
        """The rows' labels, their weights unless all are 1, and the total for each label."""
        labels, weights = self.labels.take(rows), self.weights.take(rows) if self._weighted else None
        return labels, weights, np.bincount(labels, weights, self.objective.label_count).astype(float, copy=False)

    def fit(
        self, plan: Plan | Node, rows: Array, path: Path, price: float, attributes: Array | None = None, weak: int = 0
    ) -> Node:
        """The plan with these rows sent through it, grown where it says so, and pruned.

        A first new test is chosen among `attributes`. `weak` counts the splits just above that gained little.
        """
        labels, weights, totals = self.statistics(rows)
        self.splitter.work += tuning.NODE_WORK + 2 * len(rows)
        value, loss = self.objective.fit(totals)
        conditions = path.conditions.bit_count()
        weight = float(totals.sum())
        leaf = Node(value, loss + self.prices.question * weight * path.dearness, 1, conditions)
        least = self.prices.least + price * max(conditions, 1)
        if loss <= least or path.depth >= self.deepest:
            return leaf
        if plan is GROW:
            if (
                found := self.splitter.by_impurity(rows, labels, weights, totals, attributes, self.dearness_after(path))
            ) is None:
                return leaf
            weak = 0 if found[1] >= least else weak + (2 if found[1] < tuning.FAINT_GAIN * least else 1)
            if weak > self.patience and path.depth > tuning.SURE_DEPTH:
                return leaf
            plan = Plan(found[0], (GROW, GROW))
        if plan.test is None:
            return leaf
        yes = self.grid.answers(plan.test, rows)
        if (passing := np.count_nonzero(yes)) in (0, len(rows)):
            child = plan.children[not passing]
            return leaf if child is GROW else self.fit(child, rows, path, price)
        first = self.fit(plan.children[0], rows[yes], self.after(path, plan.test, True), price, None, weak)
        if self.priced(first, price) + least >= self.priced(leaf, price):
            return leaf
        second = self.fit(plan.children[1], rows[~yes], self.after(path, plan.test, False), price, None, weak)
        return self._cheaper(leaf, self.joined(leaf, plan.test, first, second), price)

    def _pruned(self, node: Node, price: float) -> Node:
        if node.test is None or node.as_leaf is None:
            return node
        children = (self._pruned(child, price) for child in node.children)
        return self._cheaper(node.as_leaf, self.joined(node.as_leaf, node.test, *children), price)

    def simplified(self, node: Node, rows: Array, path: Path) -> Node:
        """Refitted, and with each test taken out that does not pay: one of its subtrees then gets all the rows."""
        price = self.prices.of_next_condition(node.conditions)
        if node.test is None:
            return self.fit(node, rows, path, price)
        yes = self.grid.answers(node.test, rows)
        first = self.simplified(node.children[0], rows[yes], self.after(path, node.test, True))
        second = self.simplified(node.children[1], rows[~yes], self.after(path, node.test, False))
        options = (self.fit(plan, rows, path, price) for plan in (first, second, Plan(node.test, (first, second))))
        return min(options, key=lambda option: self.priced(option, price))

    def _prunings(self, node: Node, price: float) -> dict[int, Node]:
        """For each number of leaves allowed, the cheapest pruning that has so many."""
        if node.test is None or node.as_leaf is None:
            return {1: node}
        best = {1: node.as_leaf}
        for yes, no in product(*(self._prunings(child, price).values() for child in node.children)):
            if (leaves := yes.leaves + no.leaves) <= self.most_leaves:
                joined = self.joined(node.as_leaf, node.test, yes, no)
                best[leaves] = min(best.get(leaves, joined), joined, key=lambda it: self.priced(it, price))
        self.splitter.work += tuning.NODE_WORK * len(best)
        return best

    def within_limit(self, tree: Node, price: float) -> Node:
        return tree if tree.leaves <= self.most_leaves else min(self._prunings(tree, price).values(), key=self.cost)

    def first_tree(self) -> Node:
        """Grow, then keep the best of the ever smaller trees that ever higher prices leave."""
        price = self.prices.brevity / tuning.MOST_CONDITIONS
        best = tree = self.fit(GROW, self.rows, Path(), price)
        while tree.test:
            price *= tuning.PRICE_RISE
            larger, tree = tree, self._pruned(tree, price)
            if tree.leaves <= self.most_leaves < larger.leaves:
                # One rise in price can take away several leaves, and so leave some of the limit unused.
                best = self.within_limit(larger, price)
            best = min(tree, best, key=self.cost)
        return best
