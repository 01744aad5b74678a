"""Accuracy on cases that the learner has not seen."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from induce.errors import InduceError
from induce.infer.engine import Engine
from induce.infer.scoring import answers_from, count_questions, score
from induce.learn.building import build_model, settled
from induce.learn.settings import Progress, Settings, unwatched
from induce.tables.association import cross_table
from induce.tables.table import Array, Table


class Attempt(NamedTuple):
    """One model, tried on held-out rows."""

    predicted: Array
    """Codes into the held-out table's classes; -1 for no conclusion."""
    rules: int | None = None
    conditions: int | None = None
    questions: float | None = None
    """The sum over the rows."""


Learner = Callable[[Table, Table, Progress], Attempt]
"""Learns from the first table and is tried on the second."""


class Evaluation(NamedTuple):
    confusion: Array
    """Actual classes by predicted ones, with a last column for no conclusion."""
    rules: float | None
    conditions: float | None
    questions: float | None

    @property
    def accuracy(self) -> float:
        return float(self.confusion.trace() / self.confusion.sum())

    def precision(self, label: int) -> float | None:
        return _share(self.confusion[label, label], self.confusion[:, label].sum())

    def recall(self, label: int) -> float | None:
        return _share(self.confusion[label, label], self.confusion[label].sum())


def _share(part: int, whole: int) -> float | None:
    return float(part / whole) if whole else None


def rule_learner(whole: Table, settings: Settings, *, with_questions: bool = True) -> Learner:
    """Each fold is exact or pruned as the whole table would be, since that is the model being judged."""
    settings = settled(whole, settings)

    def attempt(train: Table, test: Table, progress: Progress) -> Attempt:
        kb = build_model(train, settings, progress).kb
        engine = Engine(kb)
        cells = answers_from(engine, {column.name: column for column in test.attributes}, len(test))
        predicted = score(engine, cells, len(test)).codes(test.classes.values)
        questions = int(count_questions(engine, cells, len(test)).sum()) if with_questions else None
        return Attempt(predicted, len(kb.rules), sum(1 for _ in kb.conditions()), questions)

    return attempt


def stratified_folds(table: Table, folds: int, seed: int) -> Iterator[tuple[Table, Table]]:
    """Training and held-out rows, with each class dealt evenly among the folds."""
    places, classes = table.lined_up(np.random.default_rng(seed))
    if len(classes) < max(folds, 2):
        raise InduceError(
            f"{folds} folds need at least {folds} rows, and there are {len(classes)}; lower --folds",
            table.source,
        )
    fold_of = places % folds
    return ((table.take(fold_of != fold), table.take(fold_of == fold)) for fold in range(folds))


def _mean(figures: Sequence[float | None], over: int) -> float | None:
    return None if None in figures else sum(filter(None, figures)) / over


def evaluate(
    learner: Learner, splits: Iterator[tuple[Table, Table]], progress: Progress = unwatched, folds: int = 1
) -> Evaluation:
    attempts: list[Attempt] = []
    confusions = []
    for train, test in splits:
        attempts.append(attempt := learner(train, test, lambda share: progress((len(attempts) + share) / folds)))
        size = len(test.classes.values)
        confusions.append(cross_table(test.classes.data, attempt.predicted % (size + 1), size, size + 1))
        progress(len(attempts) / folds)
    confusion = np.sum(confusions, 0)
    _, rules, conditions, questions = zip(*attempts, strict=True)
    return Evaluation(
        confusion,
        _mean(rules, len(attempts)),
        _mean(conditions, len(attempts)),
        _mean(questions, int(confusion.sum())),
    )
