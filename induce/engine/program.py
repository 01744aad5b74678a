"""A knowledge base compiled to plain data: all that can be worked out before any case is seen.

Every back end starts from these records. They hold only numbers, texts, tuples and dicts, so that they can be written
out as Python or JSON. docs/engine.md explains the terms.
"""

import math
from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

# The rules can tell only so many values of an attribute apart. Each such set of values is a region, and has a number.
#
#   symbols that the rules name as a, b:   0 no value   1 any other   2 a       3 b
#   a number that they compare with 5, 9:  0 no value   1 below 5     2 at 5    3 between    4 at 9    5 above 9

NO_VALUE = 0
"""The region of a sub-goal whose rules are all false."""
OTHER = 1
"""The region of the symbols that no rule names."""
FIRST_REGION = 1

Spans = tuple[tuple[int, int], ...]
"""A set of regions, as the first and the last of each unbroken stretch, in order."""

Tree = Any
"""A number; a name; or an operator with its arguments, such as `("/", "weight", 2.0)`.

The operators are those of the language, and "floor /" for the floor of a quotient. "+" takes any number of terms,
and "-" negates one.
"""

Subject = str | int
"""What a test looks up: its attribute's name or, if the regions of that do not decide it, the test's own `key`."""

SECONDS_A_UNIT = {"date": 86_400, "time": 60}
"""Dates and times are held as seconds, but count as days and minutes in a formula."""


class Formula(NamedTuple):
    tree: Tree
    names: tuple[str, ...] = ()
    text: str = ""
    pieces: tuple[str, ...] = ()
    """The text cut at its names. Every second piece is a name."""


class Limits(NamedTuple):
    """Both ends are included."""

    low: float = -math.inf
    high: float = math.inf
    whole: bool = False


class Attribute(NamedTuple):
    """Something that a case has a value for, whether it is asked or concluded."""

    name: str
    kind: str
    """One of "text", "number", "date" and "time"."""
    region_count: int
    admitted: Spans
    """The regions that its `Values` or `Range` allow. Any other is unknown, as is a word beside yes and no."""
    possible: tuple[int, ...]
    """The regions that it may really lie in when nothing is known of it."""
    values: tuple[str, ...] = ()
    """Its `Values`, or else those that the rules name."""
    named: Mapping[str, int] = {}
    """The region of each value that is named."""
    points: tuple[float, ...] = ()
    """The numbers that are named, in order."""
    empty: tuple[int, ...] = ()
    """For a sum of whole numbers, the regions that hold none."""
    closed: bool = False
    """Whether it has `Values`."""
    yes_or_no: bool = False
    invites_other: bool = False
    """Whether the author seems to expect symbols that no rule names."""
    blank_matters: bool = False
    """Whether some learned rule tests it for a blank, so that a blank and "don't know" lead different ways."""
    range: Limits | None = None
    clip: Limits | None = None
    while_unknown: Limits | None = None
    """Where an input with a `Range` lies while it is not known. Only an input is sure to have some value."""
    unit: str = ""
    askable: bool = True
    cost: float = 1.0
    calculated: bool = False
    """Whether it is a sum, or some rule concludes it by a formula."""
    whole_sum: bool = False
    """Whether it is a sum of whole numbers."""
    or_date: bool = False
    """Whether a date may be given for this number."""
    partners: tuple[str, ...] = ()
    """Those that must then be dates too."""
    missing_codes: tuple[float, ...] = ()
    """The numbers that meant a blank when the rules were learned."""


class Test(NamedTuple):
    """One condition. Rules that have the same condition share one Test."""

    key: int
    attribute: str
    op: str
    """As in the language: "is", "is not", "is ?", "is not ?", "<", "<=", ">" or ">="."""
    subject: Subject
    names: tuple[str, ...]
    """Its attribute, and those of its formula."""
    regions: Spans = ()
    """Where it holds."""
    if_no_value: bool = False
    if_blank: bool | None = None
    """What it comes to for a blank. None, for a test without `?`, leaves it undecided."""
    if_unknown: bool | None = None
    """The same for "don't know". A learned `?` speaks only of blanks, so it has None here."""
    values: tuple[str, ...] = ()
    bound: float | None = None
    formula: Formula | None = None
    """A comparison has this or a `bound`."""
    text: str = ""
    """As it is written in a `.kb`."""
    words: str = ""
    """As part of a sentence."""


class Evidence(NamedTuple):
    """How a rule did on past rows. A term of a sum counts as right in the rows that it held for."""

    right: float
    rows: float
    words: tuple[str, str] | None = None
    """The two counts for a sentence: "41" and "43 cases". None if they do not say how often it was right."""


