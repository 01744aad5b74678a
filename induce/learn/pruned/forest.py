"""Extremely randomised trees (Geurts, Ernst and Wehenkel, 2006), all grown together a level at a time."""

import numpy as np

from induce.learn import tuning
from induce.learn.grid import Grid
from induce.tables.table import Array

_NO_WEIGHT = 1e-9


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
    purity: Array = (counts * counts).sum(0) / np.maximum(counts.sum(0), _NO_WEIGHT)
    return purity


def forest_votes(
    grid: Grid, labels: Array, weights: Array, label_count: int, extra: Array, rng: np.random.Generator
) -> Array:
    """Each label's probability: for each real row by the trees that did not see it, then for the `extra` cases."""
    count, width = len(grid), len(grid.scales)
    tries = min(tuning.FOREST_TRIES, max(2, round(2 * width**0.5)))
    cases = np.hstack([grid.slots, extra]).T.astype(np.uint16).ravel()
    in_bag = np.zeros((tuning.FOREST_TREES, count + extra.shape[1]), bool)
    in_bag[:, :count] = rng.random((tuning.FOREST_TREES, count)) < tuning.FOREST_BAG
    in_bag[:, rng.integers(count)] = True
    node, rows = in_bag.nonzero()
    visitor_node, visitors = (~in_bag).nonzero()
    votes = np.zeros((label_count, in_bag.shape[1]))
    failures = np.zeros(tuning.FOREST_TREES, int)
    for level in range(tuning.FOREST_LEVELS):
        counts = np.bincount(labels[rows] * len(failures) + node, weights[rows], label_count * len(failures))
        counts = counts.reshape(label_count, -1)
        sizes, totals = np.bincount(node, minlength=len(failures)), counts.sum(0)
        grows = (
            (counts.max(0) < totals)
            & (sizes >= tuning.FOREST_SMALLEST)
            & (failures < tuning.FOREST_REDRAWS)
            & (level < tuning.FOREST_LEVELS - 1)
        )
        arrived = ~grows[visitor_node]
        shares = counts / np.maximum(totals, _NO_WEIGHT)
        voters, leaves = visitors[arrived], visitor_node[arrived]
        for own, share in zip(votes, shares, strict=True):
            own += np.bincount(voters, share[leaves], len(own))
        if not grows.any():
            break
        renumbered = grows.cumsum() - 1
        rows, node = rows[grows[node]], renumbered[node[grows[node]]]
        visitors, visitor_node = visitors[~arrived], renumbered[visitor_node[~arrived]]
        counts, sizes, totals, failures = counts[:, grows], sizes[grows], totals[grows], failures[grows]
        attribute, low, span = _random_tests(grid, rows, sizes, tries, rng)
        # Unsigned subtraction wraps round, so one comparison tests both ends of the range.
        slots = cases.take(attribute.repeat(sizes, 0) + (rows * width)[:, None])
        yes = slots - low.repeat(sizes, 0) <= span.repeat(sizes, 0)
        keys = ((labels[rows] * len(sizes) + node) * tries)[:, None] + np.arange(tries)
        passed = np.bincount(keys.ravel(), (yes * weights[rows, None]).ravel(), counts.size * tries)
        passed = passed.reshape(label_count, -1, tries)
        parts = (passed.sum(0) > 0) & (passed.sum(0) < totals[:, None] - _NO_WEIGHT)
        best = np.where(parts, _purity(passed) + _purity(counts[:, :, None] - passed), -1).argmax(1)
        chosen = np.arange(len(sizes)), best
        attribute, low, span, parts = attribute[chosen], low[chosen], span[chosen], parts[chosen]
        node = 2 * node + (yes[np.arange(len(rows)), best[node]] & parts[node])
        slots = cases.take(visitors * width + attribute[visitor_node])
        visitor_node = 2 * visitor_node + ((slots - low[visitor_node] <= span[visitor_node]) & parts[visitor_node])
        failures = np.where(parts, 0, failures + 1).repeat(2)
        order = node.argsort(kind="stable")
        rows, node = rows[order], node[order]
    # A row that every tree saw gets the shares of the whole table.
    votes[:, ~votes.any(0)] = np.bincount(labels, weights, label_count)[:, None]
    return np.asarray(votes / votes.sum(0))
