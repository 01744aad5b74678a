"""What a condition means.

The rules can only tell so many values of an attribute apart: the symbols they name, or the bounds they name
and the ranges between. Each such class of values is a *cell*. Every tool reasons over cells, so the meaning
of a condition is defined once, in `Domain.holds`.
"""

import math
from copy import copy
from functools import cached_property
from itertools import pairwise

import numpy as np

from induce.kb.model import Attribute, Condition, Op
from induce.tables.table import Array, Column
from induce.values import DAY, Kind, Value, parse_ordered, roundest_between

UNKNOWN = 0
NO_VALUE = 1
"""The cell of an attribute whose rules all fail and that cannot be asked."""
OTHER = 2
"""The cell of the symbols that no rule names. For numbers, the range below the first bound."""

_COMPARE = {Op.LT: np.less, Op.LE: np.less_equal, Op.GT: np.greater, Op.GE: np.greater_equal}


class Domain:
    def __init__(self, attribute: Attribute) -> None:
        self.attribute = attribute
        self.kind = attribute.kind
        self.ordered = self.kind is not Kind.SYMBOL
        if self.ordered:
            named = [value for test in attribute.tests for value in test.values] + list(attribute.values)
            bounds = {test.bound for test in attribute.tests if test.compares}
            self.points = np.array(sorted(bounds | {self._number(value) for value in named}))
            self.size = OTHER + 2 * len(self.points) + 1
            self._cell_of = {value: self._point_cell(self._number(value)) for value in named}
        else:
            self.size = OTHER + 1 + len(attribute.values)
            self._cell_of = {value: cell for cell, value in enumerate(attribute.values, OTHER + 1)}
        self._admitted = self._admit(attribute.values if attribute.closed else None)

    def _admit(self, values: tuple[str, ...] | None) -> Array:
        """What each cell counts as: a value outside a `Values` list is unknown."""
        admitted = np.arange(self.size, dtype=np.int32)
        if values is not None:
            listed = [self._cell_of[value] for value in values if value in self._cell_of]
            admitted[OTHER:] = UNKNOWN
            admitted[listed] = listed
        return admitted

    def admitting(self, values: tuple[str, ...] | None) -> "Domain":
        """The same cells under another `Values` list, or none."""
        domain = copy(self)
        domain._admitted = self._admit(values)
        vars(domain).pop("examples", None)
        return domain

    def admitted(self, cell: int) -> int:
        return int(self._admitted[cell])

    def _number(self, text: str) -> float:
        return parse_ordered(text, self.kind) or 0.0

    def _point_cell(self, number: float) -> int:
        return OTHER + 2 * int(self.points.searchsorted(number)) + 1

    def holds(self, condition: Condition) -> Array:
        """For each cell, whether the condition is true.

        Where it is not true it is false, except at UNKNOWN, which leaves a condition undecided
        unless it mentions `?`.
        """
        if condition.compares:
            true = _COMPARE[condition.op](np.arange(self.size), self._point_cell(condition.bound))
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
        result: Array = true
        return result

    def _number_cells(self, numbers: Array) -> Array:
        # Each point and the next float begin a cell, and NaN sorts after them all.
        with np.errstate(over="ignore"):
            starts = np.append(np.column_stack([self.points, np.nextafter(self.points, np.inf)]), np.nan)
        cells = np.append(self._admitted[OTHER:], np.int32(UNKNOWN))
        return np.asarray(cells.take(starts.searchsorted(numbers, "right")))

    def cell(self, value: Value) -> int:
        if value is None:
            return UNKNOWN
        if isinstance(value, str):
            return self.admitted(self._cell_of.get(value, OTHER))
        return int(self._number_cells(np.array([value], float))[0])

    def cells(self, column: Column) -> Array:
        if column.ordered and self.ordered:
            return self._number_cells(column.data)
        if column.ordered:
            # Only `is ?` and `is not ?` test this number, so the rules do not know that it is one.
            return np.where(column.blanks(), UNKNOWN, OTHER)
        named = self._admitted[[self._cell_of.get(value, OTHER) for value in column.values]]
        cells: Array = np.append(named, np.int32(UNKNOWN)).take(column.data)
        return cells

    @cached_property
    def examples(self) -> dict[int, str | float]:
        """A value from each cell that an answer can fall in."""
        examples: dict[int, str | float]
        if self.ordered:
            points = self.points.tolist()
            step = DAY if self.kind is Kind.DATE else 1
            ends = [
                points[0] - max(step, abs(points[0]) / 1e9),
                *points,
                points[-1] + max(step, abs(points[-1]) / 1e9),
            ]
            inside = [ends[0], *(self._between(low, high) for low, high in pairwise(points)), ends[-1]]
            examples = {OTHER + 2 * at: value for at, value in enumerate(inside) if math.isfinite(value)}
            examples |= {OTHER + 2 * at + 1: value for at, value in enumerate(points)}
        else:
            other = "something else"
            while other in self._cell_of:
                other += " again"
            examples = {cell: value for value, cell in [*self._cell_of.items(), (other, OTHER)]}
        return {cell: value for cell, value in examples.items() if self._admitted[cell] == cell}

    def _between(self, low: float, high: float) -> float:
        """A value strictly between, or NaN if there is none."""
        if self.kind is Kind.DATE:
            low, high = low + 1, high - 1
        else:
            low, high = math.nextafter(low, math.inf), math.nextafter(high, -math.inf)
        return roundest_between(low, high, self.kind) if low <= high else math.nan

    @property
    def invites_other(self) -> bool:
        """Whether the rules' author seems to expect values that the rules do not name."""
        tests = self.attribute.tests
        negated = any(test.op in (Op.IS_NOT, Op.KNOWN) for test in tests)
        return not self.ordered and not self.attribute.closed and (negated or len(self.attribute.values) < 2)
