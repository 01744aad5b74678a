"""What is known of each attribute in one case."""

import math
from bisect import bisect_left
from collections.abc import Mapping
from typing import NamedTuple

from induce.engine.program import (
    NO_VALUE,
    OTHER,
    Attribute,
    Formula,
    Program,
    Rule,
    is_among,
    point_in,
    region_at,
    seconds_a_unit,
)
from induce.engine.reference.arithmetic import clipped, evaluate, slack
from induce.engine.reference.ranges import NO_RANGE, Ends, evaluate_range

FIRST_DATE, LAST_DATE = -62_135_596_800, 253_402_300_799
"""The start of the year 1 and the end of 9999, in seconds since 1970."""


class PartialValue(NamedTuple):
    """What is known of an attribute whose region is not."""

    regions: tuple[int, ...] | None = None
    """Where it may lie, or None if it may lie anywhere."""
    askable: bool = False
    """Whether a question that has yet to be asked could tell more."""
    may_be_settled: bool = False
    """Whether such questions could give it a value."""
    lasting: int | None = None
    """A region that stays possible whatever the answers.

    After "don't know" to `If smoke is yes then alarm is fire`, later rules may narrow what else the alarm can be, but
    it can always be fire. So questions that could only confirm another value are futile.
    """
    is_blank: bool = False
    """Whether its cell in a record is known to be empty. Someone who says "don't know" has not said that."""


State = int | PartialValue
"""An attribute's region, or else what is known of that."""


class Fact(NamedTuple):
    state: State
    low: float = math.nan
    high: float = math.nan
    """For a number, the least and the most that it can be. They are equal if it is known, and NaN if nothing is."""
    variance: float = 0.0
    """In a scenario, that of a number which is only a guess."""
    members: tuple[State, ...] = ()
    """For a collection, the state of each of its classes: YES, NO or a PartialValue."""

    @property
    def number(self) -> float:
        """NaN unless it is known exactly."""
        return self.low if self.low == self.high else math.nan


UNKNOWN = Fact(PartialValue())
BLANK = Fact(PartialValue(is_blank=True))
UNASKED = Fact(PartialValue(askable=True, may_be_settled=True))
WITHOUT_VALUE = Fact(NO_VALUE)


def is_open(state: State) -> bool:
    return isinstance(state, PartialValue)


def is_askable(state: State) -> bool:
    return isinstance(state, PartialValue) and state.askable


def region_of(attribute: Attribute, number: float, calculated: bool = False) -> int:
    """The region that a number lies in, admitted or not. A calculated one equals a point that it is very near."""
    points = attribute.points
    place = bisect_left(points, number)
    if calculated:
        unit = seconds_a_unit(attribute)
        while place > 0 and number <= points[place - 1] + slack(points[place - 1] / unit) * unit:
            place -= 1
        is_at_point = place < len(points) and number >= points[place] - slack(points[place] / unit) * unit
    else:
        is_at_point = place < len(points) and number == points[place]
    return region_at(place) if is_at_point else region_at(place) - 1


def number_fact(attribute: Attribute, number: float, calculated: bool = False) -> Fact:
    """A number outside the attribute's `Values` or `Range` is unknown."""
    if math.isnan(number):
        return UNKNOWN
    region = region_of(attribute, number, calculated)
    must_be_whole = attribute.range is not None and attribute.range.whole and not calculated
    if not is_among(region, attribute.admitted) or (must_be_whole and number % 1):
        return UNKNOWN
    return Fact(region, number, number)


def named_fact(attribute: Attribute, value: str) -> Fact:
    """The fact for a value that is spelled as the rules spell it."""
    region = attribute.named.get(value, OTHER)
    if attribute.kind != "text":
        return number_fact(attribute, point_in(attribute, region)) if value in attribute.named else UNKNOWN
    return Fact(region) if is_among(region, attribute.admitted) else UNKNOWN


