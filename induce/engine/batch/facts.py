"""What is known of each attribute in many cases. A row's state is held as a code."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from induce.engine.batch.arithmetic import clipped, evaluate, slack
from induce.engine.batch.grouping import group_rows
from induce.engine.batch.ranges import evaluate_range
from induce.engine.program import FIRST_REGION, OTHER, Attribute, Formula, Program, Rule, seconds_a_unit
from induce.engine.reference.facts import (
    BLANK,
    FIRST_DATE,
    LAST_DATE,
    UNKNOWN,
    Fact,
    State,
    calculated_fact,
    named_fact,
)
from induce.tables.table import Array, Column
from induce.values import DAY, Kind

_FEW_STARTS, _MANY_NUMBERS = 64, 5000
"""With few regions and many rows, comparing with every start is quicker than a search, which mispredicts branches."""


class FactColumn(NamedTuple):
    """One attribute's fact in each row."""

    codes: Array
    low: Array | None = None
    high: Array | None = None
    """None for a symbol. They are one and the same array if no row has a range."""

    @property
    def numbers(self) -> Array:
        """NaN where it is not known exactly."""
        if self.low is None:
            return np.full(len(self.codes), np.nan)
        return self.low if self.high is self.low else np.where(self.low == self.high, self.low, np.nan)

    @property
    def arrays(self) -> list[Array]:
        return [array for array in self if array is not None]

    def take(self, rows: Array) -> "FactColumn":
        if self.low is None or self.high is None:
            return FactColumn(self.codes[rows])
        low = self.low[rows]
        return FactColumn(self.codes[rows], low, low if self.high is self.low else self.high[rows])

    def where(self, chosen: Array, other: "FactColumn") -> "FactColumn":
        """With the other's facts in the chosen rows."""
        pairs = zip(self.arrays, other.arrays, strict=False)
        return FactColumn(*(np.where(chosen, new, own) for own, new in pairs))


def _starts_reached(starts: Array, numbers: Array) -> Array:
    """How many of the sorted `starts` each number has reached. NaN gets one more than there are."""
    if len(starts) > _FEW_STARTS or len(numbers) < _MANY_NUMBERS:
        return np.append(starts, np.nan).searchsorted(numbers, "right")
    reached = np.full(len(numbers), len(starts), np.uint8)
    for start in starts:
        reached -= (numbers < start).view(np.uint8)
    return np.asarray((reached + np.isnan(numbers)).astype(np.intp))


