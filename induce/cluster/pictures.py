"""Pictures of clusters: a scatter, and a dendrogram."""

import numpy as np

from induce.cluster.agnes import Hierarchy
from induce.cluster.dendrogram import Layout
from induce.cluster.geometry import sample_rows, totals
from induce.cluster.points import Space
from induce.pictures import drawing
from induce.tables.table import Array
from induce.values import Kind
from induce.words import count, printable

_MOST_DOTS = 5000
_MOST_IN_LEGEND = 20
_MOST_NUMBERED = 100
_MARKERS = "os^Dv"


def _plane(space: Space, labels: Array, rows: Array) -> tuple[Array, list[str]]:
    """Two coordinates for each of the rows, and their names."""
    columns = space.table.attributes
    if len(columns) <= 2 and all(column.kind is Kind.NUMBER for column in columns):
        axes = {printable(it.name): np.nan_to_num(it.data[rows], nan=float(np.nanmean(it.data))) for it in columns}
    else:
        centred = space.points[rows] - space.points[rows].mean(0)
        _, strengths, directions = np.linalg.svd(centred, full_matrices=False)
        shares, axes = strengths**2 / ((strengths**2).sum() or 1), {}
        for at, direction in enumerate(directions[:2]):
            leading = direction[abs(direction).argmax()]
            name = f"principal component {at + 1} ({shares[at]:.0%} of the variance)"
            axes[name] = centred @ direction * np.sign(leading)
    if len(axes) == 1:
        axes["cluster number"] = labels[rows] + 1.0
    return np.column_stack(list(axes.values())), list(axes)


def draw_scatter(path: str, space: Space, labels: Array, method: str) -> None:
    sizes = np.bincount(labels)
    # Each cluster's first row joins the sample, so that none goes unseen.
    sample = sample_rows(len(labels), _MOST_DOTS, np.random.default_rng(0))
    rows = np.union1d(sample, np.unique(labels, return_index=True)[1])
    places, names = _plane(space, labels, rows)
    middles = totals(places, labels[rows], len(sizes)) / np.bincount(labels[rows])[:, None]
    with drawing(path, 8, 6) as figure:
        axes = figure.subplots()
        for cluster, size in enumerate(sizes):
            axes.scatter(
                places[labels[rows] == cluster, 0],
                places[labels[rows] == cluster, 1],
                s=24 if len(rows) < 1000 else 8,
                color=f"C{cluster % 10}",
                marker=_MARKERS[cluster // 10 % len(_MARKERS)],
                alpha=0.7,
                linewidths=0,
                label=f"{cluster + 1}: {count(size, 'row')}",
            )
            if cluster < _MOST_NUMBERED:
                badge = {"boxstyle": "circle", "facecolor": "white", "alpha": 0.8}
                axes.annotate(str(cluster + 1), tuple(middles[cluster]), ha="center", va="center", bbox=badge)
        shown = f", {len(rows):,} of {len(labels):,} rows shown" if len(rows) < len(labels) else ""
        axes.set(xlabel=names[0], ylabel=names[1], title=f"{count(len(sizes), 'cluster')} by {method}{shown}")
        if len(sizes) <= _MOST_IN_LEGEND:
            figure.legend(loc="outside right upper", title="cluster")


def draw_dendrogram(path: str, hierarchy: Hierarchy, layout: Layout, method: str) -> None:
    place = {leaf.node: (float(line), 0.0, leaf.cluster) for line, leaf in enumerate(layout.leaves)}
    with drawing(path, 9, max(3, 1 + 0.18 * len(layout.leaves))) as figure:
        axes = figure.subplots()
        for fork in layout.forks:
            ends, height = [place[child] for child in hierarchy.children(fork)], hierarchy.height(fork)
            (upper, _, one), (lower, _, other) = ends
            middle = (upper + lower) / 2
            for line, start, cluster in ends:
                colour = "0.4" if cluster is None else f"C{cluster % 10}"
                axes.plot([start, height, height], [line, line, middle], color=colour)
            place[fork] = (middle, height, one if one == other else None)
        axes.set_yticks(range(len(layout.leaves)), [leaf.text for leaf in layout.leaves], fontsize=8)
        axes.set(xlabel="distance", title=f"Dendrogram by {method}", ylim=(len(layout.leaves), -1), xlim=(0, None))
