"""Reading a Sheet by the names, types and values that a model already has."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from induce.errors import InduceError
from induce.parallel import each
from induce.same_value import value_finder
from induce.tables.sheet import Sheet
from induce.tables.table import Column, ReadOptions, Roles, Table
from induce.tables.typing import likely_kind, typed_column
from induce.tables.typing.cells import CellReader, Parsed
from induce.values import Kind
from induce.words import Matcher, listing, nearest, on_lines, quoted


class Expected(NamedTuple):
    kind: Kind
    values: Sequence[str] = ()
    unit: str = ""
    """The unit of the model's numbers. Cells in another are refused."""
    bounds: Sequence[float] = ()
    """The thresholds that the model tests, which show the scale that it was learned on."""
    or_date: bool = False
    """Whether a column of dates will do for numbers. It then comes back as dates."""


def _with_known_spellings(column: Column, known: Sequence[str]) -> Column:
    find = value_finder(known)
    return column.renamed([find(value) or value for value in column.values])


def find_columns(sheet: Sheet, wanted: Collection[str], options: ReadOptions) -> dict[str, str]:
    """For each wanted name, the sheet's column. A column serves one name, and one that it is exactly comes first."""
    ignored = Roles.of(options._replace(class_name=None), sheet.names, sheet.source).ignored
    names = set(sheet.names).difference(ignored)
    spare = Matcher(names.difference(wanted))
    found = {name: name if name in names else spare.find(name) for name in wanted}
    claims = Counter(found.values())
    return {name: column for name, column in found.items() if column is not None and claims[column] == 1}


def match_columns(
    sheet: Sheet, expected: Mapping[str, Expected], options: ReadOptions, optional: Collection[str] = ()
) -> tuple[dict[str, Column], list[str]]:
    """The expected columns, and notices about cells that did not fit. Unseen symbols are kept."""
    found = find_columns(sheet, expected, options)
    if absent := [name for name in expected if name not in found and name not in optional]:
        if left_out := find_columns(sheet, absent, options._replace(ignore=())):
            raise InduceError(f"the model needs {listing(map(quoted, left_out))}, which --ignore names", sheet.source)
        close = nearest(absent[0], [name for name in sheet.names if name not in found.values()])
        hint = f"; is {quoted(close)} meant to be {quoted(absent[0])}?" if close else ""
        needed = listing(map(quoted, absent), last="or")
        raise InduceError(f"there is no column called {needed}, which the model needs{hint}", sheet.source)
    reader = CellReader(sheet, options)

    def read(name: str) -> Column | Parsed:
        kind, values = expected[name].kind, expected[name].values
        if expected[name].or_date and likely_kind(reader.sample(found[name])) is Kind.DATE:
            kind = Kind.DATE
        if kind is Kind.SYMBOL and not values:
            # Rules that only ask whether it is blank do not say if it is a number, among which NA is a blank.
            return typed_column(reader, found[name], sheet.kinds.get(found[name]))
        if kind is Kind.SYMBOL:
            return _with_known_spellings(reader.symbols(found[name]), values)
        return reader.ordered(found[name], kind)

    typed = dict(zip(found, each(read, found, len(sheet)), strict=True))
    columns = {
        name: (item.column if isinstance(item, Parsed) else item)._replace(name=name) for name, item in typed.items()
    }
    return columns, reader.notices([item for item in typed.values() if isinstance(item, Parsed)])


def unseen_values(column: Column, known: Sequence[str], sheet: Sheet) -> str | None:
    """Words for a notice about the column's values that are not among the known ones."""
    familiar = set(known)
    codes = [code for code, value in enumerate(column.values) if value not in familiar]
    if not codes:
        return None
    lines = sheet.lines[np.isin(column.data, codes)].tolist()
    values = listing((quoted(column.values[code]) for code in codes), 3)
    return f"{quoted(column.name)} has {values} ({on_lines(lines)}), but the known values are {listing(known, 8)}"


def table_like(model: Table, sheet: Sheet, options: ReadOptions) -> Table:
    """The sheet with the columns and types of another table. Its classes begin with that table's."""
    usable = [column for column in model.attributes if not column.set_aside]
    expected = {column.name: Expected(column.kind, column.values) for column in (*model.attributes, model.classes)}
    optional = expected.keys() - {column.name for column in (*usable, model.classes)}
    columns, notices = match_columns(sheet, expected, options, optional)
    found = columns.pop(model.classes.name)
    values = tuple(dict.fromkeys(model.classes.values + found.values))
    codes = np.array([*map(values.index, found.values), -1])[found.data]
    classes = found._replace(data=codes, values=values)
    table = Table(sheet.source, list(columns.values()), classes, sheet.lines, notices=sheet.notices + notices)
    if (unclassed := classes.blanks()).all():
        raise InduceError(f"no row gives a value for the class {quoted(classes.name)}", sheet.source)
    if unclassed.any():
        table.notices.append(f"skipped {on_lines(sheet.lines[unclassed].tolist())} of {sheet.source}, without a class")
    return table.take(~unclassed)
