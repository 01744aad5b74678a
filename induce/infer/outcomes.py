"""The goal's outcome in each case: its value, how sure that is, and the probability of every class."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from induce.infer.arithmetic import evaluate, shown
from induce.infer.deciding.choice import Choice, Chosen
from induce.infer.deciding.collection import Collected
from induce.infer.deciding.total import Added
from induce.infer.domain import FALSE, TRUE, UNDECIDED
from induce.infer.engine import Run
from induce.infer.grouping import group_rows
from induce.infer.rulesets import first_position
from induce.infer.worlds import in_worlds
from induce.kb.model import Rule
from induce.tables.table import Array
from induce.values import Kind, spell

SEPARATOR = "; "
DEVIATIONS_FOR_80_PERCENT = 1.2816
TIE_DECIMALS = 12
"""Probabilities that are equal to this many decimals tie, whatever order they were added in."""


class Outcome(NamedTuple):
    value: str | float | tuple[str, ...] | None
    """A class; a number, or the text of a date or time; the values collected, best first; or None."""
    confidence: float | None
    """The probability of the value. It is None for a learned number, and for a rule that was not measured."""
    rule: Rule | None
    guessed: bool
    probabilities: dict[str, float]
    risk: float | None = None
    low: float | None = None
    high: float | None = None


def _optional(numbers: Array | None, row: int) -> float | None:
    return None if numbers is None or np.isnan(numbers[row]) else float(numbers[row])


@dataclass
class Scores:
    """The outcomes of many cases, as arrays with an item for each. NaN and -1 stand for none."""

    run: Run
    rules: Array
    """The position, among the goal's rules, of the one that gave the value; for a sum or a list, of the first."""
    guessed: Array
    confidence: Array
    answers: Sequence[str | tuple[str, ...]] = ()
    values: Array | None = None
    """Positions in `answers`, unless the goal is a number."""
    numbers: Array | None = None
    low: Array | None = None
    high: Array | None = None
    risk: Array | None = None
    classes: tuple[str, ...] = ()
    _probabilities: tuple[Array, Array] | None = field(default=None, repr=False)
    """The different distributions, and which one each case has."""

    @property
    def probabilities(self) -> Array:
        """A row for each case, and a column for each of `classes`."""
        table, which = self._probabilities or (np.zeros((1, 0)), np.zeros(len(self.rules), np.intp))
        return table.take(which, 0)

    @property
    def concluded(self) -> Array:
        return ~np.isnan(self.numbers) if self.numbers is not None else np.asarray(self.values) >= 0

    @property
    def texts(self) -> list[str]:
        return [answer if isinstance(answer, str) else SEPARATOR.join(answer) for answer in self.answers]

    def codes(self, values: Sequence[str]) -> Array:
        """Each case's conclusion as a position in `values`, or -1."""
        code = {value: position for position, value in enumerate(values)}
        if self.values is None:
            return np.full(len(self.rules), -1)
        return np.array([*(code.get(text, -1) for text in self.texts), -1])[self.values]

    def outcome(self, row: int) -> Outcome:
        stage = self.run.engine.top
        value: Any = _optional(self.numbers, row)
        if value is not None and stage.domain.kind is not Kind.NUMBER:
            value = spell(value, stage.domain.kind)
        if self.values is not None and self.values[row] >= 0:
            value = self.answers[self.values[row]]
        chances = self._probabilities[0][self._probabilities[1][row]].tolist() if self._probabilities else []
        return Outcome(
            value,
            0.0 if value is None else _optional(self.confidence, row),
            stage.rules[self.rules[row]] if self.rules[row] >= 0 else None,
            bool(self.guessed[row]),
            {name: chance for name, chance in zip(self.classes, chances, strict=True) if not math.isnan(chance)},
            *(_optional(numbers, row) for numbers in (self.risk, self.low, self.high)),
        )


def _over_worlds(run: Run, figures: Callable[[Any, Array | slice], Array]) -> tuple[Array, Array]:
    """For each case, the sum of its worlds' figures by their chances, and whether any world is unmeasured.

    `figures` is given the goal's result in some worlds and their cases, and returns a row for each world.
    """
    sums, unmeasured = None, np.zeros(run.facts.count, bool)
    for worlds, result in in_worlds(run):
        if worlds is None:
            return figures(result, slice(None)), unmeasured
        table = figures(result, worlds.rows) * worlds.chances[:, None]
        sums = np.zeros((run.facts.count, table.shape[1])) if sums is None else sums
        for column, total in zip(table.T, sums.T, strict=True):
            total += np.bincount(worlds.rows, column, run.facts.count)
        unmeasured[worlds.rows[worlds.unmeasured]] = True
    assert sums is not None
    return sums, unmeasured


