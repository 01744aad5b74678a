"""What rules make of some rows, as totals. Those of two batches add up to those of both."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from induce.engine.batch.running import BatchRun
from induce.engine.batch.scores import Scores
from induce.engine.batch.stages import ChosenRows, SummedRows
from induce.engine.reference.conditions import TRUE, UNDECIDED
from induce.tables.table import Array, Column


class RuleTallies(NamedTuple):
    """The weight of some rows, for each rule of one attribute."""

    taken: Array
    """Those that it decides or, in a sum or a collection, holds for."""
    known: Array
    """Those that some rule decides or, in a sum or a collection, that do not leave this one undecided."""
    amounts: Array
    """For a term of a sum, its weight, and the weighted sums of its amount and of the square, where that is known."""
    outcomes: Array
    """The `Outcomes` of the rows that it takes."""


class Outcomes(NamedTuple):
    """Of rows that have a right answer."""

    judged: Any
    right: Any
    """Where the rules give an interval, within it."""
    errors: Any
    """The truth less the number, or less the risk."""
    squares: Any


class InputTallies(NamedTuple):
    blank: float
    below: float
    above: float
    """Beyond its `Clip`, or without one, on that side of every threshold."""


class Tallies(NamedTuple):
    powers: Array
    """The sums of the rows' weights to the powers 0 to 3, which say how much evidence they are."""
    inputs: dict[str, InputTallies]
    rules: dict[str, RuleTallies]
    outcomes: Outcomes
    classes: dict[str, float]
    """The true classes of the rows that a rule decides."""

    @property
    def weight(self) -> float:
        return float(self.powers[1])


def summed(one: Any, other: Any) -> Any:
    """The tallies of two batches of rows, for the same rules."""
    if isinstance(one, dict):
        return one | other | {key: summed(one[key], other[key]) for key in one if key in other}
    return type(one)(*map(summed, one, other)) if isinstance(one, tuple) else one + other


def _outcomes_by_row(scores: Scores, actual: Column, right: Array | None) -> Outcomes:
    judged, engine = ~actual.blanks(), scores.run.engine
    errors = squares = np.zeros(len(judged))
    if scores.numbers is not None:
        squares = (errors := actual.data - scores.numbers) ** 2
    elif scores.risk is not None and (risk := engine.kb.risks.get(engine.goal)):
        errors = np.array([*(value == risk.value for value in actual.values), False])[actual.data] - scores.risk
        # A few rows without a rare event would otherwise seem to have next to no spread.
        squares = (errors**2 + scores.risk * (1 - scores.risk)) / 2
    if right is None and scores.low is not None:
        right = (scores.low <= actual.data) & (actual.data <= scores.high)
    elif right is None:
        right = scores.codes(actual.values) == actual.data
    return Outcomes(*(np.where(judged & np.isfinite(it), it, 0) for it in (judged, right, errors, squares)))


def _of_first_rules(chosen: ChosenRows, weights: Array, outcomes: Array) -> RuleTallies:
    size = len(chosen.stage.rules)
    places = chosen.rules % (size + 1)
    taken, *totals = (np.bincount(places, it, size + 1)[:size] for it in (weights, *outcomes))
    return RuleTallies(taken, np.full(size, taken.sum()), np.zeros((size, 3)), np.reshape(totals, (-1, size)).T)


def _of_every_rule(run: BatchRun, name: str, weights: Array, outcomes: Array) -> Iterator[tuple[Any, ...]]:
    result = run.results[name]
    for position, rule in enumerate(run.engine.kb.rules_for[name]):
        grades = run.truths(rule)
        holds, known = grades == TRUE, grades != UNDECIDED
        amounts = (
            result.amounts(result.stage.rules[position]) if isinstance(result, SummedRows) else np.zeros(len(weights))
        )
        has_amount = holds & np.isfinite(amounts)
        sums = [weights[has_amount] @ amounts[has_amount] ** power for power in range(3)]
        yield weights @ holds, weights @ known, sums, outcomes @ holds


def _of_input(run: BatchRun, name: str, column: Column, weights: Array) -> InputTallies:
    kb, numbers = run.engine.kb, column.as_numbers()
    blank = float(weights @ run.is_open(name))
    bounds = [test.bound for test in kb.attributes[name].tests if test.compares and not test.formula]
    ends = kb.clips[name][:2] if name in kb.clips else (min(bounds), max(bounds)) if bounds else None
    if ends is None or not numbers.ordered:
        return InputTallies(blank, 0, 0)
    return InputTallies(blank, float(weights @ (numbers.data < ends[0])), float(weights @ (numbers.data > ends[1])))


def tally(
    scores: Scores, columns: dict[str, Column], weights: Array, actual: Column | None = None, right: Array | None = None
) -> Tallies:
    """`actual` holds the right answers, if there are any. `right` overrules the plain comparison with them."""
    run, classes = scores.run, {}
    with np.errstate(all="ignore"):
        by_row = _outcomes_by_row(scores, actual, right) if actual else np.zeros((len(Outcomes._fields), 1))
        outcomes = np.multiply(by_row, weights)
        rules = {
            name: _of_first_rules(result, weights, outcomes)
            if isinstance(result, ChosenRows)
            else RuleTallies(*map(np.array, zip(*_of_every_rule(run, name, weights, outcomes), strict=True)))
            for name, result in run.results.items()
        }
    if actual and not actual.ordered:
        rows = (scores.rules >= 0) & ~actual.blanks()
        sizes = np.bincount(actual.data[rows], weights[rows], len(actual.values))
        classes = dict(zip(actual.values, sizes.tolist(), strict=True))
    return Tallies(
        np.array([np.sum((weights > 0) * weights**power) for power in range(4)]),
        {name: _of_input(run, name, column, weights) for name, column in columns.items()},
        rules,
        Outcomes(*outcomes.sum(1)),
        classes,
    )
