"""From terms and their amounts to the rules of a sum."""

from collections.abc import Mapping, Sequence

import numpy as np

from induce.kb.entries import Amount, Evidence, Rule
from induce.kb.formula import Call, Formula, Number
from induce.kb.model import KnowledgeBase, default_prompt
from induce.learn.model import numbered
from induce.learn.settings import Settings
from induce.learn.sums import tuning
from induce.learn.sums.terms import Rows, Term, truth
from induce.learn.tree import shortest_form
from induce.tables.table import Array, Column
from induce.words import printable

_EVIDENCE_DIGITS = 3


def to_digits(number: float, digits: int) -> float:
    return float(f"{number:.{digits - 1}e}") + 0.0


def times(amount: float, *formulas: Formula | None) -> Formula:
    parts = [formula for formula in formulas if formula]
    product, *rest = parts if amount == 1 and parts else [Number(amount), *parts]
    for part in rest:
        product = Call("*", (product, part))
    return product


def value_lists(columns: Mapping[str, Column]) -> dict[str, tuple[str, ...]]:
    return {name: it.values for name, it in columns.items() if 0 < len(it.values) <= tuning.MOST_LISTED_VALUES}


def _evidence(term: Term, amount: float, rows: Rows) -> Evidence:
    """Rows are counted where all its tests are known, since that share is its chance when one is not."""
    holds, values = np.ones(len(rows.target)), np.full(len(rows.target), amount)
    for factor in term:
        holds *= truth(factor.test, rows.columns[factor.name]) if factor.test else 1
        values *= rows.filled(factor) if factor.sloped else 1
    held, known = rows.weights * (holds == 1), rows.weights[~np.isnan(holds)].sum()
    counts = round(float(held.sum()), 2), round(float(known), 2)
    if not any(factor.sloped for factor in term):
        return Evidence(*counts)
    mean = values @ held / (held.sum() or 1)
    spread = np.sqrt((values - mean) ** 2 @ held / (held.sum() or 1))
    return Evidence(
        *counts, (("mean", to_digits(mean, _EVIDENCE_DIGITS)), ("spread", to_digits(spread, _EVIDENCE_DIGITS)))
    )


def _reading_order(terms: list[Term], amounts: Array, rows: Rows) -> list[tuple[Term, float]]:
    """Each term under its weightiest column, and the weightiest columns first. A column's terms go from low to high."""
    parts = rows.design(terms) * amounts[:, None]
    names = dict.fromkeys(factor.name for term in terms for factor in term)
    shares = {name: np.array([np.mean([it.name == name for it in term]) for term in terms]) @ parts for name in names}
    weight = {name: rows.mean((share - rows.mean(share)) ** 2) for name, share in shares.items()}
    rank = {name: at for at, name in enumerate(sorted(names, key=lambda name: -weight[name]))}

    def place(term: Term) -> tuple[object, ...]:
        bounds = [factor.test.bound if factor.test else -np.inf for factor in term]
        return rank[term[0].name], [rank[factor.name] for factor in term[1:]], bounds

    turned = [tuple(sorted(term, key=lambda it: (rank[it.name], -it.direction))) for term in terms]
    return sorted(zip(turned, map(float, amounts), strict=True), key=lambda pair: place(pair[0]))


def adding_rules(terms: list[Term], amounts: Array, total: str, rows: Rows) -> list[Rule]:
    """`rows` are those to count in the evidence."""
    values, rules = value_lists(rows.columns), []
    for term, amount in _reading_order(terms, amounts, rows):
        tests = dict.fromkeys(shortest_form(factor.test, values) for factor in term if factor.test)
        formula = times(amount, *(factor.formula() for factor in term))
        rules.append(Rule(0, tuple(tests), total, Amount(formula), _evidence(term, amount, rows)))
    return rules


def base_of(rules: Sequence[Rule], columns: Mapping[str, Column], settings: Settings) -> KnowledgeBase:
    """The rules numbered, with the prompts, values and costs of the columns that they need."""
    asked = {name: columns[name] for rule in rules for name in rule.names if name in columns}
    prompts = {name: printable(default_prompt(name)) for name in asked}
    costs = {name: cost for name, cost in (settings.question_costs or {}).items() if name in asked}
    return KnowledgeBase(numbered(rules), prompts, value_lists(asked), costs=costs)
