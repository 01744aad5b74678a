"""The pruned tree: grow by entropy, prune on a cost that charges for size, then improve by local search.

The cost is errors + price x leaves + 0.016 n ln(conditions + 10) + 0.002 x questions summed over the cases.
"""

import math
from collections.abc import Callable
from itertools import permutations, product
from typing import NamedTuple

import numpy as np

from induce.learn.grid import BLANK_SLOT, FIRST_VALUE, Grid, Test
from induce.learn.rare import ClearRule, clear_rules
from induce.learn.sample import Sample
from induce.learn.settings import Progress, Settings
from induce.learn.splits import Splitter
from induce.tables.table import Array

MOST_ROWS = 100_000
_DEEPEST = 40
_BREVITY = 0.016
_QUESTION_COST = 0.002
_MOVES_PER_LEAF = 10
_WORK = 120_000_000
_NODE_WORK = 2500
_MOST_CONDITIONS = 20_000
_SURE_RARE_RULES = 4
_LEAVES_FOR_MORE = 64
"""Each rule for a rare class can double a tree, so beyond the first few they are added only while it stays small."""


class Node(NamedTuple):
    label: int
    loss: float
    """The errors and small fees of the whole subtree."""
    leaves: int
    conditions: int
    test: Test | None = None
    children: tuple["Node", ...] = ()
    """The subtree for yes, then for no."""
    as_leaf: "Node | None" = None


class _Path(NamedTuple):
    """The way to a node, as bit sets: a second bound on the same side adds neither condition nor question."""

    conditions: int = 0
    questions: int = 0
    depth: int = 0

    def after(self, test: Test, answer: bool, grid: Grid) -> "_Path":
        side = bool(grid.ordered[test.attribute] and test.passes[FIRST_VALUE] == answer)
        return _Path(
            self.conditions | 1 << 2 * test.attribute + side,
            self.questions | 1 << test.attribute,
            self.depth + 1,
        )


_Move = Callable[[Node, Array, _Path], Node]
_GROW = Node(-1, 0.0, 0, 0)
"""In a shape given to `fit`, a place where the tree is to be grown afresh."""


def _shape(test: Test, yes: Node, no: Node) -> Node:
    return Node(-1, 0.0, 0, 0, test, (yes, no))


def _growing_on(node: Node) -> Node:
    """The node's shape, to be grown further at every leaf."""
    return _shape(node.test, *map(_growing_on, node.children)) if node.test else _GROW


def _questions_below(node: Node, attribute: int, passes: Array) -> list[tuple[Array, Node]]:
    """The questions that a run of tests on one attribute leads to, each with the slots that lead there."""
    if node.test is None:
        return []
    if node.test.attribute != attribute:
        return [(passes, node)]
    sides = zip(node.children, (node.test.passes, ~node.test.passes), strict=True)
    return [found for child, side in sides for found in _questions_below(child, attribute, passes & side)]


def classify(node: Node, grid: Grid, rows: Array) -> Array:
    labels = np.full(len(rows), node.label)
    if node.test and len(rows):
        yes = grid.answers(node.test, rows)
        labels[yes], labels[~yes] = (
            classify(node.children[0], grid, rows[yes]),
            classify(node.children[1], grid, rows[~yes]),
        )
    return labels


