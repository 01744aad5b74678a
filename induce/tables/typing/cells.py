"""Reading one column of a Sheet as symbols, numbers or dates."""

import re
from functools import cached_property
from typing import NamedTuple

import numpy as np
import polars as pl

from induce.errors import InduceError
from induce.tables.formulas import unguarded
from induce.tables.sheet import Sheet
from induce.tables.table import BLANK, Array, Column, ReadOptions
from induce.tables.typing.dates import read_dates
from induce.tables.typing.numbers import Readings, could_group_thousands, currencies, finite, read_numbers
from induce.values import Kind, parse_time, spell
from induce.words import count, listing, quoted, tidy

SPREADSHEET_ERROR = r"#(?:N/[AD]|NV|[A-Z]{3,}(?:/0)?[!?])"
NO_VALUE = rf"{SPREADSHEET_ERROR}|(?i:na|#?n/a|n\.a\.|nan|null|#+)"
"""What programs write in place of a number."""
_NO_NUMBER = re.compile(rf"{NO_VALUE}|(?i:none|nil|missing|unknown|[-+]?inf(?:inity)?|--?|[.\u2013\u2014])")
_SAMPLE = 1000
_GLANCE = 50


def is_no_number(text: str) -> bool:
    """Whether the text stands for a missing value among numbers and dates. Among words it is a value."""
    return _NO_NUMBER.fullmatch(text) is not None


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


def _number_style(cells: pl.Series, plain: Array, values: Array, mark: str | None) -> str:
    """What it took to get from the `plain` reading of the cells to their `values`."""
    if len(signs := currencies(cells)) > 1:
        return f"with different currencies ({listing(signs)}) taken at face value"
    numbers = cells.filter(pl.Series(~np.isnan(values) & (values != 0)))
    if 0 < numbers.str.contains("%", literal=True).sum() < len(numbers):
        return "at face value, though only some have a per cent sign"
    if np.array_equal(plain, values, equal_nan=True):
        return ""
    if mark != "comma":
        return "without their signs and thousands separators"
    return "with decimal commas" if numbers.str.contains(",", literal=True).any() else "with points between thousands"


class CellReader:
    def __init__(self, sheet: Sheet, options: ReadOptions) -> None:
        self.sheet, self.options = sheet, options

    def symbols(self, name: str) -> Column:
        cells = self.sheet.column(name)
        codes, distinct = _encoded(cells.cast(pl.String))
        if cells.dtype.is_float():
            texts = [spell(float(text)) for text in distinct.to_list()]
        else:
            texts = [tidy(unguarded(text) if self.sheet.guarded else text) for text in distinct.to_list()]
        blanks = self.sheet.blanks
        return Column(name, Kind.SYMBOL, codes).renamed([None if text in blanks else text for text in texts])

    def sample(self, name: str, size: int = _SAMPLE) -> list[str]:
        """Some of the filled cells, from all over the column."""
        cells = self.sheet.column(name).drop_nulls()
        texts = cells.gather_every(len(cells) // size + 1).cast(pl.String).to_list()
        return [text for text in map(str.strip, texts) if text not in self.sheet.blanks]

    def _strays(self, name: str, values: Array) -> Array:
        cells = self.sheet.column(name)
        rows = np.flatnonzero(np.isnan(values))
        if len(rows) == cells.null_count():
            return rows[:0]
        texts = cells.gather(rows).cast(pl.String).str.strip_chars()
        strays: Array = rows[(~texts.is_in(["", *self.sheet.blanks])).fill_null(False).to_numpy()]
        return strays

    def numbers(self, name: str) -> Parsed:
        cells = self.sheet.column(name)
        values, how = finite(cells), ""
        strays = self._strays(name, values)
        if len(strays) and cells.dtype == pl.String:
            cells = cells.str.strip_chars()
            values = finite(cells)
            strays = self._strays(name, values)
        # A format that declares its numbers also fixes how they are spelled.
        if cells.dtype == pl.String and self.sheet.kinds.get(name) is not Kind.NUMBER:
            dressed = len(strays) and not np.isnan(read_numbers(cells.gather(strays[:_SAMPLE])).under(None)).all()
            if dressed or len(strays) > _SAMPLE or (self._may_use_commas and could_group_thousands(cells)):
                readings = read_numbers(cells)
                mark = self._decimal_mark(name, readings, values)
                plain, values = values, readings.under(mark)
                how = _number_style(cells, plain, values, mark)
                strays = self._strays(name, values)
        return Parsed(Column(name, Kind.NUMBER, values), strays, how)

    @cached_property
    def mark_of_file(self) -> str | None:
        """The decimal mark of the columns that leave no doubt, if they agree."""
        samples = [self.sample(name, _GLANCE) for name in self.sheet.names]
        cells = [cell for sample in samples for cell in sample]
        if not any("," in cell for cell in cells) and self.sheet.separator != ";":
            return None
        readings = read_numbers(pl.Series(cells, dtype=pl.String))
        ends = np.cumsum([len(sample) for sample in samples])[:-1]
        columns = map(Readings, np.split(readings.point, ends), np.split(readings.comma, ends))
        marks = {it.mark for it in columns if 2 * np.isnan(it.under(None)).sum() < len(it.point)} - {None}
        return marks.pop() if len(marks) == 1 else None

    @property
    def _may_use_commas(self) -> bool:
        if self.options.decimal:
            return self.options.decimal == "comma"
        return self.sheet.separator == ";" or self.mark_of_file == "comma"

    def _decimal_mark(self, name: str, readings: Readings, plain: Array) -> str | None:
        if self.options.decimal or not (ambiguous := readings.ambiguous).any():
            return self.options.decimal or readings.mark
        between_commas = self.sheet.separator == ","
        mark = readings.mark or self.mark_of_file
        # Between commas, 1.234 is so nearly always what it seems that a few odd cells must not make it 1234.
        doubted = between_commas and (ambiguous & ~np.isnan(plain)).sum() >= max(1, readings.only("comma").sum())
        if mark == "point" or (mark == "comma" and not doubted):
            return mark
        if mark is None and between_commas and not readings.only("comma").any():
            return "point"
        row = int(readings.ambiguous.argmax())
        raise InduceError(
            f"{quoted(self.sheet.column(name)[row])} in {quoted(name)} may be {spell(readings.point[row])} "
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
        if kind is Kind.TIME:
            texts = self.symbols(name)
            values = np.array([*map(parse_time, texts.values), None], float)[texts.data]
            return Parsed(Column(name, kind, values), self._strays(name, values))
        return self.dates(name) if kind is Kind.DATE else self.numbers(name)

    def notices(self, columns: list[Parsed]) -> list[str]:
        """One notice for each way of spelling, and one for all the stray cells."""
        styles: dict[tuple[Kind, str], list[str]] = {}
        strays = []
        for column, rows, how in columns:
            if how:
                styles.setdefault((column.kind, how), []).append(quoted(column.name))
            if len(rows):
                cells = self.sheet.column(column.name)
                shown = [f"{quoted(str(cells[int(row)]))} on line {self.sheet.lines[row]}" for row in rows[:3]]
                more = f" and {len(rows) - 3:,} more" if len(rows) > 3 else ""
                strays.append(f"{count(len(rows), 'cell')} of {quoted(column.name)} ({', '.join(shown)}{more})")
        notices = [f"read the {kind.value}s in {listing(names)} {how}" for (kind, how), names in styles.items()]
        if strays:
            kinds = listing(sorted({parsed.column.kind.value for parsed in columns if len(parsed.strays)}), last="or")
            notices.append(f"not a {kinds}, so taken as missing: {listing(strays, 3)}")
        return notices
