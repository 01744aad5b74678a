"""Reading one column of a Sheet as symbols, numbers, dates or times."""

from collections.abc import Callable, Container, Hashable, Sequence
from datetime import date, datetime
from functools import cached_property, partial
from operator import attrgetter
from typing import NamedTuple

import numpy as np
import polars as pl

from induce.errors import option
from induce.notices import Found, Notice, ReadAs, TakenAsMissing
from induce.same_value import TRUTHS
from induce.tables.formulas import unguarded
from induce.tables.options import ReadOptions, listed
from induce.tables.sheet import Answer, Sheet, encoded
from induce.tables.table import Array, Column
from induce.tables.typing.dates import Dates, read_dates
from induce.tables.typing.missing import is_no_number, is_null, may_hold_codes, missing_codes
from induce.tables.typing.quantities import (
    Readings,
    are_laps,
    could_group_thousands,
    currencies,
    finite,
    has_two_parts,
    read_numbers,
    read_times,
    split_quantities,
)
from induce.tables.typing.units import shared_unit
from induce.values import DAY, Kind, parse_number, seconds_of, spell
from induce.words import count, listing, quoted, tidy

_SAMPLE = 1000
_GLANCE = 50
_CELLS_SHOWN = 3
_LONG_AGO = 10 * 365 * DAY
"""Rules whose dates are all further back than this are about births and the like, never about what is to come."""
_SERIAL_OF_1970 = 25_569
_SERIALS = (3000, 80_000)
"""From 1908 to 2119. Smaller numbers are more likely years."""
_NO_ROWS = np.zeros(0, int)


class Parsed(NamedTuple):
    """A column, and what the user should be told about how it was read."""

    column: Column
    strays: Array = _NO_ROWS
    """The rows whose cells were not of the column's kind."""
    how: str = ""
    """What had to be understood about its spelling."""
    coded: Array = _NO_ROWS
    """The rows that held a code for "not known"."""
    limits: Array = _NO_ROWS
    """The rows that held a limit, such as `>100`."""
    mark: str | None = None
    """The decimal mark, if it took one to read the numbers."""


class _DateStyle(NamedTuple):
    order: str | None
    """None if the dates are the same either way."""
    latest_year: int | None
    how: str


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
        if numbers.str.contains("%", literal=True).any():
            return "without their per cent signs, so that 20% is 20"
        return "without any currency signs and thousands separators"
    return "with decimal commas" if numbers.str.contains(",", literal=True).any() else "with points between thousands"


def _blanked(parsed: Parsed, codes: Sequence[float]) -> tuple[Parsed, Array]:
    """Without these numbers, and the rows that held them."""
    if not codes:
        return parsed, _NO_ROWS
    held = np.isin(parsed.column.data, codes)
    column = parsed.column._replace(data=np.where(held, np.nan, parsed.column.data))
    return parsed._replace(column=column), np.flatnonzero(held)


