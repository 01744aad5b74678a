"""The top of a hierarchy, laid out for drawing, and drawn in text."""

from typing import NamedTuple

import numpy as np

from induce.cluster.agnes import Hierarchy
from induce.tables.table import Array
from induce.words import count


class Leaf(NamedTuple):
    node: int
    text: str
    cluster: int | None
    """None if it holds several."""


class Layout(NamedTuple):
    leaves: list[Leaf]
    forks: list[int]
    """The merges above the leaves, lowest first."""


def lay_out(hierarchy: Hierarchy, labels: Array, names: list[str], most_leaves: int) -> Layout:
    """Beyond `most_leaves`, a leaf stands for a whole branch. `names` has one for each row."""
    shown = min(most_leaves, hierarchy.rows)
    first_fork, root = 2 * hierarchy.rows - shown, 2 * hierarchy.rows - 2
    tops, leaves, waiting = hierarchy.tops(shown), [], [root]
    while waiting:
        if (node := waiting.pop()) >= first_fork:
            waiting += reversed(hierarchy.children(node))
            continue
        clusters = np.unique(labels[tops == node])
        text = names[node] if node < hierarchy.rows else count(hierarchy.size(node), "row")
        if len(clusters) == 1:
            leaves.append(Leaf(node, f"cluster {clusters[0] + 1}: {text}", int(clusters[0])))
        else:
            leaves.append(Leaf(node, f"{len(clusters):,} clusters: {text}", None))
    return Layout(leaves, list(range(first_fork, root + 1)))


def dendrogram_lines(hierarchy: Hierarchy, layout: Layout, width: int) -> list[str]:
    """A line for each leaf, with the root at the left, and a scale of heights beneath."""
    top = hierarchy.height(layout.forks[-1])
    canvas = [[" "] * width for _ in layout.leaves]
    place = {leaf.node: (line, width) for line, leaf in enumerate(layout.leaves)}
    for fork in layout.forks:
        upper, lower = (place[child] for child in hierarchy.children(fork))
        column = round((1 - hierarchy.height(fork) / (top or 1)) * (width - 1))
        # Merges too close to tell apart share a column, and so a stem.
        for line in range(upper[0] + 1, lower[0]):
            canvas[line][column] = {" ": "│", "└": "├"}.get(canvas[line][column], canvas[line][column])
        for (line, end), joint, shared in (upper, "┬", "┬"), (lower, "└", "├"):
            canvas[line][column:end] = "─" * (end - column)
            canvas[line][column] = shared if end == column else joint
        place[fork] = (upper[0], column)
    lines = [f"{''.join(cells)} {leaf.text}" for cells, leaf in zip(canvas, layout.leaves, strict=True)]
    half = width // 2
    return [*lines, f"{top:<{half}.4g}{top * (1 - half / (width - 1)):<{width - half - 1}.4g}0 (distance)"]
