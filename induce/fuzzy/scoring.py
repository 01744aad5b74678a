"""Running a controller down a table, a batch of rows at a time."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

import numpy as np
import polars as pl

from induce.errors import option
from induce.fuzzy.controller import Controller, Trace
from induce.fuzzy.explain import scale_text, unfired_text
from induce.notices import ColumnsUnused, merged
from induce.tables.matching import Expected, find_columns, match_columns
from induce.tables.options import ReadOptions
from induce.tables.sheet import Sheet
from induce.tables.table import Array
from induce.values import Kind
from induce.words import count, quoted

BATCH_BYTES = 1 << 19
"""A row takes far more memory in the controller than in its file."""
_LINES_SHOWN = 4


@dataclass
class _Rows:
    """The rows that one warning is about: how many, and the lines of the first few."""

    total: int = 0
    lines: list[int] = field(default_factory=list)

    def __str__(self) -> str:
        lines = ", ".join(map(str, self.lines)) + (", ..." if self.total > len(self.lines) else "")
        return f"{count(self.total, 'row')} (line{'' if self.total == 1 else 's'} {lines})"


class TableRun:
    def __init__(self, controller: Controller, given: Mapping[str, float], options: ReadOptions, explain: bool) -> None:
        self.controller, self.given, self.options, self.explain = controller, given, options, explain
        self.rows = 0
        self._notices: list[str] = []
        self._tallies: dict[tuple[str, str], _Rows] = {}

    def scored(self, sheets: Iterable[Sheet]) -> Iterator[tuple[Sheet, list[pl.Series]]]:
        return ((sheet, self._results(sheet)) for sheet in sheets)

    def warnings(self) -> list[str]:
        return self._notices + [f"{what} in {rows}{effect}" for (what, effect), rows in self._tallies.items()]

    def _tally(self, what: str, effect: str, lines: Array) -> None:
        if len(lines):
            rows = self._tallies.setdefault((what, effect), _Rows())
            rows.total += len(lines)
            rows.lines += lines[: _LINES_SHOWN - len(rows.lines)].tolist()

    def _inputs(self, sheet: Sheet) -> dict[str, Array]:
        wanted = {name: Expected(Kind.NUMBER) for name in self.controller.needed if name not in self.given}
        columns, notices = match_columns(sheet, wanted, self.options)
        overruled = find_columns(sheet, self.given, self.options).values()
        notices += [
            ColumnsUnused(f"the column {quoted(name)} is not used, as {option('given')} has a value for it")
            for name in overruled
        ]
        self._notices = merged(self._notices, sheet.notices, notices)
        for name, column in columns.items():
            variable = self.controller.block.inputs[name]
            what = f"{quoted(name)} is outside its RANGE of {scale_text(variable)}"
            self._tally(what, "", sheet.lines[variable.outside(column.data)])
        fixed = {name: np.full(len(sheet), value) for name, value in self.given.items()}
        return fixed | {name: column.data for name, column in columns.items()}

    def _columns(self, trace: Trace) -> dict[str, Array]:
        columns = {name: result.values for name, result in trace.results.items()}
        if self.explain:
            steps = {f"{test.variable} is {test.term}": degrees for test, degrees in trace.degrees.items()}
            for rule, strengths in zip(self.controller.block.rules, trace.strengths, strict=True):
                name = f"rule {rule.label}"
                while name in steps:
                    name += f" (line {rule.line})"
                steps[name] = strengths
            columns |= {name: np.round(degrees, 6) for name, degrees in steps.items()}
        return columns

    def _results(self, sheet: Sheet) -> list[pl.Series]:
        inputs = self._inputs(sheet)
        if not len(sheet):
            return [pl.Series(name, [], pl.Float64) for name in self.controller.block.outputs]
        pieces, done = [], 0
        for trace in self.controller.traces(inputs):
            pieces.append(pl.DataFrame(self._columns(trace), nan_to_null=True))
            lines = sheet.lines[done : (done := done + len(pieces[-1]))]
            for name, (values, unfired) in trace.results.items():
                effect = f", so {unfired_text(self.controller.block.outputs[name])}"
                self._tally(f"no rule fired for {quoted(name)}", effect, lines[unfired])
                cause = ", where an input is missing or a function is undefined"
                self._tally(f"{quoted(name)} has no value", cause, lines[np.isnan(values) & ~unfired])
        self.rows += len(sheet)
        return pl.concat(pieces).get_columns()
