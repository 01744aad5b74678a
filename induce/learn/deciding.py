"""From a group's counts to its probabilities, and from those to its conclusion."""

import numpy as np

from induce.learn.settings import Settings
from induce.learn.weights import class_sizes
from induce.tables.table import Array, Table


def class_costs(table: Table, settings: Settings) -> Array:
    """What it costs to get a row of each class wrong. The best conclusion has the greatest cost x probability."""
    if settings.balance:
        sizes = class_sizes(table)
        return np.asarray(np.divide(sizes.mean(), sizes, out=np.zeros(len(sizes)), where=sizes > 0))
    costs = np.ones(len(table.classes.values))
    if settings.miss_cost is not None:
        costs[table.classes.values.index(str(settings.risk))] = settings.miss_cost
    return costs


def probabilities(counts: Array) -> Array:
    """For each row of counts by class, the probabilities, smoothed as the engine smooths a risk."""
    # Loaded here because an exact tree, which has no risks, should not wait for the engine.
    from induce.engine.compiling.classes import PRIOR_ROWS

    average = (counts.sum(0) + 1) / (counts.sum() + counts.shape[1])
    return np.asarray((counts + PRIOR_ROWS * average) / (counts.sum(1, keepdims=True) + PRIOR_ROWS))


def conclusions(counts: Array, table: Table, settings: Settings) -> list[str]:
    """The cheapest class for each row of counts."""
    best = (probabilities(counts) * class_costs(table, settings)).argmax(1)
    return [table.classes.values[label] for label in best]
