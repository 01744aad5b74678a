"""Formulas as trees. engine/reference/arithmetic.py says what they come to."""

from collections.abc import Iterator
from dataclasses import dataclass

from induce.values import Kind

FUNCTIONS = {
    "min": range(1, 1000),
    "max": range(1, 1000),
    "round": range(1, 3),
    **dict.fromkeys(("abs", "floor", "ceil", "sqrt", "exp", "ln"), range(1, 2)),
}
"""How many arguments each may take."""

MAX_DEPTH = 60
"""Far deeper than anyone nests a formula, and shallow enough for every tool that walks one."""


@dataclass(frozen=True)
class Number:
    value: float
    kind: Kind = Kind.NUMBER


@dataclass(frozen=True)
class Name:
    name: str


@dataclass(frozen=True)
class Call:
    """`+` adds two or more terms, and `-` negates one, so `a - b` is `+(a, -(b))`. `*`, `/` and `^` take two."""

    op: str
    arguments: tuple["Formula", ...]


Formula = Number | Name | Call


def parts(formula: Formula) -> Iterator[Formula]:
    """The formula and everything in it, from left to right."""
    stack = [formula]
    while stack:
        yield (part := stack.pop())
        if isinstance(part, Call):
            stack += reversed(part.arguments)


def names_in(*formulas: Formula | None) -> tuple[str, ...]:
    found = (part for formula in formulas if formula for part in parts(formula))
    return tuple(dict.fromkeys(part.name for part in found if isinstance(part, Name)))


def depth(formula: Formula) -> int:
    level, levels = [formula], 0
    while level:
        level = [argument for part in level if isinstance(part, Call) for argument in part.arguments]
        levels += 1
    return levels


def negated(formula: Formula) -> Formula:
    if isinstance(formula, Number) and formula.kind is Kind.NUMBER and formula.value > 0:
        return Number(-formula.value)
    return Call("-", (formula,))


def signed_terms(formula: Formula) -> list[tuple[int, Formula]]:
    """The terms of a sum, each with 1 or -1. Any other formula is one term."""
    terms = formula.arguments if isinstance(formula, Call) and formula.op == "+" else (formula,)
    return [(-1, term.arguments[0]) if isinstance(term, Call) and term.op == "-" else (1, term) for term in terms]
