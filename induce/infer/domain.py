"""What a condition means.

The rules can only tell so many values of an attribute apart: the symbols they name, or the bounds they name
and the ranges between. Each such class of values is a *cell*, and `Domain.holds` says in which cells a condition
is true. What is known of an attribute in one case is a *code*: its cell or, after those, a `Belief`.
"""

import math
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from induce.infer.arithmetic import SECONDS_A_UNIT, slack
from induce.kb.attributes import YES_AND_NO
from induce.kb.model import Attribute, Condition, Op, Range
from induce.tables.table import Array, Column
from induce.values import Kind, Value, parse_ordered, roundest_between

UNKNOWN = 0
NO_VALUE = 1
"""The cell of an attribute whose rules all fail and that cannot be asked."""
OTHER = 2
"""The cell of the symbols that no rule names. For numbers, the range below the first bound."""

FALSE, UNDECIDED, TRUE = range(3)
"""The truth of a condition. That of a rule is the least of its conditions'."""

COMPARE = {Op.LT: np.less, Op.LE: np.less_equal, Op.GT: np.greater, Op.GE: np.greater_equal}


_FEW_STARTS, _MANY_NUMBERS = 64, 5000


def _places(starts: Array, numbers: Array) -> Array:
    """How many of the sorted `starts`, of which the last is NaN, each number has reached."""
    if len(starts) > _FEW_STARTS or np.size(numbers) < _MANY_NUMBERS:
        return starts.searchsorted(numbers, "right")
    # A search mispredicts a branch for nearly every number, which costs more than all these comparisons.
    places = np.full(len(numbers), len(starts) - 1, np.uint8)
    for start in starts[:-1]:
        places -= (numbers < start).view(np.uint8)
    return np.asarray((places + np.isnan(numbers)).astype(np.intp))


class Belief(NamedTuple):
    """What is known of an attribute whose value is not."""

    cells: tuple[int, ...] | None
    """Where it may lie, or None if nothing is known."""
    waits: bool = False
    """Whether a question that has yet to be asked could tell more."""
    may_be_known: bool = False
    """Whether such questions could settle it."""
    lasting: int | None = None
    """A cell that stays possible whatever the answers."""


