"""What is in a table, before anything is learned from it."""

import math
from typing import NamedTuple

import numpy as np

from induce.learn.grid import FIRST_VALUE, Scale, disorder
from induce.parallel import each
from induce.tables.association import cross_table
from induce.tables.table import Array, Column, Table

_MOST_COUNTS = 20_000_000
_MOST_COMPARISONS = 1_000_000_000


class ColumnProfile(NamedTuple):
    column: Column
    distinct: int
    blanks: int
    gain: float | None
    """In bits: of a branch for each symbol, or of the best threshold. Blanks are a branch too."""


class Profile(NamedTuple):
    columns: list[ColumnProfile]
    duplicates: Array
    """The rows that repeat an earlier row, identifiers aside."""
    contradictions: list[Array]
    """Groups of rows that are alike but for their class."""


def _gain(scale: Scale, slots: Array, classes: Column | None) -> float | None:
    if classes is None or scale.size * len(classes.values) > _MOST_COUNTS:
        return None
    counts = cross_table(classes.data, slots, len(classes.values), scale.size).astype(float)
    left = disorder(counts).sum()
    if scale.column.ordered:
        below = counts[:, FIRST_VALUE:].cumsum(1)
        left = disorder(counts[:, :1])[0] + (disorder(below) + disorder(below[:, -1:] - below)).min()
    return max(0.0, float(disorder(counts.sum(1, keepdims=True))[0] - left) / len(slots) / math.log(2))


def _clashes_through_stars(slots: list[tuple[Column, Array]], case: Array, labels: Array) -> list[Array]:
    """Each row that has a `*`, with the different rows of another class that cover some case of its own."""
    starred = np.zeros(len(case), bool)
    for column, _ in slots:
        starred |= False if column.stars is None else column.stars
    groups = []
    unvisited = np.ones(len(case), bool)
    for row in np.flatnonzero(starred)[: _MOST_COMPARISONS // max(1, len(case) * len(slots))]:
        unvisited[row] = False
        rivals = unvisited & (labels != labels[row]) & (case != case[row])
        for column, values in slots:
            if column.stars is None:
                rivals &= values == values[row]
            elif not column.stars[row]:
                rivals &= (values == values[row]) | column.stars
        if rivals.any():
            groups.append(np.sort(np.append(np.flatnonzero(rivals), row)))
    return groups


def profile(table: Table) -> Profile:
    def look_at(column: Column) -> tuple[ColumnProfile, Array]:
        scale = Scale.exact(column)
        slots = (
            np.where(column.blanks(), 0, np.unique(column.data, return_inverse=True)[1] + FIRST_VALUE)
            if column.ordered
            else scale.slots(column.data)
        )
        distinct = len(scale.edges) if column.ordered else len(column.values)
        blanks = int(column.blanks().sum() - (0 if column.stars is None else column.stars.sum()))
        gain = _gain(scale, slots, table.target)
        return ColumnProfile(column, distinct, blanks, gain), slots if column.stars is None else slots + column.stars

    looks = each(look_at, table.attributes, len(table))
    # A random linear hash; two different rows share one with a chance of about one in 2**63.
    factors = np.random.default_rng(0).integers(1, 1 << 63, len(looks))
    keys = np.zeros(len(table), np.int64)
    for (found, slots), factor in zip(looks, factors, strict=True):
        if not found.column.set_aside:
            keys += slots * factor
    case = np.unique(keys, return_inverse=True)[1]
    labels = table.target.data if table.target else np.zeros(len(table), int)
    firsts = np.unique(case * (int(labels.max()) + 1) + labels, return_index=True)[1]
    disputed = np.flatnonzero((np.bincount(case[firsts]) > 1)[case])
    disputed = disputed[case[disputed].argsort(kind="stable")]
    groups = np.split(disputed, np.flatnonzero(np.diff(case[disputed])) + 1) if len(disputed) else []
    in_use = [(found.column, slots) for found, slots in looks if not found.column.set_aside]
    groups += _clashes_through_stars(in_use, case, labels)
    duplicates = np.ones(len(table), bool)
    duplicates[firsts] = False
    return Profile([found for found, _ in looks], np.flatnonzero(duplicates), sorted(groups, key=lambda rows: rows[0]))