def answered_fact(attribute: Attribute, answer: str | float) -> Fact:
    """The fact for an input. A number beyond its `Clip` counts as the nearer end."""
    if isinstance(answer, str):
        return named_fact(attribute, answer)
    fact = number_fact(attribute, answer)
    if attribute.clip is None:
        return fact
    return number_fact(attribute, clipped(fact.number, attribute.clip))


def state_between(attribute: Attribute, lowest: int, highest: int, askable: bool = False) -> PartialValue:
    """The state of a number that lies in one of these regions, or between them."""
    regions = [
        region for region in range(lowest, highest + 1) if region in (lowest, highest) or region not in attribute.empty
    ]
    return PartialValue(tuple(regions), askable, may_be_settled=askable)


def calculated_fact(attribute: Attribute, low: float, high: float, askable: bool = False) -> Fact:
    """The fact for a number that the rules put from `low` to `high`."""
    low, high = clipped(low, attribute.clip), clipped(high, attribute.clip)
    if low < high:
        lowest, highest = region_of(attribute, low, calculated=True), region_of(attribute, high, calculated=True)
        # If it may lie outside its Range, it may have no value at all, and then no test on it is settled.
        if attribute.range and not (is_among(lowest, attribute.admitted) and is_among(highest, attribute.admitted)):
            return UNASKED if askable else UNKNOWN
        return Fact(state_between(attribute, lowest, highest, askable), low, high)
    fact = number_fact(attribute, low, calculated=True)
    return UNASKED if askable and is_open(fact.state) else fact


class Facts:
    """The facts of one case. An attribute that has none is unknown, as one is while it is worked out round a circle."""

    def __init__(self, program: Program, known: dict[str, Fact], given: Mapping[str, Fact]) -> None:
        self.program = program
        self.known = known
        self.given = given
        """The answers. That for a sub-goal counts only if its rules are all false."""

    def __getitem__(self, name: str) -> Fact:
        return self.known.get(name, UNKNOWN)

    def number(self, name: str) -> float:
        """In the units of a formula."""
        return self[name].number / seconds_a_unit(self.program.attributes[name])

    def ends(self, name: str) -> Ends:
        """The least and the most that a number can be, in the units of a formula."""
        attribute, fact = self.program.attributes[name], self[name]
        low, high = fact.low, fact.high
        if attribute.while_unknown and is_open(fact.state):
            low, high = attribute.while_unknown.low, attribute.while_unknown.high
        unit = seconds_a_unit(attribute)
        return low / unit, high / unit

    def range_of(self, formula: Formula) -> Ends:
        """The least and the most that a formula can come to."""
        number = evaluate(formula.tree, self.number)
        return evaluate_range(formula.tree, self.ends) if math.isnan(number) else (number, number)

    def ends_by(self, rule: Rule, attribute: Attribute) -> Ends:
        """The least and the most that a rule gives or adds to its attribute."""
        if rule.constant is not None:
            return rule.constant, rule.constant
        assert rule.formula is not None
        low, high = self.range_of(rule.formula)
        low, high = as_held(low, attribute), as_held(high, attribute)
        return NO_RANGE if math.isnan(low) or math.isnan(high) else (low, high)

    def number_by(self, rule: Rule, attribute: Attribute) -> float:
        """The same, if it is one number."""
        low, high = self.ends_by(rule, attribute)
        return low if low == high else math.nan

    def awaits_answers(self, formula: Formula | None) -> bool:
        """Whether questions that have yet to be asked could give a formula its value, or narrow its range."""
        awaits = False
        for name in formula.names if formula else ():
            state = self[name].state
            if isinstance(state, PartialValue) and state.may_be_settled:
                awaits = True
            elif math.isnan(evaluate_range(name, self.ends)[0]):
                return False
        return awaits


def as_held(number: float, attribute: Attribute) -> float:
    """The result of a formula as the attribute holds it: a date or a time in whole seconds."""
    if attribute.kind == "number":
        return number
    seconds = round(number * seconds_a_unit(attribute), 0)
    if attribute.kind == "date" and math.isfinite(seconds) and not FIRST_DATE <= seconds <= LAST_DATE:
        return math.nan
    return seconds
