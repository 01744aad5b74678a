"""What follows from putting rows in the order of their forecasts. Equal forecasts are never told apart."""

from typing import NamedTuple

import numpy as np

from induce.tables.table import Array

_BAND_ENDS = (0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)
"""As shares of the rows. The top is cut finer, since that is where a rare outcome lies."""
_FEWEST_IN_A_BAND = 20
"""A mean of fewer rows is mostly noise, and comes close to showing a single case."""


class Band(NamedTuple):
    """Rows with much the same forecast."""

    rows: float
    predicted: float
    actual: float


def placements(chances: Array, events: Array, weights: Array, folds: Array) -> tuple[Array, Array]:
    """For each row, the weight of its rivals that it is rightly ordered with, and of all its rivals.

    Its rivals are the rows of its fold with the other outcome. A tie counts half, and a NaN has no rivals.
    """
    ahead, rivals = np.zeros((2, len(chances)))
    order = np.flatnonzero(~np.isnan(chances))
    order = order[folds[order].argsort(kind="stable")]
    for rows in np.split(order, np.flatnonzero(np.diff(folds[order])) + 1):
        levels, level = np.unique(chances[rows], return_inverse=True)
        is_event = events[rows]
        of_events, of_others = (np.bincount(level, weights[rows] * it, len(levels)) for it in (is_event, ~is_event))
        others_below = of_others.cumsum() - of_others / 2
        events_above = of_events.sum() - of_events.cumsum() + of_events / 2
        ahead[rows] = np.where(is_event, others_below[level], events_above[level])
        rivals[rows] = np.where(is_event, of_others.sum(), of_events.sum())
    return ahead, rivals


def _running_totals(forecasts: Array, *figures: Array) -> list[Array]:
    """From the highest forecast down, starting with 0."""
    level = np.unique(-forecasts, return_inverse=True)[1]
    return [np.append(0, np.bincount(level, figure).cumsum()) for figure in figures]


def bands(forecasts: Array, outcomes: Array, weights: Array, counted: bool = False) -> list[Band]:
    """From the highest forecast down. If the weights are `counted`, each stands for so many rows."""
    counts = weights if counted else np.ones(len(weights))
    if counts.sum() < _FEWEST_IN_A_BAND:
        return []
    rows, *totals = _running_totals(forecasts, counts, weights, weights * forecasts, weights * outcomes)
    ends = [0]
    for share in _BAND_ENDS:
        end = int(np.abs(totals[0] - share * totals[0][-1]).argmin())
        if min(rows[end] - rows[ends[-1]], rows[-1] - rows[end]) >= _FEWEST_IN_A_BAND:
            ends.append(end)
    sizes, said, came = (np.diff(total[[*ends, -1]]).tolist() for total in totals)
    return [Band(size, a / size, b / size) for size, a, b in zip(sizes, said, came, strict=True) if size > 0]


def found_among(shares: Array, forecasts: Array, outcomes: Array, weights: Array) -> Array:
    taken, found = _running_totals(forecasts, weights, weights * outcomes)
    return np.asarray(np.interp(shares, taken / taken[-1], found / found[-1]))
