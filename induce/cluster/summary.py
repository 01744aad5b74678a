"""What each cluster is like, in the table's own units."""

import math
from typing import NamedTuple

import numpy as np

from induce.cluster.geometry import inertia
from induce.cluster.methods import Clustering
from induce.cluster.points import Space
from induce.cluster.silhouette import Silhouettes
from induce.parallel import each
from induce.tables.features import tick_of
from induce.tables.table import Array, Column
from induce.values import Value, spell


class Typical(NamedTuple):
    """A column's mean within a cluster, or its commonest value. None if the column is blank throughout."""

    value: Value
    share: float | None = None
    """Of the rows that are not blank, those with the commonest value. Of all the rows, for a tick."""


class Summary(NamedTuple):
    sizes: list[int]
    centres: dict[str, list[Typical]]
    classes: list[Typical] | None
    inertia: float
    silhouette: float | None
    silhouettes: list[float | None]
    """None for a cluster that has no row in the sample."""


def _means(column: Column, labels: Array, sizes: Array) -> list[Typical]:
    numbers = column.data
    if (blanks := column.blanks()).any():
        numbers, labels = numbers[~blanks], labels[~blanks]
        sizes = np.bincount(labels, minlength=len(sizes))
    sums = np.bincount(labels, numbers, len(sizes))
    # Dividing first cannot overflow, but loses the last digit of a plain mean.
    means = (
        sums / sizes.clip(1) if np.isfinite(sums).all() else np.bincount(labels, numbers / sizes[labels], len(sizes))
    )
    return [Typical(mean if size else None) for mean, size in zip(means.tolist(), sizes, strict=True)]


def _modes(column: Column, labels: Array, k: int) -> list[Typical]:
    filled = ~column.blanks()
    pairs, counts = np.unique(labels[filled] * len(column.values) + column.data[filled], return_counts=True)
    clusters, codes = np.divmod(pairs, len(column.values))
    sizes, modes = np.bincount(clusters, counts), [Typical(None)] * k
    order = np.lexsort((-counts, clusters))
    for at in order[np.unique(clusters[order], return_index=True)[1]]:
        modes[clusters[at]] = Typical(column.values[codes[at]], float(counts[at] / sizes[clusters[at]]))
    return modes


def _centres(column: Column, labels: Array, sizes: Array) -> list[Typical]:
    if (tick := tick_of(column)) is not None:
        shares = np.bincount(labels, ~column.blanks()) / sizes
        return [Typical(tick if isinstance(tick, str) else spell(tick), share) for share in shares.tolist()]
    return _means(column, labels, sizes) if column.ordered else _modes(column, labels, len(sizes))


def summarise(space: Space, clustering: Clustering) -> Summary:
    table, labels, judged, k = space.table, clustering.labels, clustering.judged, clustering.k
    sizes = np.bincount(labels)
    centres = each(lambda column: _centres(column, labels, sizes), table.attributes, len(table))
    widths = Silhouettes(space.points[judged]).of(labels[judged])
    seen = np.bincount(labels[judged], minlength=k)
    measurable = np.count_nonzero(seen) > 1
    by_cluster = np.bincount(labels[judged], widths, k) / np.where(seen * measurable, seen, np.nan)
    return Summary(
        sizes.tolist(),
        {column.name: centre for column, centre in zip(table.attributes, centres, strict=True)},
        table.target and _modes(table.target, labels, k),
        inertia(space.points, labels),
        float(widths.mean()) if measurable else None,
        [None if math.isnan(width) else width for width in by_cluster.tolist()],
    )
