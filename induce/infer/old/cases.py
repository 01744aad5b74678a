"""The rows of a Sheet as answers to an engine's questions."""

from typing import NamedTuple

import numpy as np
import polars as pl

from induce.errors import InduceError
from induce.infer.old.domain import UNKNOWN
from induce.infer.old.engine import Engine
from induce.infer.old.scoring import Scores, cells_of, count_questions, score
from induce.infer.old.stage import Outcome
from induce.kb.model import Op
from induce.kb.writer import condition_text
from induce.tables.matching import Expected, find_columns, match_columns, unseen_values
from induce.tables.sheet import Sheet
from induce.tables.table import Array, Column, ReadOptions
from induce.tables.writing import coded
from induce.values import Kind
from induce.words import listing, quoted


class Cases(NamedTuple):
    columns: dict[str, Column]
    cells: dict[str, Array]
    scores: Scores
    notices: list[str]


def score_sheet(engine: Engine, sheet: Sheet, options: ReadOptions) -> Cases:
    attributes = [engine.kb.attributes[name] for name in engine.inputs]
    expected = {it.name: Expected(it.kind, it.values) for it in attributes}
    columns, notices = match_columns(sheet, expected, options, optional=engine.stages)
    for it in attributes:
        column = columns.get(it.name)
        if column is None or (engine.domains[it.name].invites_other and not it.values):
            continue
        if column.ordered and it.closed:
            outside = (engine.domains[it.name].cells(column) == UNKNOWN) & ~column.blanks()
            if outside.any():
                lines = listing(sheet.lines[outside].tolist(), 4)
                notices.append(f"{quoted(it.name)} is not among its Values, and so unknown, on line {lines}")
        elif not column.ordered and (unseen := unseen_values(column, it.values, sheet)):
            if it.closed:
                notices.append(f"{unseen}; it is taken as unknown")
            elif not any(test.op is Op.IS_NOT for test in it.tests):
                notices.append(unseen)
    cells = cells_of(engine, columns, len(sheet))
    return Cases(columns, cells, score(engine, cells, len(sheet)), sheet.notices + notices)


def actual_classes(engine: Engine, sheet: Sheet, options: ReadOptions) -> Column:
    """The sheet's own column for the goal, spelled as the rules spell it."""
    name = options.class_name or engine.goal
    if not find_columns(sheet, [name], options):
        raise InduceError(
            f"no column is called {quoted(name)}; name the one with the right answers with --class",
            sheet.source,
        )
    expected = Expected(Kind.SYMBOL, engine.kb.attributes[engine.goal].values)
    return match_columns(sheet, {name: expected}, options)[0][name]


def because(outcome: Outcome) -> str:
    if outcome.rule:
        return " and ".join(map(condition_text, outcome.rule.conditions)) or "no earlier rule holds"
    if not outcome.candidates:
        return "no rule holds"
    rules = f"rule{'s' * (len(outcome.candidates) > 1)} {listing(rule.number for rule in outcome.candidates)}"
    if outcome.guessed:
        return f"a guess from {rules}, as something they test is unknown"
    return f"it may be {listing(outcome.possibilities, last='or')} ({rules}), as something they test is unknown"


def result_columns(engine: Engine, cases: Cases, explain: bool = False) -> list[pl.Series]:
    """`predicted`, `confidence` and `rule`; with `explain`, also `questions` and `because`."""
    outcomes, index = cases.scores
    confidences = [None if it.value is None else round(it.confidence, 4) for it in outcomes]
    results = [
        pl.Series("predicted", [it.value for it in outcomes], pl.String),
        pl.Series("confidence", confidences, pl.Float64),
        pl.Series("rule", [it.rule and it.rule.number for it in outcomes], pl.Int64),
    ]
    columns = pl.DataFrame(results)[index].get_columns()
    if explain:
        columns.append(pl.Series("questions", count_questions(engine, cases.cells, len(index))))
        columns.append(coded("because", list(map(because, outcomes)), index))
    return columns


def rows_where(cases: Cases, wanted: list[bool]) -> Array:
    """The rows whose outcomes are marked in `wanted`."""
    return np.flatnonzero(np.array(wanted)[cases.scores.which])