def _class_figures(chosen: Chosen) -> Array:
    """For each verdict: each class's probability, and its votes; and whether it is open, and unmeasured."""
    stage, chances = chosen.stage, chosen.stage.chances
    votes = np.array([rule.value for rule in stage.rules], object)[:, None] == np.array(chances.classes, object)
    is_open = [not weights for weights in chosen.weights]
    return np.column_stack([chosen.mixtures(np.hstack([chances.table, votes])), is_open, chosen.unmeasured])


def _with_risk_formula(chosen: Chosen, table: Array) -> Array:
    """The class figures by case, with the formula's risk for its class, and the rest shared by the others."""
    stage = chosen.stage
    risk, size = stage.chances.risk, len(stage.chances.classes)
    assert risk and risk.formula
    risks = np.broadcast_to(np.clip(evaluate(risk.formula, chosen.facts.numbers), 0, 1), len(table))
    known = ~np.isnan(risks)
    event = np.arange(size) == stage.chances.classes.index(risk.value)
    others = np.where(event, 0, 1.0 if size == 2 else table[:, :size])
    shares = others / np.maximum(others.sum(-1, keepdims=True), np.finfo(float).tiny)
    by_formula = np.where(event, risks[:, None], (1 - risks[:, None]) * shares)
    table[:, :size] = np.where(known[:, None], by_formula, table[:, :size])
    return np.column_stack([table, ~known])


def _guesses(stage: Choice, probabilities: Array, votes: Array) -> Array:
    """The likeliest class, unless the rules conclude a risk by a cut of their own. A tie goes to the earlier rule's."""
    chances = stage.chances
    concluded = [rule.value for rule in stage.rules]
    order = np.argsort(
        [concluded.index(it) if it in concluded else len(concluded) for it in chances.classes], stable=True
    )
    strengths = np.round(votes if chances.risk and chances.risk.formula else probabilities, TIE_DECIMALS)
    if chances.risk and not chances.risk.formula and chances.cut is not None:
        event = chances.classes.index(chances.risk.value)
        strengths[:, event] = np.where(probabilities[:, event] >= chances.cut, 2, -1)
    return np.asarray(order.take(strengths[:, order].argmax(1)))


def _class_scores(run: Run, chosen: Chosen) -> Scores:
    stage, count = chosen.stage, run.facts.count
    classes, risk = stage.chances.classes, stage.chances.risk
    size, by_formula = len(classes), bool(risk and risk.formula)
    place = {value: at for at, value in enumerate(classes)}
    agreed = [place[stage.rules[first_position(it.agreed)].value] if it.agreed else -1 for it in chosen.verdicts]
    certain, is_live = np.array(agreed, int), np.array([bool(it.standing.live) for it in chosen.verdicts], bool)

    def figures(result: Chosen, _: object) -> Array:
        table = _class_figures(result).take(result.which, 0)
        return _with_risk_formula(result, table) if by_formula else table

    if run.engine.uncertain <= {stage.name} and not by_formula:
        table, which, unmeasured = _class_figures(chosen), chosen.which, np.asarray(False)
    else:
        (table, unmeasured), which = _over_worlds(run, figures), np.arange(count)
        certain, is_live = certain[chosen.which], is_live[chosen.which]
    probabilities, votes, left_open = table[:, :size], table[:, size : 2 * size], table[:, 2 * size]
    values = certain.copy()
    if len(doubtful := np.flatnonzero(is_live & (certain < 0))):
        guesses = _guesses(stage, probabilities[doubtful], votes[doubtful])
        # Worlds in which nothing is concluded must not outweigh the guess.
        support = np.maximum(votes[doubtful, guesses], probabilities[doubtful, guesses] * (not by_formula))
        values[doubtful] = np.where((support > left_open[doubtful]) | (left_open[doubtful] == 0), guesses, -1)
    probabilities = np.minimum(probabilities, 1)
    risks = probabilities[:, place[risk.value]].copy() if risk else None
    unmeasured = unmeasured | (table[:, 2 * size + 1] > 0)
    if risks is not None:
        # Without the formula's value nothing says how likely the conclusion is.
        unmeasured = unmeasured | (table[:, -1] > 0 if by_formula else False)
        risks[unmeasured | (False if by_formula else values < 0)] = np.nan
    probabilities[unmeasured | (values < 0)] = np.nan
    return Scores(
        run,
        chosen.rules,
        guessed=((values >= 0) & (certain < 0)).take(which),
        confidence=probabilities[np.arange(len(values)), values].take(which),
        answers=classes,
        values=values.take(which),
        risk=None if risks is None else risks.take(which),
        classes=classes,
        _probabilities=(probabilities, which),
    )


