"""`.ex` files: examples written by hand, as INDUCE read them in 1986."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from lark import Lark, Token, Transformer, UnexpectedInput

from induce.errors import InduceError
from induce.files import unix_lines
from induce.notices import ReadAs, RowsSkipped
from induce.parsing import load_parser
from induce.tables.identifiers import mark_identifiers
from induce.tables.options import ReadOptions
from induce.tables.table import Column, Roles, Table, checked_weights, symbols
from induce.values import Kind, parse_number
from induce.words import count, fold, listing, on_lines, quoted, tidy

_COMMENT = re.compile(r"\(\*.*?\*\)", re.DOTALL)
_NUMBER_SUFFIX = re.compile(r":\s*+number$", re.IGNORECASE)


class _Row(NamedTuple):
    cells: list[str]
    places: list[Token]
    """For each cell its token or, when it is empty, the comma beside it."""


class _Rows(Transformer[Token, list[_Row]]):
    def start(self, rows: list[_Row]) -> list[_Row]:
        return [row for row in rows if any(row.cells)]

    def row(self, tokens: list[Token]) -> _Row:
        cells, places = [""], [tokens[0]]
        for token in tokens:
            if token.type == "COMMA":
                cells.append("")
                places.append(token)
            else:
                cells[-1] = tidy(_COMMENT.sub("", token) if "(*" in token else token)
                places[-1] = token
        return _Row(cells, places)


@cache
def _parser() -> Lark:
    return load_parser("ex", _Rows())


class ExampleFile:
    """The names and rows of an `.ex` file, checked for shape."""

    def __init__(self, text: str, source: str, missing: Sequence[str] = ()) -> None:
        self.source, self.blanks = source, ("", "?", "*", *missing)
        self._text = unix_lines(text)
        try:
            rows: Any = _parser().parse(self._text)
        except UnexpectedInput as fault:
            # Any other character is part of some cell.
            raise self._fault('this comment is never closed with "*)"', fault.line, fault.column) from None
        if not rows:
            raise InduceError("there is no row of names and no example in this file", source)
        header: _Row = rows[0]
        self.rows: list[_Row] = rows[1:]
        self.names = [_NUMBER_SUFFIX.sub("", cell).rstrip() for cell in header.cells]
        self.numeric = {name for name, cell in zip(self.names, header.cells, strict=True) if name != cell}
        self.lines = np.array([row.places[0].line for row in self.rows], int)
        self._check_names(header)
        for row in self.rows:
            self._check_width(row)

    def _fault(self, cause: str, line: int | None, column: int | None) -> InduceError:
        return InduceError(cause, self.source, line, column, self._text.split("\n")[(line or 1) - 1])

    def _check_names(self, header: _Row) -> None:
        if len(self.names) == 1 and (mark := re.search("[\t;]", self.names[0])):
            cause = f"names and values are separated by commas, not by {'semicolons' if mark[0] == ';' else 'tabs'}"
            raise self._fault(cause, header.places[0].line, (header.places[0].column or 1) + mark.start())
        seen = set()
        for name, place in zip(self.names, header.places, strict=True):
            if not name or name in seen:
                cause = f"the name {quoted(name)} is used twice" if name else "a column has no name"
                raise self._fault(cause, place.line, place.column)
            seen.add(name)

    def _check_width(self, row: _Row) -> None:
        found, wanted = len(row.cells), len(self.names)
        cause = f"this row has {count(found, 'value')} but the header has {count(wanted, 'name')}"
        if found > wanted:
            raise self._fault(cause, row.places[wanted].line, row.places[wanted].column)
        if found < wanted:
            cause += f"; nothing is given for {listing(map(quoted, self.names[found:]))}"
            raise self._fault(cause, row.places[-1].end_line, row.places[-1].end_column)

    def cells(self, position: int) -> list[str]:
        return [row.cells[position] for row in self.rows]

    def column(self, position: int, kind: Kind) -> Column:
        name, cells = self.names[position], self.cells(position)
        stars = np.array([cell == "*" for cell in cells]) if "*" in cells else None
        known = [None if cell in self.blanks else cell for cell in cells]
        if kind is Kind.SYMBOL:
            return symbols(name, known)._replace(stars=stars)
        numbers = [cell and parse_number(cell) for cell in known]
        for row, cell, number in zip(self.rows, known, numbers, strict=True):
            if cell is not None and number is None:
                cause = f"{quoted(cell)} is not a number, but {quoted(name)} is a number column"
                raise self._fault(cause, row.places[position].line, row.places[position].column)
        return Column(name, kind, np.array(numbers, float), stars=stars)


def _warnings(column: Column, may_be_numbers: bool) -> list[str]:
    warnings = []
    # Two whole numbers, such as 0 and 1, need no threshold.
    measured = len(column.values) > 2 or any("." in value for value in column.values)
    if may_be_numbers and measured and all(parse_number(v) is not None for v in column.values):
        warnings.append(
            f"{quoted(column.name)} holds only numbers but is read as symbols; "
            f"write {column.name}:number in the header to get thresholds"
        )
    spellings: dict[str, list[str]] = {}
    for value in column.values:
        spellings.setdefault(fold(value), []).append(value)
    if alike := ["/".join(group) for group in spellings.values() if len(group) > 1]:
        warnings.append(
            f"{quoted(column.name)} has values that differ only in letter case or spacing, "
            f"which .ex files keep apart: {listing(alike, 3)}"
        )
    return list(map(ReadAs, warnings))


def table_of_examples(file: ExampleFile, options: ReadOptions) -> Table:
    roles = Roles.of(options, file.names, file.source)
    class_name = roles.target or file.names[0]
    if not file.rows:
        raise InduceError("there are no examples below the row of names", file.source)
    notices = []
    target = file.column(file.names.index(class_name), Kind.SYMBOL)
    if roles.kinds.get(class_name) is Kind.NUMBER:
        target = file.column(file.names.index(class_name), Kind.NUMBER)
    elif class_name in file.numeric:
        target = target.with_numbers_merged()
    attributes = []
    for position, name in enumerate(file.names):
        if name != class_name and name not in roles.ignored:
            declared = Kind.NUMBER if name in file.numeric else Kind.SYMBOL
            attributes.append(file.column(position, roles.kinds.get(name, declared)))
            notices += _warnings(attributes[-1], name not in roles.kinds)
    notices += _warnings(target, False)
    reason = "as asked" if roles.target else "the first column"
    table = Table(file.source, attributes, target, file.lines, True, reason, notices)
    if roles.weight:
        weights = checked_weights(
            file.column(file.names.index(roles.weight), Kind.NUMBER).data, file.lines, file.source
        )
        table = replace(table, weights=weights).take(weights > 0)
    if (unclassed := (table.target or target).blanks()).any():
        if unclassed.all():
            raise InduceError(f"no example gives a value for the class {quoted(class_name)}", file.source)
        lines = table.lines[unclassed].tolist()
        notices.append(RowsSkipped(f"skipped {count(len(lines), 'row')} without a class ({on_lines(lines)})"))
        table = table.take(~unclassed)
    return mark_identifiers(table, roles.kinds)
