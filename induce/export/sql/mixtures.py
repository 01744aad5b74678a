"""The figures of an answer that is certain, though unknown values leave several ways to reach it."""

import math
from collections.abc import Sequence

from induce.export.sql.deciding import Added, Chosen
from induce.export.sql.steps import TRUE, both, either, first_of, negation, only_if
from induce.infer.facts import Subject, subject_of
from induce.infer.rulesets import only, positions
from induce.kb.formula import Number

MOST_MIXED = 60
"""Rules of one list. The text of a mixture grows as the square of their number."""


def _chance(top: Chosen, position: int, is_wanted: str) -> str:
    """That of a rule's holding, as Chances.weights has it; 0 if it is no candidate."""
    rule, shares = top.rules[position], top.stage.chances.shares.by_rule[position]
    doubts: dict[Subject, list[str]] = {}
    for test in rule.conditions:
        doubts.setdefault(subject_of(top.stage.kb, test), []).append(f"({top.known.truth(test)}) IS NULL")
    factors = [
        first_of((either(*tests), top.arithmetic.constant(shares.get(subject, 1.0))), (TRUE, "1"))
        for subject, tests in doubts.items()
    ]
    is_candidate = f"{position} <= {top.holder} AND COALESCE({top.known.holds(rule)}, TRUE)"
    chance = first_of((is_candidate, "NULL" if rule.unmeasured else " * ".join(factors) or "1"), (TRUE, "0"))
    return top.known.steps.column(f"chance of rule {rule.number}", top.dialect.as_double(only_if(is_wanted, chance)))


def mixed(top: Chosen, figures: Sequence[float]) -> str:
    """The figure of the rule that decides, or else the mean of the agreeing candidates' figures by their chances."""
    alone = top.figure(top.decider, figures)
    if top.decider == top.holder or len(top.rules) > MOST_MIXED or not top.stage.chances.measured:
        return alone
    is_wanted = both(f"{top.leader} < {top.holder}", f"{top.conclusion} IS NOT NULL", negation(top.vague))
    chances = [_chance(top, position, is_wanted) for position in range(len(top.rules))]
    weights = []
    for position, chance in enumerate(chances):
        earlier = top.stage.agreeing(only(position)) & (only(position) - 1) & ~top.stage.chances.shares.in_tree
        weight = " * ".join([chance, *(f"(1 - {chances[at]})" for at in positions(earlier))])
        weights.append(top.known.steps.column(f"weight of rule {top.rules[position].number}", weight))
    parts = [f"{weight} * {top.arithmetic.constant(it)}" for weight, it in zip(weights, figures, strict=True)]
    return f"COALESCE({alone}, {top.arithmetic.added(parts)} / NULLIF({top.arithmetic.added(weights)}, 0))"


def expected(added: Added) -> str | None:
    """What the engine takes a sum of constants to be when it is unknown, if it has the evidence to guess."""
    terms, arithmetic = [], added.arithmetic
    for rule in added.rules:
        if not isinstance(rule.formula, Number):
            return None
        share = rule.evidence.right / (rule.evidence.decided or 1) if rule.evidence else math.nan
        doubts = [f"CASE WHEN ({added.known.truth(test)}) IS NULL THEN 1 ELSE 0 END" for test in rule.conditions]
        chance = f"power({arithmetic.constant(share)}, ({' + '.join(doubts)}) / {arithmetic.constant(len(doubts))})"
        if (truth := added.known.holds(rule)) != TRUE:
            chance = f"CASE {truth} WHEN TRUE THEN 1 WHEN FALSE THEN 0 ELSE {chance} END"
        terms.append(f"{'1' if truth == TRUE else chance} * {arithmetic.constant(rule.formula.value)}")
    if added.fact.ends is None or added.name in added.stage.kb.clips:
        return None
    (low, high), guess = added.fact.ends, arithmetic.kept(arithmetic.total(terms))
    inside = first_of((f"{guess} < {low}", low), (f"{guess} > {high}", high), (f"{low} <= {high}", guess))
    return only_if(negation(added.vague), inside)
