"""Extremely randomised trees (Geurts, Ernst and Wehenkel, 2006), all grown together a level at a time.

The forest is never shown. It labels made-up cases, which steadies the search for a short model.
"""

import numpy as np

from induce.learn import tuning
from induce.learn.grid import Grid
from induce.tables.table import Array


def _random_tests(
    grid: Grid, rows: Array, sizes: Array, tries: int, rng: np.random.Generator
) -> tuple[Array, Array, Array]:
    """For each node and try: an attribute, and the range of slots that says yes. Rows are sorted by node."""
    node = np.repeat(np.arange(len(sizes)), tries)
    starts = sizes.cumsum() - sizes
    attribute, one, other = np.zeros((3, len(node)), np.intp)
    todo = np.arange(len(node))
    for _ in range(tuning.FOREST_REDRAWS):
        attribute[todo] = rng.integers(len(grid.scales), size=len(todo))
        for slots in one, other:
            picks = starts[node[todo]] + (rng.random(len(todo)) * sizes[node[todo]]).astype(np.intp)
            slots[todo] = grid.slots[attribute[todo], rows[picks]]
        todo = todo[one[todo] == other[todo]]
    between = np.minimum(one, other) + (rng.random(len(node)) * np.abs(one - other)).astype(np.intp)
    ordered = grid.ordered[attribute]
    low, span = np.where(ordered, 0, one), np.where(ordered, between, 0)
    return (
        attribute.reshape(-1, tries),
        low.reshape(-1, tries).astype(np.uint16),
        span.reshape(-1, tries).astype(np.uint16),
    )


def _purity(counts: Array) -> Array:
    purity: Array = (counts * counts).sum(0) / np.maximum(counts.sum(0), 1)
    return purity


def forest_votes(
    grid: Grid, labels: Array, label_count: int, extra: Array, rng: np.random.Generator
) -> tuple[Array, float]:
    """The class probabilities of the `extra` cases, and how many real rows the forest gets wrong out of bag."""
    count, width = len(grid), len(grid.scales)
    tries = min(tuning.FOREST_TRIES, max(2, round(2 * width**0.5)))
    cases = np.hstack([grid.slots, extra]).T.astype(np.uint16).ravel()
    in_bag = np.zeros((tuning.FOREST_TREES, count + extra.shape[1]), bool)
    in_bag[:, :count] = rng.random((tuning.FOREST_TREES, count)) < tuning.FOREST_BAG
    in_bag[:, rng.integers(count)] = True
    node, rows = in_bag.nonzero()
    visitor_node, visitors = (~in_bag).nonzero()
    votes = np.zeros((in_bag.shape[1], label_count))
    failures = np.zeros(tuning.FOREST_TREES, int)
    for level in range(tuning.FOREST_LEVELS):
        counts = np.bincount(labels[rows] * len(failures) + node, minlength=label_count * len(failures))
        counts = counts.reshape(label_count, -1)
        sizes = counts.sum(0)
        grows = (counts.max(0) < sizes) & (failures < tuning.FOREST_REDRAWS) & (level < tuning.FOREST_LEVELS - 1)
        arrived = ~grows[visitor_node]
        shares = counts / np.maximum(sizes, 1)
        for label in range(label_count):
            votes[:, label] += np.bincount(visitors[arrived], shares[label][visitor_node[arrived]], len(votes))
        if not grows.any():
            break
        renumbered = grows.cumsum() - 1
        rows, node = rows[grows[node]], renumbered[node[grows[node]]]
        visitors, visitor_node = visitors[~arrived], renumbered[visitor_node[~arrived]]
        counts, sizes, failures = counts[:, grows], sizes[grows], failures[grows]
        attribute, low, span = _random_tests(grid, rows, sizes, tries, rng)
        # Unsigned subtraction wraps round, so one comparison tests both ends of the range.
        slots = cases.take(attribute.repeat(sizes, 0) + (rows * width)[:, None])
        yes = slots - low.repeat(sizes, 0) <= span.repeat(sizes, 0)
        keys = ((labels[rows] * len(sizes) + node) * tries)[:, None] + np.arange(tries)
        passed = np.bincount(keys.ravel(), yes.ravel(), counts.size * tries).reshape(label_count, -1, tries)
        parts = (passed.sum(0) > 0) & (passed.sum(0) < sizes[:, None])
        best = np.where(parts, _purity(passed) + _purity(counts[:, :, None] - passed), -1).argmax(1)
        chosen = np.arange(len(sizes)), best
        attribute, low, span, parts = attribute[chosen], low[chosen], span[chosen], parts[chosen]
        node = 2 * node + (yes[np.arange(len(rows)), best[node]] & parts[node])
        slots = cases.take(visitors * width + attribute[visitor_node])
        visitor_node = 2 * visitor_node + ((slots - low[visitor_node] <= span[visitor_node]) & parts[visitor_node])
        failures = np.where(parts, 0, failures + 1).repeat(2)
        order = node.argsort(kind="stable")
        rows, node = rows[order], node[order]
    judged = votes[:count].any(1)
    errors = np.count_nonzero(votes[:count].argmax(1)[judged] != labels[judged])
    return votes[count:] / tuning.FOREST_TREES, float(errors)
