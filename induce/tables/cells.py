"""Reading one column of a Sheet as symbols, numbers or dates."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
import polars as pl

from induce.errors import InduceError
from induce.tables.dates import read_dates
from induce.tables.formulas import unguarded
from induce.tables.numbers import Readings, could_group_thousands, currencies, finite, read_numbers
from induce.tables.sheet import Sheet
from induce.tables.table import BLANK, Array, Column, ReadOptions
from induce.values import Kind, spell
from induce.words import count, listing, quoted, tidy

NO_NUMBER = frozenset(("na", "n/a", "n.a.", "nan", "null", "none", "nil", "missing", "unknown", "-", "--", "."))
"""Words that stand for a missing value among numbers and dates, and only there."""
_SAMPLE = 1000


def is_no_number(text: str) -> bool:
    return text.lower() in NO_NUMBER or text.startswith("#")


class Parsed(NamedTuple):
    """A column read as numbers or dates, and the rows whose cells were something else."""

    column: Column
    strays: Array
    how: str = ""
    """What had to be understood about its spelling, for a notice."""


def _encoded(cells: pl.Series) -> tuple[Array, pl.Series]:
    """Codes into the distinct cells, which are in order of first appearance."""
    categories = cells.cast(pl.Categorical(pl.Categories.random()))
    distinct = categories.drop_nulls().unique(maintain_order=True)
    physical = distinct.to_physical().to_numpy()
    new_code = np.full(int(physical.max(initial=0)) + 2, BLANK, np.int32)
    new_code[physical] = np.arange(len(physical))
    return new_code[categories.to_physical().fill_null(len(new_code) - 1).to_numpy()], distinct.cast(pl.String)


class CellReader:
    def __init__(self, sheet: Sheet, options: ReadOptions) -> None:
        self.sheet, self.options = sheet, options

    def symbols(self, name: str) -> Column:
        cells = self.sheet.cells[name]
        floats = cells.dtype.is_float()
        codes, distinct = _encoded(cells.cast(pl.String))
        texts = [spell(float(text)) if floats else unguarded(tidy(text)) for text in distinct.to_list()]
        blanks = self.sheet.blanks
        return Column(name, Kind.SYMBOL, codes).renamed([None if text in blanks else text for text in texts])

    def sample(self, name: str) -> list[str]:
        """Some of the filled cells, from all over the column."""
        cells = self.sheet.cells[name].drop_nulls()
        texts = cells.gather_every(len(cells) // _SAMPLE + 1).cast(pl.String).to_list()
        return [text for text in map(str.strip, texts) if text not in self.sheet.blanks]

    def _strays(self, name: str, values: Array) -> Array:
        cells = self.sheet.cells[name]
        rows = np.flatnonzero(np.isnan(values))
        if len(rows) == cells.null_count():
            return rows[:0]
        texts = cells.gather(rows).cast(pl.String).str.strip_chars()
        strays: Array = rows[(~texts.is_in(["", *self.sheet.blanks])).fill_null(False).to_numpy()]
        return strays

    def numbers(self, name: str) -> Parsed:
        cells = self.sheet.cells[name]
        values, how = finite(cells), ""
        strays = self._strays(name, values)
        if cells.dtype == pl.String:
            european = self.sheet.separator == ";" or self.options.decimal == "comma"
            dressed = len(strays) and not np.isnan(read_numbers(cells.gather(strays[:_SAMPLE])).under(None)).all()
            if dressed or len(strays) > _SAMPLE or (european and could_group_thousands(cells)):
                readings = read_numbers(cells)
                mark = self._decimal_mark(name, readings)
                plain, values = values, readings.under(mark)
                how = self._number_style(cells, mark, changed=not np.array_equal(plain, values, equal_nan=True))
                strays = self._strays(name, values)
        return Parsed(Column(name, Kind.NUMBER, values), strays, how)

    def _number_style(self, cells: pl.Series, mark: str | None, changed: bool) -> str:
        if len(signs := currencies(cells)) > 1:
            return f"with different currencies ({listing(signs)}) taken at face value"
        if not changed:
            return ""
        return "with decimal commas" if mark == "comma" else "without their signs and thousands separators"

    @cached_property
    def _mark_of_file(self) -> str | None:
        marks = set()
        for name, dtype in self.sheet.cells.schema.items():
            if dtype.is_float():
                marks.add("point")
            elif sample := self.sample(name):
                readings = read_numbers(pl.Series(sample))
                if np.isnan(readings.under(None)).mean() < 0.5:
                    marks.add(readings.mark or "")
        marks.discard("")
        return marks.pop() if len(marks) == 1 else None

    def _decimal_mark(self, name: str, readings: Readings) -> str | None:
        mark = self.options.decimal or readings.mark
        if mark or not readings.ambiguous.any():
            return mark
        if mark := self._mark_of_file or ("point" if self.sheet.separator == "," else None):
            return mark
        row = int(readings.ambiguous.argmax())
        raise InduceError(
            f"{quoted(self.sheet.cells[name][row])} in {quoted(name)} may be {spell(readings.point[row])} "
            f"or {spell(readings.comma[row])}; say which with --decimal point or --decimal comma",
            self.sheet.source,
            int(self.sheet.lines[row]),
        )

    def dates(self, name: str) -> Parsed:
        texts = self.symbols(name)
        readings = {order: np.array([*dates, None], float) for order, dates in read_dates(texts.values).items()}
        order = self.options.dates or self._date_order(texts, readings["dmy"], readings["mdy"])
        values = readings[order][texts.data]
        told_apart = not np.array_equal(readings["dmy"], readings["mdy"], equal_nan=True)
        how = f"{'day' if order == 'dmy' else 'month'} first" if told_apart else ""
        return Parsed(Column(name, Kind.DATE, values), self._strays(name, values), how)

    def _date_order(self, texts: Column, day_first: Array, month_first: Array) -> str:
        only_day_first = (np.isnan(month_first) & ~np.isnan(day_first)).any()
        only_month_first = (np.isnan(day_first) & ~np.isnan(month_first)).any()
        if only_day_first != only_month_first:
            return "dmy" if only_day_first else "mdy"
        differ = (day_first != month_first) & ~(np.isnan(day_first) & np.isnan(month_first))
        if not differ.any():
            return "dmy"
        code = int(differ.argmax())
        cause = "has some dates day first and some month first" if only_day_first else "may be day first or month first"
        raise InduceError(
            f"{quoted(texts.name)} {cause} ({quoted(texts.values[code])}); say which with --dates dmy or --dates mdy",
            self.sheet.source,
            int(self.sheet.lines[(texts.data == code).argmax()]),
        )

    def ordered(self, name: str, kind: Kind) -> Parsed:
        return self.dates(name) if kind is Kind.DATE else self.numbers(name)

    def notices(self, columns: list[Parsed]) -> list[str]:
        """One notice for each way of spelling, and one for all the stray cells."""
        styles: dict[tuple[Kind, str], list[str]] = {}
        strays = []
        for column, rows, how in columns:
            if how:
                styles.setdefault((column.kind, how), []).append(quoted(column.name))
            if len(rows):
                cells = self.sheet.cells[column.name]
                shown = [f"{quoted(str(cells[int(row)]))} on line {self.sheet.lines[row]}" for row in rows[:3]]
                more = f" and {len(rows) - 3:,} more" if len(rows) > 3 else ""
                strays.append(f"{count(len(rows), 'cell')} of {quoted(column.name)} ({', '.join(shown)}{more})")
        notices = [f"read the {kind.value}s in {listing(names)} {how}" for (kind, how), names in styles.items()]
        if strays:
            kinds = listing(sorted({parsed.column.kind.value for parsed in columns if len(parsed.strays)}), last="or")
            notices.append(f"not a {kinds}, so taken as missing: {listing(strays, 3)}")
        return notices
