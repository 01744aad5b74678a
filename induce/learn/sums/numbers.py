"""A sum that predicts a number."""

from dataclasses import replace

import numpy as np

from induce.kb.entries import Amount, Rule
from induce.kb.formula import Number
from induce.learn.model import Job, Model
from induce.learn.sums import tuning
from induce.learn.sums.choosing import choose_terms, samples_of
from induce.learn.sums.directions import Directions
from induce.learn.sums.factors import round_ends, roundest
from induce.learn.sums.fitting import centred
from induce.learn.sums.interval import held_out_errors, interval_of
from induce.learn.sums.rules import adding_rules, base_of
from induce.learn.sums.terms import Rows, Term
from induce.tables.table import Array


def _commoner_side_free(term: Term, rows: Rows) -> Term:
    """A step that holds for most rows is turned round, so that the constant stands for the usual case."""
    first, *others = term
    return term if others or first.sloped or rows.mean(rows.filled(first)) <= 1 / 2 else (first.mirrored(),)


def round_amounts(design: Array, signs: Array, rows: Rows) -> tuple[float, Array]:
    """The constant and the amounts, each as round as costs nothing once those still to come have made up for it."""
    design, means = centred(design, rows.weights)
    units = np.sqrt(design**2 @ rows.weights) + np.finfo(float).tiny
    design /= units[:, None]
    average = rows.mean(rows.target)
    target = rows.target - average
    shared = (design * rows.weights) @ design.T + tuning.EXACT_FIT**2 * np.eye(len(design))
    aims = design @ (rows.weights * target)
    best = np.linalg.lstsq(shared, aims)[0]
    loss = max(rows.weights @ (target - best @ design) ** 2, tuning.EXACT_FIT**2 * (rows.weights @ target**2))
    allowed = loss * max(tuning.ROUNDING_LOSS, tuning.ROUNDING_ROWS / rows.weights.sum())

    def around(number: float, slack: float) -> float:
        return roundest(number - slack, number + slack)

    amounts, free = np.zeros(len(design)), list(np.argsort(-np.abs(best), kind="stable"))
    while free:
        inverse = np.linalg.pinv(shared[np.ix_(free, free)], hermitian=True)
        exact = inverse[0] @ (aims - shared @ (amounts * units))[free]
        at = free.pop(0)
        if exact * signs[at] >= 0:
            amounts[at] = around(exact / units[at], np.sqrt(allowed * inverse[0, 0]) / units[at])
    return around(average - float(amounts @ means), np.sqrt(allowed / rows.weights.sum())), amounts


def learn_number(job: Job) -> Model:
    target = job.table.target
    assert target is not None
    whole, rows, searched = samples_of(job, target.data, np.zeros(len(job.table), bool))
    terms = [_commoner_side_free(term, rows) for term in choose_terms(job, searched, tuning.NUMBERS, other_rules=1)]
    design = rows.design(terms)
    constant, amounts = round_amounts(design, Directions(rows, job.settings).signs(terms), rows)
    kept = amounts != 0
    terms, design, amounts = [term for term, keep in zip(terms, kept, strict=True) if keep], design[kept], amounts[kept]

    start = [Rule(0, (), target.name, Amount(Number(constant)))] if constant or not terms else []
    kb = base_of([*start, *adding_rules(terms, amounts, target.name, whole)], whole.columns, job.settings)
    sloped = {factor.name for term in terms for factor in term if factor.sloped}
    clips = {name: round_ends(whole.columns[name].data) for name in kb.prompts if name in sloped}
    ends = round_ends(target.data)
    results = np.clip(constant + amounts @ design, ends.low, ends.high)
    errors = held_out_errors(design, rows.target - results, rows.weights, searched.weights.sum())
    interval = interval_of(target.name, results, errors, rows.weights)
    return Model(replace(kb, clips=clips | {target.name: ends}, intervals={target.name: interval}))
