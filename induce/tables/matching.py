"""Reading a Sheet by the names, types and values that a model already has."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from induce.errors import InduceError, option
from induce.notices import Found, Notice, ReadAs, RowsSkipped, UnseenValues
from induce.parallel import each
from induce.same_value import value_finder
from induce.tables.options import ReadOptions
from induce.tables.sheet import Sheet
from induce.tables.table import BLANK, Column, Roles, Table
from induce.tables.typing import weights_of
from induce.tables.typing.cells import CellReader, Parsed
from induce.tables.typing.kinds import likely_kind, typed_column
from induce.values import Kind, spell
from induce.words import Matcher, listing, nearest, on_lines, quoted

STAR = "*"
_OTHER_SCALE = 10
"""Percentages this many times a model's largest bound are nearer to a hundred times it than to it."""


class Expected(NamedTuple):
    kind: Kind
    values: Sequence[str] = ()
    unit: str = ""
    """The unit of the model's numbers. Cells in another are refused."""
    bounds: Sequence[float] = ()
    """The thresholds that the model tests, which show the scale that it was learned on."""
    or_date: bool = False
    """Whether a column of dates will do for numbers. It then comes back as dates."""
    missing_codes: Sequence[float] = ()
    """Those of the rows that the model was learned from."""
    may_be_star: bool = False
    """Whether the model tells "don't know" from a blank."""


def find_columns(sheet: Sheet, wanted: Collection[str], options: ReadOptions) -> dict[str, str]:
    """For each wanted name, the sheet's column. A column serves one name, and one that it is exactly comes first."""
    ignored = Roles.of(ReadOptions(ignore=options.ignore), sheet.names, sheet.source).ignored
    names = set(sheet.names).difference(ignored)
    spare = Matcher(names.difference(wanted))
    found = {name: name if name in names else spare.find(name) for name in wanted}
    claims = Counter(found.values())
    return {name: column for name, column in found.items() if column is not None and claims[column] == 1}


def _absence(sheet: Sheet, absent: list[str], wanted: Collection[str], taken: Collection[str]) -> InduceError:
    without_ignoring = find_columns(sheet, wanted, ReadOptions())
    if left_out := [quoted(name) for name in absent if name in without_ignoring]:
        return InduceError(f"the model needs {listing(left_out)}, which {option('ignore')} names", sheet.source)
    close = nearest(absent[0], [name for name in sheet.names if name not in taken])
    hint = f"; is {quoted(close)} meant to be {quoted(absent[0])}?" if close else ""
    needed = listing(map(quoted, absent), last="or")
    return InduceError(f"there is no column called {needed}, which the model needs{hint}", sheet.source)


def _check_scale(reader: CellReader, column: Column, bounds: Sequence[float]) -> ReadAs | None:
    """45% is read as 45, but a model that was learned from stored fractions takes it for 0.45."""
    largest = max(map(abs, bounds), default=0)
    if not largest or column.kind is not Kind.NUMBER or not any("%" in it for it in reader.sample(column.name, 50)):
        return None
    sizes = np.abs(column.data[~column.blanks() & (column.data != 0)])
    scales = (
        f"{quoted(column.name)} holds percentages, where 45% is 45, but the model's bounds reach only {spell(largest)}"
    )
    if len(sizes) and np.median(sizes) > _OTHER_SCALE * largest:
        raise InduceError(
            f"{scales}, as if 45% were 0.45; build it again, or give the column to {option('numeric')} "
            "if the two are on one scale",
            reader.sheet.source,
        )
    return ReadAs(f"{scales}; if it took 45% for 0.45, build it again") if largest <= 1 else None


def _read_as_expected(reader: CellReader, name: str, expected: Expected, as_written: bool) -> Parsed:
    if expected.kind is not Kind.SYMBOL:
        dated = expected.or_date and likely_kind(reader.sample(name)) is Kind.DATE
        parsed = reader.ordered(name, Kind.DATE if dated else expected.kind, expected.unit, expected.bounds)
        if len(parsed.strays) and expected.bounds and all(0 < bound < 1 for bound in expected.bounds):
            parsed = reader.with_truths(parsed)
        return parsed if as_written else reader.without_codes(parsed, expected.bounds, expected.missing_codes)
    if not expected.values:
        # Rules that only ask whether it is blank do not say if it is a number, among which NA is a blank.
        return typed_column(reader, name)
    parsed = Parsed(reader.symbols(name)) if as_written else reader.words(name, expected.values)
    find = value_finder(expected.values)
    return parsed._replace(column=parsed.column.renamed([find(value) or value for value in parsed.column.values]))


