"""Rousseeuw's silhouette, and choosing the number of clusters by it."""

from collections.abc import Iterable

import numpy as np

from induce.cluster.geometry import squares
from induce.tables.table import Array

SAMPLE_ROWS = 2000
WEAK = 0.25
"""At or below this, Kaufman and Rousseeuw find no substantial structure."""
_PATIENCE = 8


class Silhouettes:
    """Judges any number of groupings of the same few points."""

    def __init__(self, points: Array) -> None:
        shifted = points - np.median(points, 0)
        lengths = squares(shifted)
        apart = shifted @ (-2 * shifted.T)
        apart += lengths
        apart += lengths[:, None]
        np.fill_diagonal(apart, 0)
        self._distances = np.sqrt(apart.clip(0, out=apart), out=apart)

    def of(self, labels: Array) -> Array:
        """For each point, from 1 if it is far nearer its own cluster than the next, to -1. A lone point has 0."""
        _, labels, sizes = np.unique(labels, return_inverse=True, return_counts=True)
        if len(sizes) < 2:
            return np.zeros(len(labels))
        members = labels[:, None] == np.arange(len(sizes))
        sums = self._distances @ members.astype(float)
        inside = sums[members] / np.maximum(sizes - 1, 1)[labels]
        outside = np.where(members, np.inf, sums / sizes).min(1)
        larger = np.maximum(inside, outside)
        scored = (larger > 0) & (sizes[labels] > 1)
        widths: Array = np.divide(outside - inside, larger, out=np.zeros(len(labels)), where=scored)
        return widths


def best_k(scores: dict[int, float]) -> int:
    return max(scores, key=scores.__getitem__)


def score_each_k(points: Array, groupings: Iterable[tuple[int, Array]]) -> dict[int, float]:
    """The mean silhouette for each k in turn, until several in a row have not beaten the best."""
    judge, scores = Silhouettes(points), {}
    for k, labels in groupings:
        scores[k] = float(judge.of(labels).mean())
        if k >= best_k(scores) + _PATIENCE:
            break
    return scores
