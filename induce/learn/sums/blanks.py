"""Less weight for the rows whose blanks leave much of a number unexplained.

Judged by the noise of the whole table, the accidents of those rows would all look worth a term.
"""

import math

import numpy as np

from induce.kb.entries import Op
from induce.learn.sums import tuning
from induce.learn.sums.fitting import least_squares
from induce.learn.sums.losses import ridges_for, standardised
from induce.learn.sums.terms import Rows, Term
from induce.tables.table import Array


def _singles_out_blanks(term: Term) -> bool:
    return len(term) > 1 and any(factor.test and factor.test.op is Op.UNKNOWN for factor in term)


def _squared_errors(terms: list[Term], rows: Rows) -> Array:
    """Without the terms that may have learned the rows with blanks by heart."""
    terms = [term for term in terms if not _singles_out_blanks(term)]
    design, rows = rows.design(terms), standardised(rows)[0]
    errors = least_squares(design, rows, ridges_for(terms, design, rows)).pull / rows.weights
    squares: Array = errors**2 + tuning.EXACT_FIT
    return squares


def noisy_blanks(terms: list[Term], rows: Rows) -> dict[str, float]:
    """For each column whose blanks clearly raise the errors, how many times the usual variance those rows have."""
    names = dict.fromkeys(factor.name for term in terms for factor in term)
    blanks = {name: blank for name in names if (blank := rows.columns[name].blanks()).any()}
    if not blanks:
        return {}
    squares, rest, found = _squared_errors(terms, rows), np.ones(len(rows.target), bool), {}

    def noise(among: Array) -> float:
        return float(np.average(squares[among], weights=rows.weights[among]))

    while parts := {name: it & rest for name, it in blanks.items() if 0 < (it & rest).sum() < rest.sum()}:
        name = max(parts, key=lambda it: noise(parts[it]))
        part, others = parts[name], rest & ~parts[name]
        ratio = noise(part) / noise(others)
        evidence = min(rows.weights[part].sum(), rows.weights[others].sum()) * (ratio - 1 - math.log(ratio))
        if ratio > tuning.NOISIER and evidence > tuning.NOISIER_GAIN:
            found[name], rest = noise(part), others
        del blanks[name]
    return {name: max(1, variance / noise(rest)) for name, variance in found.items()}


def discounted(rows: Rows, noisy: dict[str, float]) -> Rows:
    """Each row weighted against its noise. The total weight stays the same."""
    variances = np.max([np.where(rows.columns[name].blanks(), ratio, 1) for name, ratio in noisy.items()], 0)
    return rows._replace(weights=rows.weights / variances / rows.mean(1 / variances))