def _with_stars(parsed: Parsed, sheet: Sheet, name: str, expected: Expected) -> Parsed:
    """A `*` says "don't know", unless the model has it as a value."""
    column = parsed.column
    may_have_stars = STAR in sheet.blanks or STAR in column.values or len(parsed.strays) > 0
    if not may_have_stars or STAR in expected.values:
        return parsed
    stars = (sheet.column(name).cast(pl.String).str.strip_chars() == STAR).fill_null(False).to_numpy()
    if not column.ordered:
        column = column.renamed([None if value == STAR else value for value in column.values])
    return parsed._replace(column=column._replace(stars=stars), strays=parsed.strays[~stars[parsed.strays]])


def match_columns(
    sheet: Sheet, expected: Mapping[str, Expected], options: ReadOptions, optional: Collection[str] = ()
) -> tuple[dict[str, Column], list[str]]:
    """The expected columns, and notices about cells that did not fit. Unseen symbols are kept."""
    found = find_columns(sheet, expected, options)
    if absent := [name for name in expected if name not in found and name not in optional]:
        raise _absence(sheet, absent, expected, found.values())
    reader = CellReader(sheet, options)
    as_written = Roles.of(options._replace(class_name=None, weight=None), sheet.names, sheet.source).kinds

    def read(name: str) -> Parsed:
        parsed = _read_as_expected(reader, found[name], expected[name], found[name] in as_written)
        return _with_stars(parsed, sheet, found[name], expected[name]) if expected[name].may_be_star else parsed

    typed = dict(zip(found, each(read, found, len(sheet)), strict=True))
    doubts = [
        _check_scale(reader, it.column, expected[name].bounds)
        for name, it in typed.items()
        if found[name] not in as_written
    ]
    columns = {name: it.column._replace(name=name) for name, it in typed.items()}
    return columns, [*reader.notices(list(typed.values())), *filter(None, doubts)]


def unseen_values(
    column: Column, known: Sequence[str], sheet: Sheet, kind: type[Notice] = UnseenValues, effect: str = ""
) -> Notice | None:
    """A notice about the column's values that are not among the known ones."""
    familiar = set(known)
    codes = [code for code, value in enumerate(column.values) if value not in familiar]
    if not codes:
        return None
    found = Found.on(sheet.lines[np.isin(column.data, codes)], texts=(column.values[code] for code in codes))
    name, usual = quoted(column.name), listing(known, 8)
    return kind.about(found, lambda it: f"{name} has {it.what} ({it.where}), but the known values are {usual}{effect}")


def coded_like(model: Column, column: Column) -> Column:
    """With the model's values first, and under its codes."""
    if column.ordered or model.ordered:
        return column
    codes = {value: code for code, value in enumerate(dict.fromkeys(model.values + column.values))}
    data = np.array([*(codes[value] for value in column.values), BLANK], np.int32)[column.data]
    return column._replace(data=data, values=tuple(codes), was_numbers=model.was_numbers)


def table_like(model: Table, sheet: Sheet, options: ReadOptions) -> Table:
    """The sheet with the columns and types of another table. Its values and classes begin with that table's."""
    goal = model.target or model.classes
    models = {column.name: column for column in (*model.attributes, goal)}
    expected = {
        name: Expected(column.kind, column.values, column.unit, missing_codes=column.missing_codes)
        for name, column in models.items()
    }
    columns, notices = match_columns(sheet, expected, options, [name for name in models if models[name].set_aside])
    columns = {name: coded_like(models[name], column) for name, column in columns.items()}
    target = columns.pop(goal.name)
    notices = [*sheet.notices, *notices, *filter(None, [unseen_values(target, goal.values, sheet)])]
    weighted = options.weight and find_columns(sheet, [options.weight], ReadOptions())
    roles = Roles.of(ReadOptions(weight=options.weight if weighted else None), sheet.names, sheet.source)
    weights = weights_of(CellReader(sheet, options), roles)
    table = Table(sheet.source, list(columns.values()), target, sheet.lines, notices=notices, weights=weights)
    if (unclassed := target.blanks()).all():
        raise InduceError(f"no row gives a value for the class {quoted(target.name)}", sheet.source)
    if unclassed.any():
        lines = on_lines(sheet.lines[unclassed].tolist())
        notices.append(RowsSkipped(f"skipped {lines} of {sheet.source}, without a class"))
    return table.take(~unclassed if weights is None else ~unclassed & (weights > 0))