class _Search:
    def __init__(self, sample: Sample, settings: Settings, rng: np.random.Generator) -> None:
        # A case with weight in several classes becomes one entry for each.
        cases, self.labels = sample.weights.nonzero()
        self.weights = sample.weights[cases, self.labels]
        self.label_count = sample.weights.shape[1]
        self.grid = sample.grid if len(cases) == len(sample.grid) else sample.grid.take(cases)
        self.rows = np.arange(len(cases))
        self.splitter = Splitter(self.grid, sample.price)
        self.rng = rng
        self.leaf_price = sample.price
        self.brevity = _BREVITY * len(sample.labels)
        self.condition_price = self.brevity / _MOST_CONDITIONS
        self.deepest = min(settings.max_depth or _DEEPEST, _DEEPEST)
        self.most_leaves = settings.max_rules or math.inf
        self.patience = 3 if sample.grid is not sample.real else 0
        """How many splits in a row may gain little, in the hope of a gain below them."""

    def cost(self, root: Node) -> float:
        if root.leaves > self.most_leaves:
            return math.inf
        return root.loss + self.leaf_price * root.leaves + self.brevity * math.log(root.conditions + 10)

    def _priced(self, node: Node) -> float:
        """The cost of a subtree, with the logarithm taken as a straight line."""
        return node.loss + self.leaf_price * node.leaves + self.condition_price * node.conditions

    def _joined(self, leaf: Node, test: Test, yes: Node, no: Node) -> Node:
        loss = yes.loss + no.loss + self.splitter.fee(test)
        return Node(leaf.label, loss, yes.leaves + no.leaves, yes.conditions + no.conditions, test, (yes, no), leaf)

    def _cheaper(self, leaf: Node, node: Node) -> Node:
        return node if self._priced(node) < self._priced(leaf) else leaf

    def fit(self, shape: Node, rows: Array, path: _Path, attributes: Array | None = None, weak: int = 0) -> Node:
        """The shape with these rows sent through it, grown where it says so, and pruned."""
        labels, weights = self.labels.take(rows), self.weights.take(rows)
        totals = np.bincount(labels, weights, self.label_count)
        self.splitter.work += _NODE_WORK + 2 * len(rows)
        label = int(totals.argmax())
        weight = float(totals.sum())
        errors, conditions = weight - float(totals[label]), path.conditions.bit_count()
        leaf = Node(label, errors + _QUESTION_COST * weight * path.questions.bit_count(), 1, conditions)
        least = self.leaf_price + self.condition_price * max(conditions, 1)
        if errors <= least or path.depth >= self.deepest:
            return leaf
        if shape is _GROW:
            if (found := self.splitter.by_entropy(rows, labels, weights, totals, attributes)) is None:
                return leaf
            weak = weak + 1 if found[1] < least else 0
            if weak > self.patience and path.depth > 3:
                return leaf
            shape = _shape(found[0], _GROW, _GROW)
        if shape.test is None:
            return leaf
        yes = self.grid.answers(shape.test, rows)
        if (passing := np.count_nonzero(yes)) in (0, len(rows)):
            child = shape.children[not passing]
            return leaf if child is _GROW else self.fit(child, rows, path)
        first = self.fit(shape.children[0], rows[yes], path.after(shape.test, True, self.grid), None, weak)
        if self._priced(first) + least >= self._priced(leaf):
            return leaf
        second = self.fit(shape.children[1], rows[~yes], path.after(shape.test, False, self.grid), None, weak)
        return self._cheaper(leaf, self._joined(leaf, shape.test, first, second))

    def _pruned(self, node: Node) -> Node:
        if node.test is None or node.as_leaf is None:
            return node
        return self._cheaper(node.as_leaf, self._joined(node.as_leaf, node.test, *map(self._pruned, node.children)))

    def _prunings(self, node: Node) -> dict[int, Node]:
        """For each number of leaves allowed, the cheapest pruning that has so many."""
        if node.test is None or node.as_leaf is None:
            return {1: node}
        best = {1: node.as_leaf}
        for yes, no in product(*(self._prunings(child).values() for child in node.children)):
            if (leaves := yes.leaves + no.leaves) <= self.most_leaves:
                joined = self._joined(node.as_leaf, node.test, yes, no)
                best[leaves] = min(best.get(leaves, joined), joined, key=self._priced)
        self.splitter.work += _NODE_WORK * len(best)
        return best

    def _within_limit(self, tree: Node) -> Node:
        return tree if tree.leaves <= self.most_leaves else min(self._prunings(tree).values(), key=self.cost)

    def first_tree(self) -> Node:
        """Grow, then keep the best of the ever smaller trees that ever higher prices leave."""
        best = tree = self.fit(_GROW, self.rows, _Path())
        while tree.test:
            self.condition_price *= 1.4
            larger, tree = tree, self._pruned(tree)
            if tree.leaves <= self.most_leaves < larger.leaves:
                # One rise in price can take away several leaves, and so leave some of the limit unused.
                best = self._within_limit(larger)
            best = min(tree, best, key=self.cost)
        return best

    def _refitted(self, node: Node, rows: Array, depth: int = 2) -> Node:
        """The node's test chosen afresh with its subtrees fixed, and likewise those just below it."""
        if node.test is None or not depth or not len(rows):
            return node
        labels = self.labels.take(rows)
        right = [classify(child, self.grid, rows) == labels for child in node.children]
        self.splitter.work += node.leaves * _NODE_WORK + 8 * len(rows)
        care = right[0] != right[1]
        gains = np.where(right[0][care], 1, -1) * self.weights.take(rows[care])
        test, gain = self.splitter.by_gain(rows[care], gains)
        if not self.grid.telling[test.attribute]:
            test.passes[BLANK_SLOT] = 2 * np.count_nonzero(self.grid.answers(test, rows)) > len(rows)
        if gain <= gains[self.grid.answers(node.test, rows[care])].sum():
            test = node.test
        yes = self.grid.answers(test, rows)
        parts = zip(node.children, (rows[yes], rows[~yes]), strict=True)
        return _shape(test, *(self._refitted(child, part, depth - 1) for child, part in parts))

    def _some_attributes(self) -> Array:
        width = len(self.grid.scales)
        return np.sort(self.rng.permutation(width)[: 1 + int(self.rng.random() ** 2 * width * 0.7)])

    def _moved(self, node: Node, rows: Array, path: _Path) -> Node:
        """Another subtree for these rows."""
        move = self.rng.random()
        if node.test is None or move < 0.4:
            shape = self.fit(_GROW, rows, path, self._some_attributes())
        elif move < 0.6:
            shape = node
        elif move < 0.75:
            shape = node.children[self.rng.integers(2)]
        else:
            labels, weights = self.labels.take(rows), self.weights.take(rows)
            totals = np.bincount(labels, weights, self.label_count)
            found = self.splitter.by_entropy(rows, labels, weights, totals, self._some_attributes())
            shape = self.fit(_shape(found[0], node, node), rows, path) if found else node
        return self.fit(self._refitted(shape, rows), rows, path)

    def _with_twins_merged(self, node: Node, rows: Array, path: _Path) -> Node:
        """Where two values lead to the same question, try asking it first and telling them apart later."""
        if node.test is None or self.grid.ordered[node.test.attribute]:
            return node
        attribute = node.test.attribute
        branches = _questions_below(node, attribute, np.ones(self.grid.sizes[attribute], bool))
        candidates = [node]
        for (one, first), (other, second) in permutations(branches, 2):
            if first.test and second.test and first.test.attribute == second.test.attribute:
                shape = self.fit(_shape(Test(attribute, one | other), _growing_on(first), node), rows, path)
                candidates.append(self.fit(self._refitted(shape, rows), rows, path))
        return min(candidates, key=self._priced)

    def _changed(self, node: Node, target: int, rows: Array, path: _Path, move: _Move) -> Node:
        """The tree with its `target`-th node, in preorder, replaced."""
        if not target or node.test is None or node.as_leaf is None:
            return move(node, rows, path)
        children = list(node.children)
        side = int(target > 2 * children[0].leaves - 1)
        target -= 1 + side * (2 * children[0].leaves - 1)
        part = rows[self.grid.answers(node.test, rows) != side]
        self.splitter.work += len(rows)
        children[side] = self._changed(children[side], target, part, path.after(node.test, not side, self.grid), move)
        return self._joined(node.as_leaf, node.test, *children)

    def without_twins(self, tree: Node, budget: float) -> Node:
        """Greedy growth repeats a subtree under several values, and no single random move undoes that."""
        self.splitter.work = target = 0
        while target < 2 * tree.leaves - 1 and self.splitter.work < budget:
            self.condition_price = self.brevity / (tree.conditions + 10)
            tree = min(tree, self._changed(tree, target, self.rows, _Path(), self._with_twins_merged), key=self.cost)
            target += 1
        return tree

    def improved(self, tree: Node, effort: float, budget: float, progress: Progress) -> Node:
        self.splitter.work = moves = 0
        while (done := max(moves / (_MOVES_PER_LEAF * (tree.leaves + 3)), self.splitter.work / budget) / effort) < 1:
            progress(done)
            moves += 1
            self.condition_price = self.brevity / (tree.conditions + 10) * self.rng.uniform(0.5, 1.1)
            changed = self._changed(tree, int(self.rng.integers(2 * tree.leaves - 1)), self.rows, _Path(), self._moved)
            tree = min(self._within_limit(changed), tree, key=self.cost)
        return tree


