"""A saved network put to the rows of a table."""

from typing import NamedTuple

import numpy as np
import polars as pl

from induce.neural.goals import Fit
from induce.neural.model import ClassModel, Model, NumberModel
from induce.notices import Notice, UnseenValues
from induce.tables.matching import Expected, match_columns, unseen_values
from induce.tables.options import ReadOptions
from induce.tables.sheet import Sheet
from induce.tables.table import Array, Column, Roles
from induce.tables.writing import coded
from induce.values import Kind, spell
from induce.words import count, listing, on_lines, quoted


class FarOutside(Notice):
    """Numbers too far from those that a network learned from for it to be trusted."""


class RestsOnBlanks(Notice):
    """Rows that were scored although an input was blank."""


class Inputs(NamedTuple):
    sheet: Sheet
    columns: list[Column]
    """Those that the network needs."""
    notices: list[str]
    """About cells that it cannot use."""

    @property
    def guesses(self) -> list[str]:
        """About the rows whose results rest on a blank."""
        blanks = np.array([column.blanks() for column in self.columns])
        empty, partly = blanks.all(0), blanks.any(0) & ~blanks.all(0)
        notices: list[str] = []
        if lines := self.sheet.lines[partly].tolist():
            names = [quoted(it.name) for it, own in zip(self.columns, blanks, strict=True) if own[partly].any()]
            rows = f"{count(len(lines), 'row')} ({on_lines(lines)})"
            cause = f"{listing(names, last='or')} is blank in {rows}"
            notices.append(RestsOnBlanks(f"{cause}; the network takes the column's average instead"))
        if lines := self.sheet.lines[empty].tolist():
            notices.append(RestsOnBlanks(f"every input is blank on {on_lines(lines)}, so the network can only guess"))
        return notices


class Scored(NamedTuple):
    results: list[pl.Series]
    verdict: str
    """How good they are, if the table has the answers."""


def _out_of_reach(model: NumberModel, column: Column, sheet: Sheet) -> list[str]:
    lines = sheet.lines[(model.within_reach(column).data != column.data) & ~column.blanks()].tolist()
    low, high = (spell(end, column.kind) for end in model.spans[column.name])
    cause = f"{quoted(column.name)} is far outside the {low} to {high} that the network learned from"
    return [FarOutside(f"{cause}, on {on_lines(lines)}; it takes a nearer value instead")] if lines else []


def read_inputs(model: Model, sheet: Sheet, options: ReadOptions) -> Inputs:
    expected = {
        coding.name: Expected(
            coding.kind, coding.values + coding.rare, model.units.get(coding.name, ""), [coding.offset]
        )
        for coding in model.encoding.codings
    }
    columns, notices = match_columns(sheet, expected, options)
    for name, column in columns.items():
        if unseen := unseen_values(column, expected[name].values, sheet):
            notices.append(UnseenValues(f"{unseen}; the network takes the column's average instead"))
        if isinstance(model, NumberModel) and column.ordered:
            notices += _out_of_reach(model, column, sheet)
    return Inputs(sheet, list(columns.values()), sheet.notices + notices)


def _answers(sheet: Sheet, class_name: str, expected: Expected, options: ReadOptions) -> Column | None:
    name = Roles.of(options, sheet.names, sheet.source).target or class_name
    found, _ = match_columns(sheet, {name: expected}, options, optional=[name])
    return found[name] if found and not found[name].blanks().all() else None


def _accuracy(model: ClassModel, actual: Column, predicted: Array) -> str:
    # A perceptron that sets one class against the rest calls them all "not" that class.
    other = 0 if model.classes[0] == f"not {model.classes[-1]}" else -1
    codes = np.array([model.classes.index(value) if value in model.classes else other for value in actual.values])
    known = ~actual.blanks()
    right = int((codes[actual.data[known]] == predicted[known]).sum())
    return f"{right:,} of the {known.sum():,} with a known class are right ({right / known.sum():.1%})"


def closeness(predicted: Array, actual: Array) -> str:
    """The root of the mean squared error, and the share of the variance that is accounted for."""
    size = float(np.abs([predicted, actual]).max()) or 1.0
    error, variance = float(np.mean((predicted / size - actual / size) ** 2)), float(np.var(actual / size))
    return f"RMSE {Fit('RMSE', error**0.5 * size).figure}" + (f", R² {1 - error / variance:.3f}" if variance else "")


def _estimate(model: NumberModel, inputs: Inputs, options: ReadOptions) -> Scored:
    estimates = model.predict(inputs.columns)
    results = [pl.Series(name, numbers, nan_to_null=True) for name, numbers in estimates._asdict().items()]
    expected = Expected(Kind.NUMBER, unit=model.units.get(model.class_name, ""))
    if not (actual := _answers(inputs.sheet, model.class_name, expected, options)):
        return Scored(results, "")
    known = ~actual.blanks()
    figures = closeness(estimates.predicted[known], actual.data[known])
    return Scored(results, f"on the {known.sum():,} with a known {quoted(actual.name)}: {figures}")


def score(model: Model, inputs: Inputs, options: ReadOptions) -> Scored:
    if isinstance(model, NumberModel):
        return _estimate(model, inputs, options)
    predicted, confidence = model.predict(inputs.columns)
    results = [coded("predicted", model.classes, predicted), pl.Series("confidence", confidence.round(4))]
    actual = _answers(inputs.sheet, model.class_name, Expected(Kind.SYMBOL, model.classes), options)
    return Scored(results, _accuracy(model, actual, predicted) if actual else "")
