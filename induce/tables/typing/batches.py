"""Reading the batches of a long table just as a sample of it was read."""

from collections.abc import Collection
from functools import cache

import numpy as np

from induce.notices import Notice, TakenAsMissing
from induce.same_value import value_finder
from induce.tables.options import ReadOptions
from induce.tables.sheet import Sheet
from induce.tables.table import BLANK, Array, Column, Roles, Table
from induce.tables.typing import WEIGHTLESS, WITHOUT_A_CLASS, weights_of
from induce.tables.typing.cells import CellReader, Parsed
from induce.tables.typing.kinds import as_zero_and_one
from induce.values import Kind


class BatchReader:
    def __init__(self, sample: Sheet, table: Table, options: ReadOptions) -> None:
        """`table` is the `sample` typed, row for row."""
        self.table, self.options = table, options
        self.roles = Roles.of(options, sample.names, sample.source)
        self.columns = {column.name: column for column in (*table.attributes, table.target) if column}
        self._sample = CellReader(sample, options)
        self._meanings = cache(self._meanings_in)

    def needed(self, names: Collection[str]) -> list[str]:
        """The columns that it takes to read these."""
        goal = self.table.target and self.table.target.name
        return [name for name in self._sample.sheet.names if name in names or name in (goal, self.roles.weight)]

    def _meanings_in(self, name: str) -> dict[str, int]:
        """The code that each spelling got. This carries over every merge of spellings, and every word for a blank."""
        written, codes = self._sample.symbols(name), self.columns[name].data
        meanings = np.full(len(written.values) + 1, BLANK)
        meanings[written.data] = codes
        return dict(zip(written.values, meanings.tolist(), strict=False))

    def _symbols(self, reader: CellReader, model: Column) -> Parsed:
        as_written = model.name in self.roles.kinds
        parsed = Parsed(reader.symbols(model.name)) if as_written else reader.words(model.name)
        meanings, values = self._meanings(model.name), model.values
        if new := [value for value in parsed.column.values if value not in meanings]:
            find, codes = value_finder(values), {value: code for code, value in enumerate(values)}
            # The sample holds every class, so another cell there is none.
            if model is self.table.target:
                meanings = meanings | {value: codes.get(find(value) or "", BLANK) for value in new}
            else:
                meanings = meanings | {value: codes.setdefault(find(value) or value, len(codes)) for value in new}
            values = tuple(codes)
        recoded = np.array([*map(meanings.get, parsed.column.values), BLANK], np.int32).take(parsed.column.data)
        return parsed._replace(column=model._replace(data=recoded, values=values))

    def _parsed(self, reader: CellReader, name: str) -> Parsed:
        model = self.columns[name]
        if not (model.ordered or model.was_numbers):
            return self._symbols(reader, model)
        parsed = reader.numbers(name) if model.was_numbers else reader.ordered(name, model.kind, model.unit)
        parsed = parsed if name in self.roles.kinds else reader.without_codes(parsed)
        return parsed._replace(column=parsed.column._replace(unit=model.unit, set_aside=model.set_aside))

    def has_own_conventions(self, names: Collection[str]) -> bool:
        """Whether a cell of these columns may mean something else than it would alone, as 1.234, 9999 and 1:30 may."""
        return any(
            it.missing_codes
            or it.kind is Kind.TIME
            or (it.kind is Kind.NUMBER and self._sample.numbers(it.name).mark == "comma")
            for it in self.table.attributes
            if it.name in names
        )

    def classes_in(self, sheet: Sheet) -> Array:
        return self._symbols(CellReader(sheet, self.options), self.table.classes).column.data

    def read(self, sheet: Sheet, names: Collection[str]) -> Table:
        """The attributes among `names`, in the rows that count. The notices are those that count cells or rows."""
        reader, target, notices = CellReader(sheet, self.options), None, list[Notice]()
        sheet.weights, sheet.notices = weights_of(reader, self.roles), []
        if sheet.weights is not None:
            sheet.drop_rows(sheet.weights == 0, WEIGHTLESS)
        if self.table.target:
            classes = self._parsed(reader, self.table.target.name)
            notices, target = reader.notices([classes]), classes.column
            if (unclassed := target.blanks()).any():
                sheet.drop_rows(unclassed, WITHOUT_A_CLASS)
                target = target.take(~unclassed)
        parsed = [self._parsed(reader, it.name) for it in self.table.attributes if it.name in names]
        counted = [it for it in (*notices, *reader.notices(parsed)) if isinstance(it, TakenAsMissing)]
        columns = [
            as_zero_and_one(it.column) if self.columns[it.column.name].was_numbers else it.column for it in parsed
        ]
        return Table(
            sheet.source, columns, target, sheet.lines, notices=[*sheet.notices, *counted], weights=sheet.weights
        )
