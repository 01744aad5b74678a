"""Cutting each column into the slots that a pruned model can tell apart."""

import math

import numpy as np

from induce.learn import tuning
from induce.learn.grid import BLANK_SLOT, FIRST_VALUE, SPARE_SLOT, Grid, Scale
from induce.parallel import each
from induce.tables.association import chance_of, chi_square_tail, cross_table, deviances
from induce.tables.table import Array, Column


def _clean_breaks(data: Array, labels: Array) -> Array:
    """The few numbers after which one long run of a class gives way to another."""
    order = data.argsort(kind="stable")[: np.count_nonzero(~np.isnan(data))]
    ends = np.flatnonzero(np.diff(labels[order]))
    runs = np.diff(ends, prepend=-1, append=len(order) - 1)
    shorter = np.minimum(runs[:-1], runs[1:])
    longest = np.argsort(-shorter, kind="stable")[: tuning.MOST_BREAKS]
    breaks: Array = data[order[ends[longest[shorter[longest] >= tuning.LONG_RUN]]]]
    return breaks


def _number_scale(column: Column, labels: Array, rare_rows: list[Array], most: int) -> Scale:
    data = column.data
    numbers = np.sort(data[~np.isnan(data)])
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


def _symbol_scale(column: Column, labels: Array, label_count: int) -> Scale:
    """Among many values, each must be common or show a real link to the class to keep a slot of its own."""
    data = column.data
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


def coarse_grid(columns: list[Column], weights: Array, labels: Array, label_count: int, most_slots: int) -> Grid:
    sizes = np.bincount(labels, weights, label_count)
    rare = [label for label in sizes.argsort(kind="stable") if 0 < sizes[label] < tuning.RARE_SHARE * sizes.sum()]
    rare_rows = [np.flatnonzero(labels == label) for label in rare[: tuning.MOST_RARE_CLASSES]]

    def scale_and_slots(column: Column) -> tuple[Scale, Array]:
        scale = (
            _number_scale(column, labels, rare_rows, most_slots)
            if column.ordered
            else _symbol_scale(column, labels, label_count)
        )
        slots = scale.slots(column.data)
        blank = slots == BLANK_SLOT
        telling = blank.any() and chance_of(cross_table(blank, labels, 2, label_count)) < tuning.TELLING_CHANCE
        return scale._replace(telling_blanks=bool(telling)), slots

    encoded = each(scale_and_slots, columns, len(labels))
    return Grid([scale for scale, _ in encoded], np.array([slots for _, slots in encoded], np.intp))
