"""Spreadsheet workbooks."""

import io
import re
from datetime import date, datetime
from typing import Any

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from induce.errors import InduceError
from induce.tables.formats.layout import Record, sheet_of_records
from induce.tables.sheet import Sheet
from induce.tables.typing.numbers import EITHER_WAY
from induce.values import Kind, seconds_of, spell
from induce.words import Matcher, listing, quoted, suggestion

_MAX_CELLS = 50_000_000
_COMMA_NUMBER = re.compile(r"[^\w]*[0-9][0-9.]*,[0-9]+[^\w]*")


def _cell_text(cell: object, among_commas: bool) -> str:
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
    return cell.isoformat() if isinstance(cell, date) else str(cell)


def _main_sheet(workbook: CalamineWorkbook) -> str:
    """The first visible sheet that is not a small one of notes beside a large one of cases."""
    sizes = {}
    for it in workbook.sheets_metadata:
        if it.visible == SheetVisibleEnum.Visible and it.typ == SheetTypeEnum.WorkSheet:
            sheet = workbook.get_sheet_by_name(it.name, load_merged_cells=False)
            sizes[it.name] = max(sheet.height - 1, 0) * max(sheet.width - 1, 0.01)
    largest = max(sizes.values(), default=0)
    return next((name for name, size in sizes.items() if size >= largest / 10), workbook.sheet_names[0])


def _records(grid: CalamineSheet, source: str) -> list[Record]:
    if grid.total_height * grid.total_width > _MAX_CELLS:
        raise InduceError(f"the sheet {quoted(grid.name)} spans over {_MAX_CELLS:,} cells; save it as CSV", source)
    rows: list[list[Any]] = grid.to_python(skip_empty_area=False, preserve_errors=True)
    # A cell merged down a column shows one value for all its rows, but stores it in the first.
    for (top, left), (bottom, right) in grid.merged_cell_ranges or ():
        for row in rows[top + 1 : bottom + 1] if left == right else ():
            row[left : left + 1] = rows[top][left : left + 1]
    among_commas = any(isinstance(cell, str) and _COMMA_NUMBER.fullmatch(cell) for row in rows for cell in row)
    return [Record(line, [_cell_text(cell, among_commas) for cell in row]) for line, row in enumerate(rows, 1)]


def read_workbook(content: bytes, source: str, wanted: str | None) -> Sheet:
    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
        names = workbook.sheet_names
        if not names:
            raise InduceError("this workbook has no sheets", source)
        if wanted is None:
            name = _main_sheet(workbook) if len(names) > 1 else names[0]
        elif found := Matcher(names).find(wanted):
            name = found
        elif wanted in map(str, range(1, len(names) + 1)):
            name = names[int(wanted) - 1]
        else:
            raise InduceError(f"--sheet: none is called {quoted(wanted)}; {suggestion(wanted, names)}", source)
        records = _records(workbook.get_sheet_by_name(name, load_merged_cells=True), source)
    except CalamineError as fault:
        raise InduceError(f"cannot be read as a workbook: {fault}", source) from None
    sheet = sheet_of_records(records, source)
    if wanted is None and len(names) > 1:
        others = listing(quoted(other) for other in names if other != name)
        sheet.notices.append(f"read the sheet {quoted(name)}, not {others}; --sheet chooses another")
    return sheet
