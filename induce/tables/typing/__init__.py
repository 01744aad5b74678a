"""Deciding what each column of a Sheet is, which makes it a Table."""

import re
from dataclasses import replace

from induce.errors import InduceError, option
from induce.notices import ColumnsUnused, Notice, ReadAs
from induce.parallel import each
from induce.tables.identifiers import mark_identifiers
from induce.tables.options import ReadOptions
from induce.tables.sheet import Sheet
from induce.tables.table import Array, Column, Roles, Table, checked_weights
from induce.tables.typing.cells import CellReader
from induce.tables.typing.class_column import choose_class, read_class
from induce.tables.typing.kinds import CODE, FEW_NUMBERS, typed_column, zero_and_one_as_symbols
from induce.tables.typing.missing import is_no_number
from induce.tables.typing.spellings import merge_spellings
from induce.values import parse_number
from induce.words import listing, quoted

WITHOUT_A_CLASS, WEIGHTLESS = "without a class", "with a weight of 0"


def _why_text(column: Column) -> str | None:
    """Why a column that someone might take for numbers is text."""
    values = [] if column.set_aside else [value for value in column.values[:200] if not is_no_number(value)]
    numbers = [value for value in values if parse_number(value) is not None]
    if 2 * len(numbers) <= len(values):
        return None
    if any(re.match(CODE, value) for value in numbers):
        return "to keep leading zeros and every digit"
    # A few numbers that all repeat, as in 2, 3, 4, 5more, are plainly categories.
    return "for the words among the numbers" if len(numbers) > min(FEW_NUMBERS, len(column.data) / 3) else None


def _text_notices(columns: list[Column]) -> list[Notice]:
    names: dict[str | None, list[str]] = {}
    for column in columns:
        names.setdefault(_why_text(column), []).append(quoted(column.name))
    remedy = f"{option('numeric')} makes a column numbers"
    return [ReadAs(f"read {listing(names[why])} as text, {why}; {remedy}") for why in names if why]


def weights_of(reader: CellReader, roles: Roles) -> Array | None:
    """From the column that the user names, or else from the format."""
    sheet = reader.sheet
    if roles.weight:
        return checked_weights(reader.numbers(roles.weight).column.data, sheet.lines, sheet.source, not sheet.whole)
    return None if sheet.weights is None else checked_weights(sheet.weights, sheet.lines, sheet.source)


def _target(reader: CellReader, roles: Roles) -> tuple[Column, str]:
    """The class and the reason for choosing it. The rows without one leave the sheet."""
    sheet = reader.sheet
    name, reason = choose_class(reader, roles)
    target = read_class(reader, name, roles.kinds.get(name))
    another = f"choose another with {option('class_name')}"
    if (unclassed := target.blanks()).all():
        raise InduceError(f"the class column {quoted(name)} is empty; {another}", sheet.source)
    if unclassed.any():
        sheet.drop_rows(unclassed, WITHOUT_A_CLASS)
        target = target.take(~unclassed)
    if len(target.values) == 1 < len(sheet) and not (roles.target or sheet.class_name):
        sheet.notices.append(Notice(f"the class {quoted(name)} is always {quoted(target.values[0])}; {another}"))
    return target, reason


def table_of(sheet: Sheet, options: ReadOptions, needs_class: bool = True) -> Table:
    """Type the columns. Rows without a class or a weight are dropped from the Sheet too, so the two stay in step."""
    if not len(sheet):
        raise InduceError("there are no rows below the header", sheet.source)
    if needs_class and sheet.cells.width == 1:
        cause = f"there is only one column, {quoted(sheet.names[0])}, so nothing to learn it from"
        raise InduceError(f"{cause}; in text, separate columns by commas, semicolons or tabs", sheet.source)
    roles = Roles.of(options, sheet.names, sheet.source)
    reader = CellReader(sheet, options)
    sheet.weights = weights_of(reader, roles)
    if sheet.weights is not None and needs_class:
        sheet.drop_rows(sheet.weights == 0, WEIGHTLESS)
    target, reason = _target(reader, roles) if needs_class or roles.target or sheet.class_name else (None, "")
    names = [name for name in sheet.names if name not in roles.ignored and not (target and name == target.name)]
    typed = each(lambda name: typed_column(reader, name, roles.kinds.get(name)), names, len(sheet))
    notices = [*sheet.notices, *reader.notices(typed)]
    # In a rule, "3 rooms" would read as a product if a column is called rooms.
    columns = [it.column._replace(unit="") if it.column.unit in sheet.names else it.column for it in typed]
    if empty := [column.name for column in columns if not (column.ordered or column.values)]:
        notices.append(ColumnsUnused(f"left out {listing(map(quoted, empty))}, with no values"))
        columns = [column for column in columns if column.name not in empty]
    table = Table(sheet.source, columns, target, sheet.lines, False, reason, notices, sheet.weights)
    table = mark_identifiers(table, roles.kinds, "" if sheet.headings[0].strip() else sheet.names[0], sheet.share)
    notices += _text_notices([column for column in table.attributes if column.name not in sheet.kinds | roles.kinds])
    table = merge_spellings(table, list(roles.kinds))
    columns = [it if it.name in roles.kinds else zero_and_one_as_symbols(it) for it in table.attributes]
    return replace(table, attributes=columns)
