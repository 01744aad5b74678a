"""The steps that points and numbers share: from a table to the terms of its sum."""

from typing import NamedTuple

import numpy as np

from induce.learn.model import Job
from induce.learn.source import row_weights
from induce.learn.sums import tuning
from induce.learn.sums.catalogue import Catalogue
from induce.learn.sums.directions import Directions
from induce.learn.sums.sampling import merged, thinned
from induce.learn.sums.search import Search
from induce.learn.sums.terms import Rows, Term
from induce.tables.table import Array


class Samples(NamedTuple):
    whole: Rows
    """For the evidence."""
    to_fit: Rows
    to_search: Rows


def samples_of(job: Job, target: Array, strata: Array) -> Samples:
    columns = {column.name: column for column in job.table.attributes if not column.set_aside}
    whole = Rows(columns, target, row_weights(job.table))
    # Weights that are shares of 1 say which rows matter, not that there is only one.
    rows = whole._replace(weights=whole.weights / min(1, whole.weights.mean()))
    fitted, searched = (
        thinned(rows, int(most * job.settings.effort), strata, np.random.default_rng(job.settings.seed))
        for most in (tuning.FIT_ROWS, tuning.SEARCH_ROWS)
    )
    return Samples(whole, fitted, merged(searched))


def choose_terms(job: Job, rows: Rows, style: tuning.Style, other_rules: int) -> list[Term]:
    """`other_rules` is how many of the rules allowed are not terms."""
    Directions(rows, job.settings)
    if not np.ptp(rows.target):
        return []
    if style.slopes:
        spacing, target = rows.weights, rows.target - rows.mean(rows.target)
        target /= np.abs(target).max()
        rows = rows._replace(target=target / np.sqrt(rows.mean(target**2)))
    else:
        # The thresholds that matter for a rare class lie where its rows do.
        spacing = rows.weights * np.abs(rows.target - rows.mean(rows.target))
    catalogue = Catalogue(rows, style.slopes, spacing)
    if not catalogue.factors:
        return []
    most_terms = (job.settings.max_rules or np.inf) - other_rules
    return Search(catalogue, rows, style, job.settings).run(most_terms, job.progress)
