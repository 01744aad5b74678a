"""What the workbook library leaves out: each cell's number format, and how far a sheet's cells reach.

A format matters where it changes what a cell means to its reader: 0.45 is shown as 45%, 2134 as 02134, 34 as 34 kg.
"""

import io
import re
import zipfile
from collections.abc import Callable
from datetime import time, timedelta
from decimal import Decimal
from functools import lru_cache
from typing import IO, NamedTuple
from xml.etree import ElementTree
from xml.parsers import expat

from induce.values import spell

Place = tuple[int, int]
"""A row and a column, counted from 0."""

DAMAGE = (KeyError, ValueError, OSError, EOFError, zipfile.BadZipFile, expat.ExpatError, ElementTree.ParseError)
_BUILT_IN = {"9": "0%", "10": "0.00%", "45": "mm:ss"}
_LITERAL = re.compile(r'"([^"]*)"|\\(.)')
_DECORATION = re.compile(r"\[[^\]]{3,}\]|[_*].")
"""Colours, locales and padding."""
_SMALL_SHEET = 2_000_000
"""So many cells are soon loaded, however few of them are filled."""
_MOST_REPEATS = 100_000


class Survey(NamedTuple):
    formats: dict[Place, str]
    """Of the cells whose format matters."""
    merged: list[tuple[Place, Place]] | None = None
    """The corners of each merged range, where the library cannot give them."""
    corner: Place = (0, 0)
    """The last row and the last column that hold a value, where the sheet's size was in doubt."""
    filled: int = 0


@lru_cache(1024)
def _meaning(code: str) -> tuple[str, str]:
    """Which kind of format this is, of those that matter, and its digits or unit."""
    section = _DECORATION.sub("", code.partition(";")[0])
    pattern, spelled = _LITERAL.sub("", section).strip(), _LITERAL.sub(r"\1\2", section).strip()
    if "%" in pattern:
        return "per cent", ""
    if re.fullmatch(r"(?i)\[?m+\]?:ss", pattern):
        return "minutes", ""
    if re.fullmatch(r"0[-0 ]*0", spelled):
        return "digits", spelled
    unit = re.fullmatch(r"(?:[#0,.]+|General) ?((?:[^\W\d]|°)\S*)", spelled)
    return ("unit", unit[1]) if unit and re.fullmatch(r"[#0,.]*[#0]|General", pattern) else ("", "")


def shown(cell: object, code: str) -> str | None:
    """The cell as the format shows it, but with all its digits. None if the format makes no difference."""
    kind, detail = _meaning(code)
    if kind == "minutes" and isinstance(cell, time | timedelta):
        seconds = round(cell.total_seconds()) if isinstance(cell, timedelta) else cell.minute * 60 + cell.second
        return f"{seconds // 60:02}:{seconds % 60:02}"
    if isinstance(cell, bool) or not isinstance(cell, int | float):
        return None
    if kind == "per cent":
        return spell(float(Decimal(f"{cell:.15g}") * 100)) + "%"
    if kind == "digits" and cell >= 0 and float(cell).is_integer():
        digits = str(int(cell)).zfill(width := detail.count("0"))
        return digits[:-width] + detail.replace("0", "{}").format(*digits[-width:])
    return f"{spell(cell)} {detail}" if kind == "unit" else None


def _scan(
    file: IO[bytes], start: Callable[[str, dict[str, str]], None], text: Callable[[str], None] | None = None
) -> None:
    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.StartElementHandler, parser.CharacterDataHandler = start, text
    parser.ParseFile(file)


@lru_cache(1024)
def _column_number(letters: str) -> int:
    return sum((ord(letter) - ord("A") + 1) * 26**power for power, letter in enumerate(reversed(letters))) - 1


def _xlsx_styles(archive: zipfile.ZipFile) -> dict[str, str]:
    """The formats that matter, by the number of their style."""
    if "xl/styles.xml" not in archive.namelist():
        return {}
    root = ElementTree.parse(archive.open("xl/styles.xml"))
    codes = _BUILT_IN | {it.get("numFmtId", ""): it.get("formatCode", "") for it in root.iterfind("{*}numFmts/*")}
    styles = (codes.get(it.get("numFmtId", ""), "") for it in root.iterfind("{*}cellXfs/*"))
    return {str(number): code for number, code in enumerate(styles) if _meaning(code)[0]}


def _xlsx_member(archive: zipfile.ZipFile, position: int) -> str:
    sheet = ElementTree.parse(archive.open("xl/workbook.xml")).findall("{*}sheets/*")[position]
    key = next((value for name, value in sheet.items() if name.endswith("}id")), "")
    links = ElementTree.parse(archive.open("xl/_rels/workbook.xml.rels")).getroot()
    target = {link.get("Id"): link.get("Target", "") for link in links}[key]
    return "xl/" + target.lstrip("/").removeprefix("xl/")


