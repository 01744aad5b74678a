"""Choosing the class column and reading it."""

import re

import numpy as np
import polars as pl

from induce.errors import InduceError, option
from induce.notices import ReadAs
from induce.tables.identifiers import FRAME_INDEX
from induce.tables.table import Column, Roles, not_categories
from induce.tables.typing.cells import CellReader
from induce.tables.typing.kinds import likely_kind, typed_column
from induce.tables.typing.missing import NOT_AVAILABLE, is_no_number
from induce.tables.typing.quantities import read_numbers, split_quantities
from induce.values import Kind, parse_number
from induce.words import listing, quoted

_ENOUGH_VALUES = 5000
"""So many show whether a column is a measurement."""
_CLASS_NAMES = ("class", "label", "target")
_MOST_LIKELY_CLASSES = 20


def _looks_like_a_class(column: Column) -> bool:
    numbers = [parse_number(value) for value in column.values]
    if None in numbers:
        return 2 <= len(numbers) <= _MOST_LIKELY_CLASSES and len(numbers) <= max(2, len(column.data) / 2)
    return len(numbers) == 2 and set(numbers) <= {-1, 0, 1}


def _could_be_the_class(reader: CellReader, name: str) -> bool:
    """An empty column cannot, nor the index that pandas stores after the columns."""
    return not re.fullmatch(FRAME_INDEX, name) and bool(reader.sample(name) or reader.symbols(name).values)


def choose_class(reader: CellReader, roles: Roles) -> tuple[str, str]:
    """The class column, and the reason for the choice."""
    sheet = reader.sheet
    if roles.target or sheet.class_name:
        return roles.target or sheet.class_name or "", "as asked" if roles.target else "as the file declares"
    names = [name for name in sheet.names if name not in roles.ignored]
    if not names:
        raise InduceError("every column is ignored", sheet.source)
    named = [name for name in names if name.lower() in _CLASS_NAMES]
    last = names[-1]
    while len(names) > 1 and names[-1] not in named and not _could_be_the_class(reader, names[-1]):
        names.pop()
    if not named:
        return names[-1], "the last column" if names[-1] == last else f"the last column before {quoted(last)}"
    if len(named) == 1 and named[0] != names[-1] and _looks_like_a_class(reader.symbols(names[-1])):
        named.append(names[-1])
    if len(named) > 1:
        choices = listing(map(quoted, named), last="or")
        raise InduceError(f"the class could be {choices}; choose it with {option('class_name')}", sheet.source)
    return named[0], "by its name"


def _measurement(column: Column) -> Kind | None:
    """The kind of the column's values, if they are measurements and not categories."""
    rows = len(column.data)
    values = [value for value in column.values if not is_no_number(value)]
    if len(values) < 5 or (kind := likely_kind(values[:200])) is Kind.SYMBOL:
        return None
    distinct, whole = len(values), True
    if kind is Kind.NUMBER:
        numbers = read_numbers(split_quantities(pl.Series(values[:_ENOUGH_VALUES])).numbers).under(None)
        if np.isnan(numbers).mean() > 0.1:
            return None
        known = np.unique(numbers[~np.isnan(numbers)])
        distinct, whole = len(known), (known == np.floor(known)).all()
    many = distinct > _MOST_LIKELY_CLASSES
    continuous = (many and distinct > rows / 5) or distinct > 1000 if whole else many or distinct > max(4, rows / 2)
    return kind if continuous else None


def read_class(reader: CellReader, name: str, asked: Kind | None) -> Column:
    """The class as the user `asked` for it; else as numbers if it is a measurement, or as symbols."""
    if asked is Kind.SYMBOL:
        return reader.symbols(name)
    sheet, parsed = reader.sheet, reader.words(name)
    if kind := asked or _measurement(parsed.column):
        parsed = typed_column(reader, name, kind)
        if kind is not Kind.NUMBER:
            raise not_categories(parsed.column, sheet.source)
        parsed = parsed if asked else reader.without_codes(parsed)
    sheet.notices += reader.notices([parsed])
    column = parsed.column
    given = [None if NOT_AVAILABLE.fullmatch(value) else value for value in column.values]
    if any(given) and all(value is None or parse_number(value) is not None for value in given):
        return column.renamed(given).with_numbers_merged()
    if None in given and name not in sheet.kinds:
        value = column.values[given.index(None)]
        remedy = f"if it means that the class is not known, say so with {option('missing', value)}"
        sheet.notices.append(ReadAs(f"took {quoted(value)} in {quoted(name)} for a class; {remedy}"))
    return column
