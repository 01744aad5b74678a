"""The rows below a header, without those that are not cases: spacers, the header again, totals and notes.

Rows that are to be scored are given the benefit of every doubt.
"""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from induce.errors import InduceError
from induce.notices import Found, Notice, RowsSkipped
from induce.tables.formats.header import HEAD_ROWS, Header, Record
from induce.tables.formats.totals import summary_rows
from induce.tables.sheet import Sheet, column_names, sheet_of_rows
from induce.tables.table import Array
from induce.values import parse_number
from induce.words import count

RowTest = Callable[[Array], Array]
"""Given line numbers, which of those empty rows were written out cell by cell, as `,,,` is."""
_PROSE = re.compile(r"\w[ :]+\S")
_RULE = re.compile(r"\s*([-=`_*])\1\1+\s*")
"""A line drawn across the page."""


class Place(NamedTuple):
    """Where some rows stand in their file, which may be read in several batches."""

    is_first: bool
    is_last: bool


ALONE = Place(True, True)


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


def _drop_empty_rows(sheet: Sheet, written_out: RowTest | None, is_last: bool) -> None:
    if not (empty := _rows_where(sheet, [""] * sheet.cells.width)).any():
        return
    if len(filled := np.flatnonzero(~empty)):
        inner = np.flatnonzero(empty[: filled[-1] if is_last else None])
        if len(inner) and written_out and _blanks_are_usual(sheet, int(empty.sum())):
            empty[inner] = ~written_out(sheet.lines[inner])
        if among := Found.on(sheet.lines[inner[empty[inner]]]):
            sheet.notices.append(
                RowsSkipped.about(among, lambda it: f"skipped {count(it.count, 'empty row')} ({it.where})")
            )
    sheet.drop_rows(empty)


def _drop_repeated_headers(sheet: Sheet) -> None:
    if sheet.cells.width > 1 and (again := _rows_where(sheet, sheet.headings)).any():
        # Under "smoker,cancer", a row of "smoker,cancer" is a case if other rows use both words too.
        uses = (_matches(sheet.column(n), text).sum() for n, text in zip(sheet.names, sheet.headings, strict=True))
        if any(times == again.sum() for times in uses):
            sheet.drop_rows(again, "with the header again")


def _drop_empty_columns(sheet: Sheet) -> None:
    kept = {
        name: heading
        for name, heading in zip(sheet.names, sheet.headings, strict=True)
        if heading.strip() or not _matches(sheet.column(name), "").all()
    }
    if len(kept) < sheet.cells.width:
        sheet.cells = pl.DataFrame([sheet.cells.get_column(name) for name in kept])
        sheet.headings = list(kept.values())


def trimmed(
    sheet: Sheet, header: Header, to_score: bool, written_out: RowTest | None = None, place: Place = ALONE
) -> Sheet:
    sheet.notices[:0] = header.notices * place.is_first
    if header.class_position is not None and header.class_position < sheet.cells.width:
        sheet.class_name = sheet.names[header.class_position]
    _drop_empty_columns(sheet)
    # With one column, an empty line is how a case with nothing known is written.
    if not (to_score and sheet.cells.width == 1):
        _drop_empty_rows(sheet, written_out if to_score else None, place.is_last)
    _drop_repeated_headers(sheet)
    summaries = summary_rows(sheet, *place)
    if not to_score:
        sheet.drop_rows(summaries, "of totals")
    elif summaries.any():
        found = Found.on(sheet.lines[summaries])
        sheet.notices.append(Notice.about(found, lambda it: f"scored {it.where} too, which may be totals"))
    return sheet


def _footnotes(body: Sequence[Record], to_score: bool) -> list[Record]:
    """The last rows, of one cell or none. To be left unscored they must be prose, set off by an empty row."""
    end = len(body)
    while end > 1 and (not body[end - 1].filled or len(body[end - 1].cells) == 1):
        end -= 1
    if not to_score:
        return list(body[end:])
    start = len(body)
    for at in range(len(body) - 1, end - 1, -1):
        if not body[at].filled or _RULE.fullmatch(body[at].cells[0]):
            start = at
        elif not _PROSE.search(body[at].cells[0]):
            break
    return list(body[start:])


def _lacks_only_its_end(cells: Sequence[str], whole_rows: Sequence[Record]) -> bool:
    """Whether a short row has its numbers and words where the others do, so that no cell has slipped left."""

    def is_number(cell: str) -> bool:
        return parse_number(cell.strip()) is not None

    return all(
        not cell.strip() or not whole_rows or any(is_number(row.cells[at]) == is_number(cell) for row in whole_rows)
        for at, cell in enumerate(cells)
    )


def sheet_of_records(
    records: Sequence[Record],
    header: Header,
    source: str,
    to_score: bool,
    written_out: RowTest | None = None,
    place: Place = ALONE,
) -> Sheet:
    column_names(header.headings, source, header.line)
    width = len(header.headings)
    named = max(position for position, cell in enumerate(header.headings, 1) if cell.strip())
    body = [record for record in records if record.line > header.last.line]
    notes = _footnotes(body, to_score) if named > 1 and place.is_last else []
    body = body[: len(body) - len(notes)]
    whole_rows = [row for row in body[:HEAD_ROWS] if row.filled >= named]
    rows, short = [], []
    for line, cells in body:
        lacking = len(cells) < named and "".join(cells).strip()
        if lacking and to_score and _lacks_only_its_end(cells, whole_rows):
            short.append(line)
        elif lacking or "".join(cells[width:]).strip():
            cause = f"this row has {count(len(cells), 'cell')} but the header has {count(named, 'name')}"
            mend = "is one missing?" if lacking else "put double quotes round a cell that holds the separator"
            raise InduceError(f"{cause}; {mend}", source, line)
        rows.append([cell or None for cell in cells[:width]] + [None] * (width - len(cells)))
    sheet = sheet_of_rows(source, header.headings, rows, [row.line for row in body])
    if found := Found.on([note.line for note in notes if note.filled]):
        sheet.notices.append(RowsSkipped.about(found, lambda it: f"skipped {it.where} below the table"))
    if found := Found.on(short):
        sheet.notices.append(
            Notice.about(
                found, lambda it: f"took the last cells as blank in {count(it.count, 'short row')} ({it.where})"
            )
        )
    return trimmed(sheet, header, to_score, written_out, place)
