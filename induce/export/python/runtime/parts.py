"""What the tables of an exported module are made of."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

Formula = Any
"""A number; a name; or an operator and its arguments, such as ("/", "weight", 2). A date is ("date", "2024-03-01")."""

Test = tuple[Any, ...]
"""A name, an operator, and any values or bound: ("age", ">=", 65), ("region", "is or ?", ("north", "east")).

A bound that is calculated follows an equals sign: ("income", "<=", "=", ("*", 2, "limit")).
"""

# The rules tell only so many values of an attribute apart. Each such class is a cell: one of these two, a symbol that
# they name, or a whole number that counts along `Attribute.points`.
NO_VALUE = ("its rules are all false",)
OTHER = ("a symbol that no rule names",)


class Rule(NamedTuple):
    number: int
    when: Sequence[Test]
    then: Formula
    """The value that it concludes; for a calculated attribute, its formula or the amount that it adds."""
    evidence: tuple[float, float] | None = None
    """Of the rows that it was learned from: how many it got right, and how many it decided."""
    figures: Mapping[str, float] = {}
    """The probability of each class where it decides; for a number, the rest of its evidence."""
    shares: Sequence[float] = ()
    """For each test, the chance that the rule's tests of that attribute pass if it is unknown."""
    in_tree: bool = False
    """Whether it is a leaf of a tree, and so takes nothing from the chances of the next rule."""
    limits: tuple[float, float] = (-math.inf, math.inf)
    """The least and the most that its amount can be while that is unknown."""
    unmeasured: bool = False
    """Whether it was changed since its evidence was counted. It has no confidence."""


class Attribute(NamedTuple):
    kind: str
    values: Sequence[str] = ()
    """The values that the rules name."""
    closed: bool = False
    """Whether any other value is unknown."""
    points: Sequence[float] = ()
    """The numbers that the rules name. They and the ranges between them are its cells, counted from 0."""
    cells: Sequence[Any] = ()
    """What it may really be when it is unknown."""
    gaps: Sequence[int] = ()
    """The cells in which a sum of whole numbers cannot lie."""
    range: tuple[float, float] = (-math.inf, math.inf)
    whole: bool = False
    clip: tuple[float, float] = (-math.inf, math.inf)
    unit: str = ""
    partners: Sequence[str] = ()
    """It may be a date, if these are."""
    codes: Sequence[float] = ()
    """Numbers that are refused because they often mean "not known". Take out any that is a true value here."""


class Stage(NamedTuple):
    """How one attribute is concluded."""

    method: str
    """One of "first rule", "first formula", "sum" or "collect"."""

    rules: Sequence[Rule]
    needs: Sequence[str] = ()
    """The sub-goals that it names."""
    classes: Sequence[str] = ()
    tested: Sequence[str] = ()
    """The collected values that other rules ask about."""
    uncertain: bool = False
    """Whether it has evidence, or rests on rules that have."""
    passes_guesses: bool = True
    risk: tuple[str, Formula] | None = None
    """The value whose probability is wanted, and its formula if it has one."""
    cut: float | None = None
    """The risk from which a guess is that value, if it is not a half."""
    interval: tuple[Formula, Formula] | None = None


class Goal(NamedTuple):
    stages: Sequence[str]
    """Each after those that it needs, so the goal is last."""
    risk_from: str | None = None
    """A sub-goal whose risk is given with it."""
