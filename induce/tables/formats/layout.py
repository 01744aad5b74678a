"""Finding the table in a grid of cells that may also hold a title, notes and empty rows."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from induce.errors import InduceError
from induce.tables.sheet import Sheet, column_names, sheet_of_rows
from induce.tables.table import Array
from induce.values import parse_number
from induce.words import count, on_lines, quoted

HEAD_ROWS = 200
_MOST_NOTES = 30
_TOTAL = re.compile(r"(?i)(?:grand )?(?:totals?|sum):?")

RowTest = Callable[[Array], Array]
"""Given line numbers, which of those empty rows were written out cell by cell, as `,,,` is."""


class Record(NamedTuple):
    line: int
    cells: list[str]

    @property
    def filled(self) -> int:
        return sum(1 for cell in self.cells if cell.strip())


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


def find_header(head: Sequence[Record], source: str) -> Record:
    """The row of names among a file's first rows."""
    rows = [record for record in head if record.filled]
    if not rows:
        raise InduceError("there is no header and no row in this file", source)
    widths = Counter(len(record.cells) for record in rows[-len(rows) // 2 :])
    width = max(widths, key=lambda size: (size > 1, widths[size], size))
    fullest = max(record.filled for record in rows if len(record.cells) == width)
    at = next(index for index, record in enumerate(rows) if 2 * record.filled > fullest)
    # Notes such as "Exported by, Ann" can be nearly as wide as a narrow table.
    for later in range(at + 1, min(len(rows), _MOST_NOTES)):
        row, below = rows[later], rows[later + 1 :]
        opens_block = bool(below) and rows[later - 1].line + 1 < row.line == below[0].line - 1
        after_notes = row.filled > rows[at].filled or (opens_block and row.filled == rows[at].filled == 2)
        if after_notes and _reads_as_names(row, below):
            at = later
        elif row.filled == fullest:
            break
    header, below = rows[at], rows[at + 1 :]
    if _holds_values(header, below) and (sign := _sign_of_no_header(header)) and not _heads_a_matrix(header, below):
        cause = f"this row holds values such as {quoted(sign)}, not names; add a header above it"
        raise InduceError(cause, source, header.line)
    return header


def _matches(column: pl.Series, text: str) -> pl.Series:
    """Which cells hold this text, whatever their letter case and outer blanks."""
    if column.dtype != pl.String:
        return column.is_null() & (not text.strip())
    return column.str.contains(rf"(?i)^\s*{pl.escape_regex(text.strip()[:1000])}\s*$").fill_null(not text.strip())


def _rows_where(sheet: Sheet, cells: Sequence[str]) -> Array:
    """Which rows hold just these cells. Each column only looks at the rows still in question."""
    rows = None
    for name, wanted in zip(sheet.names, cells, strict=True):
        column = sheet.column(name)
        found = _matches(column if rows is None else column.gather(rows), wanted).arg_true().to_numpy()
        rows = found if rows is None else rows[found]
        if not len(rows):
            break
    mask = np.zeros(len(sheet), bool)
    mask[rows] = True
    return mask


def _blanks_are_usual(sheet: Sheet, empty_rows: int) -> bool:
    """Whether a case with nothing known is to be expected: at least half the columns have blanks in other rows."""
    with_blanks = sum(_matches(sheet.column(name), "").sum() > empty_rows for name in sheet.names)
    return with_blanks >= sheet.cells.width // 2


def _drop_empty_rows(sheet: Sheet, written_out: RowTest | None) -> None:
    if not (empty := _rows_where(sheet, [""] * sheet.cells.width)).any():
        return
    if len(filled := np.flatnonzero(~empty)):
        inner = np.flatnonzero(empty[: filled[-1]])
        if len(inner) and written_out and _blanks_are_usual(sheet, int(empty.sum())):
            empty[inner] = ~written_out(sheet.lines[inner])
        if among := sheet.lines[inner[empty[inner]]].tolist():
            sheet.notices.append(f"skipped {count(len(among), 'empty row')} ({on_lines(among)})")
    sheet.drop_rows(empty)


def _drop_repeated_headers(sheet: Sheet) -> None:
    if sheet.cells.width > 1 and (again := _rows_where(sheet, sheet.headings)).any():
        # Under "smoker,cancer", a row of "smoker,cancer" is a case if other rows use both words too.
        uses = (_matches(sheet.column(n), text).sum() for n, text in zip(sheet.names, sheet.headings, strict=True))
        if any(times == again.sum() for times in uses):
            sheet.drop_rows(again, "with the header again")


def _drop_totals(sheet: Sheet) -> None:
    """A last row that opens with a word such as Total, found nowhere above it, and goes on with figures."""
    if len(sheet) < 3:
        return
    row = zip(sheet.names, sheet.cells.row(-1), strict=True)
    (name, label), *figures = [(name, str(cell).strip()) for name, cell in row if cell is not None and cell != ""]
    summed = figures and all(not text or re.search("[0-9]", text) for _, text in figures)
    if _TOTAL.fullmatch(label) and summed and _matches(sheet.column(name), label).sum() == 1:
        sheet.drop_rows(np.arange(len(sheet)) == len(sheet) - 1, "of totals")


def _drop_empty_columns(sheet: Sheet) -> None:
    kept = {
        name: heading
        for name, heading in zip(sheet.names, sheet.headings, strict=True)
        if heading.strip() or not _matches(sheet.column(name), "").all()
    }
    if len(kept) < sheet.cells.width:
        sheet.cells = pl.DataFrame([sheet.cells.get_column(name) for name in kept])
        sheet.headings = list(kept.values())


def trimmed(sheet: Sheet, head: Sequence[Record], header: Record, written_out: RowTest | None = None) -> Sheet:
    """Without empty rows, repeats of the header, totals, and columns that have neither name nor cells.

    With `written_out`, each row is to get a result, so an empty row that may well be a case stays.
    """
    if above := [record.line for record in head if record.line < header.line and record.filled]:
        sheet.notices.append(f"skipped {on_lines(above)} above the header")
    numbered = [cell.strip() for cell in header.cells[:2]] == ["0", "1"]
    named = not _is_number(header.cells[0]) and _is_number(header.cells[-1])
    if not (numbered or named) and _holds_values(header, [record for record in head if record.line > header.line]):
        sheet.notices.append(f"took line {header.line} for the header, though it looks like a row of values")
    _drop_empty_columns(sheet)
    _drop_empty_rows(sheet, written_out)
    _drop_repeated_headers(sheet)
    _drop_totals(sheet)
    return sheet


def sheet_of_records(records: Sequence[Record], source: str, written_out: RowTest | None = None) -> Sheet:
    header = find_header(records[:HEAD_ROWS], source)
    column_names(header.cells, source, header.line)
    width = len(header.cells)
    named = max(position for position, cell in enumerate(header.cells, 1) if cell.strip())
    body = [record for record in records if record.line > header.line]
    notes: list[int] = []
    while len(body) > 1 and (not body[-1].filled or (named > 1 and len(body[-1].cells) == 1)):
        if (last := body.pop()).filled:
            notes.append(last.line)
    rows = []
    for line, cells in body:
        if (len(cells) < named and "".join(cells).strip()) or "".join(cells[width:]).strip():
            cause = f"this row has {count(len(cells), 'cell')} but the header has {count(named, 'name')}"
            mend = "put quotes round a cell that holds the separator" if len(cells) > named else "is one missing?"
            raise InduceError(f"{cause}; {mend}", source, line)
        rows.append([cell or None for cell in cells[:width]] + [None] * (width - len(cells)))
    sheet = sheet_of_rows(source, header.cells, rows, [row.line for row in body])
    if notes:
        sheet.notices.append(f"skipped {on_lines(notes[::-1])} below the table")
    return trimmed(sheet, records[:HEAD_ROWS], header, written_out)
