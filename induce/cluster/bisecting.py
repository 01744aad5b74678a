"""Bisecting k-means: split one cluster at a time in two."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from induce.cluster.geometry import count_distinct, squares, totals
from induce.cluster.kmeans import two_means
from induce.cluster.lloyd import settle
from induce.tables.table import Array

_RESTARTS = 5


class _Split(NamedTuple):
    gain: float
    """How much the inertia would fall; negative if the points are all the same."""
    rows: Array
    leaves: Array


def _best_split(points: Array, rows: Array, rng: np.random.Generator, restarts: int) -> _Split:
    members = points[rows]
    if count_distinct(members, 2) < 2:
        return _Split(-1, rows, np.zeros(len(rows), bool))
    halves, (one, other) = two_means(members, rng, restarts)
    return _Split(float(np.bincount(halves).prod() / len(rows) * squares(one - other)), rows, halves == 1)


def bisections(points: Array, rng: np.random.Generator, restarts: int | None = None) -> Iterator[Array]:
    """The labels for 1, 2, 3... clusters. Each step makes the split that lowers the inertia most."""
    labels = np.zeros(len(points), np.intp)
    yield labels
    splits = [_best_split(points, np.arange(len(points)), rng, restarts or _RESTARTS)]
    while (best := max(splits, key=lambda split: split.gain)).gain >= 0:
        leaving, staying = best.rows[best.leaves], best.rows[~best.leaves]
        labels = labels.copy()
        labels[leaving] = len(splits)
        yield labels
        splits = [split for split in splits if split is not best]
        splits += [_best_split(points, rows, rng, restarts or _RESTARTS) for rows in (staying, leaving)]


def refined(points: Array, labels: Array) -> Array:
    """An early split can cut through a cluster. Letting all the points settle mends that."""
    sizes = np.bincount(labels)
    return settle(points, totals(points, labels, len(sizes)) / sizes[:, None]).labels
