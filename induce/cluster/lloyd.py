"""Lloyd's algorithm: move each centre to the mean of its points until no point changes its cluster."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from induce.cluster.geometry import errors, nearest, squares, totals
from induce.tables.table import Array

MOST_ROUNDS = 10_000
"""A stop for a cycle that rounding might cause. Real tables settle long before it."""
_PLAIN_ROUNDS = 5
_OVERSHOOT = 0.8
"""Centres that are slow to settle creep steadily, so they are sent past the mean. Below 1, the inertia still falls."""


class Partition(NamedTuple):
    labels: Array
    centres: Array


def _fill_empty(points: Array, centres: Array, labels: Array) -> Array:
    """Give each empty cluster the worst-placed point that another can spare. Returns the points moved."""
    sizes = np.bincount(labels, minlength=len(centres))
    misfit, moved = errors(points, centres, labels), []
    for empty in np.flatnonzero(sizes == 0):
        row = int(np.where(sizes[labels] > 1, misfit, -1).argmax())
        sizes[labels[row]] -= 1
        labels[row], sizes[empty] = empty, 1
        misfit = np.minimum(misfit, squares(points - points[row]))
        moved.append(row)
    return np.array(moved, np.intp)


def settle(
    points: Array,
    centres: Array,
    weights: Array | None = None,
    rounds: int = MOST_ROUNDS,
    *,
    hurry: bool = True,
    watch: Callable[[Array, Partition], None] | None = None,
) -> Partition:
    """No cluster of the result is empty. Unless in a `hurry`, each round is exactly the textbook's.

    In each round, `watch` is given the centres that the points chose among, and then the clusters with their means.

    As in Hamerly's variant, a point is looked at again only once the centres have moved far enough
    to use up its lead: how much nearer its own centre was than any other.
    """
    k = len(centres)
    labels, first, second = nearest(points, centres)
    lead = np.sqrt(second) - np.sqrt(first)
    sums, mass = totals(points, labels, k, weights), np.bincount(labels, weights, k).astype(float)
    sizes, drift = np.bincount(labels, minlength=k), np.zeros(k)
    overshoot = 0.0
    for done in range(1, rounds + 1):
        if not sizes.all():
            lead[_fill_empty(points, centres, labels)] = -np.inf
            sums, mass = totals(points, labels, k, weights), np.bincount(labels, weights, k).astype(float)
            sizes = np.bincount(labels)
        previous, centres = centres, sums / mass[:, None]
        if watch:
            watch(previous, Partition(labels, centres))
        if done == rounds:
            break
        centres += overshoot * (centres - previous)
        steps = np.sqrt(squares(centres - previous))
        drift += steps + steps.max()
        unsure = np.flatnonzero(lead < drift.take(labels))
        new, first, second = nearest(points.take(unsure, 0), centres)
        lead[unsure] = np.sqrt(second) - np.sqrt(first) + drift[new]
        changed = new != labels[unsure]
        if not (overshoot or changed.any()):
            break
        overshoot = _OVERSHOOT if hurry and done >= _PLAIN_ROUNDS and changed.sum() > k else 0.0
        movers, new = unsure[changed], new[changed]
        moving, share = points[movers], None if weights is None else weights[movers]
        for sign, clusters in (-1, labels[movers]), (1, new):
            sums += sign * totals(moving, clusters, k, share)
            mass += sign * np.bincount(clusters, share, k)
            sizes += sign * np.bincount(clusters, minlength=k)
        labels[movers] = new
    return Partition(labels, centres)
