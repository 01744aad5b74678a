"""What the pruned learners minimise: a loss on the rows, and prices for size and questions.

A group of rows is summed up by its *statistics*, a weight for each label. An objective gives the *value* that fits
such a group best, and the loss that is left. The loss of a fixed value is linear in the statistics, so a search can
add up what each row would gain by moving to another group.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from induce.learn import tuning
from induce.learn.grid import disorder
from induce.tables.table import Array

Value = Any
"""What a leaf or rule says. Only its objective looks inside."""


class Survey(NamedTuple):
    """What the prices depend on."""

    totals: Array
    """The statistics of the whole sample, which add up to its number of rows."""
    noisy_rows: float
    """About how many of them no model could get right."""
    tests: int
    """About how many tests there are to choose among."""
    own_share: float
    """Of the weight, that goes by the rows' own labels. The rest is a teacher's opinion, which holds far less luck."""


class Prices(NamedTuple):
    """In units of the loss."""

    least: float
    """For each leaf of a tree, or each condition of a list."""
    brevity: float
    allowance: int
    question: float
    """For asking one case a question of the usual cost."""
    dear_question: float
    """For each unit of cost above the usual."""

    def of_size(self, conditions: int) -> float:
        return self.brevity * math.log(conditions + self.allowance)

    def of_next_condition(self, conditions: int) -> float:
        """The slope of `of_size`."""
        return self.brevity / (conditions + self.allowance)

    def dearness(self, cost: float) -> float:
        """The price of a question, as a multiple of the usual. It levels off, so that no cost bars a decisive test."""
        felt = cost * (1 + tuning.DEAREST_QUESTION) / (cost + tuning.DEAREST_QUESTION)
        return cost if cost <= 1 else 1 + (felt - 1) * self.dear_question / self.question


class Objective(ABC):
    name: str
    least_real_gain = tuning.CHECK_IN_NATS
    search_share = tuning.SMOOTH_SEARCH

    def __init__(self, label_count: int) -> None:
        self.label_count = label_count

    def labels(self, target: Array) -> Array:
        """The label that each cell of the target counts under, or is nearest to."""
        return target.astype(np.intp)

    def statistics(self, target: Array) -> Array:
        """A row for each label and a column for each cell of the target."""
        return np.asarray(self.labels(target) == np.arange(self.label_count)[:, None], float)

    def impurity(self, statistics: Array) -> Array:
        """For each column of statistics, what growing a tree tries to lower."""
        return disorder(statistics)

    def teaching(self) -> tuning.Teaching | None:
        """How a small table is eked out with made-up rows, if it is."""
        return None

    def most_slots(self, rows: int) -> int:
        return tuning.SLOTS_FOR_MANY_ROWS if rows > tuning.FEW_ROWS else tuning.SLOTS_FOR_FEW_ROWS

    @abstractmethod
    def fit(self, totals: Array) -> tuple[Value, float]:
        """The best value for a group with these statistics, and its loss."""

    @abstractmethod
    def merits(self, value: Value) -> Array:
        """For each label, what a unit of its weight earns under the value. A loss is a constant less the earnings."""

    def earned(self, value: Value, statistics: Array) -> Array:
        """What each column of statistics earns under the value."""
        return np.asarray(self.merits(value) @ statistics)

    @abstractmethod
    def prices(self, shape: str, survey: Survey) -> Prices:
        """For the shape "tree" or "list"."""


class ClassObjective(Objective):
    """Adds what the search for a list needs."""

    @abstractmethod
    def regrouped(self, values: Sequence[Value], groups: Array, statistics: Array) -> tuple[Sequence[Value], Array]:
        """The groups' values now that each case is in the group given, and what each case earns."""

    @abstractmethod
    def most_earned(self, statistics: Array) -> Array:
        """What no value can beat, for each case."""

    @abstractmethod
    def proposal(self, case: Array, present: Value, rng: "np.random.Generator") -> Value:
        """A value that would suit the case better than the present one."""


class Errors(ClassObjective):
    """The weight of the rows that get the wrong class. A value is a label."""

    name = "errors"
    least_real_gain = tuning.CHECK_IN_ERRORS
    search_share = 1.0

    def teaching(self) -> tuning.Teaching | None:
        return tuning.TEACHING_FOR_CLASSES

    def fit(self, totals: Array) -> tuple[Value, float]:
        label = int(totals.argmax())
        return label, float(totals.sum()) - float(totals[label])

    def merits(self, value: Value) -> Array:
        merits = np.zeros(self.label_count)
        merits[value] = 1
        return merits

    def earned(self, value: Value, statistics: Array) -> Array:
        return np.asarray(statistics[value])

    def prices(self, shape: str, survey: Survey) -> Prices:
        weight, allowance, question = tuning.BREVITY_FOR_CLASSES[shape]
        least = (tuning.LEAST_PRICE + tuning.NOISE_PRICE * survey.noisy_rows**0.5) * survey.own_share**0.5
        rows = float(survey.totals.sum())
        brevity = weight * rows * min(1, rows / tuning.SHORT_ANYWAY) ** 0.5
        return Prices(least, brevity, allowance, question, tuning.COST_IN_ERRORS)

    def regrouped(self, values: Sequence[Value], groups: Array, statistics: Array) -> tuple[Sequence[Value], Array]:
        """A rule keeps the class that it was grown for."""
        places = (np.array(values) * len(groups)).take(groups) + np.arange(len(groups))
        return values, statistics.ravel().take(places)

    def most_earned(self, statistics: Array) -> Array:
        return np.asarray(statistics.max(0))

    def proposal(self, case: Array, present: Value, rng: "np.random.Generator") -> Value:
        return int(case.argmax())


