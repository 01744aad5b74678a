"""What the pruned learners minimise: a loss on the rows, and prices for size and questions.

A group of rows is summed up by its *statistics*, a weight for each label. An objective gives the *value* that fits
such a group best, and the loss that is left. The loss of a fixed value is linear in the statistics, so a search can
add up what each row would gain by moving to another group.
"""

import math
from abc import ABC, abstractmethod
from typing import Any, NamedTuple

import numpy as np

from induce.learn import tuning
from induce.learn.grid import disorder
from induce.tables.table import Array

Value = Any
"""What a leaf or rule says. Only its objective looks inside."""


class Prices(NamedTuple):
    """In units of the loss."""

    least: float
    """For each leaf of a tree, or each condition of a list."""
    brevity: float
    allowance: int
    question: float
    """For asking one case one question."""

    def of_size(self, conditions: int) -> float:
        return self.brevity * math.log(conditions + self.allowance)

    def of_next_condition(self, conditions: int) -> float:
        """The slope of `of_size`."""
        return self.brevity / (conditions + self.allowance)


class Objective(ABC):
    def __init__(self, label_count: int) -> None:
        self.label_count = label_count

    def statistics(self, target: Array) -> Array:
        """A row for each label and a column for each cell of the target."""
        return np.asarray(target == np.arange(self.label_count)[:, None], float)

    def impurity(self, statistics: Array) -> Array:
        """For each column of statistics, what growing a tree tries to lower."""
        return disorder(statistics)

    @abstractmethod
    def fit(self, totals: Array) -> tuple[Value, float]:
        """The best value for a group with these statistics, and its loss."""

    @abstractmethod
    def merits(self, value: Value) -> Array:
        """For each label, what a unit of its weight earns under the value. A loss is a constant less the earnings."""

    def earned(self, value: Value, statistics: Array) -> Array:
        """What each column of statistics earns under the value."""
        earnings: Array = self.merits(value) @ statistics
        return earnings

    @abstractmethod
    def prices(self, brevity: tuning.Brevity, rows: float, noisy_rows: float) -> Prices: ...


class Errors(Objective):
    """The weight of the rows that get the wrong class. A value is a label."""

    def fit(self, totals: Array) -> tuple[Value, float]:
        label = int(totals.argmax())
        return label, float(totals.sum()) - float(totals[label])

    def merits(self, value: Value) -> Array:
        merits = np.zeros(self.label_count)
        merits[value] = 1
        return merits

    def earned(self, value: Value, statistics: Array) -> Array:
        earnings: Array = statistics[value]
        return earnings

    def prices(self, brevity: tuning.Brevity, rows: float, noisy_rows: float) -> Prices:
        least = tuning.LEAST_PRICE + tuning.NOISE_PRICE * noisy_rows**0.5
        return Prices(least, brevity.weight * rows, brevity.allowance, brevity.question)
