"""A scorecard: whole points, a formula from their total to the risk, and a cut."""

import math
from dataclasses import replace
from itertools import compress
from typing import NamedTuple

import numpy as np

from induce.errors import InduceError, option
from induce.kb.entries import Condition, Op, Risk, Rule
from induce.kb.formula import Call, Formula, Name, Number, negated
from induce.learn.deciding import class_costs, conclusions
from induce.learn.model import Job, Model, with_evidence
from induce.learn.sums import tuning
from induce.learn.sums.catalogue import Catalogue
from induce.learn.sums.directions import Directions
from induce.learn.sums.evidence import with_sum_evidence
from induce.learn.sums.fitting import chance_of, curvature, logistic
from induce.learn.sums.losses import Surprise
from induce.learn.sums.rules import adding_rules, base_of, times, to_digits
from induce.learn.sums.sampling import Samples, samples_of
from induce.learn.sums.search import Search
from induce.learn.sums.teacher import smooth_risks
from induce.learn.sums.terms import Rows, Term
from induce.learn.sums.unknowns import with_figures_for_unknowns
from induce.learn.weights import class_sizes
from induce.tables.table import Array, Table
from induce.values import Kind
from induce.words import fold, quoted

_CONCLUDING_RULES = 2
"""The cut, and the `Otherwise` after it."""


def _class_at_risk(job: Job) -> int:
    classes, risk = job.table.classes, job.settings.risk
    if len(classes.values) != 2:
        cause = f"{option('method', 'points')} needs two classes, and {quoted(classes.name)} has {len(classes.values)}"
        raise InduceError(cause, job.table.source)
    return classes.values.index(risk) if isinstance(risk, str) else int(class_sizes(job.table).argmin())


def _total_name(table: Table) -> str:
    taken = {fold(column.name) for column in (*table.attributes, table.classes)}
    name = "points"
    while fold(name) in taken:
        name = f"risk {name}"
    return name


def whole_points(design: Array, signs: Array, rows: Rows) -> Array:
    """The small whole numbers that come nearest to a multiple of the best amounts."""
    fit = logistic(design, rows, tuning.POINTS_RIDGE)
    if not fit.amounts.any():
        return fit.amounts
    shared = curvature(design, fit.stiffness, tuning.POINTS_RIDGE)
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

    price = tuning.POINT_PRICE * Surprise(rows).scale
    return max(map(best_card, tuning.MOST_POINTS), key=lambda card: saved(card) - price * np.abs(card).max())


def _terms_and_targets(job: Job, samples: Samples) -> tuple[list[Term], Rows]:
    """The terms of the card, and the rows to fit their points to."""
    rows, most_terms = samples.to_search, (job.settings.max_rules or np.inf) - _CONCLUDING_RULES
    if most_terms <= 0 or not np.ptp(rows.target) or not (catalogue := Catalogue(samples, slopes=False)).factors:
        return [], rows
    sure = Search(catalogue, Surprise(rows), tuning.FOR_OUTCOMES, job)
    terms = sure.run(most_terms, lambda share: job.progress(share / 2))
    if min(rows.weights @ rows.target, rows.weights @ (1 - rows.target)) >= tuning.PLENTY_OF_OUTCOMES:
        return terms, samples.to_fit
    rows = rows._replace(target=smooth_risks(catalogue, terms))
    if job.trace:
        job.trace("Starting again, on the risks that a smooth model of these terms and every column gives")
    search = Search(catalogue, Surprise(rows), tuning.FOR_RISKS, job)
    return search.run(most_terms, lambda share: job.progress((1 + share) / 2)), rows


def _giving(terms: list[Term], points: Array) -> tuple[list[Term], Array]:
    """Without the terms that got no points, and with a lone test that takes points away turned round to give them."""
    turned = [len(term) == 1 and amount < 0 for term, amount in zip(terms, points, strict=True)]
    terms = [(term[0].mirrored(),) if turn else term for term, turn in zip(terms, turned, strict=True)]
    return list(compress(terms, points)), np.where(turned, -points, points)[points != 0]


