"""Ward's linkage in linear memory.

Two clusters that are each other's nearest will be merged whatever happens elsewhere, and no merge brings a
cluster nearer to a third. So all such pairs are merged at once, and only clusters that lost their nearest
look for another. That makes the search a few large matrix products, where the usual chain algorithm
measures one distance at a time.
"""

import numpy as np

from induce.cluster.geometry import blocks, distinct, rounding, squares
from induce.cluster.linkages import in_order
from induce.learn.settings import Progress, unwatched
from induce.parallel import each
from induce.tables.table import Array

_WORTH_THREADS = 100
"""A search through this many clusters is as much work as `each` expects of a row."""


def _nearest(centres: Array, sizes: Array, nodes: Array, asking: Array) -> tuple[Array, Array]:
    """For each cluster in `asking`, the one whose merge with it adds the least inertia, and how much."""
    shifted = centres - np.median(centres[:: len(centres) // 100 + 1], 0)
    # Shrunk by more than rounding can add, so that the product below is never above the true distance.
    lengths, ones = squares(shifted) * (1 - rounding(centres.shape[1])), np.ones(len(centres))
    left = np.column_stack([shifted[asking], lengths[asking], ones[asking]])
    right = np.vstack([-2 * shifted.T, ones, lengths])
    lightness = 1 / sizes

    def cost(one: Array, other: Array) -> Array:
        added: Array = squares(centres[one] - centres[other]) / (lightness[one] + lightness[other])
        return added

    def search(part: slice) -> Array:
        own = asking[part]
        at = np.arange(len(own))
        bounds = left[part] @ right
        bounds /= lightness[own[0]] + lightness if sizes[own[0]] == sizes[own[-1]] else lightness[own, None] + lightness
        bounds[at, own] = np.inf
        best: Array = bounds.argmin(1)
        least = cost(own, best)
        bounds[at, best] = np.inf
        for row in np.flatnonzero(bounds.min(1) <= least):
            rivals = np.append(np.flatnonzero(bounds[row] <= least[row]), best[row])
            # Ties go by a key that both sides agree on, and that pairs off evenly spaced points in one round.
            best[row] = rivals[np.lexsort((nodes[rivals] ^ nodes[own[row]], cost(own[row], rivals)))[0]]
        return best

    parts = blocks(len(asking), len(centres) // 4 + 1)
    found = np.concatenate(each(search, parts, len(asking) * len(centres) // _WORTH_THREADS))
    return found, cost(asking, found)


def _twins(firsts: Array, which: Array) -> tuple[Array, Array]:
    """Merges of height 0 that join equal points, and the node that each group of them ends as."""
    nodes, merges = firsts.tolist(), []
    repeats = np.setdiff1d(np.arange(len(which)), firsts)
    for node, (row, group) in enumerate(zip(repeats.tolist(), which[repeats].tolist(), strict=True), len(which)):
        merges.append((nodes[group], row, 0.0))
        nodes[group] = node
    return np.array(merges, float).reshape(-1, 3), np.array(nodes)


def ward(points: Array, progress: Progress = unwatched) -> Array:
    """The linkage matrix, in the form that scipy gives it."""
    firsts, which = distinct(points)
    twins, nodes = _twins(firsts, which)
    merges, next_node = [twins], len(points) + len(twins)
    centres, sizes = points[firsts], np.bincount(which).astype(float)
    partner, costs = np.full(len(nodes), -1), np.zeros(len(nodes))
    while len(nodes) > 1:
        asking = np.flatnonzero(partner < 0)
        asking = asking[sizes[asking].argsort(kind="stable")]
        if len(asking):
            partner[asking], costs[asking] = _nearest(centres, sizes, nodes, asking)
        everyone = np.arange(len(nodes))
        ones = np.flatnonzero((partner[partner] == everyone) & (everyone < partner))
        if not len(ones):
            # Tied clusters can point round in a ring. The cheapest merge of all is right in any case.
            ones = costs.argmin(0, keepdims=True)
        others = partner[ones]
        merges.append(np.column_stack([nodes[ones], nodes[others], np.sqrt(2 * costs[ones])]))
        sizes[ones] += sizes[others]
        centres[ones] += (centres[others] - centres[ones]) * (sizes[others] / sizes[ones])[:, None]
        nodes[ones] = np.arange(next_node, next_node := next_node + len(ones))
        kept = np.delete(everyone, others)
        position = np.full(len(nodes), -1)
        position[kept] = np.arange(len(kept))
        position[ones] = -1
        centres, sizes, nodes, costs = centres[kept], sizes[kept], nodes[kept], costs[kept]
        partner = position[partner[kept]]
        progress(1 - (len(nodes) / len(firsts)) ** 2)
    return in_order(np.vstack(merges))
