"""The cross-validated accuracy of a set of attributes, quickly enough to serve as a fitness.

The learners of `build` take a fifth of a second to cross-validate even a small table, and a search asks about a
hundred sets. So these are plain greedy trees, and those of all the folds are grown together, a level at a time.
No rules are made: each node only counts the held-out rows that it would get right.
"""

from typing import NamedTuple

import numpy as np

from induce.assess.validation import as_cases, dealt
from induce.learn.pruned.scales import coarse_grid
from induce.learn.weights import row_weights
from induce.tables.table import Array, Table

Subset = tuple[int, ...]

_FEWEST_SLOTS, _ROWS_A_SLOT = 24, 64
"""How finely numbers are cut. A large table can show that a few high values matter, and a small one cannot."""
_DEEPEST = 24
_CELLS_AT_ONCE = 1 << 20
"""Classes times nodes times tests. It bounds the memory that a wide table takes."""
_NO_WEIGHT = 1e-9
_PRICE_OF_A_LEAF, _DOUBT = 0.5, 0.8
"""A leaf is charged its errors, this price, and this many standard errors more, which is near to C4.5's estimate."""


class _Level(NamedTuple):
    """The nodes at one depth. The children of those that split make up the next level, two by two."""

    costs: Array
    right: Array
    """The weight of the held-out rows that each would get right as a leaf."""
    splits: Array


def _purity(counts: Array) -> Array:
    """The Gini index of the classes on the first axis, as a merit."""
    purity: Array = np.einsum("i...,i...->...", counts, counts) / np.maximum(counts.sum(0), _NO_WEIGHT)
    return purity


def _those_in(chosen: Array, visits: Array, nodes: Array) -> tuple[Array, Array]:
    """The visits to the chosen nodes, and those nodes numbered afresh."""
    staying = chosen[nodes]
    return visits[staying], (chosen.cumsum() - 1)[nodes[staying]]


def _right_after_pruning(levels: list[_Level]) -> float:
    costs = right = np.zeros(0)
    for level in reversed(levels):
        below_costs, below_right = costs.reshape(-1, 2).sum(1), right.reshape(-1, 2).sum(1)
        costs, right = level.costs, level.right
        pays = below_costs < costs[level.splits]
        kept = np.flatnonzero(level.splits)[pays]
        costs[kept], right[kept] = below_costs[pays], below_right[pays]
    return float(right.sum())


class Judge:
    """Cross-validates subsets of the attributes, each once, and all on the same folds."""

    def __init__(self, table: Table, folds: int, seeds: range, pruned: bool) -> None:
        """The rows are dealt into folds once for each seed."""
        cases, self._pruned = as_cases(table), pruned
        held_out = np.array([np.isin(cases.lines, it.lines) for seed in seeds for _, it in dealt(cases, folds, seed)])
        labels, weights = table.classes.data, row_weights(table)
        weights = weights / weights.mean()
        self._classes, self._trees = len(table.classes.values), len(held_out)
        slots = max(_FEWEST_SLOTS, len(table) // _ROWS_A_SLOT)
        self._grid = coarse_grid(table.attributes, weights, labels, self._classes, slots)
        # Each row goes down each tree, and has a weight there either for learning or for testing.
        self._rows, self._labels = np.tile(np.arange(len(table)), self._trees), np.tile(labels, self._trees)
        self._learned, self._tested = (weights * ~held_out).ravel(), (weights * held_out).ravel()
        self.accuracies: dict[Subset, float] = {}

    def __call__(self, subset: Subset) -> float:
        if subset not in self.accuracies:
            right = _right_after_pruning(self._grown(np.array(subset, int)))
            self.accuracies[subset] = right / float(self._tested.sum())
        return self.accuracies[subset]

    def _leaf_costs(self, counts: Array) -> Array:
        sizes, most = counts.sum(0), counts.max(0)
        errors: Array = sizes - most
        spread = np.sqrt((errors + _PRICE_OF_A_LEAF) * most / np.maximum(sizes, _NO_WEIGHT))
        return errors + _PRICE_OF_A_LEAF + _DOUBT * spread if self._pruned else errors

    def _tests(self, attributes: Array, visits: Array, nodes: Array, counts: Array) -> tuple[Array, ...]:
        """Each node's best test among these attributes: its merit, its attribute, and its first and last slot."""
        grid, sizes = self._grid, self._grid.sizes[attributes]
        starts = sizes.cumsum() - sizes
        owner, last = attributes.repeat(sizes), np.arange(sizes.sum()) - starts.repeat(sizes)
        # A number is tested for all the slots up to one, and a symbol for that slot alone.
        first = np.where(grid.ordered[owner], 0, last)
        keys = (self._labels[visits] * counts.shape[1] + nodes) * len(owner) + starts[:, None]
        keys += grid.slots[attributes].take(self._rows[visits], 1)
        tally = np.bincount(keys.ravel(), np.tile(self._learned[visits], len(attributes)), counts.size * len(owner))
        passed = tally.reshape(*counts.shape, -1)
        for start, size in zip(starts[grid.ordered[attributes]], sizes[grid.ordered[attributes]], strict=True):
            np.cumsum(passed[..., start : start + size], -1, out=passed[..., start : start + size])
        weight = passed.sum(0)
        parts = (weight > _NO_WEIGHT) & (weight < counts.sum(0)[:, None] - _NO_WEIGHT)
        merits = np.where(parts, _purity(passed) + _purity(counts[..., None] - passed), 0)
        best = merits.argmax(1)
        return merits.max(1), owner[best], first[best], last[best]

    def _best_tests(self, attributes: Array, visits: Array, nodes: Array, counts: Array) -> Array:
        learning = self._learned[visits] > 0
        cells = max(counts.size * self._grid.sizes[attributes].sum(), len(visits) * len(attributes))
        groups = np.array_split(attributes, min(len(attributes), cells // _CELLS_AT_ONCE + 1))
        found = np.array([self._tests(group, visits[learning], nodes[learning], counts) for group in groups])
        best: Array = found[found[:, 0].argmax(0), :, np.arange(counts.shape[1])].T
        return best

    def _grown(self, attributes: Array) -> list[_Level]:
        visits = np.arange(len(self._rows))
        nodes, width = visits // len(self._grid), self._trees
        levels: list[_Level] = []
        two_perfect_leaves = 2 * self._leaf_costs(np.ones((1, 1)))[0]
        while True:
            labels = self._labels[visits]
            counts = np.bincount(labels * width + nodes, self._learned[visits], self._classes * width)
            counts = counts.reshape(self._classes, width)
            right = np.bincount(nodes, self._tested[visits] * (labels == counts.argmax(0)[nodes]), width)
            costs = self._leaf_costs(counts)
            splits = (costs > two_perfect_leaves + _NO_WEIGHT) & (len(levels) < _DEEPEST) & (len(attributes) > 0)
            levels.append(_Level(costs, right, splits))
            if not splits.any():
                return levels
            visits, nodes = _those_in(splits, visits, nodes)
            merits, *tests = self._best_tests(attributes, visits, nodes, counts[:, splits])
            splits[splits] = possible = merits > 0
            if not splits.any():
                return levels
            visits, nodes = _those_in(possible, visits, nodes)
            attribute, first, last = np.array(tests, int)[:, possible].take(nodes, 1)
            slots = self._grid.slots[attribute, self._rows[visits]]
            nodes, width = 2 * nodes + ((first <= slots) & (slots <= last)), 2 * int(possible.sum())