class Domain:
    def __init__(self, attribute: Attribute, may_lack_value: bool = False, is_whole: bool = False) -> None:
        """`is_whole` is for a sum of whole numbers, which can lie in no cell that has none."""
        self.attribute, self.kind, self._may_lack_value = attribute, attribute.kind, may_lack_value
        self.is_whole = is_whole
        self.ordered = self.kind is not Kind.SYMBOL
        self.range = attribute.range or Range()
        if self.ordered:
            named = [value for test in attribute.tests for value in test.values] + list(attribute.values)
            bounds = {test.bound for test in attribute.tests if test.kind is not Kind.SYMBOL}
            ends = {end for end in self.range[:2] if math.isfinite(end)}
            self.points = np.array(sorted(bounds | ends | {self.number(value) for value in named}))
            self.size = OTHER + 2 * len(self.points) + 1
            self._cell_of = {value: self._point_cell(self.number(value)) for value in named}
        else:
            self.size = OTHER + 1 + len(attribute.values)
            self._cell_of = {value: cell for cell, value in enumerate(attribute.values, OTHER + 1)}
        self.admitted = self._admit()
        self.unasked = self.size
        """The code of an attribute that has yet to be asked."""
        self._beliefs = [Belief(None, waits=True, may_be_known=True)]
        self._codes = {Belief(None): UNKNOWN, self._beliefs[0]: self.unasked}
        self._holds: dict[Condition, Array] = {}
        self._truths: dict[Condition, Array] = {}

    def _admit(self) -> Array:
        """What each cell counts as: a value outside a `Values` list or a `Range` is unknown."""
        admitted = np.arange(self.size, dtype=np.int32)
        if self.attribute.closed:
            listed = [self._cell_of[value] for value in self.attribute.values]
            admitted[OTHER:] = UNKNOWN
            admitted[listed] = listed
        if math.isfinite(self.range.low):
            admitted[OTHER : self._point_cell(self.range.low)] = UNKNOWN
        if math.isfinite(self.range.high):
            admitted[self._point_cell(self.range.high) + 1 :] = UNKNOWN
        return admitted

    def number(self, text: str) -> float:
        return parse_ordered(text, self.kind) or 0.0

    def _point_cell(self, number: float) -> int:
        return OTHER + 2 * int(self.points.searchsorted(number)) + 1

    def holds(self, condition: Condition) -> Array:
        """For each cell, whether the condition is true.

        Where it is not true it is false, except at UNKNOWN, which leaves a condition undecided
        unless it mentions `?`.
        """
        if (true := self._holds.get(condition)) is not None:
            return true
        if condition.compares:
            true = COMPARE[condition.op](np.arange(self.size), self._point_cell(condition.bound))
            true[NO_VALUE] = False
        else:
            true = np.zeros(self.size, bool)
            true[[self._cell_of[value] for value in condition.values if value in self._cell_of]] = True
            if condition.op in (Op.IS_NOT, Op.KNOWN):
                true = ~true
        if condition.mentions_unknown:
            true[:OTHER] = condition.op is not Op.KNOWN
        else:
            true[UNKNOWN] = False
        return self._holds.setdefault(condition, true)

    def raw_cells(self, numbers: Array, calculated: bool) -> Array:
        """The cell that each number lies in, admitted or not. NaN gets the cell after the last."""
        unit = SECONDS_A_UNIT.get(self.kind, 1)
        margin = slack(self.points / unit) * unit if calculated else 0
        # Each point and the next float begin a cell, and NaN sorts after them all.
        with np.errstate(over="ignore"):
            starts = np.column_stack([self.points - margin, np.nextafter(self.points + margin, np.inf)]).ravel()
        return _places(np.append(np.maximum.accumulate(starts), np.nan), numbers) + OTHER

    def number_cells(self, numbers: Array, calculated: bool = False) -> Array:
        cells: Array = np.append(self.admitted, np.int32(UNKNOWN)).take(self.raw_cells(numbers, calculated))
        if self.range.whole and not calculated:
            cells[numbers != np.floor(numbers)] = UNKNOWN
        return cells

    def cell(self, value: Value) -> int:
        if value is None:
            return UNKNOWN
        if isinstance(value, str) and not self.ordered:
            return int(self.admitted[self._cell_of.get(value, OTHER)])
        return int(self.number_cells(np.array([self.number(value) if isinstance(value, str) else value], float))[0])

    def cells(self, column: Column) -> Array:
        if column.ordered and self.ordered:
            return self.number_cells(column.data)
        if column.ordered:
            # Only `is ?` and `is not ?` test this number, so the rules do not know that it is one.
            return np.where(column.blanks(), UNKNOWN, OTHER)
        named = self.admitted[[self._cell_of.get(value, OTHER) for value in column.values]]
        cells: Array = np.append(named, np.int32(UNKNOWN)).take(column.data)
        return cells

    @cached_property
    def examples(self) -> dict[int, str | float]:
        """A value from each cell that an answer can fall in."""
        examples: dict[int, str | float]
        if self.ordered:
            points = self.points.tolist()
            inside = [self._between(low, high) for low, high in pairwise([-math.inf, *points, math.inf])]
            examples = {OTHER + 2 * at: value for at, value in enumerate(inside)}
            examples |= {OTHER + 2 * at + 1: value for at, value in enumerate(points)}
        else:
            other = "something else"
            while other in self._cell_of:
                other += " again"
            examples = {cell: value for value, cell in [*self._cell_of.items(), (other, OTHER)]}
        return {
            cell: value
            for cell, value in examples.items()
            if self.admitted[cell] == cell and (isinstance(value, str) or self.range.holds(value))
        }

    def _between(self, low: float, high: float) -> float:
        """A value strictly between, or NaN if there is none."""
        if math.isinf(low) or math.isinf(high):
            end = min(low, high, key=abs)
            step = max(SECONDS_A_UNIT.get(self.kind, 1), abs(end) / 1e9)
            beyond = 0.0 if math.isinf(end) else end - step if math.isinf(low) else end + step
            return math.nan if math.isinf(beyond) else float(round(beyond)) if self.range.whole else beyond
        if self.range.whole:
            return math.floor(low) + 1.0 if math.floor(low) + 1 < high else math.nan
        if self.kind is Kind.DATE:
            low, high = low + 1, high - 1
        else:
            low, high = math.nextafter(low, math.inf), math.nextafter(high, -math.inf)
        return roundest_between(low, high, self.kind) if low <= high else math.nan

    @cached_property
    def is_yes_or_no(self) -> bool:
        return any({value.lower() for value in self.attribute.values} == set(pair) for pair in YES_AND_NO)

    @property
    def invites_other(self) -> bool:
        """Whether the rules' author seems to expect values that the rules do not name."""
        negated = any(test.op in (Op.IS_NOT, Op.KNOWN) for test in self.attribute.tests)
        is_open = not (self.ordered or self.attribute.closed or self.is_yes_or_no)
        return is_open and (negated or len(self.attribute.values) < 2)

    @cached_property
    def completions(self) -> tuple[int, ...]:
        """The cells that an unknown value may really lie in."""
        simple = self.ordered and self.attribute.range is None
        cells = np.flatnonzero(self.admitted[OTHER:]) + OTHER if simple else self.examples
        real = [int(cell) for cell in cells if cell != OTHER or not self.is_yes_or_no]
        return (*[NO_VALUE] * self._may_lack_value, *sorted(real)) or (OTHER,)

    def span(self, first: int, last: int) -> tuple[int, ...]:
        """The cells that a number may lie in, if it lies from one to the other."""
        return tuple(cell for cell in range(first, last + 1) if cell in (first, last) or cell not in self.gaps)

    @cached_property
    def gaps(self) -> frozenset[int]:
        """For a whole number, the cells between bounds that have no whole number between them."""
        neighbours = enumerate(pairwise(self.points.tolist() if self.is_whole else []), 1)
        return frozenset(OTHER + 2 * at for at, (low, high) in neighbours if math.floor(low) + 1 >= high)

    def code(self, belief: Belief) -> int:
        if belief not in self._codes:
            self._codes[belief] = self.code_count
            self._beliefs.append(belief)
        return self._codes[belief]

    @property
    def code_count(self) -> int:
        return self.size + len(self._beliefs)

    def belief(self, code: int) -> Belief | None:
        """None for a value that is known."""
        return self._beliefs[code - self.size] if code >= self.size else None if code else Belief(None)

    def is_open(self, codes: Array) -> Array:
        is_open: Array = (codes == UNKNOWN) | (codes >= self.size)
        return is_open

    def waits(self, codes: Array) -> Array:
        return np.array([False] * self.size + [belief.waits for belief in self._beliefs]).take(codes)

    def may_be_known(self, codes: Array) -> Array:
        return np.array([False] * self.size + [belief.may_be_known for belief in self._beliefs]).take(codes)

    def ways(self, code: int) -> tuple[Array, Array]:
        """Each way that the attribute may turn out: its true cell, and the cell that a test with `?` sees."""
        if (belief := self.belief(code)) is None:
            return np.array([code]), np.array([code])
        cells = np.array(belief.cells or self.completions)
        unseen = np.full(len(cells), UNKNOWN)
        return (np.tile(cells, 2), np.append(unseen, cells)) if belief.may_be_known else (cells, unseen)

    def holds_in_ways(self, condition: Condition, code: int) -> Array:
        return self.holds(condition).take(self.ways(code)[condition.mentions_unknown])

    def truth(self, condition: Condition, code: int) -> int:
        if (belief := self.belief(code)) and belief.cells is None:
            if belief.may_be_known or not condition.mentions_unknown:
                return UNDECIDED
            return TRUE if self.holds(condition)[UNKNOWN] else FALSE
        holds = self.holds_in_ways(condition, code)
        return TRUE if holds.all() else UNDECIDED if holds.any() else FALSE

    def truths(self, condition: Condition, codes: Array) -> Array:
        table = self._truths.get(condition)
        if table is None or len(table) < self.code_count:
            beliefs = [self.truth(condition, code) for code in range(self.size, self.code_count)]
            table = self._truths[condition] = np.append(self.holds(condition) * TRUE, beliefs).astype(np.int8)
            table[UNKNOWN] = self.truth(condition, UNKNOWN)
        return table.take(codes)
