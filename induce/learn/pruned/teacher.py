"""Made-up rows, labelled by a model that is accurate but unreadable, which steady the search for a short one.

The idea is that of Craven and Shavlik's TREPAN and of Domingos's combined multiple models.
"""

from typing import NamedTuple

import numpy as np

from induce.learn import tuning
from induce.learn.grid import Grid
from induce.learn.pruned.forest import forest_votes
from induce.learn.pruned.linear import linear_votes, suits_regression
from induce.tables.table import Array


class Lesson(NamedTuple):
    """Statistics have a row for each label."""

    real: Array
    """The statistics of the real rows, in which the teacher may have had a say."""
    slots: Array
    statistics: Array
    """The made-up rows."""
    noisy_rows: float
    """The weight of the real rows that the teacher gets wrong when it has not seen them."""


def _made_up(slots: Array, weights: Array, rng: np.random.Generator) -> Array:
    """Cases that each take half of their attributes from one row and half from another."""
    one, other = rng.choice(len(weights), (2, tuning.MADE_UP_ROWS), p=weights / weights.sum())
    return np.where(rng.integers(2, size=(len(slots), len(one)), dtype=bool), slots[:, one], slots[:, other])


def _blended(forest: Array, linear: Array, truth: Array, weights: Array) -> Array:
    """The mix that fits the real rows best. With few rows to tell by, it stays near half and half."""
    apart, missed = (linear - forest)[:, : len(weights)], truth - forest[:, : len(weights)]
    pull, spread = (missed * apart).sum(0) @ weights, (apart**2).sum(0) @ weights
    share = np.clip((pull + tuning.BLEND_DOUBT / 2) / (spread + tuning.BLEND_DOUBT), 0, 1)
    return np.asarray(forest + share * (linear - forest))


def teach(grid: Grid, truth: Array, weights: Array, style: tuning.Teaching, rng: np.random.Generator) -> Lesson:
    """`truth` marks each real row's label with a 1."""
    count, labels = len(grid), truth.argmax(0)
    slots = _made_up(grid.slots, weights, rng)
    votes = forest_votes(grid, labels, weights, len(truth), slots, rng)
    if suits_regression(grid, len(truth)):
        votes = _blended(votes, linear_votes(grid, truth, weights, slots), truth, weights)
    noisy_rows = float(weights[votes[:, :count].argmax(0) != labels].sum())
    if len(truth) > 2 or not style.keeps_faint_votes:
        votes[votes < np.minimum(tuning.FAINTEST_VOTE, votes.max(0))] = 0
        votes /= votes.sum(0)
    real = (truth + style.say * (votes[:, :count] - truth)) * weights
    each = min(tuning.HEAVIEST_MADE_UP_ROW, style.weight * count / tuning.MADE_UP_ROWS)
    return Lesson(real, slots, votes[:, count:] * each, noisy_rows)
