"""The weighted cases that a pruned model is searched on."""

import math
from typing import NamedTuple

import numpy as np

from induce.learn.forest import forest_votes
from induce.learn.grid import BLANK_SLOT, FIRST_VALUE, SPARE_SLOT, Grid, Scale
from induce.parallel import each
from induce.tables.association import chance_of, chi_square_tail, cross_table, deviances
from induce.tables.table import Array, Column, Table

_MANY_VALUES = 32
_FEW_ROWS = 2000
_LONG_RUN = 8
_MOST_BREAKS = 12
_EXTRA_ROWS = 3000
_MOST_ROWS_FOR_EXTRAS = 5000
_FAINTEST_VOTE = 0.1
RARE_SHARE = 0.05


class Sample(NamedTuple):
    grid: Grid
    weights: Array
    """For each case, its weight in each class."""
    real: Grid
    """Rows of the table alone."""
    labels: Array
    """Their classes."""
    stands_for: Array
    """For each class, how many rows of the table one of its rows here stands for."""
    price: float
    """How many errors one more leaf or condition must save, at the least."""


def _clean_breaks(data: Array, labels: Array) -> Array:
    """The few numbers after which one long run of a class gives way to another."""
    order = data.argsort(kind="stable")[: np.count_nonzero(~np.isnan(data))]
    ends = np.flatnonzero(np.diff(labels[order]))
    runs = np.diff(ends, prepend=-1, append=len(order) - 1)
    shorter = np.minimum(runs[:-1], runs[1:])
    longest = np.argsort(-shorter, kind="stable")[:_MOST_BREAKS]
    breaks: Array = data[order[ends[longest[shorter[longest] >= _LONG_RUN]]]]
    return breaks


def _number_scale(column: Column, data: Array, labels: Array, rare_rows: list[Array]) -> Scale:
    numbers = np.sort(data[~np.isnan(data)])
    most = 200 if len(data) > _FEW_ROWS else 48
    if np.count_nonzero(numbers[1:] > numbers[:-1]) < most:
        return Scale(column, np.unique(numbers))
    edges = [numbers[np.linspace(0, len(numbers) - 1, most + 1).astype(int)[1:]]]
    if len(data) <= _FEW_ROWS:
        # With few rows, the search would patch a quantile that straddles the break with whatever column fits.
        edges.append(_clean_breaks(data, labels))
    # A rare class may lie wholly inside one quantile.
    for rows in rare_rows:
        if len(own := data[rows][~np.isnan(data[rows])]):
            edges.append(np.array([math.nextafter(own.min(), -math.inf), own.max()]))
    return Scale(column, np.unique(np.concatenate(edges)), coarse=True)


def _symbol_scale(column: Column, data: Array, labels: Array, label_count: int) -> Scale:
    """Among many values, each must be common or show a real link to the class to keep a slot of its own."""
    known = data >= 0
    counts = cross_table(data[known], labels[known], len(column.values), label_count)
    kept = counts.any(1)
    if (seen := int(kept.sum())) > _MANY_VALUES:
        chances = np.array([chi_square_tail(float(deviance), label_count - 1) for deviance in deviances(counts)])
        # Benjamini and Hochberg's bound on false discoveries.
        ranked = np.sort(chances)
        passing = ranked[ranked <= 0.05 * np.arange(1, len(ranked) + 1) / seen]
        kept &= (chances <= passing.max(initial=-1)) | (counts.sum(1) * 2 * _MANY_VALUES >= known.sum())
    return Scale(column, np.append(np.where(kept, kept.cumsum() - 1 + FIRST_VALUE, SPARE_SLOT), BLANK_SLOT))


def _choose_rows(labels: Array, most: int, rng: np.random.Generator) -> tuple[Array, Array]:
    """About `most` rows, and how many each class's rows stand for. Small classes are kept whole."""
    counts = np.bincount(labels)
    if len(labels) <= most:
        return np.arange(len(labels)), np.ones(len(counts))
    floor = most / 10 / len(counts)
    share = np.minimum(1, np.maximum(most / len(labels), floor / np.maximum(counts, 1)))
    return np.flatnonzero(rng.random(len(labels), np.float32) < share.astype(np.float32)[labels]), 1 / share


def _extra_slots(slots: Array, rng: np.random.Generator) -> Array:
    """Made-up cases, each taking half its attributes from one row and half from another."""
    first, second = (slots[:, rng.integers(slots.shape[1], size=_EXTRA_ROWS)] for _ in range(2))
    return np.where(rng.random(first.shape) < 0.5, first, second)


def _merged(scales: list[Scale], slots: Array, weights: Array, rng: np.random.Generator) -> tuple[Grid, Array]:
    """With identical cases made one."""
    keys = rng.integers(1, 1 << 62, len(slots)) @ slots
    _, first, inverse = np.unique(keys, return_index=True, return_inverse=True)
    totals = np.column_stack([np.bincount(inverse, column, len(first)) for column in weights.T])
    return Grid(scales, slots.take(first, 1)), totals


def draw_sample(table: Table, most_rows: int, balance: bool, rng: np.random.Generator) -> Sample:
    label_count = len(table.classes.values)
    rows, stands_for = _choose_rows(table.classes.data, most_rows, rng)
    stands_for = np.append(stands_for, np.ones(label_count - len(stands_for)))
    labels = table.classes.data[rows].astype(np.intp)
    sizes = np.bincount(labels, minlength=label_count) * stands_for
    rare = [label for label in sizes.argsort(kind="stable") if 0 < sizes[label] < RARE_SHARE * len(table)]
    rare_rows = [np.flatnonzero(labels == label) for label in rare[:10]]

    def scale_and_slots(column: Column) -> tuple[Scale, Array]:
        data = column.data[rows]
        scale = (
            _number_scale(column, data, labels, rare_rows)
            if column.ordered
            else _symbol_scale(column, data, labels, label_count)
        )
        slots = scale.slots(data)
        blanks = cross_table(slots == BLANK_SLOT, labels, 2, label_count)
        return scale._replace(telling_blanks=chance_of(blanks) < 0.001), slots

    encoded = each(scale_and_slots, [column for column in table.attributes if not column.set_aside], len(rows))
    scales = [scale for scale, _ in encoded]
    real = Grid(scales, np.array([slots for _, slots in encoded], np.intp).reshape(len(scales), len(rows)))
    weights = np.zeros((len(rows), label_count))
    weights[np.arange(len(rows)), labels] = stands_for[labels]
    grid = real
    # Without a forest to measure the noise, take it that a tenth of the rows are unpredictable.
    errors = len(rows) / 10
    if len(table) <= _MOST_ROWS_FOR_EXTRAS and scales:
        extra = _extra_slots(real.slots, rng)
        votes, errors = forest_votes(real, labels, label_count, extra, rng)
        votes[votes < np.minimum(_FAINTEST_VOTE, votes.max(1, keepdims=True))] = 0
        votes *= min(0.5, len(rows) / _EXTRA_ROWS) / votes.sum(1, keepdims=True)
        grid, weights = _merged(scales, np.hstack([real.slots, extra]), np.vstack([weights, votes]), rng)
    if balance:
        weights /= np.maximum(weights.sum(0), 1e-12)
    weights *= len(rows) / weights.sum()
    return Sample(grid, weights, real, labels, stands_for, 0.3 + 0.05 * errors**0.5)
