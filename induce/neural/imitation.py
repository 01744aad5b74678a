"""Rules that imitate a network: the rule learner is given the network's answers as the class."""

from typing import NamedTuple

import numpy as np

from induce.assess import validation
from induce.errors import InduceError
from induce.learn import building
from induce.learn.settings import Progress, Settings, unwatched
from induce.neural.model import Model, NumberModel
from induce.neural.scoring import Inputs
from induce.tables.table import EXACT_BELOW_ROWS, Column, Table
from induce.values import Kind
from induce.words import count


class Imitation(NamedTuple):
    rules: building.Model
    verdict: str
    """How well they agree with the network: on the rows, and on a fifth of them for rules made from the rest."""


def imitate(model: Model, inputs: Inputs, settings: Settings, progress: Progress = unwatched) -> Imitation:
    sheet, columns = inputs.sheet, inputs.columns
    if not len(sheet):
        raise InduceError("there are no rows below the header", sheet.source)
    if isinstance(model, NumberModel):
        raise InduceError("this network gives a number, and only one that gives classes can be put as rules")
    codes = model.predict(columns)[0]
    given, answers = np.unique(codes, return_inverse=True)
    target = Column(model.class_name, Kind.SYMBOL, answers.astype(np.int32), tuple(model.classes[at] for at in given))
    table = Table(sheet.source, [column for column in columns if not column.blanks().all()], target, sheet.lines)
    if settings.risk is None and settings.miss_cost is None:
        # However rare a class is, the aim is to agree with the network, unless the user says otherwise.
        settings = settings._replace(risk=False)
    rules = building.build_model(table, settings, lambda share: progress(share / 2))
    verdict = f"Rules and network agree on {1 - rules.wrong / len(table):.1%} of {count(len(table), 'row')}"
    if len(table) >= EXACT_BELOW_ROWS:
        split = next(validation.stratified_folds(table, 5, settings.seed))
        trial = validation.evaluate(validation.rule_learner(table, settings), iter([split]))
        verdict += f", and in a trial on {trial.accuracy:.1%} of {trial.confusion.sum():,} held-out ones"
    return Imitation(rules, verdict)
