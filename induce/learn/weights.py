"""What the weights of a table's rows say about how much evidence there is."""

import math
from dataclasses import replace

import numpy as np

from induce.tables.table import EXACT_BELOW_ROWS, Array, Table

_FINEST_WEIGHT = 2**24
_LIGHTEST_MEAN = 0.2
"""A risk is smoothed with the weight of two rows, which would swamp rows much lighter than this."""


def row_weights(table: Table) -> Array:
    return np.ones(len(table)) if table.weights is None else table.weights


def class_sizes(table: Table) -> Array:
    return np.bincount(table.classes.data, table.weights, len(table.classes.values))


def whole_weights(table: Table) -> Array:
    """In the same proportions, as whole numbers, whose sums and differences are exact."""
    weights = row_weights(table)
    if (weights == np.round(weights)).all() and weights.max() <= _FINEST_WEIGHT:
        return weights
    return np.asarray(np.ceil(weights / weights.max() * _FINEST_WEIGHT))


def scale_for(mean_weight: float) -> float:
    """The power of ten that very small weights, such as shares that add up to 1, are multiplied by."""
    return 1 if mean_weight >= _LIGHTEST_MEAN else 10.0 ** math.ceil(math.log10(_LIGHTEST_MEAN / mean_weight))


def on_scale_of_rows(table: Table) -> Table:
    if table.weights is None or (scale := scale_for(float(table.weights.mean()))) == 1:
        return table
    return replace(table, weights=table.weights * scale)


def _is_cross_tabulation(table: Table) -> bool:
    """Whether the rows fill much of the space of their values, as they do when each stands for all such cases."""
    columns = [column for column in table.attributes if not column.set_aside]
    return sum(math.log(len(np.unique(column.data))) for column in columns) <= math.log(2 * len(table))


def _follow_from_class(table: Table, weights: Array) -> bool:
    """Such weights say what a class matters. Taken for copies, its rows would vouch for their own noise."""
    if table.target is None or table.target.ordered or len(table) < EXACT_BELOW_ROWS:
        return False
    of_class = np.zeros(len(table.target.values))
    of_class[table.target.data] = weights
    return bool((of_class[table.target.data] == weights).all())


def weights_are_counts(table: Table) -> bool:
    """Whether each row stands for so many cases that were seen, and not for an importance or a population."""
    weights = table.weights
    if weights is None or (weights != np.round(weights)).any():
        return False
    return (bool(weights.min() == 1) and not _follow_from_class(table, weights)) or _is_cross_tabulation(table)


def cases_seen(table: Table) -> float:
    return float(row_weights(table).sum()) if weights_are_counts(table) else len(table)


def with_counts_written_out(table: Table, most_rows: int) -> Table:
    """A row for each case that was seen, or fewer and heavier rows where that would make over `most_rows`."""
    if table.weights is None or not weights_are_counts(table):
        return table
    copies = np.ceil(table.weights * min(1, most_rows / table.weights.sum())).astype(int)
    return replace(table.take(np.arange(len(table)).repeat(copies)), weights=(table.weights / copies).repeat(copies))
