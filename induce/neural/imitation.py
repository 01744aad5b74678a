"""Rules that imitate a network: the rule learner is given the network's answers as the class."""

from typing import NamedTuple

import numpy as np

from induce.assess import validation
from induce.assess.measures import Measures
from induce.engine.prepared import Engine
from induce.errors import InduceError
from induce.learn import building
from induce.learn.settings import Progress, Settings, unwatched
from induce.learn.source import score_table
from induce.neural.model import Model, NumberModel
from induce.neural.scoring import Inputs, closeness
from induce.tables.table import EXACT_BELOW_ROWS, Column, Table
from induce.values import Kind
from induce.words import count

_TRIAL_FOLDS = 5


class Imitation(NamedTuple):
    rules: building.Model
    verdict: str
    """How well they agree with the network: on the rows, and on a fifth of them for rules made from the rest."""


def _answers(model: Model, columns: list[Column]) -> Column:
    if isinstance(model, NumberModel):
        numbers = model.predict(columns).predicted
        return Column(model.class_name, Kind.NUMBER, numbers)._replace(unit=model.units.get(model.class_name, ""))
    given, codes = np.unique(model.predict(columns)[0], return_inverse=True)
    return Column(model.class_name, Kind.SYMBOL, codes.astype(np.int32), tuple(model.classes[at] for at in given))


def _trial(table: Table, settings: Settings) -> Measures | None:
    if len(table) < EXACT_BELOW_ROWS:
        return None
    split = next(validation.stratified_folds(table, _TRIAL_FOLDS, settings.seed))
    return validation.evaluate(validation.rule_learner(table, settings, with_questions=False), [split])


def _agreement(table: Table, rules: building.Model, trial: Measures | None) -> str:
    verdict = f"Rules and network agree on {1 - rules.wrong / len(table):.1%} of {count(len(table), 'row')}"
    if trial:
        verdict += f", and in a trial on {trial.accuracy:.1%} of {trial.confusion.sum():,} held-out ones"
    return verdict


def _nearness(table: Table, answers: Column, rules: building.Model, trial: Measures | None) -> str:
    numbers = score_table(Engine(rules.kb, answers.name), table).numbers
    assert numbers is not None
    figures = closeness(numbers, answers.data)
    verdict = f"Against the network's numbers for {count(len(table), 'row')}, the rules have {figures}"
    if trial:
        figures = closeness(trial.predictions.predicted, trial.rows.actual)
        verdict += f"; in a trial on {len(trial.rows.actual):,} held-out ones, {figures}"
    return verdict


def imitate(model: Model, inputs: Inputs, settings: Settings, progress: Progress = unwatched) -> Imitation:
    sheet, columns = inputs.sheet, inputs.columns
    if not len(sheet):
        raise InduceError("there are no rows below the header", sheet.source)
    answers = _answers(model, columns)
    table = Table(sheet.source, [column for column in columns if not column.blanks().all()], answers, sheet.lines)
    if not answers.ordered and settings.risk is None and settings.miss_cost is None:
        # However rare a class is, the aim is to agree with the network, unless the user says otherwise.
        settings = settings._replace(risk=False)
    rules = building.build_model(table, settings, lambda share: progress(share / 2))
    trial = _trial(table, settings)
    return Imitation(
        rules, _nearness(table, answers, rules, trial) if answers.ordered else _agreement(table, rules, trial)
    )
