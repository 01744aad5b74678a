"""Finding the rows that are alike, so that what is worked out in Python is worked out once for each kind."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from induce.tables.table import Array

_LARGEST_KEY = 1 << 62
_SMALL_KEY = 1 << 20
"""Keys below this are grouped by a lookup, without sorting."""
_KEYS_A_ROW = 64
"""With more keys than this for each row, clearing the lookup costs more than sorting."""


class Groups(NamedTuple):
    members: Array
    """One row of each group."""
    which: Array
    """Each row's group."""


def _by_key(keys: Array, size: int) -> Groups:
    if size > min(_SMALL_KEY, _KEYS_A_ROW * len(keys)):
        _, members, which = np.unique(keys, return_index=True, return_inverse=True)
        return Groups(members, which)
    member = np.full(size, -1)
    member[keys] = np.arange(len(keys))
    present = member >= 0
    return Groups(member[present], (np.cumsum(present) - 1)[keys])


def group_rows(columns: Iterable[Array], count: int) -> Groups:
    """Rows are alike if they are equal in every column. A column of integers must have none below -1."""
    if count < 2:
        return Groups(np.arange(count), np.arange(count))
    keys, size = np.zeros(count, np.int64), 1
    for column in columns:
        if column.dtype.kind == "f" or int(column.max()) >= _SMALL_KEY:
            column = np.unique(column, return_inverse=True)[1]
        span = int(column.max()) + 2
        if size * span >= _LARGEST_KEY:
            members, keys = _by_key(keys, size)
            size = len(members)
        keys, size = keys * span + (column.astype(np.int64) + 1), size * span
    return _by_key(keys, size)
