"""A table as small integers, so that one `bincount` counts every attribute at once."""

from collections.abc import Sequence
from copy import copy
from typing import NamedTuple

import numpy as np

from induce.tables.table import Array, Column

BLANK_SLOT = 0
SPARE_SLOT = 1
"""The don't-care `*` in an exact tree; in a pruned model, the values too rare to be told apart."""
FIRST_VALUE = 2


class Scale(NamedTuple):
    """How one column's values fall into slots."""

    column: Column
    edges: Array
    """For numbers: the largest number in each slot. For symbols: each code's slot, then that of a blank."""
    coarse: bool = False
    """Whether a slot holds several numbers."""
    telling_blanks: bool = True
    """Whether being blank says something about the class."""

    @classmethod
    def exact(cls, column: Column) -> "Scale":
        if column.ordered:
            numbers = np.sort(column.data[~column.blanks()])
            return cls(column, numbers[np.append(numbers[1:] != numbers[:-1], True)[: len(numbers)]])
        return cls(column, np.append(np.arange(len(column.values)) + FIRST_VALUE, BLANK_SLOT))

    @property
    def size(self) -> int:
        if self.column.ordered:
            return FIRST_VALUE + max(len(self.edges), 1)
        return max(int(self.edges.max()) + 1, FIRST_VALUE + 1)

    def slots(self, data: Array) -> Array:
        if not self.column.ordered:
            return self.edges.take(data)
        slots = self.edges[:-1].searchsorted(data) + FIRST_VALUE
        slots[np.isnan(data)] = BLANK_SLOT
        return slots


class Test(NamedTuple):
    """A yes-or-no question about one attribute."""

    attribute: int
    passes: Array
    """For each slot, whether the answer is yes."""

    def negated(self) -> "Test":
        return Test(self.attribute, ~self.passes)


class Grid:
    """Each cell as a slot of its column. Numbering all the columns' slots in one run makes them *bins*."""

    def __init__(self, scales: Sequence[Scale], slots: Array) -> None:
        self.scales = scales
        self.sizes = np.array([scale.size for scale in scales], int)
        self.starts = np.cumsum(self.sizes) - self.sizes
        self.ordered = np.array([scale.column.ordered for scale in scales], bool)
        self.telling = np.array([scale.telling_blanks for scale in scales], bool)
        self.attribute_of = np.repeat(np.arange(len(scales)), self.sizes)
        self.slot_of = np.arange(len(self.attribute_of)) - self.starts[self.attribute_of]
        self.slots = slots
        """One row for each attribute."""
        self.bins = np.ascontiguousarray(slots.T + self.starts)
        """One row for each case."""

    @classmethod
    def exact(cls, columns: Sequence[Column], count: int) -> "Grid":
        scales = [Scale.exact(column) for column in columns]
        slots = np.zeros((len(columns), count), np.intp)
        for row, scale in zip(slots, scales, strict=True):
            row[:] = scale.slots(scale.column.data)
            if scale.column.stars is not None:
                row[scale.column.stars] = SPARE_SLOT
        return cls(scales, slots)

    def __len__(self) -> int:
        return len(self.bins)

    def take(self, rows: Array) -> "Grid":
        part = copy(self)
        part.slots, part.bins = self.slots.take(rows, 1), self.bins.take(rows, 0)
        return part

    def answers(self, test: Test, rows: Array | None = None) -> Array:
        slots = self.slots[test.attribute]
        answers: Array = test.passes.take(slots if rows is None else slots.take(rows))
        return answers

    def tally(
        self,
        rows: Array,
        labels: Array,
        label_count: int,
        weights: Array | None = None,
        attributes: Array | None = None,
    ) -> tuple[Array, Array]:
        """The bins that the rows fall in, and for each label the weight in each of those bins."""
        bins = self.bins.take(rows, 0)
        if attributes is not None:
            bins = bins.take(attributes, 1)
        spread = None if weights is None else weights.repeat(bins.shape[1])
        total = len(self.attribute_of)
        present = None
        if total * label_count > 8 * bins.size + 20_000:
            # Few rows among very many bins: number only the bins in use.
            present, inverse = np.unique(bins, return_inverse=True)
            bins, total = inverse.reshape(bins.shape), len(present)
        bins += (labels * total)[:, None]
        counts = np.bincount(bins.ravel(), spread, total * label_count).reshape(label_count, total)
        if present is None:
            present = np.flatnonzero(counts.any(0))
            counts = counts.take(present, 1)
        return present, counts.astype(float, copy=False)


def attribute_tiers(columns: Sequence[Column]) -> list[Array]:
    """The positions of the ordinary columns, and then of those that are only a last resort."""
    aside = np.array([bool(column.set_aside) for column in columns], bool)
    return [tier for tier in (np.flatnonzero(~aside), np.flatnonzero(aside)) if len(tier)]


def disorder(counts: Array) -> Array:
    """For each column of class weights, its entropy in nats times its total weight."""
    totals = counts.sum(0)
    tiny = 1e-300
    result: Array = totals * np.log(np.maximum(totals, tiny)) - (counts * np.log(np.maximum(counts, tiny))).sum(0)
    return result


def run_starts(keys: Array) -> Array:
    """Whether each of the sorted keys is the first of its kind."""
    first = np.ones(len(keys), bool)
    first[1:] = keys[1:] != keys[:-1]
    return first


def running_totals(counts: Array, first: Array) -> Array:
    """Sums along the last axis that begin afresh wherever `first` is set."""
    sums = counts.cumsum(-1)
    result: Array = sums - (sums - counts).take(first.nonzero()[0].take(first.cumsum() - 1), -1)
    return result
