"""A sum that predicts a number."""

from dataclasses import replace
from itertools import compress

import numpy as np

from induce.errors import InduceError
from induce.kb.entries import Amount, Rule
from induce.kb.formula import Number
from induce.learn.model import Job, Model
from induce.learn.settings import unwatched
from induce.learn.sums import tuning
from induce.learn.sums.blanks import discounted, noisy_blanks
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
from induce.learn.sums.unknowns import with_figures_for_unknowns
from induce.tables.table import Array
from induce.values import spell
from induce.words import listing, on_lines, quoted

_NOTE_DIGITS = 3


def _commoner_side_free(term: Term, rows: Rows) -> Term:
    """A step that holds for most rows is turned round, so that the constant stands for the usual case."""
    first, *others = term
    return term if others or first.sloped or rows.mean(rows.filled(first)) <= 1 / 2 else (first.mirrored(),)


def _around(number: float, slack: float) -> float:
    return roundest(number - slack, number + slack)


def round_amounts(design: Array, ridges: Array, signs: Array, rows: Rows) -> tuple[float, Array]:
    """The constant and the amounts, each as round as costs nothing once those still to come have made up for it."""
    mean = rows.mean(rows.target)
    rows = rows._replace(target=rows.target - mean)
    fit = least_squares(design, rows, ridges)
    shared = curvature(design, rows.weights, ridges)
    allowed = max(
        fit.loss, float(rows.weights @ ((tuning.EXACT_FIT * rows.target) ** 2 + (tuning.PRECISION * mean) ** 2))
    )
    allowed *= max(tuning.ROUNDING_LOSS, tuning.ROUNDING_ROWS / rows.weights.sum())
    amounts = fit.amounts.copy()
    free = list(np.argsort(-(amounts**2) * shared.diagonal(), kind="stable"))
    while free:
        knock_on, at = np.linalg.inv(shared[np.ix_(free, free)])[0], free[0]
        rounded = _around(amounts[at], np.sqrt(allowed * abs(knock_on[0]))) if amounts[at] * signs[at] >= 0 else 0
        amounts[free] += (rounded - amounts[at]) * knock_on / knock_on[0]
        amounts[free.pop(0)] = rounded
    return _around(mean + rows.mean(rows.target - amounts @ design), np.sqrt(allowed / rows.weights.sum())), amounts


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
        first = samples.to_fit.target[0]
        average = first + samples.to_fit.mean(samples.to_fit.target - first)
        slack = np.ptp(samples.to_fit.target) * tuning.ROUNDING_LOSS + abs(average) * tuning.PRECISION
        return _around(average, slack), [], np.zeros(0)
    terms, rows = _terms_and_targets(job, catalogue, samples)
    if noisy := noisy_blanks(terms, samples.to_search):
        samples = Samples(samples.whole, discounted(samples.to_fit, noisy), discounted(samples.to_search, noisy))
        terms, rows = _terms_and_targets(job._replace(progress=unwatched), catalogue, samples)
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


def _far_from(usual: Array, numbers: Array) -> Array:
    reach = tuning.WILD * np.ptp(usual)
    far: Array = (numbers < usual.min() - reach) | (numbers > usual.max() + reach)
    return far


def _wild(numbers: Array) -> Array:
    """Which are so far from all the others that they alone would decide the sum. A long tail has no such gap."""
    few = max(1, int(tuning.WILD_SHARE * len(numbers)))
    middle = np.sort(numbers)[few:-few]
    if np.count_nonzero(np.diff(middle)) < tuning.USUAL_VALUES:
        return np.zeros(len(numbers), bool)
    return _far_from(numbers[~_far_from(middle, numbers)], numbers)


def learn_number(job: Job) -> Model:
    table, target = job.table, job.table.target
    assert target is not None
    if not (wild := _wild(target.data)).any():
        return _model_for(job)
    warning = (
        f"the sum was learned without {on_lines(table.lines[wild].tolist())}, where {quoted(target.name)} is "
        f"{listing(map(spell, np.unique(target.data[wild]).tolist()), last='or')}, far beyond all its other values"
    )
    return _model_for(job._replace(table=table.take(np.flatnonzero(~wild))))._replace(warnings=[warning])


def _model_for(job: Job) -> Model:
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
    clips = {
        name: round_ends(whole.columns[name].data, whole.columns[name].kind) for name in kb.prompts if name in sloped
    }
    ends = clips[target.name] = round_ends(target.data)

    design = rows.design(terms)
    results = np.clip(constant + amounts @ design, ends.low, ends.high)
    errors = held_out_errors(design, rows.target - results, rows.weights, searched.weights.sum())
    # The engine widens the interval of a guess, so guesses must not widen it here too.
    sure = ~np.any([np.zeros(len(errors)), *(rows.columns[name].blanks() for name in kb.prompts)], 0)
    sure |= sure.sum() < tuning.LEAST_ERRORS
    interval = interval_of(target.name, results[sure], errors[sure], rows.weights[sure])
    kb = replace(with_sum_evidence(kb, job.source), clips=clips, intervals={target.name: interval})
    kb = with_figures_for_unknowns(kb, target.name, job.table)
    return Model(kb, notes=[_error_note(target.name, rows.target - results, rows)])
