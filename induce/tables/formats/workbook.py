"""Spreadsheet workbooks. A sheet reads as the CSV that the spreadsheet would save from it, at full precision."""

import io
import re
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import date, datetime, time, timedelta
from typing import Any

from python_calamine import CalamineError, CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from induce.errors import InduceError, option
from induce.notices import Layout
from induce.tables.formats.body import sheet_of_records
from induce.tables.formats.header import HEAD_ROWS, Record, find_header
from induce.tables.formats.number_formats import DAMAGE, shown, survey
from induce.tables.options import ReadOptions
from induce.tables.sheet import Sheet
from induce.tables.typing.quantities import EITHER_WAY
from induce.values import Kind, seconds_of, spell
from induce.words import Matcher, listing, quoted, suggestion

_MAX_CELLS = 50_000_000
_MAX_EMPTY_CELLS = 12_000_000
"""The library holds every cell up to the furthest, at 32 bytes each, so one stray cell could take all memory."""
_LONGEST_GAP = 1000
"""More empty rows than this in a run are neither cases nor spacers."""
_COMMA_NUMBER = re.compile(r"[^\w]*[0-9][0-9.]*,[0-9]+[^\w]*")


def _cell_text(cell: object, among_commas: bool) -> str:
    if isinstance(cell, str):
        return cell
    if isinstance(cell, bool):
        return "TRUE" if cell else "FALSE"
    if isinstance(cell, CellError):
        return cell.value
    if isinstance(cell, float):
        # Where numbers typed as text have commas, a true 1.234 must not pass for 1234.
        text = spell(cell)
        return text + "0" if among_commas and re.match(EITHER_WAY, text) else text
    if isinstance(cell, datetime):
        return spell(seconds_of(cell), Kind.DATE)
    if isinstance(cell, timedelta):
        return spell(cell.total_seconds(), Kind.TIME)
    if isinstance(cell, time):
        return cell.isoformat("auto" if cell.second or cell.microsecond else "minutes")
    return cell.isoformat() if isinstance(cell, date) else str(cell)