class Curve(NamedTuple):
    """The log odds of the class at risk are `offset + slope * total`."""

    offset: float
    slope: float

    def formula(self, total: str) -> Formula:
        against = Call("+", (Number(-self.offset + 0.0), negated(times(self.slope, Name(total)))))
        return Call("/", (Number(1), Call("+", (Number(1), Call("exp", (against,))))))

    def table(self, totals: Array) -> list[str]:
        """Two lines, of the totals that occur and their risks. Those at which the risk hardly changes are left out."""
        every = np.arange(math.floor(totals.min()), math.ceil(totals.max()) + 1)
        texts = [_percent(risk) for risk in chance_of(self.offset + self.slope * every)]
        first = min(texts.count(texts[0]), len(texts)) - 1
        last = max(first, texts.index(texts[-1]))
        stride = max(1, math.ceil((last - first) / (tuning.TOTALS_SHOWN - 1)))
        shown = range(first, min(last + stride, len(texts)), stride)
        return [
            "Total" + "".join(f"{every[at]:>5}" for at in shown),
            "Risk " + "".join(f"{texts[at]:>5}" for at in shown),
        ]


def _percent(risk: float) -> str:
    return "<1%" if risk < 0.005 else ">99%" if risk >= 0.995 else f"{risk:.0%}"


def _without_card(job: Job, event: str) -> Model:
    counts = class_sizes(job.table)[None]
    rules = with_evidence(
        job, [Rule(0, (), job.table.classes.name, conclusions(counts, job.table, job.settings)[0])], counts
    )
    kb = replace(base_of(job, rules), risks={job.table.classes.name: Risk(event)})
    if (job.settings.max_rules or np.inf) <= _CONCLUDING_RULES:
        note = f"A scorecard needs {option('max_rules', _CONCLUDING_RULES + 1)} or more, so there is none."
    else:
        note = "No test says enough about the class to earn points, so there is no scorecard."
    return Model(kb, wrong=rules[0].votes.decided - rules[0].votes.right, notes=[note])


def learn_points(job: Job) -> Model:
    classes, event = job.table.classes, _class_at_risk(job)
    events = classes.data == event
    samples = samples_of(job, events.astype(float), events, tuning.SEARCH_ROWS)
    directions = Directions(samples.whole, job.settings)
    terms, rows = _terms_and_targets(job, samples)
    if terms:
        terms, points = _giving(terms, whole_points(rows.design(terms), directions.signs(terms), rows))
    if not terms:
        return _without_card(job, classes.values[event])

    total, totals = _total_name(job.table), points @ rows.design(terms)
    fit = logistic(totals[None], rows, tuning.POINTS_RIDGE * float(points @ points))
    curve = Curve(to_digits(fit.constant, tuning.RISK_DIGITS), to_digits(fit.amounts[0], tuning.RISK_DIGITS))
    costs = class_costs(job.table, job.settings)
    cut = math.ceil((math.log(costs[1 - event] / costs[event]) - curve.offset) / curve.slope)
    card = with_sum_evidence(base_of(job, adding_rules(terms, points, total, rows)), job.source).rules
    verdicts = [
        Rule(0, (Condition(total, Op.GE, bound=float(cut), kind=Kind.NUMBER),), classes.name, classes.values[event]),
        Rule(0, (), classes.name, classes.values[1 - event]),
    ]
    tally = job.source.tally(base_of(job, [*card, *verdicts]))
    kb = base_of(job, [*card, *with_evidence(job, verdicts, tally.counts)])
    risk, by_total = Risk(classes.values[event], curve.formula(total)), curve.table(totals)
    kb = replace(kb, risks={classes.name: risk}, comment="\n   ".join(by_total))
    kb = with_figures_for_unknowns(kb, total, job.table)
    notes = [
        f"A total of {cut} or more concludes {quoted(classes.values[event])}. Its risk by total:",
        *by_total,
    ]
    if not tally.counts[0].any():
        notes.append(f"No row has so high a total; {option('miss_cost')} or {option('balance', True)} lowers the cut.")
    return Model(kb, wrong=tally.wrong, notes=notes)
