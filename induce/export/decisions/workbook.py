"""Tables as a workbook, with a sheet for each."""

import io
import re
from collections.abc import Sequence
from itertools import count, zip_longest
from typing import TYPE_CHECKING, Any

import xlsxwriter  # type: ignore[import-untyped,unused-ignore]

from induce.errors import InduceError
from induce.kb.formats.decisions.model import ORDER
from induce.values import parse_number
from induce.words import quoted

if TYPE_CHECKING:
    from induce.export.decisions.table import Block

_NARROWEST, _WIDEST = 8, 70
"""In characters. Longer text wraps."""
_TITLE_LENGTH = 26
"""A sheet's name may have 31 characters, and some are kept for telling two apart."""
_INPUT_COLOUR, _OUTPUT_COLOUR, _NOTE_COLOUR = "#DDEBF7", "#FCE4D6", "#EDEDED"


def _title(wanted: str, taken: set[str]) -> str:
    stem = re.sub(r"[^\w .-]+", " ", wanted)[:_TITLE_LENGTH].strip() or "rules"
    title = next(it for n in count(1) if (it := stem if n == 1 else f"{stem} {n}").lower() not in taken)
    taken.add(title.lower())
    return title


def _fill(book: Any, sheet: Any, block: "Block") -> None:
    # Cells are formatted as text, so that a spreadsheet does not turn an edit such as 1-2 into a date.
    text = book.add_format({"num_format": "@", "text_wrap": True, "valign": "top"})
    number = book.add_format({"valign": "top", "align": "left"})
    for at, (heading, *cells) in enumerate(zip_longest(*block.rows, fillvalue="")):
        is_input = 0 < at < block.outputs.start
        colour = _OUTPUT_COLOUR if at in block.outputs else _INPUT_COLOUR if is_input else _NOTE_COLOUR
        width = min(max(_NARROWEST, *map(len, (heading, *cells))) + 2, _WIDEST)
        sheet.set_column(at, at, width, text, {"hidden": heading == ORDER})
        faults = [sheet.write_string(0, at, heading, book.add_format({"bold": True, "bg_color": colour, "bottom": 1}))]
        holds_numbers = bool(block.outputs) and (at == 0 or heading.startswith("add to") or heading.endswith("="))
        for line, cell in enumerate(cells, 1):
            # A workbook keeps 15 digits.
            if holds_numbers and len(cell) <= 15 and (value := parse_number(cell)) is not None:
                faults.append(sheet.write_number(line, at, value, number))
            elif cell:
                faults.append(sheet.write_string(line, at, cell, text))
        if any(faults):
            raise InduceError(f"the table for {quoted(block.title)} is too large for a worksheet; name a .csv file")
    sheet.freeze_panes(1, 1)


def workbook(blocks: Sequence["Block"]) -> bytes:
    taken = {"history"}  # Excel keeps this name for itself.
    with xlsxwriter.Workbook(buffer := io.BytesIO(), {"in_memory": True}) as book:
        for block in blocks:
            _fill(book, book.add_worksheet(_title(block.title, taken)), block)
    return buffer.getvalue()