class _Workbook:
    def __init__(self, content: bytes, source: str) -> None:
        self.content, self.source = content, source
        self.book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        self.names = self.book.sheet_names
        shown_kind = (SheetVisibleEnum.Visible, SheetTypeEnum.WorkSheet)
        shown_names = [it.name for it in self.book.sheets_metadata if (it.visible, it.typ) == shown_kind]
        self.visible = shown_names or self.names[:1]

    def _rows(self, name: str) -> dict[int, list[Any]]:
        """The rows that hold anything, by their number from 0, with their cells as they are shown."""
        formats, merged, (bottom, right), filled = survey(self.content, self.names.index(name))
        if (bottom + 1) * (right + 1) - filled > _MAX_EMPTY_CELLS:
            cause = (
                f"the sheet {quoted(name)} is nearly empty, but reaches to row {bottom + 1:,} and column {right + 1:,}"
            )
            raise InduceError(f"{cause}; delete the stray cells out there", self.source)
        grid = self.book.get_sheet_by_name(name, load_merged_cells=merged is None)
        if grid.height * grid.width > _MAX_CELLS:
            raise InduceError(f"the sheet {quoted(name)} spans over {_MAX_CELLS:,} cells; save it as CSV", self.source)
        if grid.start is None:
            return {}
        margin = [""] * grid.start[1]
        every: Iterable[tuple[int, list[Any]]] = enumerate(grid.iter_rows(preserve_errors=True))
        rows: dict[int, list[Any]] = {at: margin + row for at, row in every if row.count("") < len(row)}
        for (row, column), code in formats.items():
            if column < len(cells := rows.get(row, [])):
                cells[column] = shown(cells[column], code) or cells[column]
        # A cell merged down a column shows one value for all its rows, but stores it in the first.
        for (top, left), (bottom, right) in grid.merged_cell_ranges if merged is None else merged:
            for row in range(top + 1, min(bottom + 1, grid.total_height + 1)) if left == right and top in rows else ():
                if row in rows:
                    rows[row][left : left + 1] = rows[top][left : left + 1]
        return rows

    def records(self, name: str) -> list[Record]:
        rows = self._rows(name)
        texts = (cell for row in rows.values() for cell in row if isinstance(cell, str) and "," in cell)
        among_commas = any(map(_COMMA_NUMBER.fullmatch, texts))
        records: list[Record] = []
        for at, row in rows.items():
            gap = range(records[-1].line + 1 if records else 1, at + 1)
            records += [Record(line, [""] * len(row)) for line in gap] if len(gap) <= _LONGEST_GAP else []
            records.append(Record(at + 1, [_cell_text(cell, among_commas) for cell in row]))
        return records

    def named(self, wanted: str) -> str:
        if found := Matcher(self.names).find(wanted):
            return found
        if wanted in map(str, range(1, len(self.names) + 1)):
            return self.names[int(wanted) - 1]
        hint = suggestion(wanted, self.names)
        raise InduceError(f"{option('sheet')}: none is called {quoted(wanted)}; {hint}", self.source)

    def likeliest(self, columns: Iterable[str]) -> tuple[str, list[Record]]:
        """The first visible sheet with a model's columns; without a model, the first that is not just a few notes."""
        visible = self.visible
        wanted = set(columns) if len(visible) > 1 else set()
        sheets, faults = {}, {}
        for name in visible:
            try:
                sheets[name] = self.records(name)
            except InduceError as fault:
                faults[name] = fault
            if wanted and _columns_among(sheets.get(name, []), wanted) == len(wanted):
                break
        merits = {name: _columns_among(rows, wanted) if wanted else _size(rows) for name, rows in sheets.items()}
        enough = max(merits.values(), default=0) / (1 if wanted else 10)
        name = next(
            name for name in visible if (name in faults and not (wanted and enough)) or merits.get(name, -1) >= enough
        )
        if name in faults:
            raise faults[name]
        return name, sheets[name]


def _size(records: list[Record]) -> float:
    filled = [record.filled for record in records if record.filled]
    return max(len(filled) - 1, 0) * max(max(filled, default=0) - 1, 0.01)


def _columns_among(records: list[Record], wanted: set[str]) -> int:
    """The most wanted names that any of the first rows holds, with something below it."""
    find = Matcher(wanted).find
    return max(
        (len({find(cell) for cell in row.cells if cell} - {None}) for row in records[:-1][:HEAD_ROWS]), default=0
    )


@contextmanager
def _opened(content: bytes, source: str) -> Iterator[_Workbook]:
    try:
        workbook = _Workbook(content, source)
        if not workbook.names:
            raise InduceError("this workbook has no sheets", source)
        yield workbook
    except (CalamineError, zlib.error, *DAMAGE) as fault:
        raise InduceError(f"cannot be read as a workbook: {fault}", source) from None


def read_workbook(content: bytes, source: str, options: ReadOptions, to_score: bool, wanted: Iterable[str]) -> Sheet:
    with _opened(content, source) as workbook:
        if options.sheet is None:
            name, records = workbook.likeliest(wanted)
        else:
            records = workbook.records(name := workbook.named(str(options.sheet)))
    header = find_header(records[:HEAD_ROWS], source, options.header_rows, to_score)
    sheet = sheet_of_records(records, header, source, to_score)
    if options.sheet is None and len(workbook.names) > 1:
        others = listing(quoted(other) for other in workbook.names if other != name)
        sheet.notices.append(Layout(f"read the sheet {quoted(name)}, not {others}; {option('sheet')} chooses another"))
    return sheet


def workbook_records(content: bytes, source: str, options: ReadOptions) -> dict[str, list[Record]]:
    """Every row as it stands, of each visible sheet or of the one that was asked for."""
    with _opened(content, source) as workbook:
        names = workbook.visible if options.sheet is None else [workbook.named(str(options.sheet))]
        return {name: workbook.records(name) for name in names}
