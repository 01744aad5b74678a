"""The columns that scoring adds to the rows."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from induce.engine.batch.cases import Cases
from induce.engine.batch.questions import count_questions
from induce.engine.batch.reasons import because
from induce.engine.batch.scores import Scores
from induce.errors import InduceError, option
from induce.tables.table import Array
from induce.tables.writing import coded
from induce.values import Kind, spell
from induce.words import quoted

DECIMALS = 4
"""Of a confidence."""
RISK_DECIMALS = 6
"""A rare outcome's risks differ in later digits, and must not be rounded to 0 or 1."""


def _floats(name: str, numbers: Array) -> pl.Series:
    return pl.Series(name, numbers, pl.Float64, nan_to_null=True)


def _predicted(scores: Scores) -> pl.Series:
    if scores.numbers is None:
        return coded("predicted", scores.texts, np.asarray(scores.values))
    if (kind := scores.run.engine.kind(scores.run.engine.goal)) is Kind.NUMBER:
        return _floats("predicted", scores.numbers)
    distinct, which = np.unique(scores.numbers, return_inverse=True)
    return coded("predicted", [None if np.isnan(it) else spell(it, kind) for it in distinct.tolist()], which)


def _goal_columns(cases: Cases, explain: bool, probabilities: bool) -> list[pl.Series]:
    scores, engine = cases.scores, cases.scores.run.engine
    numbers = pl.Series("rule", [*(rule.number for rule in engine.top.rules), None], pl.Int64)
    columns = [_predicted(scores), _floats("confidence", scores.confidence.round(DECIMALS)), numbers[scores.rules]]
    if scores.risk is not None:
        margin = 10.0**-RISK_DECIMALS * ((scores.risk > 0) & (scores.risk < 1))
        columns.append(_floats("risk", np.clip(scores.risk.round(RISK_DECIMALS), margin, 1 - margin)))
    columns += [_floats(name, it) for name, it in (("low", scores.low), ("high", scores.high)) if it is not None]
    if probabilities:
        table = scores.probabilities.round(RISK_DECIMALS)
        columns += [_floats(f"p({value})", chances) for value, chances in zip(scores.classes, table.T, strict=True)]
    if explain:
        columns += [pl.Series("questions", count_questions(scores.run)), because(scores)]
    return columns


def result_columns(goals: Sequence[Cases], explain: bool = False, probabilities: bool = False) -> list[pl.Series]:
    """`predicted`, `confidence` and `rule`, and what else the base has. With several goals, each is named."""
    if probabilities and not any(cases.scores.classes for cases in goals):
        name = quoted(goals[0].scores.run.engine.goal)
        raise InduceError(f"{option('probabilities', True)} is for classes, and {name} is a number")
    return [
        column.alias(f"{column.name} {cases.scores.run.engine.goal}") if len(goals) > 1 else column
        for cases in goals
        for column in _goal_columns(cases, explain, probabilities)
    ]


def as_people_write(column: pl.Series) -> pl.Series:
    """Predicted numbers that are all whole lose their `.0`."""
    if column.dtype != pl.Float64 or not column.name.startswith(("predicted", "low", "high")):
        return column
    whole = column.cast(pl.Int64, strict=False)
    return whole if whole.null_count() == column.null_count() and (whole == column).all() else column
