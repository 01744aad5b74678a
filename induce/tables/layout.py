"""Finding the table in a grid of cells that may also hold a title, notes and empty rows."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from induce.errors import InduceError
from induce.tables.sheet import Sheet, column_names, sheet_of_rows
from induce.values import parse_number
from induce.words import count, on_lines, quoted

HEAD_ROWS = 200
_MOST_NOTES = 30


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
        apart = rows[later].line > rows[later - 1].line + 1
        fuller = rows[later].filled > rows[at].filled
        if (fuller or (apart and rows[later].filled == rows[at].filled)) and _reads_as_names(
            rows[later], rows[later + 1 :]
        ):
            at = later
        elif rows[later].filled == fullest:
            break
    return rows[at]


def _check_has_names(header: Record, sheet: Sheet) -> None:
    numbers = [cell for cell in header.cells if _is_number(cell)]
    if numbers and len(sheet) and sheet.cells.dtypes[-1] == pl.String:
        recurs = (sheet.cells[:, -1].head(HEAD_ROWS) == header.cells[-1]).any()
        if recurs and not _is_number(header.cells[-1]):
            cause = f"this row holds values such as {quoted(numbers[0])}, not names; add a header above it"
            raise InduceError(cause, sheet.source, header.line)


def _rows_where(sheet: Sheet, cells: Sequence[str]) -> np.ndarray:
    """Which rows hold exactly these cells. Each column only looks at the rows still in question."""
    rows = None
    for column, wanted in zip(sheet.cells.get_columns(), cells, strict=True):
        part = column if rows is None else column.gather(rows)
        if part.dtype.is_numeric():
            same = part.is_null() & (not wanted)
        else:
            same = part.cast(pl.String).str.strip_chars().fill_null("") == wanted.strip()
        found = same.arg_true().to_numpy()
        rows = found if rows is None else rows[found]
        if not len(rows):
            break
    mask = np.zeros(len(sheet), bool)
    mask[rows] = True
    return mask


def trimmed(sheet: Sheet, head: Sequence[Record], header: Record) -> Sheet:
    """Without empty rows, repeats of the header, and columns that have neither name nor cells."""
    if above := [record.line for record in head if record.line < header.line and record.filled]:
        sheet.notices.append(f"skipped {on_lines(above)} above the header")
    sheet.drop_rows(_rows_where(sheet, [""] * sheet.cells.width))
    if sheet.cells.width > 1:
        sheet.drop_rows(_rows_where(sheet, sheet.headings), "with the header again")
    kept = [
        position
        for position, heading in enumerate(sheet.headings)
        if heading.strip() or sheet.cells[:, position].cast(pl.String).str.strip_chars().ne("").any()
    ]
    if len(kept) < sheet.cells.width:
        sheet.cells, sheet.headings = sheet.cells[:, kept], [sheet.headings[position] for position in kept]
    _check_has_names(header, sheet)
    return sheet


def sheet_of_records(records: Sequence[Record], source: str) -> Sheet:
    header = find_header(records[:HEAD_ROWS], source)
    column_names(header.cells, source, header.line)
    width = len(header.cells)
    named = max(position for position, cell in enumerate(header.cells, 1) if cell.strip())
    body = [record for record in records if record.line > header.line and "".join(record.cells).strip()]
    notes: list[int] = []
    while named > 1 and len(body) > 1 and len(body[-1].cells) == 1:
        notes.insert(0, body.pop().line)
    for line, cells in body:
        if len(cells) < named or "".join(cells[width:]).strip():
            cause = f"this row has {count(len(cells), 'cell')} but the header has {count(named, 'name')}"
            mend = "put quotes round a cell that holds the separator" if len(cells) > named else "is one missing?"
            raise InduceError(f"{cause}; {mend}", source, line)
        cells[:] = [*cells, *[""] * (width - len(cells))][:width]
    sheet = sheet_of_rows(source, header.cells, [row.cells for row in body], [row.line for row in body])
    if notes:
        sheet.notices.append(f"skipped {on_lines(notes)} below the table")
    return trimmed(sheet, records[:HEAD_ROWS], header)
