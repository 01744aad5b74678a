"""Finding the header among a grid's first rows, which may also hold a title, notes, types and units."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from induce.errors import InduceError, option
from induce.notices import Layout
from induce.tables.typing.missing import is_no_number
from induce.tables.typing.quantities import KNOWN_UNITS, unit_keys
from induce.values import parse_number
from induce.words import on_lines, quoted

HEAD_ROWS = 200
_MOST_NOTES = 30
_MOST_SUBHEADINGS = 4
_ENOUGH_ROWS = 20
"""In fewer rows, a value that occurs only once is nothing odd."""
_NEW_CATEGORY, _WORD_AMONG_NUMBERS, _PROOF = 1, 2, 3
"""Weights of evidence that a row describes the columns. No single odd cell of a case comes to proof."""
_ABOUT_A_COLUMN = re.compile(
    r"(?is)discrete|continuous|nominal|ordinal|categorical|numeric|number|integer|(?:u?int|float)[0-9]*|double|real"
    r"|string|str|text|object|category|factor|character"
    r"|bool|boolean|date|time|datetime|class|target|meta|ignore|units?"
    r"|(?:[\w-]+ )?response|%|[$€£]|.+\?|\{.*\}|\[\D*\]|\(\D*\)"
)
"""A type, a role, a question, or something in brackets."""
_UNDERLINE = re.compile(r"\s*(?::?[-=]{3,}:?)?\s*")
_OPENS_AS_NUMBER = re.compile(r"(?!1(?:0[\^*e]?[0-9]+)?/[^\W\d])\W{0,3}[0-9]")
"""Units such as 1/s and 10^9/L only seem to."""


class Record(NamedTuple):
    line: int
    cells: list[str]

    @property
    def filled(self) -> int:
        return sum(1 for cell in self.cells if cell.strip())


class Header(NamedTuple):
    headings: list[str]
    line: int
    last: Record
    """The last row that is not a case."""
    notices: list[Layout]
    class_position: int | None = None
    """The column that a row of roles marks as the class."""


def _is_number(cell: str) -> bool:
    return parse_number(cell.strip().replace(",", ".")) is not None


def _reads_as_names(record: Record, below: Sequence[Record]) -> bool:
    """Whether the row is unlike those below it, in a table whose rows are like each other."""
    alike = False
    for position, cell in enumerate(record.cells):
        column = [row.cells[position].strip() for row in below if position < len(row.cells)]
        if cell.strip() and (_is_number(cell) or cell.strip() in column):
            return False
        alike = alike or len(set(column)) < len(column) or any(map(_is_number, column))
    return alike


def _holds_values(header: Record, below: Sequence[Record]) -> bool:
    """Whether the last of the cells, and most of them, are numbers or turn up again in their columns."""
    others = [row.cells for row in below if len(row.cells) == len(header.cells) and row.cells != header.cells]
    like_values = [
        _is_number(cell) or any(cells[position] == cell for cells in others)
        for position, cell in enumerate(header.cells)
        if cell.strip()
    ]
    return like_values[-1] and 2 * sum(like_values) > len(like_values)


def _sign_of_no_header(header: Record) -> str | None:
    """A cell that cannot be a name. Numbers can when they run in order to the end, as years do."""
    cells = [cell.strip() for cell in header.cells if cell.strip()]
    if repeated := [cell for cell, times in Counter(cells).items() if times > 1]:
        return repeated[0]
    numbers = list(filter(_is_number, cells))
    steps = np.diff([float(cell.replace(",", ".")) for cell in numbers])
    in_order = _is_number(cells[-1]) and ((steps > 0).all() or (steps < 0).all())
    return numbers[0] if numbers and not in_order else None


def _heads_a_matrix(header: Record, below: Sequence[Record]) -> bool:
    """Whether the rows below bear the names in this one, which may then be numbers such as postal codes."""
    labels, names = [row.cells[0].strip() for row in below], {cell.strip() for cell in header.cells[1:]}
    return len(labels) == len(names.intersection(labels)) >= min(len(header.cells) - 1, HEAD_ROWS // 2)


def _row_of_names(rows: Sequence[Record], past_notes: bool) -> int:
    widths = Counter(len(record.cells) for record in rows[-len(rows) // 2 :])
    width = max(widths, key=lambda size: (size > 1, widths[size], size))
    fullest = max(record.filled for record in rows if len(record.cells) == width)
    at = next(index for index, record in enumerate(rows) if 2 * record.filled > fullest)
    # Notes such as "Exported by, Ann" can be nearly as wide as a narrow table.
    for later in range(at + 1, min(len(rows), _MOST_NOTES) if past_notes else 0):
        row, below = rows[later], rows[later + 1 :]
        opens_block = bool(below) and rows[later - 1].line + 1 < row.line == below[0].line - 1
        after_notes = row.filled > rows[at].filled or (opens_block and row.filled == rows[at].filled == 2)
        if after_notes and _reads_as_names(row, below):
            at = later
        elif row.filled == fullest:
            break
    return at


def _cells_at(position: int, rows: Sequence[Record]) -> list[str]:
    cells = (row.cells[position].strip() for row in rows if position < len(row.cells))
    return [cell for cell in cells if cell and cell != "?" and not is_no_number(cell)]


def _evidence_against_a_case(row: Record, headings: Sequence[str], below: Sequence[Record]) -> tuple[int, bool]:
    """How far the cells are from fitting their columns, and whether any plainly says what its column is."""
    if all(map(_UNDERLINE.fullmatch, row.cells)):
        return _PROOF, True
    weight, plain = 0, False
    for position, cell in enumerate(map(str.strip, row.cells[: len(headings)])):
        if not _cells_at(position, [row]):
            continue
        column = _cells_at(position, below)
        values = set(column)
        # A column of ticks holds nothing but its own sub-heading.
        ticks = values == {cell} and len(column) < len(below)
        if _OPENS_AS_NUMBER.match(cell) or (cell in values and not ticks):
            return 0, False
        numeric = sum(1 for text in column if _OPENS_AS_NUMBER.match(text)) > 0.8 * len(column)
        categories = not ticks and 2 * len(values) <= len(column) > 0
        is_unit = numeric and unit_keys(pl.Series([cell.split("/")[0]]))[0] in KNOWN_UNITS
        names_it = position > 0 and not headings[position].strip() and bool(column)
        if is_unit or names_it or ((numeric or categories) and _ABOUT_A_COLUMN.fullmatch(cell)):
            weight, plain = weight + _PROOF, True
        elif numeric:
            weight += _WORD_AMONG_NUMBERS
        elif categories and len(below) >= _ENOUGH_ROWS:
            weight += _NEW_CATEGORY
    return weight, plain


def _subheadings(header: Record, below: Sequence[Record], to_score: bool) -> int:
    """How many of the rows below the names describe the columns further. Scoring asks for more proof."""
    cases = below[min(_MOST_SUBHEADINGS, len(below) // 2) :]
    found = 0
    for rows, row in enumerate(below[:_MOST_SUBHEADINGS], 1):
        weight, plain = _evidence_against_a_case(row, header.cells, [it for it in cases if it.line > row.line])
        if weight < _PROOF:
            break
        names_each = len(set(row.cells)) == row.filled == len(header.cells) and weight > _PROOF + 1
        if plain or names_each or not to_score:
            found = rows
    return found


def _with_row_names(header: Record, below: Sequence[Record]) -> Record:
    """R gives each row a name, and leaves that column out of the header."""
    wider = bool(below) and all(len(row.cells) == len(header.cells) + 1 for row in below)
    if wider and any(row.cells[-1].strip() for row in below) and len({row.cells[0] for row in below}) == len(below):
        return header._replace(cells=["", *header.cells])
    return header


def _doubts(header: Record, below: Sequence[Record], source: str) -> list[Layout]:
    """A first row of values is refused if it cannot be names, and pointed out if it can."""
    if not _holds_values(header, below):
        return []
    remedy = f"if the file has no header, say so with {option('header_rows', 0)}"
    if (sign := _sign_of_no_header(header)) and not _heads_a_matrix(header, below):
        cause = f"this row holds values such as {quoted(sign)}, not names; add a header above it or, {remedy}"
        raise InduceError(cause, source, header.line)
    numbered = [cell.strip() for cell in header.cells[:2]] == ["0", "1"]
    if numbered or (not _is_number(header.cells[0]) and _is_number(header.cells[-1])):
        return []
    return [Layout(f"took line {header.line} for the header, though it looks like a row of values; {remedy}")]


def _headings(names: Record, others: Sequence[Record]) -> list[str]:
    """Another row of the header names a column that has no name."""
    return [
        cell if cell.strip() else next(iter(_cells_at(position, others)), cell)
        for position, cell in enumerate(names.cells)
    ]


def _marked_as_class(subheadings: Sequence[Record]) -> int | None:
    marks = [at for row in subheadings for at, cell in enumerate(row.cells) if cell.strip() in ("class", "target")]
    return marks[0] if len(marks) == 1 else None


def find_header(
    head: Sequence[Record], source: str, header_rows: int | None, to_score: bool, row_names: bool = False
) -> Header:
    """The header among a file's first rows. `row_names` allows for a first column that the header leaves out."""
    rows = [record for record in head if record.filled]
    if not rows:
        raise InduceError("there is no header and no row in this file", source)
    at = _row_of_names(rows, past_notes=header_rows != 0)
    names, below = rows[at], rows[at + 1 :]
    above = [record.line for record in rows[:at]]
    notices = [Layout(f"skipped {on_lines(above)} above the header")] if above else []
    if header_rows == 0:
        headings = [f"column {position}" for position in range(1, len(names.cells) + 1)]
        return Header(headings, names.line, Record(names.line - 1, []), notices)
    names = _with_row_names(names, below) if row_names else names
    # Headings over groups of columns are a row of the header, as a title is not.
    groups = [
        row for row in rows[:at] if row.line == names.line - 1 and row.filled > 1 and len(row.cells) == len(names.cells)
    ]
    if header_rows is None:
        notices += [] if groups else _doubts(names, below, source)
        subheadings = below[: _subheadings(names, below, to_score)]
        if subheadings:
            lines, remedy = on_lines([row.line for row in subheadings]), option("header_rows", 1)
            notices.append(Layout(f"took {lines} for part of the header, not for cases; {remedy} says otherwise"))
    else:
        subheadings = below[: max(header_rows - 1 - len(groups), 0)]
    headings = _headings(names, [*subheadings, *groups])
    return Header(headings, names.line, [names, *subheadings][-1], notices, _marked_as_class(subheadings))