class Coding:
    """The codes of one attribute's states. A region is its own code, and each open state gets the next free one."""

    def __init__(self, attribute: Attribute) -> None:
        self.attribute = attribute
        self.states: list[State] = list(range(attribute.region_count))
        self._codes: dict[State, int] = {}
        self.unknown, self.blank = self.code(UNKNOWN.state), self.code(BLANK.state)

    def code(self, state: State) -> int:
        if isinstance(state, int):
            return state
        if state not in self._codes:
            self._codes[state] = len(self.states)
            self.states.append(state)
        return self._codes[state]

    def is_open(self, codes: Array) -> Array:
        return codes >= self.attribute.region_count

    def column_of(self, facts: Sequence[Fact]) -> FactColumn:
        """A row for each fact."""
        codes = np.array([self.code(fact.state) for fact in facts], np.int32)
        if self.attribute.kind == "text":
            return FactColumn(codes)
        return FactColumn(codes, np.array([fact.low for fact in facts]), np.array([fact.high for fact in facts]))

    def repeated(self, fact: Fact, count: int) -> FactColumn:
        return self.column_of([fact]).take(np.zeros(count, np.intp))

    def facts_at(self, column: FactColumn, rows: Array) -> list[Fact]:
        codes, *ends = (array[rows].tolist() for array in column.arrays)
        return list(map(Fact, (self.states[code] for code in codes), *ends))

    def _regions(self, numbers: Array, calculated: bool) -> Array:
        """The region that each number lies in, admitted or not. NaN gets one more than the last."""
        points, unit = np.array(self.attribute.points), seconds_a_unit(self.attribute)
        margin = slack(points / unit) * unit if calculated else 0
        # Each point begins a region, and so does the next float after it.
        with np.errstate(over="ignore"):
            starts = np.column_stack([points - margin, np.nextafter(points + margin, np.inf)]).ravel()
        return _starts_reached(np.maximum.accumulate(starts), numbers) + FIRST_REGION

    def _number_codes(self, numbers: Array, calculated: bool) -> Array:
        """A number outside the attribute's `Values` or `Range` is unknown. NaN is too, or in an answer a blank."""
        admitted = np.full(self.attribute.region_count + 1, self.unknown, np.int32)
        admitted[-1] = self.unknown if calculated else self.blank
        for first, last in self.attribute.admitted:
            admitted[first : last + 1] = np.arange(first, last + 1)
        codes: Array = admitted.take(self._regions(numbers, calculated))
        if self.attribute.range and self.attribute.range.whole and not calculated:
            codes[numbers > np.floor(numbers)] = self.unknown
        return codes

    def answered(self, column: Column) -> FactColumn:
        """The facts for an input. A missing cell is a blank, and a star is "don't know"."""
        facts = self._cells(column)
        if column.stars is not None:
            facts.codes[column.stars] = self.unknown
        return facts

    def _cells(self, column: Column) -> FactColumn:
        attribute = self.attribute
        if attribute.kind == "text" and column.ordered:
            # Only `is ?` and `is not ?` test this number, so the rules do not know that it is one.
            return FactColumn(np.where(column.blanks(), self.blank, OTHER))
        if attribute.kind == "text":
            return self.column_of([*(named_fact(attribute, value) for value in column.values), BLANK]).take(column.data)
        numbers = column.as_numbers().data
        if column.kind is Kind.DATE and attribute.or_date:
            numbers = numbers / DAY
        codes = self._number_codes(numbers, calculated=False)
        if attribute.closed or attribute.range:
            numbers = np.where(codes == self.unknown, np.nan, numbers)
        if attribute.clip:
            numbers = clipped(numbers, attribute.clip)
            codes = np.where(self.is_open(codes), codes, self._number_codes(numbers, calculated=False))
            if attribute.closed or attribute.range:
                numbers = np.where(codes == self.unknown, np.nan, numbers)
        return FactColumn(codes, numbers, numbers)

    def calculated(self, low: Array, high: Array) -> FactColumn:
        """The facts for a number that the rules put from `low` to `high`."""
        is_exact = high is low
        low = clipped(low, self.attribute.clip)
        high = low if is_exact else clipped(high, self.attribute.clip)
        codes = self._number_codes(low, calculated=True)
        spread = np.flatnonzero(low < high)
        if len(spread):
            lowest, highest = self._regions(low[spread], True), self._regions(high[spread], True)
            members, which = group_rows([lowest, highest], len(spread))
            pairs = zip(low[spread[members]].tolist(), high[spread[members]].tolist(), strict=True)
            codes[spread] = np.array([self.code(calculated_fact(self.attribute, *pair).state) for pair in pairs])[which]
        unknown = codes == self.unknown
        if unknown.any():
            low = np.where(unknown, np.nan, low)
            high = low if is_exact else np.where(unknown, np.nan, high)
        return FactColumn(codes, low, high)


