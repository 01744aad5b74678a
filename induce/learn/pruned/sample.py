"""The weighted cases that a pruned model is searched on."""

import math
from typing import NamedTuple

import numpy as np

from induce.learn import tuning
from induce.learn.grid import BLANK_SLOT, FIRST_VALUE, SPARE_SLOT, Grid, Scale
from induce.learn.objective import Objective, Prices
from induce.learn.pruned.forest import forest_votes
from induce.learn.source import class_sizes, row_weights, sample_of
from induce.parallel import each
from induce.tables.association import chance_of, chi_square_tail, cross_table, deviances
from induce.tables.table import Array, Column, Table


class Sample(NamedTuple):
    grid: Grid
    weights: Array
    """For each case, its weight in each class."""
    real: Grid
    """Rows of the table alone."""
    labels: Array
    """Their classes."""
    stands_for: Array
    """How many rows of the table each of them stands for."""
    objective: Objective
    prices: Prices


def _clean_breaks(data: Array, labels: Array) -> Array:
    """The few numbers after which one long run of a class gives way to another."""
    order = data.argsort(kind="stable")[: np.count_nonzero(~np.isnan(data))]
    ends = np.flatnonzero(np.diff(labels[order]))
    runs = np.diff(ends, prepend=-1, append=len(order) - 1)
    shorter = np.minimum(runs[:-1], runs[1:])
    longest = np.argsort(-shorter, kind="stable")[: tuning.MOST_BREAKS]
    breaks: Array = data[order[ends[longest[shorter[longest] >= tuning.LONG_RUN]]]]
    return breaks


def _number_scale(column: Column, data: Array, labels: Array, rare_rows: list[Array]) -> Scale:
    numbers = np.sort(data[~np.isnan(data)])
    most = tuning.SLOTS_FOR_MANY_ROWS if len(data) > tuning.FEW_ROWS else tuning.SLOTS_FOR_FEW_ROWS
    if np.count_nonzero(numbers[1:] > numbers[:-1]) < most:
        return Scale(column, np.unique(numbers))
    edges = [numbers[np.linspace(0, len(numbers) - 1, most + 1).astype(int)[1:]]]
    if len(data) <= tuning.FEW_ROWS:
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
    if (seen := int(kept.sum())) > tuning.MANY_VALUES:
        chances = np.array([chi_square_tail(float(deviance), label_count - 1) for deviance in deviances(counts)])
        # Benjamini and Hochberg's bound on false discoveries.
        ranked = np.sort(chances)
        passing = ranked[ranked <= tuning.FALSE_DISCOVERIES * np.arange(1, len(ranked) + 1) / seen]
        kept &= (chances <= passing.max(initial=-1)) | (counts.sum(1) * 2 * tuning.MANY_VALUES >= known.sum())
    return Scale(column, np.append(np.where(kept, kept.cumsum() - 1 + FIRST_VALUE, SPARE_SLOT), BLANK_SLOT))


def _extra_slots(slots: Array, rng: np.random.Generator) -> Array:
    """Made-up cases, each taking half its attributes from one row and half from another."""
    first, second = (slots[:, rng.integers(slots.shape[1], size=tuning.MADE_UP_ROWS)] for _ in range(2))
    return np.where(rng.random(first.shape) < 0.5, first, second)


def _merged(scales: list[Scale], slots: Array, weights: Array, rng: np.random.Generator) -> tuple[Grid, Array]:
    """With identical cases made one."""
    keys = rng.integers(1, 1 << 62, len(slots)) @ slots
    _, first, inverse = np.unique(keys, return_index=True, return_inverse=True)
    totals = np.column_stack([np.bincount(inverse, column, len(first)) for column in weights.T])
    return Grid(scales, slots.take(first, 1)), totals


def draw_sample(
    whole: Table, objective: Objective, brevity: tuning.Brevity, most_rows: int, balance: bool, rng: np.random.Generator
) -> Sample:
    table, label_count = sample_of(whole, most_rows, rng), objective.label_count
    labels, sizes = table.classes.data.astype(np.intp), class_sizes(table)
    rare = [label for label in sizes.argsort(kind="stable") if 0 < sizes[label] < tuning.RARE_SHARE * sizes.sum()]
    rare_rows = [np.flatnonzero(labels == label) for label in rare[: tuning.MOST_RARE_CLASSES]]

    def scale_and_slots(column: Column) -> tuple[Scale, Array]:
        data = column.data
        scale = (
            _number_scale(column, data, labels, rare_rows)
            if column.ordered
            else _symbol_scale(column, data, labels, label_count)
        )
        slots = scale.slots(data)
        blanks = cross_table(slots == BLANK_SLOT, labels, 2, label_count)
        return scale._replace(telling_blanks=chance_of(blanks) < tuning.TELLING_CHANCE), slots

    encoded = each(scale_and_slots, [column for column in table.attributes if not column.set_aside], len(table))
    scales = [scale for scale, _ in encoded]
    real = Grid(scales, np.array([slots for _, slots in encoded], np.intp).reshape(len(scales), len(table)))
    weights = np.ascontiguousarray(objective.statistics(labels).T) * row_weights(table)[:, None]
    grid = real
    errors = len(table) * tuning.USUAL_NOISE
    if len(whole) <= tuning.FOREST_ROWS:
        extra = _extra_slots(real.slots, rng)
        votes, errors = forest_votes(real, labels, label_count, extra, rng)
        votes[votes < np.minimum(tuning.FAINTEST_VOTE, votes.max(1, keepdims=True))] = 0
        votes *= min(tuning.HEAVIEST_MADE_UP_ROW, len(table) / tuning.MADE_UP_ROWS) / votes.sum(1, keepdims=True)
        grid, weights = _merged(scales, np.hstack([real.slots, extra]), np.vstack([weights, votes]), rng)
    if balance:
        weights /= np.maximum(weights.sum(0), 1e-12)
    weights *= len(table) / weights.sum()
    return Sample(
        grid, weights, real, labels, row_weights(table), objective, objective.prices(brevity, len(table), errors)
    )
