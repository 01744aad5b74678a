"""How much of each class a sample takes."""

import numpy as np

from induce.tables.table import Array

_SHARE_FOR_SMALL_CLASSES = 0.1
"""This share of a sample is split evenly among the classes as a floor, so that a rare class is kept whole."""


def class_shares(counts: Array, most_rows: int) -> Array:
    floor = most_rows * _SHARE_FOR_SMALL_CLASSES / len(counts)
    return np.asarray(np.minimum(1, np.maximum(most_rows / max(counts.sum(), 1), floor / np.maximum(counts, 1))))
