"""What a sum is made of. A term is one factor, or the product of two."""

import operator
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from induce.kb.entries import Condition, Op
from induce.kb.formula import Call, Formula, Name, Number, negated
from induce.kb.writer import condition_text, formula_text
from induce.tables.table import Array, Column
from induce.values import DAY, Kind

OPPOSITE = {Op.IS: Op.IS_NOT, Op.UNKNOWN: Op.KNOWN, Op.LT: Op.GE, Op.LE: Op.GT}
OPPOSITE |= {second: first for first, second in OPPOSITE.items()}
COMPARE = {Op.LT: operator.lt, Op.LE: operator.le, Op.GT: operator.gt, Op.GE: operator.ge}
_DIRECTION = {Op.LT: -1, Op.LE: -1, Op.GT: 1, Op.GE: 1}


class Factor(NamedTuple):
    """A step is 1 where its test holds. A slope is the distance from its origin, where its test holds if it has one."""

    name: str
    test: Condition | None
    origin: float | None = None
    logarithm: bool = False
    """Whether the slope is of the column's logarithm. It then has no test."""
    kind: Kind = Kind.NUMBER
    """What the origin is. The distance from a date is in days."""

    @property
    def sloped(self) -> bool:
        return self.origin is not None

    @property
    def direction(self) -> int:
        """1 if it rises with its column, -1 if it falls, and 0 if the column has no order."""
        return _DIRECTION.get(self.test.op, 0) if self.test else 1

    @property
    def text(self) -> str:
        parts = [formula_text(formula)] if (formula := self.formula()) else []
        return f"({' if '.join([*parts, condition_text(self.test)] if self.test else parts)})"

    def mirrored(self) -> "Factor":
        """The same on the other side of its test."""
        if self.test is None:
            return self
        if self.sloped:
            return hinge(self.test, -self.direction)
        return self._replace(test=self.test._replace(op=OPPOSITE[self.test.op]))

    def formula(self) -> Formula | None:
        if self.origin is None:
            return None
        if self.logarithm:
            return Call("ln", (Name(self.name),))
        name, origin = Name(self.name), Number(self.origin, self.kind)
        if self.kind is Kind.DATE:
            later, earlier = (name, origin) if self.direction > 0 else (origin, name)
            return Call("+", (later, negated(earlier)))
        if self.direction < 0:
            return Call("+", (origin, negated(name))) if self.origin else negated(name)
        return Call("+", (name, Number(-self.origin))) if self.origin else name

    def values(self, column: Column) -> Array:
        """NaN where a blank leaves it unknown."""
        if self.origin is None:
            assert self.test
            return truth(self.test, column)
        if self.logarithm:
            return np.asarray(np.log(column.data))
        distance: Array = (column.data - self.origin) * (
            self.direction / DAY if self.kind is Kind.DATE else self.direction
        )
        return np.maximum(distance, 0) if self.test else distance


Term = tuple[Factor, ...]


def step(test: Condition) -> Factor:
    return Factor(test.attribute, test)


def hinge(threshold: Condition, direction: int) -> Factor:
    test = threshold._replace(op=Op.GT if direction > 0 else Op.LT)
    return Factor(test.attribute, test, test.bound, kind=test.kind)


def truth(test: Condition, column: Column) -> Array:
    """1 where the test holds, 0 where it fails, and NaN where a blank leaves it undecided."""
    blanks = column.blanks()
    if test.op in (Op.UNKNOWN, Op.KNOWN):
        holds = blanks == (test.op is Op.UNKNOWN)
        return np.asarray(holds, float)
    if test.values:
        listed = np.zeros(len(column.values) + 1, bool)
        listed[[column.values.index(value) for value in test.values]] = True
        holds = (listed == (test.op is Op.IS))[column.data]
    else:
        holds = COMPARE[test.op](column.data, test.bound)
    return np.where(blanks, np.nan, holds) if blanks.any() else np.asarray(holds, float)


class Rows(NamedTuple):
    """What a sum is fitted to."""

    columns: Mapping[str, Column]
    target: Array
    """The number, or 1 for the class at risk and 0 for any other."""
    weights: Array

    def take(self, rows: Array) -> "Rows":
        columns = {name: column.take(rows) for name, column in self.columns.items()}
        return Rows(columns, self.target[rows], self.weights[rows])

    def mean(self, values: Array) -> float:
        return float(values @ self.weights / self.weights.sum())

    def filled(self, factor: Factor) -> Array:
        """With its mean in place of each unknown, which is how the engine guesses."""
        values = factor.values(self.columns[factor.name])
        if (unknown := np.isnan(values)).any():
            values[unknown] = 0
            values[unknown] = values @ self.weights / (self.weights[~unknown].sum() or 1)
        return values

    def design(self, terms: list[Term]) -> Array:
        """One row for each term, and one column for each case."""
        design = np.ones((len(terms), len(self.target)))
        for values, term in zip(design, terms, strict=True):
            for factor in term:
                values *= self.filled(factor)
        return design
