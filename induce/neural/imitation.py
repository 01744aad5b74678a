"""Rules that imitate a network: the rule learner is given the network's answers as the class."""

from typing import NamedTuple

import numpy as np

from induce.assess import validation
from induce.learn import building
from induce.learn.settings import Progress, Settings, unwatched
from induce.neural.model import Model
from induce.tables.table import EXACT_BELOW_ROWS, Array, Column, Table
from induce.values import Kind


class Imitation(NamedTuple):
    rules: building.Model
    agreement: float
    """The share of the rows on which the rules and the network conclude the same."""
    trial: validation.Evaluation | None
    """On a fifth of the rows, of rules made from the rest."""


def imitate(
    model: Model, columns: list[Column], source: str, lines: Array, settings: Settings, progress: Progress = unwatched
) -> Imitation:
    codes = model.predict(columns)[0]
    given, answers = np.unique(codes, return_inverse=True)
    target = Column(model.class_name, Kind.SYMBOL, answers.astype(np.int32), tuple(model.classes[at] for at in given))
    table = Table(source, [column for column in columns if not column.blanks().all()], target, lines)
    rules = building.build_model(table, settings, lambda share: progress(share / 2))
    trial = None
    if len(table) >= EXACT_BELOW_ROWS:
        split = next(validation.stratified_folds(table, 5, settings.seed))
        trial = validation.evaluate(validation.rule_learner(table, settings), iter([split]))
    return Imitation(rules, 1 - rules.wrong / len(table), trial)
