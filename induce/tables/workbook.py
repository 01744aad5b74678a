"""Spreadsheet workbooks."""

import io
from datetime import date, datetime

from python_calamine import CalamineError, CalamineWorkbook

from induce.errors import InduceError
from induce.tables.layout import Record, sheet_of_records
from induce.tables.sheet import Sheet
from induce.values import Kind, seconds_of, spell
from induce.words import Matcher, listing, quoted, suggestion


def _cell_text(cell: object) -> str:
    if isinstance(cell, bool):
        return "TRUE" if cell else "FALSE"
    if isinstance(cell, float):
        return spell(cell)
    if isinstance(cell, datetime):
        return spell(seconds_of(cell), Kind.DATE)
    return cell.isoformat() if isinstance(cell, date) else str(cell)


def read_workbook(content: bytes, source: str, wanted: str | None) -> Sheet:
    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
        names = workbook.sheet_names
        if wanted is None:
            name = next((name for name in names if workbook.get_sheet_by_name(name).height > 1), names[0])
        elif found := Matcher(names).find(wanted):
            name = found
        elif wanted in map(str, range(1, len(names) + 1)):
            name = names[int(wanted) - 1]
        else:
            raise InduceError(f"--sheet: none is called {quoted(wanted)}; {suggestion(wanted, names)}", source)
        rows = workbook.get_sheet_by_name(name).to_python(skip_empty_area=False)
    except CalamineError as fault:
        raise InduceError(f"cannot be read as a workbook: {fault}", source) from None
    records = [Record(line, list(map(_cell_text, row))) for line, row in enumerate(rows, 1)]
    sheet = sheet_of_records(records, source)
    if wanted is None and len(names) > 1:
        others = listing(quoted(other) for other in names if other != name)
        sheet.notices.append(f"read the sheet {quoted(name)}, not {others}; --sheet chooses another")
    return sheet
