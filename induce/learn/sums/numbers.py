"""A sum that predicts a number."""

from dataclasses import replace
from itertools import compress

import numpy as np

from induce.errors import InduceError
from induce.kb.entries import Amount, Rule
from induce.kb.formula import Number
from induce.learn.model import Job, Model
from induce.learn.sums import tuning
from induce.learn.sums.catalogue import Catalogue
from induce.learn.sums.directions import Directions
from induce.learn.sums.evidence import with_sum_evidence
from induce.learn.sums.factors import round_ends, roundest
from induce.learn.sums.fitting import curvature, least_squares
from induce.learn.sums.interval import held_out_errors, interval_of
from induce.learn.sums.losses import SquaredError, ridges_for, standardised
from induce.learn.sums.rules import adding_rules, base_of, to_digits
from induce.learn.sums.sampling import Samples, samples_of
from induce.learn.sums.search import Search
from induce.learn.sums.teacher import smooth_numbers
from induce.learn.sums.terms import Rows, Term
from induce.tables.table import Array
from induce.values import spell
from induce.words import quoted

_NOTE_DIGITS = 3


def _commoner_side_free(term: Term, rows: Rows) -> Term:
    """A step that holds for most rows is turned round, so that the constant stands for the usual case."""
    first, *others = term
    return term if others or first.sloped or rows.mean(rows.filled(first)) <= 1 / 2 else (first.mirrored(),)


def _around(number: float, slack: float) -> float:
    return roundest(number - slack, number + slack)


def round_amounts(design: Array, ridges: Array, signs: Array, rows: Rows) -> tuple[float, Array]:
    """The constant and the amounts, each as round as costs nothing once those still to come have made up for it."""
    fit = least_squares(design, rows, ridges)
    shared = curvature(design, rows.weights, ridges)
    allowed = max(fit.loss, tuning.EXACT_FIT**2 * (rows.weights @ rows.target**2))
    allowed *= max(tuning.ROUNDING_LOSS, tuning.ROUNDING_ROWS / rows.weights.sum())
    amounts = fit.amounts.copy()
    free = list(np.argsort(-(amounts**2) * shared.diagonal(), kind="stable"))
    while free:
        knock_on, at = np.linalg.inv(shared[np.ix_(free, free)])[0], free[0]
        rounded = _around(amounts[at], np.sqrt(allowed * abs(knock_on[0]))) if amounts[at] * signs[at] >= 0 else 0
        amounts[free] += (rounded - amounts[at]) * knock_on / knock_on[0]
        amounts[free.pop(0)] = rounded
    return _around(rows.mean(rows.target - amounts @ design), np.sqrt(allowed / rows.weights.sum())), amounts


def _terms_and_targets(job: Job, catalogue: Catalogue, samples: Samples) -> tuple[list[Term], Rows]:
    """The terms of the sum, and the rows to fit their amounts to."""
    rows, most_terms = samples.to_search, (job.settings.max_rules or np.inf) - 1
    standard, mean, deviation = standardised(rows)
    if len(rows.target) not in tuning.COMMITTEE_ROWS:
        search = Search(catalogue, SquaredError(standard), tuning.FOR_NUMBERS, job)
        return search.run(most_terms, job.progress), samples.to_fit
    smooth = smooth_numbers(catalogue, standard, job)
    loss = SquaredError(standard._replace(target=smooth), noise=standard.mean((standard.target - smooth) ** 2))
    terms = Search(catalogue, loss, tuning.FOR_SMOOTH_NUMBERS, job).run(most_terms, job.progress)
    return terms, rows._replace(target=mean + deviation * smooth)


def _sum_for(job: Job, samples: Samples) -> tuple[float, list[Term], Array]:
    directions = Directions(samples.whole, job.settings)
    if not np.ptp(samples.to_search.target) or not (catalogue := Catalogue(samples, slopes=True)).factors:
        average = samples.to_fit.mean(samples.to_fit.target)
        slack = np.ptp(samples.to_fit.target) * tuning.ROUNDING_LOSS + abs(average) * tuning.EXACT_FIT
        return _around(average, slack), [], np.zeros(0)
    terms, rows = _terms_and_targets(job, catalogue, samples)
    terms = [_commoner_side_free(term, rows) for term in terms]
    design = rows.design(terms)
    constant, amounts = round_amounts(design, ridges_for(terms, design, rows), directions.signs(terms), rows)
    return constant, list(compress(terms, amounts)), amounts[amounts != 0]


def _error_note(name: str, errors: Array, rows: Rows) -> str:
    ours, plain = (
        spell(to_digits(np.sqrt(rows.mean(it**2)), _NOTE_DIGITS))
        for it in (errors, rows.target - rows.mean(rows.target))
    )
    return (
        f"On these rows the sum misses {quoted(name)} by {ours} (root mean square), and the average by {plain}; "
        "induce evaluate measures that on new cases."
    )


def learn_number(job: Job) -> Model:
    target = job.table.target
    assert target is not None
    search_rows = tuning.SLOPE_SEARCH_ROWS + tuning.SLOPE_SEARCH_SHARE * len(job.table)
    whole, rows, searched = samples = samples_of(job, target.data, np.zeros(len(job.table), bool), search_rows)
    if np.abs(target.data).max() > tuning.LARGEST_SLOPED:
        cause = f"{quoted(target.name)} has numbers beyond {spell(tuning.LARGEST_SLOPED)}, which are too large to learn"
        raise InduceError(cause, job.table.source)
    constant, terms, amounts = _sum_for(job, samples)
    start = [Rule(0, (), target.name, Amount(Number(constant)))] if constant or not terms else []
    kb = base_of(job, [*start, *adding_rules(terms, amounts, target.name, rows)])
    sloped = {factor.name for term in terms for factor in term if factor.sloped}
    clips = {name: round_ends(whole.columns[name].data) for name in kb.prompts if name in sloped}
    ends = clips[target.name] = round_ends(target.data)

    design = rows.design(terms)
    results = np.clip(constant + amounts @ design, ends.low, ends.high)
    errors = held_out_errors(design, rows.target - results, rows.weights, searched.weights.sum())
    # The engine widens the interval of a guess, so guesses must not widen it here too.
    sure = ~np.any([np.zeros(len(errors)), *(rows.columns[name].blanks() for name in kb.prompts)], 0)
    sure |= sure.sum() < tuning.LEAST_ERRORS
    interval = interval_of(target.name, results[sure], errors[sure], rows.weights[sure])
    kb = replace(with_sum_evidence(kb, job.source), clips=clips, intervals={target.name: interval})
    return Model(kb, notes=[_error_note(target.name, rows.target - results, rows)])
