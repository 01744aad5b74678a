"""Single, average and complete linkage. Each gives a linkage matrix in the form that scipy does."""

import numpy as np

from induce.cluster.geometry import blocks, rounding, squares
from induce.learn.settings import Progress, unwatched
from induce.parallel import each
from induce.tables.table import Array

_MERGES_BETWEEN_REPORTS = 256


def in_order(merges: Array) -> Array:
    """The merges by height, renumbered to suit, and with their sizes."""
    rows = len(merges) + 1
    heights, sizes = [0.0] * rows, [1] * rows
    children = merges[:, :2].astype(np.intp)
    for (one, other), height in zip(children.tolist(), merges[:, 2].tolist(), strict=True):
        # Rounding must not put a merge before one that it depends on.
        heights.append(max(height, heights[one], heights[other]))
        sizes.append(sizes[one] + sizes[other])
    order = np.argsort(heights, kind="stable")
    linkage: Array = np.column_stack([np.sort(order.argsort()[children]), heights[rows:], sizes[rows:]])
    return linkage[order[rows:] - rows]


def _report(progress: Progress, left: int, rows: int) -> None:
    if not left % _MERGES_BETWEEN_REPORTS:
        progress(1 - (left / rows) ** 2)


def _spanning_tree(points: Array, progress: Progress) -> list[tuple[float, int, int]]:
    """Prim's algorithm. Each edge is its squared length and two rows."""
    rows = len(points)
    shifted = points - np.median(points[:: rows // 100 + 1], 0)
    # Shrunk by more than rounding can add, so that the product below is never above the true distance.
    lengths = squares(shifted) * (1 - rounding(points.shape[1]))
    factors = np.vstack([-2 * shifted.T, lengths, np.ones(rows)])
    own_factors = np.column_stack([shifted, np.ones(rows), lengths])
    # The first `left` places of these, and of `factors`, are for the rows that are not yet in the tree.
    outside, gaps, nearest = np.arange(rows), np.full(rows, np.inf), np.zeros(rows, np.intp)
    edges, newest = [], rows - 1
    for left in range(rows - 1, 0, -1):
        hopeful = np.flatnonzero(own_factors[newest] @ factors[:, :left] < gaps[:left])
        exact = squares(points[outside[hopeful]] - points[newest])
        nearer = exact < gaps[hopeful]
        gaps[hopeful[nearer]], nearest[hopeful[nearer]] = exact[nearer], newest
        place = gaps[:left].argmin()
        newest = int(outside[place])
        edges.append((float(gaps[place]), int(nearest[place]), newest))
        for array in outside, gaps, nearest, factors.T:
            array[place] = array[left - 1]
        _report(progress, left, rows)
    return edges


def single(points: Array, progress: Progress = unwatched) -> Array:
    """The merges are the edges of the shortest tree that spans the points, so no table of distances is needed."""
    rows = len(points)
    above, merges = list(range(2 * rows - 1)), []

    def top(node: int) -> int:
        while above[node] != node:
            above[node] = above[above[node]]
            node = above[node]
        return node

    for made, (square, one, other) in enumerate(sorted(_spanning_tree(points, progress)), rows):
        one, other = top(one), top(other)
        above[one] = above[other] = made
        merges.append((one, other, square**0.5))
    return in_order(np.array(merges))


def _pair_distances(points: Array) -> tuple[Array, Array]:
    """The distances, and where each row's begin: that from row i to a later row j is at `starts[i] + j`."""
    rows, columns = len(points), np.ascontiguousarray(points.T)
    distances, everyone = np.empty(rows * (rows - 1) // 2), np.arange(rows)
    starts = everyone * (2 * rows - everyone - 3) // 2 - 1

    def measure(part: slice) -> None:
        for row in range(part.start, part.stop):
            gaps = columns[:, row + 1 :] - columns[:, row, None]
            np.sqrt(squares(gaps.T), out=distances[starts[row] + row + 1 : starts[row] + rows])

    each(measure, blocks(rows, rows // 16 + 1), points.size)
    return distances, starts


def by_chain(points: Array, linkage: str, progress: Progress = unwatched) -> Array:
    """Average or complete linkage. Go from a cluster to its nearest until two are each other's, and merge those.

    A cluster's distances are kept in the place of one of its rows.
    """
    rows = len(points)
    distances, starts = _pair_distances(points)
    live, nodes, sizes = np.arange(rows), list(range(rows)), [1] * rows
    chain: list[int] = []
    merges = []

    def cells(row: int, among: Array) -> Array:
        """Where its distances from others are kept. `among` is sorted."""
        before = among.searchsorted(row)
        return np.concatenate([starts.take(among[:before]) + row, among[before:] + starts[row]])

    while len(live) > 1:
        chain = chain or [int(live[0])]
        one = chain[-1]
        others = live[live != one]
        from_one = distances.take(cells(one, others))
        nearest = from_one.argmin()
        # A tie goes to the way back, or the chain could run in a circle.
        if len(chain) == 1 or from_one[nearest] < from_one[back := others.searchsorted(chain[-2])]:
            chain.append(int(others[nearest]))
            continue
        other, rest = chain[-2], np.delete(others, back)
        del chain[-2:]
        merges.append((nodes[one], nodes[other], from_one[back]))
        from_one, kept = np.delete(from_one, back), cells(other, rest)
        from_other = distances.take(kept)
        sizes[other] += sizes[one]
        if linkage == "complete":
            distances[kept] = np.maximum(from_one, from_other)
        else:
            distances[kept] = from_other + (from_one - from_other) * (sizes[one] / sizes[other])
        live, nodes[other] = others, rows + len(merges) - 1
        _report(progress, len(live), rows)
    return in_order(np.array(merges))
