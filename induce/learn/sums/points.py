"""A scorecard: whole points, a formula from their total to the risk, and a cut."""

import math
from dataclasses import replace

import numpy as np

from induce.errors import InduceError, option
from induce.kb.entries import Condition, Evidence, Op, Risk, Rule
from induce.kb.formula import Call, Formula, Name, Number, negated
from induce.learn.model import Job, Model
from induce.learn.source import class_sizes
from induce.learn.sums import tuning
from induce.learn.sums.choosing import choose_terms, samples_of
from induce.learn.sums.directions import Directions
from induce.learn.sums.fitting import centred, logistic
from induce.learn.sums.rules import adding_rules, base_of, times, to_digits
from induce.learn.sums.terms import Rows
from induce.tables.table import Array, Table
from induce.values import Kind
from induce.words import fold, quoted


def _classes(job: Job) -> tuple[str, str]:
    """The class at risk, and the other."""
    classes = job.table.classes
    if len(classes.values) != 2:
        cause = f"{option('method', 'points')} needs two classes, and {quoted(classes.name)} has {len(classes.values)}"
        raise InduceError(cause, job.table.source)
    risk = job.settings.risk
    event = classes.values.index(risk) if isinstance(risk, str) else int(class_sizes(job.table).argmin())
    return classes.values[event], classes.values[1 - event]


def _total_name(table: Table) -> str:
    taken = {fold(column.name) for column in (*table.attributes, table.classes)}
    name = "points"
    while fold(name) in taken:
        name = f"risk {name}"
    return name


def whole_points(design: Array, signs: Array, rows: Rows) -> Array:
    """The small whole numbers that come nearest to a multiple of the best amounts."""
    fit = logistic(design, rows, tuning.POINTS.ridge)
    if not fit.amounts.any():
        return fit.amounts
    design, _ = centred(design, fit.stiffness)
    shared = (design * fit.stiffness) @ design.T + tuning.POINTS.ridge * np.eye(len(design))
    aims = shared @ fit.amounts
    moves = np.vstack([np.zeros(len(design)), np.eye(len(design)), -np.eye(len(design))])

    def saved(cards: Array) -> Array:
        """The deviance that each card saves, at its best slope."""
        savings: Array = (cards @ aims) ** 2 / ((cards @ shared * cards).sum(-1) + tuning.EXACT_FIT)
        return savings

    def best_card(most: int) -> Array:
        card: Array = np.round(fit.amounts * most / np.abs(fit.amounts).max())
        card[card * signs < 0] = 0
        while True:
            cards = card + moves
            cards = cards[(np.abs(cards) <= most).all(1) & (cards * signs >= 0).all(1)]
            if not (best := saved(cards).argmax()):
                return card
            card = cards[best]

    price = tuning.POINT_PRICE * logistic(design[:0], rows, 0).loss
    return max(map(best_card, tuning.MOST_POINTS), key=lambda card: saved(card) - price * np.abs(card).max())


def _risk_formula(total: str, offset: float, slope: float) -> Formula:
    against = Call("+", (Number(-offset), negated(times(slope, Name(total)))))
    return Call("/", (Number(1), Call("+", (Number(1), Call("exp", (against,))))))


def _deciding_risk(job: Job, rows: Rows) -> float:
    """The risk above which concluding the class costs less than not doing so."""
    return rows.mean(rows.target) if job.settings.balance else 1 / (1 + (job.settings.miss_cost or 1))


def _evidence(right: Array, decided: Array, rows: Rows) -> Evidence:
    return Evidence(round(float(rows.weights @ (right & decided)), 2), round(float(rows.weights @ decided), 2))


def learn_points(job: Job) -> Model:
    classes, (event, other) = job.table.classes, _classes(job)
    events = classes.data == classes.values.index(event)
    whole, rows, searched = samples_of(job, events.astype(float), events)
    terms = choose_terms(job, searched, tuning.POINTS, other_rules=2)
    points = whole_points(rows.design(terms), Directions(rows, job.settings).signs(terms), rows)
    # A lone test that takes points away is turned round to give them.
    turned = [len(term) == 1 and amount < 0 for term, amount in zip(terms, points, strict=True)]
    terms = [(term[0].mirrored(),) if turn else term for term, turn in zip(terms, turned, strict=True)]
    points = np.where(turned, -points, points)
    terms, points = [term for term, amount in zip(terms, points, strict=True) if amount], points[points != 0]

    total, deciding = _total_name(job.table), _deciding_risk(job, rows)
    totals = points @ whole.design(terms)
    if terms:
        curve = logistic((points @ rows.design(terms))[None], rows, tuning.POINTS.ridge * float(points @ points))
        offset, slope = (to_digits(it, tuning.RISK_DIGITS) for it in (curve.constant, curve.amounts[0]))
        cut = math.ceil((math.log(deciding / (1 - deciding)) - offset) / slope)
        above = totals >= cut
        test = Condition(total, Op.GE, bound=float(cut), kind=Kind.NUMBER)
        rules = [
            *adding_rules(terms, points, total, whole),
            Rule(0, (test,), classes.name, event, _evidence(events, above, whole)),
            Rule(0, (), classes.name, other, _evidence(~events, ~above, whole)),
        ]
        risk = Risk(event, _risk_formula(total, offset, slope))
    else:
        above = np.full(len(events), rows.mean(rows.target) > deciding)
        evidence = _evidence(events == above, above == above, whole)
        rules, risk = [Rule(0, (), classes.name, event if above[0] else other, evidence)], Risk(event)
    kb = base_of(rules, whole.columns, job.settings)
    kb = replace(kb, values=kb.values | {classes.name: classes.values}, risks={classes.name: risk})
    return Model(kb, wrong=float(whole.weights @ (above != events)))