def _is_compact(archive: zipfile.ZipFile, member: str) -> bool:
    """Whether the size that the sheet declares is small, or is borne out by the length of its text."""
    declared = re.search(rb'dimension ref="\w+:([A-Z]{1,3})([0-9]{1,8})"', archive.open(member).read(4096))
    cells = (_column_number(declared[1].decode()) + 1) * int(declared[2]) if declared else None
    return cells is not None and cells <= max(_SMALL_SHEET, archive.getinfo(member).file_size)


def _xlsx_survey(archive: zipfile.ZipFile, position: int) -> Survey:
    styles, member = _xlsx_styles(archive), _xlsx_member(archive, position)
    formats: dict[Place, str] = {}
    row = column = -1
    bottom = right = filled = 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal row, column, bottom, right, filled
        tag = tag.rpartition(":")[2]
        if tag == "c":
            column = _column_number(attributes["r"].rstrip("0123456789")) if "r" in attributes else column + 1
            if code := styles.get(attributes.get("s", "0")):
                formats[row, column] = code
        elif tag in ("v", "is"):
            bottom, right, filled = max(bottom, row), max(right, column), filled + 1
        elif tag == "row":
            row, column = int(attributes.get("r", row + 2)) - 1, -1

    if styles or not _is_compact(archive, member):
        _scan(archive.open(member), start)
    return Survey(formats, None, (bottom, right), filled)


def _ods_survey(archive: zipfile.ZipFile, position: int) -> Survey:
    """This format stores the text that each cell shows, from which its format follows."""
    formats: dict[Place, str] = {}
    merged: list[tuple[Place, Place]] = []
    table, row, column, height, width, kind = -1, 0, 0, 0, 0, ""

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal table, row, column, height, width, kind
        if tag == "table:table":
            table, row, height = table + 1, 0, 0
        elif tag == "table:table-row":
            row, height, column, width = row + height, int(attributes.get("table:number-rows-repeated", 1)), 0, 0
        elif tag in ("table:table-cell", "table:covered-table-cell") and table == position:
            column, width = column + width, int(attributes.get("table:number-columns-repeated", 1))
            kind = attributes.get("office:value-type", "")
            down, across = (int(attributes.get(f"table:number-{way}-spanned", 1)) - 1 for way in ("rows", "columns"))
            merged.extend([((row, column), (row + down, column + across))] * bool(down))

    def text(content: str) -> None:
        nonlocal kind
        if kind in ("percentage", "float") and (content := content.strip()) and height * width <= _MOST_REPEATS:
            unit = re.fullmatch(r"-?[0-9.,]+\s?([^\W\d]\S*|°\S*)", content) if "E" not in content else None
            digits = re.sub("[0-9]", "0", content) if re.fullmatch(r"0[-0-9 ]+|[0-9]+-[-0-9]+", content) else ""
            if code := "0%" if kind == "percentage" else f'0 "{unit[1]}"' if unit else digits:
                places = ((row + down, column + across) for down in range(height) for across in range(width))
                formats.update(dict.fromkeys(places, code))
            kind = ""

    _scan(archive.open("content.xml"), start, text)
    return Survey(formats, merged)


def _xls_survey(content: bytes, position: int) -> Survey:
    import xlrd  # type: ignore[import-untyped,unused-ignore]

    try:
        book = xlrd.open_workbook(file_contents=content, formatting_info=True, on_demand=True, logfile=io.StringIO())
        codes = [book.format_map[style.format_key].format_str or "" for style in book.xf_list]
        sheet = book.sheet_by_index(position)
    except Exception as fault:  # The library lets errors of every kind through from a damaged file.
        raise ValueError(fault) from None
    places = ((row, column) for row in range(sheet.nrows) for column in range(sheet.ncols))
    return Survey({at: code for at in places if _meaning(code := codes[sheet.cell_xf_index(*at)])[0]})


def survey(content: bytes, position: int) -> Survey:
    """Of the sheet at this position. A damaged workbook raises one of DAMAGE."""
    if not content.startswith(b"PK"):
        return _xls_survey(content, position)
    archive = zipfile.ZipFile(io.BytesIO(content))
    if "xl/workbook.bin" in archive.namelist():
        raise ValueError("the number formats of .xlsb cannot be read; save it as .xlsx")
    return (_ods_survey if "content.xml" in archive.namelist() else _xlsx_survey)(archive, position)
