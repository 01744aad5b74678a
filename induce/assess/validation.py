"""Trying a learner on rows that it has not seen."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from induce.assess.copies import case_lines
from induce.assess.measures import Measures, Predictions, Rows
from induce.engine.batch.questions import count_questions
from induce.engine.batch.scores import Scores
from induce.engine.prepared import Engine
from induce.errors import InduceError, option
from induce.learn.building import build_model, settled
from induce.learn.settings import Progress, Settings, unwatched
from induce.learn.source import score_table
from induce.learn.weights import class_sizes, row_weights
from induce.tables.table import Array, Column, Table
from induce.values import Kind
from induce.words import count

MOST_CLASSES_WITH_CHANCES = 100
"""With more, a probability of each class for each row would fill the memory, so only conclusions are judged."""


class Attempt(NamedTuple):
    """One model, tried on held-out rows."""

    predictions: Predictions
    rules: int | None = None
    conditions: int | None = None
    questions: float | None = None
    """The sum over the rows, by their weights."""


Learner = Callable[[Table, Table, Progress], Attempt]
"""Learns from the first table and is tried on the second."""


def target_of(table: Table) -> Column:
    return table.target or table.classes


def _probabilities(scores: Scores, classes: Sequence[str]) -> Array | None:
    """Where there is no conclusion the classes are equally likely. What evidence leaves over goes to those it omits."""
    if len(classes) > MOST_CLASSES_WITH_CHANCES:
        return None
    chances, place = np.zeros((len(scores.rules), len(classes))), {name: at for at, name in enumerate(classes)}
    own = np.where(scores.concluded[:, None], scores.probabilities, 0)
    for name, column in zip(scores.classes, own.T, strict=True):
        if name in place:
            chances[:, place[name]] = column
    omitted = chances == 0
    left = np.maximum(1 - own.sum(1, keepdims=True), 0).round(12)
    return np.asarray(chances + omitted * left / np.maximum(omitted.sum(1, keepdims=True), 1))


def predictions_of(scores: Scores, classes: Sequence[str]) -> Predictions:
    if scores.numbers is not None:
        return Predictions(scores.numbers, None, scores.low, scores.high)
    return Predictions(scores.codes(classes), _probabilities(scores, classes))


def rule_learner(whole: Table, settings: Settings, *, with_questions: bool = True) -> Learner:
    """Each fold is exact or pruned as the whole table would be, since that is the model being judged."""
    settings = settled(whole, settings)

    def attempt(train: Table, test: Table, progress: Progress) -> Attempt:
        kb = build_model(train, settings, progress).kb
        engine = Engine(kb, target_of(train).name)
        scores = score_table(engine, test)
        predictions = predictions_of(scores, target_of(test).values)
        questions = float(count_questions(scores.run) @ row_weights(test)) if with_questions else None
        return Attempt(predictions, kb.rule_count, sum(1 for _ in kb.conditions()), questions)

    return attempt


def baseline(train: Table, test: Table, progress: Progress = unwatched) -> Attempt:
    """Always the commonest class, or the mean."""
    target = target_of(train)
    if target.ordered:
        return Attempt(Predictions(np.full(len(test), np.average(target.data, weights=train.weights))), 1, 0, 0)
    sizes = np.zeros(len(test.classes.values))
    sizes[: len(target.values)] = class_sizes(train)
    chances = np.tile(sizes / sizes.sum(), (len(test), 1)) if len(sizes) <= MOST_CLASSES_WITH_CHANCES else None
    return Attempt(Predictions(np.full(len(test), sizes.argmax()), chances), 1, 0, 0)


def as_cases(table: Table) -> Table:
    """With copies of a row on that row's line."""
    return replace(table, lines=case_lines(table))


def dealt(cases: Table, folds: int, seed: int) -> Iterator[tuple[Table, Table]]:
    """Training and held-out rows. Each class, or each stretch of a number, is dealt evenly; a line is never parted."""
    strata, target = cases, target_of(cases)
    if target.ordered:
        stretches = target.data.argsort(kind="stable").argsort() // folds
        strata = replace(cases, target=Column(target.name, Kind.SYMBOL, stretches))
    places, lined_up = strata.lined_up(np.random.default_rng(seed))
    if len(lined_up) < folds:
        there = f"there {'is' if len(lined_up) == 1 else 'are'} {count(len(lined_up), 'different one')}"
        mend = f"; lower {option('folds')}" * (len(lined_up) > 1)
        raise InduceError(f"{folds} folds need at least {folds} rows, and {there}{mend}", cases.source)
    fold_of = places % folds
    return ((cases.take(fold_of != fold), cases.take(fold_of == fold)) for fold in range(folds))


def stratified_folds(table: Table, folds: int, seed: int) -> Iterator[tuple[Table, Table]]:
    return dealt(as_cases(table), folds, seed)


def _mean(figures: Sequence[float | None], over: float) -> float | None:
    return None if None in figures else sum(filter(None, figures)) / over


def evaluate(
    learner: Learner, splits: Iterable[tuple[Table, Table]], progress: Progress = unwatched, folds: int = 1
) -> Measures:
    attempts: list[Attempt] = []
    held_out: list[tuple[Array, ...]] = []
    for train, test in splits:
        attempts.append(learner(train, test, lambda share: progress((len(attempts) + share) / folds)))
        held_out.append((target_of(test).data, row_weights(test), np.full(len(test), len(held_out)), test.lines))
        progress(len(attempts) / folds)
    actual, weights, fold_of, lines = map(np.concatenate, zip(*held_out, strict=True))
    predictions, rules, conditions, questions = zip(*attempts, strict=True)
    joined = (
        None if any(it is None for it in parts) else np.concatenate(parts) for parts in zip(*predictions, strict=True)
    )
    return Measures(
        Rows(actual, target_of(test).values, weights, fold_of, lines),
        Predictions._make(joined),
        rules=_mean(rules, len(attempts)),
        conditions=_mean(conditions, len(attempts)),
        questions=_mean(questions, float(weights.sum())),
    )