class Rule(NamedTuple):
    """A rule with one conclusion. One that has several is compiled to a Rule for each."""

    position: int
    """Among the rules for its attribute."""
    number: int
    tests: tuple[Test, ...]
    value: str
    """The value that it concludes, or the text of its formula."""
    formula: Formula | None = None
    constant: float | None = None
    """The number that it gives or adds, if that is fixed. A date or a time is in seconds."""
    conclusion: int = 0
    """The position of the first rule that concludes the same."""
    evidence: Evidence | None = None
    unmeasured: bool = False
    """Whether it was edited since its evidence was counted. It then has no confidence."""
    probabilities: Mapping[str, float] = {}
    """Those of the classes, where this rule decides. Any that is left out is 0."""
    shares: tuple[float, ...] = ()
    """For each test of a listed rule, the chance that its tests of that subject pass when that is blank.

    For each test of a term, the share of past rows that passed it.
    """
    unknown_shares: tuple[float, ...] = ()
    """The same when it is not known whether it is blank. They differ where a tree has a branch for blanks."""
    in_tree: bool = False
    """Whether it is a leaf of a tree, and so takes nothing from the chances of later rules."""
    same_evidence: int = 0
    """The position of the first rule whose evidence is the same in every figure."""
    reach: tuple[float, float] | None = None
    """How far its 80% interval goes below and above its number."""
    mean: float | None = None
    spread: float = 0.0
    """The mean and standard deviation of the amount that it added in past rows."""
    label: str = ""
    """What follows the word "rule" in a sentence."""
    words: str = ""
    """What it does, to follow the word "which"."""


class Risk(NamedTuple):
    """The class whose probability is part of the answer."""

    value: str
    formula: Formula | None = None
    """None takes the probability from the evidence."""
    cut: float | None = None
    """The risk from which a guess is this class, if that is not a half."""
    average: float | None = None


class Stage(NamedTuple):
    """The rules for one attribute, and how they combine."""

    name: str
    method: Literal["first match", "sum", "collection"]
    rules: tuple[Rule, ...]
    needs: tuple[str, ...] = ()
    """All that its rules, its risk and its interval name."""
    classes: tuple[str, ...] = ()
    """The values that it can take or collect; none for a calculated number."""
    has_evidence: bool = False
    passes_guesses: bool = True
    """False if some rule tests it with `?`, and so says itself what to do when it is not known."""
    bands: Mapping[str, tuple[int, ...]] = {}
    """In a sum, for an attribute, the positions of the rules that test it alone and add a constant."""
    widening: Mapping[str, float] = {}
    """In a sum, for an input, what the variances of its terms are multiplied by when it is not known, if not 1."""
    tested: tuple[str, ...] = ()
    """In a collection, the values that other rules ask about."""
    risk: Risk | None = None
    interval: tuple[Formula, Formula] | None = None
    advice: Mapping[str, str] = {}


class Goal(NamedTuple):
    """The order of work for one goal."""

    name: str
    order: tuple[str, ...]
    """Its sub-goals, each after those that it needs, and last the goal."""
    inputs: tuple[str, ...] = ()
    """What can be asked. That includes a sub-goal with a prompt, which is asked if its rules are all false."""
    uncertain: tuple[str, ...] = ()
    """The sub-goals that have evidence, or rest on one that has."""
    circular: tuple[str, ...] = ()
    """The attributes that are needed while they are being worked out. They are unknown at that point."""
    risk_from: str | None = None
    """A sub-goal whose risk is given with this goal. The program has a Goal for it too."""
    sums_shown: tuple[str, ...] = ()
    """The sums whose totals are told with its result."""


class Program(NamedTuple):
    wanted: tuple[str, ...]
    """The goals that it was compiled for."""
    goals: Mapping[str, Goal]
    stages: Mapping[str, Stage]
    attributes: Mapping[str, Attribute]


def is_among(region: int, spans: Spans) -> bool:
    for first, last in spans:
        if region <= last:
            return region >= first
    return False


def region_at(place: int) -> int:
    """The region of the number that has this place among an attribute's points."""
    return FIRST_REGION + 2 * place + 1


def point_in(attribute: Attribute, region: int) -> float:
    """The number that makes up a region by itself. It undoes `region_at`."""
    return attribute.points[(region - FIRST_REGION) // 2]


def seconds_a_unit(attribute: Attribute) -> int:
    return SECONDS_A_UNIT.get(attribute.kind, 1)


def rows_of(rule: Rule) -> float:
    """A rule without evidence counts as one row that it got right."""
    return rule.evidence.rows if rule.evidence else 1


def accuracy_of(rule: Rule) -> float:
    if rule.evidence is None:
        return 1.0
    return rule.evidence.right / (rule.evidence.rows or 1)


def names_of(rule: Rule) -> list[str]:
    """Every attribute that a rule needs."""
    names = [name for test in rule.tests for name in test.names]
    return list(dict.fromkeys([*names, *(rule.formula.names if rule.formula else ())]))
