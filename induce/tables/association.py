"""Whether a grouping of rows says anything about their class."""

import math

import numpy as np

from induce.tables.table import Array


def cross_table(groups: Array, labels: Array, group_count: int, label_count: int) -> Array:
    cells = np.bincount(groups.astype(np.intp) * label_count + labels, minlength=group_count * label_count)
    return cells.reshape(group_count, label_count)


def deviances(counts: Array) -> Array:
    """Each group's share of the G statistic: how far its classes are from those of all the rows."""
    expected = np.outer(counts.sum(1), counts.sum(0)) / max(counts.sum(), 1)
    ratio = np.divide(counts, expected, out=np.ones(counts.shape), where=counts > 0)
    shares: Array = 2 * (counts * np.log(ratio)).sum(1)
    return shares


def chi_square_tail(statistic: float, freedom: int) -> float:
    """Wilson and Hilferty's approximation, which is ample for a yes or no."""
    if freedom < 1 or statistic <= 0:
        return 1.0
    spread = 2 / (9 * freedom)
    return math.erfc(((statistic / freedom) ** (1 / 3) - 1 + spread) / math.sqrt(2 * spread)) / 2


def chance_of(counts: Array) -> float:
    """The probability of groups this different if they had nothing to do with the class."""
    freedom = (np.count_nonzero(counts.sum(1)) - 1) * (np.count_nonzero(counts.sum(0)) - 1)
    return chi_square_tail(float(deviances(counts).sum()), int(freedom))
