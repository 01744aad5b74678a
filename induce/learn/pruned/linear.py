"""A ridge regression on the grid, which sees the many small effects that a forest of few rows misses."""

import numpy as np

from induce.learn import tuning
from induce.learn.grid import BLANK_SLOT, FIRST_VALUE, Grid
from induce.tables.table import Array

_TINY = 1e-9


def suits_regression(grid: Grid, label_count: int) -> bool:
    features = np.where(grid.ordered, 1, grid.sizes - FIRST_VALUE).sum()
    return bool(features <= tuning.MOST_FEATURES and label_count <= tuning.MOST_LINEAR_LABELS)


def _features(grid: Grid, slots: Array) -> Array:
    """A row for each number's rank, and for whether a cell is blank or each symbol. A column for each case."""
    parts = []
    for ordered, size, real, own in zip(grid.ordered, grid.sizes, grid.slots, slots, strict=True):
        counts = np.bincount(real, minlength=size)
        parts.append(own == np.flatnonzero(counts[: BLANK_SLOT + 1] if ordered else counts)[:, None])
        if ordered:
            counts[BLANK_SLOT] = 0
            ranks = (counts.cumsum() - counts / 2) / max(counts.sum(), 1)
            ranks[BLANK_SLOT] = 0.5
            parts.append(tuning.RANK_SPAN * ranks.take(own))
    return np.vstack(parts, dtype=float)


def _softmax(scores: Array) -> Array:
    odds = np.exp(scores - scores.max(0))
    return np.asarray(odds / odds.sum(0))


def _calibrated(scores: Array, truth: Array, weights: Array) -> Array:
    """Least squares draws the boundaries, and a logistic curve through its scores makes probabilities of them."""
    known = scores[:, : len(weights)]
    offsets, slope = np.log(truth @ weights + _TINY)[:, None], 0.0
    for _ in range(tuning.CALIBRATION_STEPS):
        chances = _softmax(offsets + slope * known)
        apart = known - (chances * known).sum(0)
        curvature = (chances * apart**2).sum(0) @ weights + tuning.SLOPE_RIDGE
        pull = ((truth - chances) * known).sum(0) @ weights - tuning.SLOPE_RIDGE * slope
        slope = max(0.0, slope + pull / curvature)
        chances = _softmax(offsets + slope * known)
        # Raising one label's offset lowers the others' chances, so each takes half of Newton's step.
        offsets = offsets + ((truth - chances) @ weights / (2 * (chances * (1 - chances)) @ weights + 1))[:, None]
    return _softmax(offsets + slope * scores)


def linear_votes(grid: Grid, truth: Array, weights: Array, extra: Array) -> Array:
    """As `forest_votes`: each real row is judged by the fit that leaves it out, which needs no refitting."""
    count, total = len(grid), weights.sum()
    features = _features(grid, np.hstack([grid.slots, extra]))
    features -= (features[:, :count] @ weights / total)[:, None]
    real, target = features[:, :count], truth - (truth @ weights / total)[:, None]
    spreads, axes = np.linalg.eigh(real * weights @ real.T)
    turned = axes.T @ real
    pull, squares = target * weights @ turned.T, turned**2

    def misses(ridge: float) -> Array:
        leverage = weights * (1 / (spreads + ridge) @ squares + 1 / total)
        return np.asarray((target - pull / (spreads + ridge) @ turned) / np.maximum(1 - leverage, _TINY))

    ridge = min(tuning.RIDGES, key=lambda ridge: float((misses(ridge) ** 2).sum(0) @ weights))
    scores = np.hstack([target - misses(ridge), pull / (spreads + ridge) @ axes.T @ features[:, count:]])
    return _calibrated(scores, truth, weights)
