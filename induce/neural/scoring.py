"""A saved network put to the rows of a table."""

from typing import NamedTuple

import numpy as np
import polars as pl

from induce.neural.model import Model
from induce.tables.matching import Expected, match_columns, unseen_values
from induce.tables.sheet import Sheet
from induce.tables.table import Array, Column, ReadOptions, Roles
from induce.tables.writing import coded
from induce.values import Kind
from induce.words import on_lines


class Inputs(NamedTuple):
    sheet: Sheet
    columns: list[Column]
    """Those that the network needs."""
    notices: list[str]
    """About cells that it cannot use."""

    @property
    def guesses(self) -> list[str]:
        empty = self.sheet.lines[np.all([column.blanks() for column in self.columns], 0)].tolist()
        return [f"every input is blank on {on_lines(empty)}, so the network can only guess"] if empty else []


class Scored(NamedTuple):
    results: list[pl.Series]
    verdict: str
    """How good they are, if the table has the answers."""


def read_inputs(model: Model, sheet: Sheet, options: ReadOptions) -> Inputs:
    expected = {coding.name: Expected(coding.kind, coding.values + coding.rare) for coding in model.encoding.codings}
    columns, notices = match_columns(sheet, expected, options)
    for name, column in columns.items():
        if unseen := unseen_values(column, expected[name].values, sheet):
            notices.append(f"{unseen}; the network takes the column's average instead")
    return Inputs(sheet, list(columns.values()), sheet.notices + notices)


def _answers(sheet: Sheet, class_name: str, expected: Expected, options: ReadOptions) -> Column | None:
    name = Roles.of(options, sheet.names, sheet.source).target or class_name
    found, _ = match_columns(sheet, {name: expected}, options, optional=[name])
    return found[name] if found and not found[name].blanks().all() else None


def _accuracy(model: Model, actual: Column, predicted: Array) -> str:
    # A perceptron that sets one class against the rest calls them all "not" that class.
    other = 0 if model.classes[0] == f"not {model.classes[-1]}" else -1
    codes = np.array([model.classes.index(value) if value in model.classes else other for value in actual.values])
    known = ~actual.blanks()
    right = int((codes[actual.data[known]] == predicted[known]).sum())
    return f"{right:,} of the {known.sum():,} with a known class are right ({right / known.sum():.1%})"


def score(model: Model, inputs: Inputs, options: ReadOptions) -> Scored:
    predicted, confidence = model.predict(inputs.columns)
    results = [coded("predicted", model.classes, predicted), pl.Series("confidence", confidence.round(4))]
    actual = _answers(inputs.sheet, model.class_name, Expected(Kind.SYMBOL, model.classes), options)
    return Scored(results, _accuracy(model, actual, predicted) if actual else "")
