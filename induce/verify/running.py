"""Putting cases to the engine itself. No example is shown on the prover's word alone."""

from collections.abc import Sequence

import numpy as np

from induce.engine.batch.scores import Scores
from induce.engine.batch.scoring import score_columns
from induce.engine.prepared import Engine, Outcome
from induce.engine.reference.conditions import TRUE
from induce.engine.reference.inference import Run
from induce.engine.reference.wording import SEPARATOR
from induce.kb.model import Attribute, KnowledgeBase, Rule
from induce.same_value import value_finder
from induce.tables.table import BLANK, Array, Column
from induce.values import Kind, parse_ordered, spell
from induce.verify.findings import LEFT_BLANK, Example

_DECIMALS_OF_A_RISK = 12
"""Past these, the order in which probabilities were added shows."""


def _column(attribute: Attribute, values: Sequence[str | float | None]) -> Column:
    stars = np.array([value is None for value in values])
    if LEFT_BLANK not in attribute.values:
        values = [None if value == LEFT_BLANK else value for value in values]
    if attribute.kind is Kind.SYMBOL:
        find = value_finder(attribute.values)
        texts = [None if it is None else find(spell(it)) or spell(it) for it in values]
        codes = {text: code for code, text in enumerate(dict.fromkeys(it for it in texts if it is not None))}
        data = np.array([BLANK if text is None else codes[text] for text in texts])
        return Column(attribute.name, Kind.SYMBOL, data, tuple(codes), stars)
    kind = Kind.DATE if attribute.or_date and any(isinstance(it, str) for it in values) else attribute.kind
    numbers = [parse_ordered(it, kind) if isinstance(it, str) else it for it in values]
    return Column(attribute.name, kind, np.array(numbers, float), stars=stars)


def scores_for(engine: Engine, cases: Sequence[Example]) -> Scores:
    attributes = engine.kb.attributes
    columns = {name: _column(attributes[name], [case[name] for case in cases]) for name in engine.inputs}
    return score_columns(engine, columns, len(cases))


def outcome_of(engine: Engine, case: Example) -> Outcome:
    return scores_for(engine, [case]).outcome(0)


def run_of(engine: Engine, case: Example) -> Run:
    """All that the reference engine works out for a case."""
    (answers,) = scores_for(engine, [case]).run.answers_in(np.arange(1))
    return engine.reasoner.run(answers)


def where_it_holds(rule: Rule, scores: Scores) -> Array:
    holds: Array = scores.run.truths(rule) == TRUE
    return holds


def all_hold(kb: KnowledgeBase, claims: Sequence[tuple[Sequence[Rule], Example]]) -> list[bool]:
    """For each group of rules for one attribute, whether they all hold in its case."""
    rows: dict[str, list[int]] = {}
    for at, (rules, _) in enumerate(claims):
        rows.setdefault(rules[0].attribute, []).append(at)
    held = [False] * len(claims)
    for attribute, own in rows.items():
        scores = scores_for(Engine(kb, attribute), [claims[at][1] for at in own])
        for row, at in enumerate(own):
            held[at] = all(where_it_holds(rule, scores)[row] for rule in claims[at][0])
    return held


def _plain(outcome: Outcome, is_calculated: bool) -> object:
    value = outcome.value
    if isinstance(value, tuple):
        return frozenset(value)
    if isinstance(value, str):
        return parse_ordered(value, Kind.NUMBER) if is_calculated else frozenset([value])
    return value


def are_alike(old: Outcome, new: Outcome) -> bool:
    """Whether they give the same value, or collect the same values, at the same risk."""
    is_calculated = any(isinstance(it.value, float) for it in (old, new))
    risks = {it.risk and round(it.risk, _DECIMALS_OF_A_RISK) for it in (old, new)}
    return len(risks) == 1 and _plain(old, is_calculated) == _plain(new, is_calculated)


def value_text(outcome: Outcome) -> str:
    if isinstance(outcome.value, tuple):
        return SEPARATOR.join(outcome.value) or "nothing"
    return "no conclusion" if outcome.value is None else spell(outcome.value)


def outcome_text(outcome: Outcome, by_one_rule: bool = True, risk_digits: int = 0) -> str:
    """A sum or a collection is not `by_one_rule`."""
    notes = ["a guess"] if outcome.guessed else [f"rule {outcome.rule.label}"] if outcome.rule and by_one_rule else []
    if risk_digits and outcome.risk is not None:
        notes.append(f"risk {100 * outcome.risk:.{risk_digits}g}%")
    return value_text(outcome) + f" ({', '.join(notes)})" * bool(notes)