def _with_rules(search: _Search, tree: Node, rules: list[ClearRule], rows: Array, path: _Path) -> Node:
    """The tree under the tests of the rules, so that the cases they pick out get their classes."""
    if not rules or not len(rows):
        return search.fit(tree, rows, path)
    rule = rules[0]
    if not rule.tests:
        return Node(rule.label, 0.0, 1, path.conditions.bit_count())
    test, yes = rule.tests[0], search.grid.answers(rule.tests[0], rows)
    if not yes.any():
        return _with_rules(search, tree, rules[1:], rows, path)
    passed = [rule._replace(tests=rule.tests[1:]), *rules[1:]]
    first = _with_rules(search, tree, passed, rows[yes], path.after(test, True, search.grid))
    second = _with_rules(search, tree, rules[1:], rows[~yes], path.after(test, False, search.grid))
    return Node(second.label, 0.0, first.leaves + second.leaves, 0, test, (first, second))


def _depth(node: Node) -> int:
    return max((1 + _depth(child) for child in node.children), default=0)


def search_tree(sample: Sample, settings: Settings, rng: np.random.Generator, progress: Progress) -> Node:
    search = _Search(sample, settings, rng)
    # Plenty of rows make greedy choices reliable, so large tables get less search.
    budget = _WORK / (1 + len(sample.labels) / 12_000)
    tree = search.without_twins(search.improved(search.first_tree(), settings.effort, budget, progress), budget / 10)
    rules = clear_rules(sample, classify(tree, sample.real, np.arange(len(sample.real))), rng)
    kept = tree
    for count in range(1, len(rules) + 1):
        whole = _with_rules(search, tree, rules[:count], search.rows, _Path())
        too_large = whole.leaves > search.most_leaves or (count > _SURE_RARE_RULES and whole.leaves > _LEAVES_FOR_MORE)
        if too_large or _depth(whole) > search.deepest:
            break
        kept = whole
    return kept