class FactTable:
    """The facts of some rows. An attribute that has none is unknown, as one is while it is worked out in a circle."""

    def __init__(self, program: Program, codings: Mapping[str, Coding], count: int) -> None:
        self.program, self.codings, self.count = program, codings, count
        self.known: dict[str, FactColumn] = {}
        self.given: dict[str, FactColumn] = {}
        """The answers. That for a sub-goal counts only if its rules are all false."""
        self.members: dict[str, dict[str, Array]] = {}
        """For each collection, the truth of each value's being in it."""

    def __getitem__(self, name: str) -> FactColumn:
        return self.known[name] if name in self.known else self.codings[name].repeated(UNKNOWN, self.count)

    def changed(self, changes: Mapping[str, FactColumn]) -> "FactTable":
        table = FactTable(self.program, self.codings, self.count)
        table.known, table.given, table.members = {**self.known, **changes}, self.given, dict(self.members)
        return table

    def take(self, rows: Array, names: Sequence[str]) -> "FactTable":
        """The facts of some attributes in some of the rows."""
        table = FactTable(self.program, self.codings, len(rows))
        table.known = {name: self.known[name].take(rows) for name in names if name in self.known}
        for name in self.members.keys() & names:
            table.members[name] = {value: truths[rows] for value, truths in self.members[name].items()}
        return table

    def _in_units(self, name: str, numbers: Array) -> Array:
        unit = seconds_a_unit(self.program.attributes[name])
        return numbers if unit == 1 else numbers / unit

    def numbers(self, name: str) -> Array:
        """In the units of a formula."""
        return self._in_units(name, self[name].numbers)

    def ends(self, name: str) -> tuple[Array, Array]:
        """The least and the most that a number can be, in the units of a formula."""
        codes, low, high = self[name]
        assert low is not None and high is not None
        limits, is_open = self.program.attributes[name].while_unknown, self.codings[name].is_open(codes)
        if limits and is_open.any():
            low, high = np.where(is_open, limits.low, low), np.where(is_open, limits.high, high)
        least = self._in_units(name, low)
        return least, least if high is low else self._in_units(name, high)

    def range_of(self, formula: Formula) -> tuple[Array, Array]:
        """The least and the most that a formula can come to."""
        numbers = np.broadcast_to(evaluate(formula.tree, self.numbers), self.count)
        is_hard = np.isnan(numbers)
        if not formula.names or not is_hard.any():
            return numbers, numbers
        ends = {name: self.ends(name) for name in formula.names}
        is_hard &= np.any([low < high for low, high in ends.values()], 0)
        is_hard &= np.all([np.isfinite(low) | np.isfinite(high) for low, high in ends.values()], 0)
        rows = np.flatnonzero(is_hard)
        if not len(rows):
            return numbers, numbers
        hard = {name: (low[rows], high[rows]) for name, (low, high) in ends.items()}
        least, most = numbers.copy(), numbers.copy()
        least[rows], most[rows] = evaluate_range(formula.tree, hard.__getitem__, len(rows))
        return least, most

    def ends_by(self, rule: Rule, attribute: Attribute) -> tuple[Array, Array]:
        """The least and the most that a rule gives or adds to its attribute."""
        if rule.constant is not None:
            constants = np.broadcast_to(rule.constant, self.count)
            return constants, constants
        assert rule.formula is not None
        low, high = self.range_of(rule.formula)
        if high is low:
            low = _as_held(low, attribute)
            return low, low
        low, high = _as_held(low, attribute), _as_held(high, attribute)
        is_lost = np.isnan(low) | np.isnan(high)
        return np.where(is_lost, np.nan, low), np.where(is_lost, np.nan, high)

    def numbers_by(self, rule: Rule, attribute: Attribute) -> Array:
        """The same, where it is one number."""
        low, high = self.ends_by(rule, attribute)
        return low if high is low else np.where(low == high, low, np.nan)


def _as_held(numbers: Array, attribute: Attribute) -> Array:
    """The results of a formula as the attribute holds them: a date or a time in whole seconds."""
    if attribute.kind != "number":
        numbers = np.rint(numbers * seconds_a_unit(attribute))
    if attribute.kind == "date":
        numbers = np.where(np.isinf(numbers) | ((numbers >= FIRST_DATE) & (numbers <= LAST_DATE)), numbers, np.nan)
    return numbers