class CellReader:
    def __init__(self, sheet: Sheet, options: ReadOptions) -> None:
        self.sheet, self.options = sheet, options
        missing = listed(options.missing)
        self.blanks = {*sheet.blanks, *missing}
        self._blank_numbers = [number for number in map(parse_number, missing) if number is not None]

    def _of_whole(self, question: Hashable, answer: Callable[["CellReader"], Answer]) -> Answer | None:
        """What the whole table says, if this sheet is only a batch of it."""
        whole = self.sheet.whole
        return (
            None if whole is None else whole.settle(question, lambda sample: answer(CellReader(sample, self.options)))
        )

    def symbols(self, name: str) -> Column:
        cells = self.sheet.column(name)
        codes, texts = encoded(cells.cast(pl.String))
        if cells.dtype.is_float():
            kind = Kind.TIME if self.sheet.kinds.get(name) is Kind.TIME else Kind.NUMBER
            texts = [spell(float(text), kind) for text in texts]
        else:
            texts = [tidy(unguarded(text) if self.sheet.guarded else text) for text in texts]
        return Column(name, Kind.SYMBOL, codes).renamed([None if text in self.blanks else text for text in texts])

    def words(self, name: str, known: Container[str] = ()) -> Parsed:
        """Symbols without NULL and its like, unless the format declares the column or a model has them as `known`."""
        column = self.symbols(name)
        nulls = {code for code, value in enumerate(column.values) if is_null(value) and value not in known}
        if not nulls or self.sheet.kinds.get(name) is Kind.SYMBOL:
            return Parsed(column)
        names = [None if code in nulls else value for code, value in enumerate(column.values)]
        return Parsed(column.renamed(names), coded=np.flatnonzero(np.isin(column.data, list(nulls))))

    def sample(self, name: str, size: int = _SAMPLE) -> list[str]:
        """Some of the filled cells, from all over the column."""
        cells = self.sheet.column(name).drop_nulls()
        texts = cells.gather_every(len(cells) // size + 1).cast(pl.String).to_list()
        return [text for text in map(str.strip, texts) if text not in self.blanks]

    def _strays(self, name: str, values: Array) -> Array:
        cells = self.sheet.column(name)
        rows = np.flatnonzero(np.isnan(values))
        if len(rows) == cells.null_count():
            return rows[:0]
        texts = cells.gather(rows).cast(pl.String).str.strip_chars()
        strays: Array = rows[(~texts.is_in(["", *self.blanks])).fill_null(False).to_numpy()]
        return strays

    def _from_symbols(self, name: str, kind: Kind, values: Sequence[float | None], texts: Column) -> Parsed:
        data = np.array([*values, None], float)[texts.data]
        return Parsed(Column(name, kind, data), self._strays(name, data))

    def numbers(self, name: str, unit: str = "") -> Parsed:
        """`unit` is the one that a model expects."""
        cells = self.sheet.column(name)
        values = finite(cells)
        strays = self._strays(name, values)
        parsed = Parsed(Column(name, Kind.NUMBER, values), strays)
        # A format that declares its numbers also fixes how they are spelled.
        if cells.dtype == pl.String and self.sheet.kinds.get(name) is not Kind.NUMBER:
            others = cells.gather(strays).str.strip_chars().unique() if len(strays) else cells.clear()
            if not all(map(is_no_number, others)):
                parsed = self._written_numbers(name, unit, others)
            elif could_group_thousands(cells) and self._may_use_commas:
                parsed = self._dressed_numbers(name, cells)
        return _blanked(parsed, self._blank_numbers)[0]

    def _written_numbers(self, name: str, expected_unit: str, others: pl.Series) -> Parsed:
        """A column that holds `others` besides plain numbers: quantities, or yes and no for 1 and 0."""
        cells = self.sheet.column(name).str.strip_chars()
        if all(text.lower() in TRUTHS or is_no_number(text) for text in others):
            texts = self.symbols(name)
            truths = [TRUTHS.get(text.lower()) for text in texts.values]
            if all(truth is not None or is_no_number(text) for text, truth in zip(texts.values, truths, strict=True)):
                return self._from_symbols(name, Kind.NUMBER, truths, texts)
        glance = split_quantities(others)
        if glance.units.is_null().all() and not glance.limited.any():
            return self._dressed_numbers(name, cells)
        parts = split_quantities(cells)
        unit = shared_unit(parts, expected_unit, name, self.sheet)
        parsed = self._dressed_numbers(name, parts.numbers.zip_with(pl.Series(unit.fits), cells))
        values = parsed.column.data * unit.signs
        values = np.nextafter(values, np.where(parts.sides == 0, values, np.copysign(np.finfo(float).max, parts.sides)))
        hows = [unit.how, "with a limit such as >100 as just beyond its number" * bool(parts.limited.any()), parsed.how]
        column = Column(name, Kind.NUMBER, values, unit=unit.name)
        return parsed._replace(column=column, how=", ".join(filter(None, hows)), limits=np.flatnonzero(parts.limited))

    def _dressed_numbers(self, name: str, cells: pl.Series) -> Parsed:
        """Numbers that may have decimal commas, separators and signs."""
        values, how, mark = finite(cells), "", None
        others = cells.gather(self._strays(name, values)).unique()
        dressed = not np.isnan(read_numbers(others).under(None)).all()
        if dressed or (could_group_thousands(cells) and self._may_use_commas):
            readings = read_numbers(cells)
            mark = self._decimal_mark(name, readings, values)
            plain, values = values, readings.under(mark)
            how = _number_style(cells, plain, values, mark)
        return Parsed(Column(name, Kind.NUMBER, values), self._strays(name, values), how, mark=mark)

    @cached_property
    def mark_of_file(self) -> str | None:
        """The decimal mark of the columns that leave no doubt, if they agree."""
        if self.sheet.whole:
            return self._of_whole("decimal mark", lambda whole: whole.mark_of_file)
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
        if mark := self._of_whole(("decimal mark", name), lambda whole: whole.numbers(name).mark):
            return mark
        between_commas = self.sheet.separator == ","
        mark = readings.mark or self.mark_of_file
        # Between commas, 1.234 is so nearly always what it seems that a few odd cells must not make it 1234.
        doubted = between_commas and (ambiguous & ~np.isnan(plain)).sum() >= max(1, readings.only("comma").sum())
        if mark == "point" or (mark == "comma" and not doubted):
            return mark
        if mark is None and between_commas and not readings.only("comma").any():
            return "point"
        row = int(readings.ambiguous.argmax())
        raise self.sheet.fault(
            row,
            f"{quoted(self.sheet.column(name)[row])} in {quoted(name)} may be {spell(readings.point[row])} or "
            f"{spell(readings.comma[row])}; say which "
            f"with {option('decimal', 'point')} or {option('decimal', 'comma')}",
        )

    def dates(self, name: str, bounds: Sequence[float] = ()) -> Parsed:
        """`bounds` are the dates that a model tests."""
        if (days := self._serial_days(name)) is not None:
            seconds = np.round((days - _SERIAL_OF_1970) * DAY)
            return Parsed(
                Column(name, Kind.DATE, seconds), self._strays(name, seconds), "as a spreadsheet's day numbers"
            )
        latest = date.today().year if bounds and max(bounds) < seconds_of(datetime.now()) - _LONG_AGO else None
        dates, style = self._dates(name, latest), None
        if dates.latest_year or dates.depend_on_order:
            style = self._of_whole(("dates", name), lambda whole: whole._date_style(name, whole._dates(name, latest)))
        if style is None or (dates.depend_on_order and not style.order):
            style = self._date_style(name, dates)
        elif dates.latest_year not in (None, style.latest_year):
            dates = self._dates(name, style.latest_year)
        values = dates.mdy if style.order == "mdy" else dates.dmy
        return Parsed(Column(name, Kind.DATE, values), self._strays(name, values), style.how)

    def _dates(self, name: str, latest_year: int | None) -> Dates:
        cells = self.sheet.column(name)
        if self.options.missing:
            cells = cells.cast(pl.String).replace(list(self.blanks), None)
        return read_dates(cells, latest_year)

    def _date_style(self, name: str, dates: Dates) -> _DateStyle:
        order = (self.options.dates or self._date_order(name, dates)) if dates.depend_on_order else None
        values = dates.mdy if order == "mdy" else dates.dmy
        hows = [f"{'day' if order == 'dmy' else 'month'} first"] * bool(order)
        if dates.guessed_century and not np.isnan(values).all():
            first, last = (spell(extreme(values), Kind.DATE)[:4] for extreme in (np.nanmin, np.nanmax))
            hows.append(f"with their two-digit years running from {first} to {last}")
        return _DateStyle(order, dates.latest_year, ", ".join(hows))

    def _serial_days(self, name: str) -> Array | None:
        """Where dates are expected, the numbers that a spreadsheet saves for them once their format is lost."""
        numbers = [parse_number(text) for text in self.sample(name, _GLANCE)]
        if not numbers or not all(number is not None and _SERIALS[0] <= number <= _SERIALS[1] for number in numbers):
            return None
        days = finite(self.sheet.column(name))
        return np.where((days >= _SERIALS[0]) & (days <= _SERIALS[1]), days, np.nan)

    def _date_order(self, name: str, dates: Dates) -> str:
        only_day_first = (np.isnan(dates.mdy) & dates.readable).any()
        only_month_first = (np.isnan(dates.dmy) & dates.readable).any()
        if only_day_first != only_month_first:
            return "dmy" if only_day_first else "mdy"
        if not (differ := (dates.dmy != dates.mdy) & dates.readable).any():
            return "dmy"
        row = int(differ.argmax())
        cause = "has some dates day first and some month first" if only_day_first else "may be day first or month first"
        raise self.sheet.fault(
            row,
            f"{quoted(name)} {cause} ({quoted(self.sheet.column(name)[row].strip())}); "
            f"say which with {option('dates', 'dmy')} or {option('dates', 'mdy')}",
        )

    def times(self, name: str) -> Parsed:
        if self.sheet.kinds.get(name) is Kind.TIME and (cells := self.sheet.column(name)).dtype.is_float():
            return Parsed(Column(name, Kind.TIME, finite(cells)))
        texts = self.symbols(name)
        laps = has_two_parts(texts.values) and self._of_whole(
            ("laps", name), lambda it: are_laps(it.symbols(name).values)
        )
        return self._from_symbols(name, Kind.TIME, read_times(texts.values, bool(laps)), texts)

    def ordered(self, name: str, kind: Kind, unit: str = "", bounds: Sequence[float] = ()) -> Parsed:
        if kind is Kind.NUMBER:
            return self.numbers(name, unit)
        return self.dates(name, bounds) if kind is Kind.DATE else self.times(name)

    def with_truths(self, parsed: Parsed) -> Parsed:
        """With the stray cells that say yes or no as 1 and 0."""
        texts = self.sheet.column(parsed.column.name).gather(parsed.strays).cast(pl.String).str.strip_chars()
        truths = texts.str.to_lowercase().replace_strict(TRUTHS, default=None, return_dtype=pl.Float64).to_numpy()
        numbers = parsed.column.data.copy()
        numbers[parsed.strays] = truths
        return parsed._replace(column=parsed.column._replace(data=numbers), strays=parsed.strays[np.isnan(truths)])

    def without_codes(self, parsed: Parsed, bounds: Sequence[float] = (), known: Sequence[float] = ()) -> Parsed:
        """With the numbers that stand for "not known" as blanks. Some may be `known` to from the rows learned from."""
        name, kind, numbers, *_ = parsed.column
        if kind is not Kind.NUMBER or not (known or may_hold_codes(numbers)):
            return parsed

        def codes_in(whole: CellReader) -> list[float]:
            return missing_codes(whole.numbers(name, parsed.column.unit).column.data, bounds)

        codes = self._of_whole(("codes", name, *bounds), codes_in) if may_hold_codes(numbers) else []
        codes = missing_codes(numbers, bounds) if codes is None else codes
        parsed, rows = _blanked(parsed, [*known, *codes])
        return parsed._replace(column=parsed.column._replace(missing_codes=tuple(codes)), coded=rows)

    def _found(self, name: str, rows: Array) -> Found:
        cells = self.sheet.column(name).gather(rows).cast(pl.String)
        return Found.on(self.sheet.lines[rows], cells.head(_CELLS_SHOWN), cells.unique(maintain_order=True))

    def notices(self, columns: Sequence[Parsed]) -> list[Notice]:
        """One notice for each way of spelling, one for all the stray cells and one for all the codes."""
        styles: dict[tuple[Kind, str], dict[tuple[str, Kind], Found]] = {}
        for it in columns:
            if it.how:
                styles.setdefault((it.column.kind, it.how), {})[it.column[:2]] = Found()
        notices: list[Notice] = [ReadAs.about(names, partial(_style_words, *style)) for style, names in styles.items()]
        for rows_of, words in (attrgetter("strays"), _stray_words), (attrgetter("coded"), _code_words):
            if found := {it.column[:2]: self._found(it.column.name, rows_of(it)) for it in columns if len(rows_of(it))}:
                notices.append(TakenAsMissing.about(found, words))
        return notices


def _style_words(kind: Kind, how: str, columns: dict[tuple[str, Kind], Found]) -> str:
    return f"read the {kind.value}s in {listing(quoted(name) for name, _ in columns)} {how}"


def _stray_words(columns: dict[tuple[str, Kind], Found]) -> str:
    def cells_of(name: str, it: Found) -> str:
        shown = [
            f"{quoted(cell)} on line {line}" for cell, line in zip(it.cells[:_CELLS_SHOWN], it.lines, strict=False)
        ]
        more = f" and {it.count - len(shown):,} more" * (it.count > len(shown))
        return f"{count(it.count, 'cell')} of {quoted(name)} ({', '.join(shown)}{more})"

    kinds = listing(sorted({kind.value for _, kind in columns}), last="or")
    return (
        f"not a {kinds}, so taken as missing: {listing((cells_of(name, it) for (name, _), it in columns.items()), 3)}"
    )


def _code_words(columns: dict[tuple[str, Kind], Found]) -> str:
    keeps = listing(sorted({option("nominal" if kind is Kind.SYMBOL else "numeric") for _, kind in columns}), last="or")
    codes = listing((f"{it.what} in {quoted(name)} ({it.where})" for (name, _), it in columns.items()), 3)
    return f"taken as missing: {codes}; {keeps} keeps a column as it is written"
