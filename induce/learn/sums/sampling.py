"""From a table to the rows that a sum is fitted to."""

from typing import NamedTuple

import numpy as np

from induce.learn.model import Job
from induce.learn.sums import tuning
from induce.learn.sums.terms import Rows
from induce.learn.weights import cases_seen, row_weights
from induce.tables.table import Array


def thinned(rows: Rows, most: float, strata: Array, rng: np.random.Generator) -> Rows:
    """About `most` rows, weighted so that they claim no more certainty than so many can give.

    `strata` is true for the rows of one class. The rarer side gets up to half of the places.
    """
    if len(rows.target) <= most:
        return rows
    counts = np.bincount(strata, minlength=2)
    places = np.minimum(counts, np.maximum(most / 2, most - counts[::-1]))
    share = (places / np.maximum(counts, 1))[strata.astype(int)]
    kept = np.flatnonzero(rng.random(len(share)) < share)
    part = rows.take(kept)
    weights = part.weights / share[kept]
    rarer = strata[kept] == np.where(counts > 0, counts, np.inf).argmin()
    return part._replace(weights=weights / weights[rarer].mean())


def merged(rows: Rows) -> Rows:
    """Copies of a row as one, in a fixed order, so that a weight of 2 gives exactly what two copies do."""
    cells = np.array([rows.target, *(np.nan_to_num(column.data, nan=np.inf) for column in rows.columns.values())])
    order = np.lexsort(cells)
    cells = cells[:, order]
    firsts = np.flatnonzero(np.r_[True, (cells[:, 1:] != cells[:, :-1]).any(0)])
    return rows.take(order[firsts])._replace(weights=np.add.reduceat(rows.weights[order], firsts))


class Samples(NamedTuple):
    whole: Rows
    """For the ends of each column."""
    to_fit: Rows
    to_search: Rows


def generator(job: Job) -> np.random.Generator:
    """A stream of its own, so that a table simulated from the same seed is not sampled by its first column."""
    return np.random.default_rng(job.settings.seed).spawn(1)[0]


def samples_of(job: Job, target: Array, strata: Array, search_rows: float) -> Samples:
    columns = {column.name: column for column in job.table.attributes if not column.set_aside}
    whole = Rows(columns, target, row_weights(job.table))
    rows = whole._replace(weights=whole.weights * (cases_seen(job.table) / whole.weights.sum()))
    rng = generator(job)
    effort = max(job.settings.effort, tuning.LEAST_EFFORT)
    fitted = thinned(rows, tuning.FIT_ROWS * effort, strata, rng)
    return Samples(whole, fitted, merged(thinned(rows, search_rows * effort, strata, rng)))


def quantiles(values: Array, weights: Array, shares: list[float]) -> Array:
    order = values.argsort()
    below = weights[order].cumsum()
    found: Array = values[order[below.searchsorted(np.multiply(shares, below[-1]))]]
    return found
