"""A function block: its variables, their terms, and the rules between them."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from induce.fuzzy.shapes import Shape, Span
from induce.tables.table import Array


@dataclass(frozen=True)
class Arithmetic:
    sign: str
    left: "Formula"
    right: "Formula"


Formula = float | str | Arithmetic
"""The value of a Sugeno term: a number, the name of an input, or arithmetic on those."""


@dataclass(frozen=True)
class Input:
    name: str
    terms: dict[str, Shape]
    range: Span | None

    def outside(self, values: Array) -> Array:
        low, high = self.range or (-math.inf, math.inf)
        return (values < low) | (values > high)


@dataclass(frozen=True)
class Output:
    """It has either `terms` (Mamdani) or `formulas` (Sugeno, which takes in singletons)."""

    name: str
    terms: dict[str, Shape]
    formulas: dict[str, Formula]
    span: Span
    method: str
    accumulation: str
    default: float
    """The value when no rule fires; NaN for none."""
    holds: bool
    """DEFAULT := NC: the last value stays, and `default` serves only until there is one."""
    says_accumulation: bool = False


@dataclass(frozen=True)
class Is:
    variable: str
    term: str


@dataclass(frozen=True)
class Hedged:
    hedge: str
    premise: "Premise"


@dataclass(frozen=True)
class Joined:
    word: str
    operator: str
    premises: tuple["Premise", ...]


Premise = Is | Hedged | Joined


@dataclass(frozen=True)
class Conclusion:
    variable: str
    term: str
    weight: float


@dataclass(frozen=True)
class Rule:
    label: str
    line: int
    premise: Premise
    conclusions: tuple[Conclusion, ...]
    activation: str


@dataclass(frozen=True)
class FunctionBlock:
    name: str
    inputs: dict[str, Input]
    outputs: dict[str, Output]
    rules: tuple[Rule, ...]

    def needed_inputs(self) -> list[str]:
        """The inputs that a result can depend on. A block without rules has only its terms' degrees to give."""
        if not self.rules:
            return list(self.inputs)
        used = {test.variable for rule in self.rules for test in tests_in(rule.premise)}
        for output in self.outputs.values():
            used.update(name for formula in output.formulas.values() for name in names_in(formula))
        return [name for name in self.inputs if name in used]


def tests_in(premise: Premise) -> Iterator[Is]:
    if isinstance(premise, Is):
        yield premise
    else:
        for part in [premise.premise] if isinstance(premise, Hedged) else premise.premises:
            yield from tests_in(part)


def names_in(formula: Formula) -> Iterator[str]:
    if isinstance(formula, str):
        yield formula
    elif isinstance(formula, Arithmetic):
        yield from names_in(formula.left)
        yield from names_in(formula.right)


def extent_of(terms: dict[str, Shape]) -> Span:
    ends = [end for shape in terms.values() for end in shape.extent()]
    return min(ends, default=0.0), max(ends, default=1.0)
