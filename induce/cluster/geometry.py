"""Distances between points, which are the rows of a float64 matrix."""

import numpy as np

from induce.parallel import each
from induce.tables.table import Array

CELLS_AT_ONCE = 1 << 17
"""A block of this many floats stays in a core's own cache."""


def blocks(rows: int, width: int) -> list[slice]:
    step = max(8, CELLS_AT_ONCE // width)
    return [slice(start, min(start + step, rows)) for start in range(0, rows, step)]


def squares(vectors: Array) -> Array:
    lengths: Array = np.einsum("...i,...i->...", vectors, vectors)
    return lengths


def rounding(width: int) -> float:
    """|x|² + |y|² - 2xy is fast, but may miss |x - y|² by this share of |x|² + |y|²."""
    return (width + 8) * 4.5e-16


def errors(points: Array, centres: Array, labels: Array) -> Array:
    """Each point's squared distance from its own centre."""
    parts = each(lambda rows: squares(points[rows] - centres[labels[rows]]), blocks(*points.shape), len(points))
    return np.concatenate(parts)


def totals(points: Array, labels: Array, k: int, weights: Array | None = None) -> Array:
    """The sum of the points of each cluster."""

    def of(rows: slice) -> Array:
        block = points[rows]
        shares = np.zeros((k, len(block)))
        shares[labels[rows], np.arange(len(block))] = 1 if weights is None else weights[rows]
        sums: Array = shares @ block
        return sums

    return sum(each(of, blocks(len(points), k), len(points)), np.zeros((k, points.shape[1])))


def inertia(points: Array, labels: Array) -> float:
    """The sum of the squared distances from the clusters' means."""
    sizes = np.bincount(labels)
    return float(errors(points, totals(points, labels, len(sizes)) / sizes[:, None], labels).sum())


def nearest(points: Array, centres: Array) -> tuple[Array, Array, Array]:
    """Each point's nearest centre, and its squared distances from that and from the next nearest."""
    labels, first, second = np.empty(len(points), np.intp), np.empty(len(points)), np.empty(len(points))
    doubled, sizes = -2 * centres.T, squares(centres)

    def rank(scores: Array, rows: slice | Array) -> None:
        starts, cells = np.arange(0, scores.size, len(centres)), scores.reshape(-1)
        labels[rows] = best = scores.argmin(1)
        first[rows] = cells[best + starts]
        cells[best + starts] = np.inf
        second[rows] = cells[scores.argmin(1) + starts]

    def place(rows: slice) -> None:
        scores, lengths = points[rows] @ doubled, squares(points[rows])
        scores += sizes
        rank(scores, rows)
        first[rows] += lengths
        second[rows] += lengths
        close_call = second[rows] - first[rows] < 8 * rounding(points.shape[1]) * (lengths + first[rows])
        if len(doubtful := np.flatnonzero(close_call) + rows.start):
            for part in blocks(len(doubtful), centres.size):
                rank(squares(points[doubtful[part], None] - centres), doubtful[part])

    each(place, blocks(len(points), max(centres.shape)), len(points))
    return labels, first.clip(0, out=first), second.clip(0, out=second)


def distinct(points: Array) -> tuple[Array, Array]:
    """Where each different point first appears, and which of those each point is."""
    # Adding zero turns -0 into 0, so that equal rows have equal bytes.
    keys = np.ascontiguousarray(points + 0.0).view(f"V{8 * points.shape[1]}")[:, 0]
    _, firsts, which = np.unique(keys, return_index=True, return_inverse=True)
    return firsts, which


def count_distinct(points: Array, enough: int) -> int:
    """How many different points there are, up to `enough`. The first few rows usually settle it."""
    if len(distinct(points[: 20 * enough])[0]) >= enough:
        return enough
    return min(enough, len(distinct(points)[0]))


def sample_rows(rows: int, most: int, rng: np.random.Generator) -> Array:
    return np.arange(rows) if rows <= most else np.sort(rng.choice(rows, most, replace=False))


def numbered(labels: Array) -> Array:
    """The same clusters from 0, largest first; of two equally large, that with the earlier row."""
    sizes = np.bincount(labels)
    first_row = np.full(len(sizes), len(labels))
    np.minimum.at(first_row, labels, np.arange(len(labels)))
    numbers: Array = np.lexsort((first_row, -sizes)).argsort()[labels]
    return numbers
