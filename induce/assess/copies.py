"""Rows that are copies of one case. Parted between folds, they would vouch for each other.

Rows also repeat by chance, and then new rows will repeat them too, so those are rightly parted. Two things tell a
copy. Its values are too rare to have met twice. And it stands alone: chance that makes equal rows also makes rows that
differ in a single column, even where the columns hang together, and copying does not.
"""

import numpy as np

from induce.engine.batch.grouping import group_rows
from induce.tables.table import Array, Table

_FEW_TWINS = 0.5
"""A row is rare if, with its columns shuffled apart, the table would hold fewer than this many like it."""
_FEWEST_COPIED = 5
"""Fewer repeated rows than this may be coincidences, and change no figure much."""
_AS_OFTEN = 0.5
"""Rows were copied if lone ones repeat at least this often for each time that those with a neighbour do."""
_MOSTLY_LONE = 0.75
"""So they were if this share of the rows that repeat are lone ones."""


def _codes(table: Table) -> list[Array]:
    """For each column that a learner may use, and then the class. A row number hides no copy."""
    columns = [*(column for column in table.attributes if not column.set_aside), *filter(None, [table.target])]
    return [np.unique(it.data, return_inverse=True)[1] if it.ordered else it.data + 1 for it in columns]


def _are_rare(distinct: list[Array], rows: int) -> Array:
    logs = np.full(len(distinct[0]), np.log(rows))
    for codes in distinct[:-1]:
        logs += np.log(np.bincount(codes)[codes] / len(codes))
    return np.asarray(logs < np.log(_FEW_TWINS))


def _have_neighbours(distinct: list[Array]) -> Array:
    """Whether another row differs in just one column. A row's key is a sum of random numbers, one for each cell."""
    rng = np.random.default_rng(0)
    parts = [rng.integers(0, 1 << 64, codes.max() + 1, np.uint64) for codes in distinct]
    keys, found = np.zeros(len(distinct[0]), np.uint64), np.zeros(len(distinct[0]), bool)
    for part, codes in zip(parts, distinct, strict=True):
        keys += part[codes]
    for part, codes in zip(parts, distinct, strict=True):
        _, which, sizes = np.unique(keys - part[codes], return_inverse=True, return_counts=True)
        found |= sizes[which] > 1
    return found


def case_lines(table: Table) -> Array:
    """Each row's line, or for a copy the line of the row that it copies."""
    columns = _codes(table)
    members, which = group_rows(columns, len(table))
    repeated = np.bincount(which) > 1
    if repeated.sum() < _FEWEST_COPIED:
        return table.lines
    distinct = [codes[members] for codes in columns]
    rare, crowded = _are_rare(distinct, len(table)), _have_neighbours(distinct)
    lone, others = repeated[rare & ~crowded], repeated[rare & crowded]
    as_often = lone.sum() * len(others) >= _AS_OFTEN * others.sum() * len(lone)
    if lone.sum() < _FEWEST_COPIED or not (as_often or lone.sum() >= _MOSTLY_LONE * repeated[rare].sum()):
        return table.lines
    firsts = np.full(len(members), table.lines.max())
    np.minimum.at(firsts, which, table.lines)
    return np.where(rare[which], firsts[which], table.lines)


def is_tabulation(table: Table) -> bool:
    """Whether each row is a different mix of common values, as when a weight counts the cases that had that mix."""
    columns = _codes(table)
    all_differ = len(group_rows(columns, len(table)).members) == len(table)
    return all_differ and len(columns) > 2 and bool(_are_rare(columns, len(table)).mean() < 1 / 2)
