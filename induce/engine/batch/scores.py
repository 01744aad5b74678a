"""The outcomes of many rows, as arrays."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from induce.engine.batch.running import BatchRun
from induce.engine.prepared import Outcome
from induce.engine.reference import outcomes
from induce.engine.reference.wording import SEPARATOR
from induce.tables.table import Array


@dataclass
class Scores:
    """Each array has an item for each row. NaN and -1 stand for none."""

    run: BatchRun
    rules: Array
    """The position, among the goal's rules, of the one that gave the value; for a sum or a collection, of the first."""
    guessed: Array
    confidence: Array
    is_lower_bound: Array
    impossible_risk: Array
    """Where a `Risk` formula gives no probability."""
    answers: Sequence[str | tuple[str, ...]] = ()
    values: Array | None = None
    """Positions in `answers`, unless the goal is a number."""
    numbers: Array | None = None
    low: Array | None = None
    high: Array | None = None
    risk: Array | None = None
    classes: tuple[str, ...] = ()
    distributions: Array | None = None
    """The different sets of probabilities, with a column for each of `classes`."""
    which_distribution: Array | None = None

    @property
    def probabilities(self) -> Array:
        """A row for each case, and a column for each of `classes`."""
        if self.distributions is None or self.which_distribution is None:
            return np.zeros((len(self.rules), 0))
        return self.distributions.take(self.which_distribution, 0)

    @property
    def concluded(self) -> Array:
        return ~np.isnan(self.numbers) if self.numbers is not None else np.asarray(self.values) >= 0

    @property
    def texts(self) -> list[str]:
        return [answer if isinstance(answer, str) else SEPARATOR.join(answer) for answer in self.answers]

    def codes(self, values: Sequence[str]) -> Array:
        """Each row's conclusion as a position in `values`, or -1."""
        code = {value: position for position, value in enumerate(values)}
        if self.values is None:
            return np.full(len(self.rules), -1)
        return np.array([*(code.get(text, -1) for text in self.texts), -1])[self.values]

    def _probabilities_in(self, row: int) -> dict[str, float]:
        if self.distributions is None or self.which_distribution is None:
            return {}
        chances = zip(self.classes, self.distributions[self.which_distribution[row]].tolist(), strict=True)
        return {value: chance for value, chance in chances if not math.isnan(chance)}

    def outcome(self, row: int) -> Outcome:
        def figure(numbers: Array | None) -> float:
            return math.nan if numbers is None else float(numbers[row])

        value: str | float | tuple[str, ...] | None = None
        if self.values is not None and self.values[row] >= 0:
            value = self.answers[self.values[row]]
        elif not math.isnan(figure(self.numbers)):
            value = figure(self.numbers)
        own = outcomes.Outcome(
            value,
            figure(self.confidence),
            self.run.top.stage.rules[self.rules[row]] if self.rules[row] >= 0 else None,
            bool(self.guessed[row]),
            self._probabilities_in(row),
            figure(self.risk),
            figure(self.low),
            figure(self.high),
            bool(self.is_lower_bound[row]),
        )
        return self.run.engine.published(own)


def scores_from(run: BatchRun, found: Sequence[outcomes.Outcome], which: Array) -> Scores:
    """`which` gives each row's place among the outcomes that were found."""
    stage = run.top.stage

    def by_row(figures: Sequence[object], kind: type = float) -> Array:
        return np.array(figures, kind).take(which)

    scores = Scores(
        run,
        by_row([outcome.rule.position if outcome.rule else -1 for outcome in found], np.int32),
        by_row([outcome.guessed for outcome in found], bool),
        by_row([outcome.confidence for outcome in found]),
        by_row([outcome.is_lower_bound for outcome in found], bool),
        by_row([not math.isnan(outcome.impossible_risk) for outcome in found], bool),
    )
    if run.top.attribute.calculated:
        scores.numbers = by_row([outcome.value for outcome in found])
        scores.low = by_row([outcome.low for outcome in found])
        scores.high = by_row([outcome.high for outcome in found])
        return scores
    concluded = [outcome.value for outcome in found if isinstance(outcome.value, tuple)]
    scores.answers = list(dict.fromkeys(concluded)) if stage.method == "collection" else stage.classes
    places: dict[object, int] = {answer: place for place, answer in enumerate(scores.answers)}
    scores.values = by_row([places.get(outcome.value, -1) for outcome in found], int)
    scores.classes, scores.which_distribution = stage.classes, which
    table = [[outcome.probabilities.get(value, math.nan) for value in stage.classes] for outcome in found]
    scores.distributions = np.array(table, float).reshape(len(found), len(stage.classes))
    if stage.risk:
        scores.risk = by_row([outcome.risk for outcome in found])
    return scores
