"""From terms and their amounts to the rules of a sum."""

from collections.abc import Sequence

import numpy as np

from induce.kb.entries import Amount, Rule
from induce.kb.formula import Call, Formula, Number
from induce.kb.model import KnowledgeBase, default_prompt
from induce.learn.model import Job, listed_values, numbered
from induce.learn.sums.terms import Rows, Term
from induce.learn.tree import shortest_form
from induce.tables.table import Array
from induce.words import printable


def to_digits(number: float, digits: int) -> float:
    return float(f"{number:.{digits - 1}e}") + 0.0


def times(amount: float, *formulas: Formula | None) -> Formula:
    parts = [formula for formula in formulas if formula]
    product, *rest = parts if amount == 1 and parts else [Number(amount), *parts]
    for part in rest:
        product = Call("*", (product, part))
    return product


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
    rules = []
    for term, amount in _reading_order(terms, amounts, rows):
        tests = dict.fromkeys(factor.test for factor in term if factor.test)
        formula = times(amount, *(factor.formula() for factor in term))
        rules.append(Rule(0, tuple(tests), total, Amount(formula)))
    return rules


def base_of(job: Job, rules: Sequence[Rule]) -> KnowledgeBase:
    """The rules numbered, with the prompts, values and costs of the columns that they need."""
    columns = {column.name for column in job.table.attributes}
    asked = dict.fromkeys(name for rule in rules for name in rule.names if name in columns)
    values = {name: it for name, it in listed_values(job.table, rules).items() if name not in columns or name in asked}
    return KnowledgeBase(
        numbered(
            [it._replace(conditions=tuple(shortest_form(test, values) for test in it.conditions)) for it in rules]
        ),
        {name: printable(default_prompt(name)) for name in asked},
        values,
        costs={name: cost for name, cost in (job.settings.question_costs or {}).items() if name in asked},
    )
