"""The parts that a knowledge base is made of. docs/kb-format.md says what they mean."""

import math
from dataclasses import dataclass
from enum import Enum
from typing import Any, NamedTuple

from induce.kb.formula import Formula, names_in
from induce.values import Kind
from induce.words import quoted


class Op(Enum):
    IS = "is"
    IS_NOT = "is not"
    UNKNOWN = "is ?"
    KNOWN = "is not ?"
    LT = "<"
    LE = "<="
    GT = ">"
    GE = ">="


class Condition(NamedTuple):
    """`IS` and `IS_NOT` take one or more `values`. A comparison takes a `bound` of some `kind`, or a `formula`."""

    attribute: str
    op: Op
    values: tuple[str, ...] = ()
    bound: float = 0.0
    kind: Kind = Kind.SYMBOL
    or_unknown: bool = False
    unit: str = ""
    formula: Formula | None = None

    @property
    def compares(self) -> bool:
        return self.kind is not Kind.SYMBOL or self.formula is not None

    @property
    def mentions_unknown(self) -> bool:
        return self.or_unknown or self.op in (Op.UNKNOWN, Op.KNOWN)

    @property
    def names(self) -> tuple[str, ...]:
        return (self.attribute, *names_in(self.formula)) if self.formula else (self.attribute,)


class Evidence(NamedTuple):
    """`[right of decided, name number, ...]`. Counts are whole unless the rows had weights.

    | The rule concludes | `right` of `decided`                | `others`                            |
    |--------------------|-------------------------------------|-------------------------------------|
    | a value            | the rows it got right, of its rows  | how many were of each other class   |
    | a learned number   | the rows within its interval, ditto | `low` and `high`, the interval      |
    | an amount to add   | the rows it held for, of all rows   | `mean` and `spread` of the amount   |
    """

    right: float
    decided: float
    others: tuple[tuple[str, float], ...] = ()

    def figure(self, name: str) -> float | None:
        return dict(self.others).get(name)


@dataclass(frozen=True)
class Amount:
    """What a rule adds to a sum."""

    formula: Formula


Conclusion = str | Formula | Amount


class Origin(NamedTuple):
    """Where in a decision model a rule stood."""

    decision: str
    row: int | None
    policy: str = ""
    """Is "unique" or "any", if its table forbids other rows to hold with it."""


class Rule(NamedTuple):
    """If all `conditions` hold, `attribute` gets the `conclusion`. `Otherwise`, `Let` and `Add` have no conditions."""

    number: int
    conditions: tuple[Condition, ...]
    attribute: str
    conclusion: Conclusion
    evidence: Evidence | None = None
    line: int | None = None
    file: str = ""
    """The included file that it stands in, if any."""
    continues: bool = False
    """A rule with several conclusions is held as one Rule for each, and this marks those after the first."""
    unmeasured: bool = False
    """Whether it was added to learned rules, or changed, since their evidence was counted. It has no confidence."""
    origin: Origin | None = None

    @property
    def formula(self) -> Formula | None:
        if isinstance(self.conclusion, Amount):
            return self.conclusion.formula
        return None if isinstance(self.conclusion, str) else self.conclusion

    @property
    def formulas(self) -> list[Formula]:
        """Those of its comparisons, and its own."""
        return [formula for formula in (*[test.formula for test in self.conditions], self.formula) if formula]

    @property
    def value(self) -> str:
        """The value that it concludes, or the text of its formula."""
        if isinstance(self.conclusion, str):
            return self.conclusion
        from induce.kb.writer import formula_text

        return formula_text(self.conclusion.formula if isinstance(self.conclusion, Amount) else self.conclusion)

    @property
    def names(self) -> tuple[str, ...]:
        """Every attribute that it needs."""
        return tuple(dict.fromkeys([*(name for it in self.conditions for name in it.names), *names_in(self.formula)]))

    @property
    def votes(self) -> Evidence:
        """The evidence that can be used. Without any, the rule counts as one case that it got right."""
        return self.evidence if self.evidence and not self.unmeasured else _ONE_CASE

    @property
    def evidence_fault(self) -> str | None:
        """What makes its evidence impossible, if anything does."""
        right, decided, others = self.evidence or _ONE_CASE
        names, numbers = [name for name, _ in others], [number for _, number in others]
        if right > decided:
            return "a rule cannot get more cases right than it decided"
        if len(set(names)) < len(names) or not all(map(math.isfinite, numbers)):
            return "this evidence counts something twice, or has a number that is too large"
        if not isinstance(self.conclusion, str):
            allowed = ("mean", "spread") if isinstance(self.conclusion, Amount) else ("low", "high")
            return (
                None if set(names) <= set(allowed) else f"this evidence can only go on to give {' and '.join(allowed)}"
            )
        if min(numbers, default=0) < 0 or right + sum(numbers) > decided * (1 + _ROUNDING_OF_WEIGHTS):
            return "the classes in this evidence come to more cases than the rule decided"
        return None

    @property
    def label(self) -> str:
        """How messages name it, after the word "rule"."""
        if self.origin:
            decision, row, _ = self.origin
            return f"{self.number} ({'in' if row is None else f'row {row} of'} {quoted(decision)})"
        return f"{self.number} of {self.file}" if self.file else str(self.number)


_ONE_CASE = Evidence(1, 1)
_ROUNDING_OF_WEIGHTS = 1e-3
"""Weighted counts are rounded one by one, so they may come to a little more than their total."""


class Range(NamedTuple):
    """Both ends belong to it."""

    low: float = -math.inf
    high: float = math.inf
    whole: bool = False
    kind: Kind = Kind.NUMBER

    def holds(self, number: float) -> bool:
        return self.low <= number <= self.high and (not self.whole or number == math.floor(number))

    def is_far_beyond(self, numbers: Any) -> Any:
        """For a number or an array of them. New cases often lie a little past the old, and that is no news."""
        width = self.high - self.low
        margin = _FAR * width if math.isfinite(width) else 0
        return (numbers < self.low - margin) | (numbers > self.high + margin)


_FAR = 0.25
"""As a share of a range's width."""


class Risk(NamedTuple):
    value: str
    formula: Formula | None = None
    """None takes the probability from the evidence."""


class Interval(NamedTuple):
    """Where 80% of the true values lie. The formulas may name the number itself."""

    low: Formula
    high: Formula


class Attribute(NamedTuple):
    """What a knowledge base says about one attribute."""

    name: str
    kind: Kind
    values: tuple[str, ...]
    """Its `Values`, or else the values that the rules mention."""
    closed: bool
    """Whether a `Values` list rules out any other value."""
    tests: tuple[Condition, ...]
    range: Range | None = None
    unit: str = ""
    calculated: bool = False
    """Whether it is a sum, or some rule concludes it by a formula."""
    or_date: bool = False
    """Whether it may be given as a date, since the rules only subtract it from others like it, or compare them."""