class LogLoss(ClassObjective):
    """The nats by which the rows' labels surprise the model. A value is the logarithm of each label's probability."""

    name = "log loss"

    def __init__(self, class_sizes: Array, event: int | None = None) -> None:
        """With an `event`, the labels are 1 for that class and 0 for all the others."""
        if event is not None:
            class_sizes = np.array([class_sizes.sum() - class_sizes[event], class_sizes[event]])
        super().__init__(len(class_sizes))
        self.event = event
        self._prior = tuning.SEARCH_SMOOTHING * (class_sizes + 1) / (class_sizes + 1).sum()

    def labels(self, target: Array) -> Array:
        return super().labels(target if self.event is None else target == self.event)

    def teaching(self) -> tuning.Teaching | None:
        return tuning.TEACHING_FOR_RISK

    def fit(self, totals: Array) -> tuple[Value, float]:
        smoothed = totals + self._prior
        value = np.log(smoothed / smoothed.sum())
        return value, -float(value @ totals)

    def merits(self, value: Value) -> Array:
        return np.asarray(value)

    def prices(self, shape: str, survey: Survey) -> Prices:
        weight, allowance, question = tuning.BREVITY_FOR_RISK[shape]
        surprise = max(self.fit(survey.totals)[1], 1)
        least = tuning.NATS_PRICE * math.log(survey.tests + 2) * survey.own_share
        each = surprise / float(survey.totals.sum())
        return Prices(
            least, weight * surprise * (1 + survey.own_share), allowance, question * each, tuning.COST_IN_NATS * each
        )

    def regrouped(self, values: Sequence[Value], groups: Array, statistics: Array) -> tuple[Sequence[Value], Array]:
        smoothed = np.array([np.bincount(groups, row, len(values)) for row in statistics]) + self._prior[:, None]
        merits = np.log(smoothed / smoothed.sum(0))
        return list(merits.T), (merits.take(groups, 1) * statistics).sum(0)

    def most_earned(self, statistics: Array) -> Array:
        return -disorder(statistics)

    def proposal(self, case: Array, present: Value, rng: "np.random.Generator") -> Value:
        odds = np.exp(present)
        odds[(case / odds).argmax()] *= math.exp(rng.uniform(*tuning.PROPOSED_SHIFT))
        return np.log(odds / odds.sum())


class Squares(Objective):
    """Squared error, as the nats of a normal curve whose variance is `noise`.

    A number counts under two labels, in proportion to how near it lies to each end of the range, and a value is such
    a proportion. That makes the squared error linear in the statistics, apart from a constant for each row.
    """

    name = "squared error"

    def __init__(self, target: Array, noise: float) -> None:
        super().__init__(2)
        self.low, self.span = float(target.min()), float(np.ptp(target)) or 1.0
        self._middle = float(np.median(target))
        self._scale = self.span**2 / (2 * noise)

    def labels(self, target: Array) -> Array:
        return super().labels(target > self._middle)

    def most_slots(self, rows: int) -> int:
        return tuning.SLOTS_FOR_NUMBERS

    def statistics(self, target: Array) -> Array:
        share = (target - self.low) / self.span
        return np.array([1 - share, share])

    def impurity(self, statistics: Array) -> Array:
        if len(statistics) < 2:
            return np.zeros(statistics.shape[1])
        low, high = statistics
        return np.asarray(self._scale * low * high / np.maximum(low + high, np.finfo(float).tiny))

    def fit(self, totals: Array) -> tuple[Value, float]:
        low, high = totals.tolist()
        share = high / (low + high) if high else 0.0
        return share, self._scale * low * share

    def merits(self, value: Value) -> Array:
        return np.array([-self._scale * value**2, -self._scale * (1 - value) ** 2])

    def prices(self, shape: str, survey: Survey) -> Prices:
        weight, allowance, question = tuning.BREVITY_FOR_NUMBERS
        least = tuning.NATS_PRICE * math.log(survey.tests + 2)
        return Prices(least, weight * float(survey.totals.sum()), allowance, question, tuning.COST_IN_NATS)
