"""The rules for one attribute, with every figure about them that does not depend on the answers."""

import math
from collections.abc import Callable, Iterator

from induce.export.page.forms import Form, form, formula_form, value_form
from induce.infer.deciding import Stage
from induce.infer.deciding.choice import Choice
from induce.infer.deciding.collection import Collection
from induce.infer.deciding.total import Total
from induce.infer.explanations import evidence_figures
from induce.infer.facts import subject_of
from induce.infer.wording import result_words
from induce.kb.formula import Number
from induce.kb.model import Condition, Evidence, Rule

Parts = tuple[Form, list[Form]]
"""What one kind of stage adds to the form of the stage, and to that of each rule."""


def _class_parts(stage: Choice) -> Parts:
    chances, risk = stage.chances, stage.chances.risk
    place = {value: at for at, value in enumerate(chances.classes)}
    own = form(classes=[value_form(value, stage.domain) for value in place])
    if risk:
        own["risk"] = form(
            place=place[risk.value],
            formula=formula_form(risk.formula),
            cut=None if risk.formula else chances.cut,
            average=float(chances.average[place[risk.value]]) if chances.measured else None,
        )
    return own, [
        value_form(rule.value, stage.domain)
        | form(place=place[rule.value], chances=[(int(at), float(row[at])) for at in row.nonzero()[0]])
        for rule, row in zip(stage.rules, chances.table, strict=True)
    ]


def _number_rules(stage: Choice) -> Iterator[Form]:
    for position, rule in enumerate(stage.rules):
        number = formula.value if isinstance(formula := stage.formula(position), Number) else None
        low, high = rule.votes.figure("low"), rule.votes.figure("high")
        reach = None if number is None or low is None or high is None else (number - low, high - number)
        yield form(number=number, reach=reach, cell=None if rule.formula else stage.domain.cell(rule.value))


def _choice_parts(stage: Choice) -> Parts:
    own, rules = ({}, list(_number_rules(stage))) if stage.calculated else _class_parts(stage)
    votes: dict[Evidence, int] = {}
    conclusions = {conclusion: at for at, conclusion in enumerate(stage.concluding)}
    for position, (rule, it) in enumerate(zip(stage.rules, rules, strict=True)):
        it |= form(conclusion=conclusions[rule.conclusion], votes=votes.setdefault(rule.votes, len(votes)))
        if stage.chances.measured:
            by_rule, in_tree = stage.chances.shares
            shares = [by_rule[position].get(subject_of(stage.kb, test), 1.0) for test in rule.conditions]
            it |= form(shares=shares, inTree=bool(in_tree >> position & 1))
    return own | form(kind="choice"), rules


def _total_parts(stage: Total) -> Parts:
    bands = {rule: (name, amount) for name, it in stage.bands.items() for rule, amount in it.rules}

    def term(rule: Rule, limits: tuple[float, float]) -> Form:
        least, most = (end if math.isfinite(end) else None for end in limits)
        band, number = bands.get(rule, (None, None))
        mean, spread = rule.votes.figure("mean"), rule.votes.figure("spread")
        return form(
            band=band, number=number, usual=None if mean is None else (mean, spread or 0), least=least, most=most
        )

    is_points = all(isinstance(amount, Number) for amount in stage.amounts)
    return form(kind="total", bands=list(stage.bands), isPoints=is_points), list(map(term, stage.rules, stage.limits))


def _parts(stage: Stage) -> Parts:
    if isinstance(stage, Collection):
        return form(kind="collection", values=list(stage.giving), tested=stage.tested), [{} for _ in stage.rules]
    return _total_parts(stage) if isinstance(stage, Total) else _choice_parts(stage)


def stage_form(stage: Stage, place_of: Callable[[Condition], int]) -> Form:
    """`place_of` gives the place of a test among all those of the page."""

    def rule_form(rule: Rule) -> Form:
        return form(
            label=rule.label,
            value=rule.value,
            words=result_words(rule),
            tests=list(map(place_of, rule.conditions)),
            formula=formula_form(rule.formula),
            evidence=evidence_figures(rule),
            rows=rule.votes.decided,
            accuracy=rule.votes.right / (rule.votes.decided or 1),
            measured=bool(rule.evidence) and not rule.unmeasured,
            unmeasured=rule.unmeasured,
        )

    kb, (own, rules) = stage.kb, _parts(stage)
    return own | form(
        name=stage.name,
        rules=[rule_form(rule) | it for rule, it in zip(stage.rules, rules, strict=True)],
        needs=kb.needs[stage.name],
        hasEvidence=stage.has_evidence,
        passesGuesses=stage.passes_guesses,
        interval=list(map(formula_form, kb.intervals.get(stage.name, ()))) or None,
    )