def _interval(run: Run, result: Chosen | Added, numbers: Array, variance: Array) -> list[Array | None]:
    """The 80% interval, widened by the variance of a guess."""
    name, estimate = run.engine.goal, result.estimate
    if formulas := run.engine.kb.intervals.get(name):
        ends = [evaluate(it, lambda other: numbers if other == name else run.facts.numbers(other)) for it in formulas]
    elif estimate.low is not None and estimate.high is not None:
        ends = [end + numbers - estimate.numbers for end in (estimate.low, estimate.high)]
    else:
        return [None, None]
    reach = [np.sqrt((end - numbers) ** 2 + DEVIATIONS_FOR_80_PERCENT**2 * variance) for end in ends]
    ends = [numbers - reach[0], numbers + reach[1]]
    clip = run.engine.kb.clips.get(name)
    return [shown(np.clip(end, clip.low, clip.high) if clip else end) for end in ends]


def _number_scores(run: Run, result: Chosen | Added) -> Scores:
    known = result.fact.numbers

    def figures(found: Chosen | Added, rows: Array | slice) -> Array:
        numbers, variance, confidence, *_ = found.estimate
        has_number = ~np.isnan(numbers)
        numbers = np.where(has_number, numbers, 0)
        is_same = has_number & np.isclose(numbers, known[rows], rtol=1e-12, atol=0)
        return np.column_stack([has_number, numbers, numbers**2 + variance, np.where(is_same, confidence, 0)])

    if run.engine.uncertain <= {run.engine.goal}:
        numbers, variance, confidence, *_ = result.estimate
    else:
        with np.errstate(all="ignore"):
            table, unmeasured = _over_worlds(run, figures)
            share, mean, square = table[:, 0], table[:, 1] / table[:, 0], table[:, 2] / table[:, 0]
        is_live = not isinstance(result, Chosen) or result.by_row(
            [bool(it.standing.live) for it in result.verdicts], bool
        )
        numbers = np.where(np.isnan(known) & is_live & (share > 0.5), mean, known)
        variance = np.where(np.isnan(known), np.maximum(square - mean**2, 0), 0)
        confidence = np.where(unmeasured, np.nan, np.minimum(table[:, 3], 1))
    low, high = _interval(run, result, numbers, variance)
    is_known = ~np.isnan(known)
    return Scores(
        run,
        np.where(is_known, result.rules, -1),
        guessed=~is_known & ~np.isnan(numbers),
        confidence=np.where(is_known, confidence, np.nan),
        numbers=shown(numbers),
        low=low,
        high=high,
    )


def _collected_scores(run: Run, collected: Collected) -> Scores:
    classes, count = tuple(collected.members), run.facts.count
    chances, unmeasured = _over_worlds(run, lambda found, _: np.column_stack(list(map(found.confidence, classes))))
    chances = np.where(unmeasured[:, None], np.nan, np.minimum(chances, 1))
    grades = np.column_stack([truth.grades for truth in collected.members.values()])
    held = grades == TRUE
    listed = held | ((grades != FALSE) & (chances > 0.5))
    strengths = np.where(listed, np.round(np.nan_to_num(chances, nan=1), TIE_DECIMALS), -1)
    firsts = np.column_stack(list(map(collected.first_rules, classes)))
    members, which = group_rows([*strengths.T, *firsts.T], count)
    ranks = np.lexsort((firsts[members], -strengths[members]))
    answers = [tuple(classes[at] for at in rank if listed[row, at]) for row, rank in zip(members, ranks, strict=True)]
    rows, best, found = np.arange(count), ranks[:, 0].take(which), listed.any(1)
    guessed = (listed & ~held).any(1)
    return Scores(
        run,
        np.where(found & ~guessed, firsts[rows, best], -1),
        guessed,
        confidence=np.where(found, chances[rows, best], np.nan),
        answers=answers,
        values=np.where(found, which, -1),
        classes=classes,
        # The evidence does not say how likely an undecided rule is to hold.
        _probabilities=(np.where((grades == UNDECIDED) & (chances == 0), np.nan, chances), rows),
    )


def scores_of(run: Run) -> Scores:
    result = run.top
    if isinstance(result, Collected):
        return _collected_scores(run, result)
    if isinstance(result, Chosen) and not result.stage.calculated:
        return _class_scores(run, result)
    return _number_scores(run, result)
