"""CSV and TSV.

polars reads a file that is one regular block of rows. It cannot say on which line a file stops being one,
and it refuses quotes that spreadsheets accept (`3" nail`), so the standard library splits any other file.
"""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

import numpy as np
import polars as pl

from induce.errors import InduceError
from induce.files import decode
from induce.tables.layout import HEAD_ROWS, Record, find_header, sheet_of_records, trimmed
from induce.tables.sheet import Sheet, column_names
from induce.tables.table import ReadOptions

_SEPARATORS = "\t;,|"
_HEAD_BYTES = 1 << 18
_MAX_CELL = 1 << 20
_PLAIN_DECIMAL = re.compile(r"-?(?:0|[1-9][0-9]*)\.(?:[0-9]{1,2}|[0-9]{4,})")
_PLAIN_NUMBER = re.compile(r"(?:-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?)?")
_LARGE_BYTES = 1 << 20


def _records(text: str, separator: str, source: str, whole: bool) -> Iterator[Record]:
    csv.field_size_limit(_MAX_CELL)
    # An open quote swallows the rest of the file, and with it this mark.
    lines = io.StringIO(text + "\n\x1a" * whole, newline="")
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            if whole and cells and cells[-1].endswith("\x1a") and cells != ["\x1a"]:
                raise InduceError("a quote that opens in this row is never closed", source, line)
            if cells != ["\x1a"]:
                yield Record(line, cells)
            line = reader.line_num + 1
    except csv.Error:
        raise InduceError("a cell here is over 1 MB long; is a quote left open?", source, line) from None


def _head(text: str, source: str, separators: str) -> tuple[str, list[Record]]:
    """The separator that splits the first rows most evenly, and those rows."""

    def evenness(records: list[Record]) -> tuple[int, int]:
        widths = Counter(len(record.cells) for record in records if len(record.cells) > 1)
        return max(((rows, width) for width, rows in widths.items()), default=(0, 0))

    if declared := re.match(r'"?sep=(.)"?[\r\n]', text):
        separators = declared[1]
    heads = {mark: list(islice(_records(text, mark, source, False), HEAD_ROWS)) for mark in separators}
    best = max(heads, key=lambda mark: evenness(heads[mark]))
    return (best if evenness(heads[best])[0] or len(heads) == 1 else ","), heads[best]


def _column_types(body: list[Record], width: int) -> list[pl.DataType]:
    """Parse a column while reading if its first rows show that it is plain decimals, or a few words."""
    types: list[pl.DataType] = []
    for position in range(width):
        cells = [record.cells[position] for record in body if len(record.cells) == width]
        if any(map(_PLAIN_DECIMAL.fullmatch, cells)) and all(map(_PLAIN_NUMBER.fullmatch, cells)):
            types.append(pl.Float64())
        else:
            types.append(pl.String())
    return types


def _regular_block(
    content: bytes, separator: str, header: Record, names: list[str], types: list[pl.DataType]
) -> pl.DataFrame | None:
    """The rows below the header, if each is one line with a cell for every name."""
    start = 0
    for _ in range(header.line):
        start = content.find(b"\n", start) + 1
    quotes = content.find(b'"', start) >= 0
    if not start or re.search(rb"\r[^\n]", content[:_HEAD_BYTES]) or content[-9:].rstrip().endswith(b"\x1a"):
        return None
    if quotes and f'{separator} "'.encode() in content:
        return None
    try:
        cells = pl.read_csv(
            content,
            has_header=False,
            skip_lines=header.line,
            separator=separator,
            schema=dict(zip(names, types, strict=True)),
        )
    except pl.exceptions.PolarsError:
        return None
    if quotes and content.count(b"\n", start) + (not content.endswith(b"\n")) != len(cells):
        return None
    if cells[:, -1].null_count():
        # polars fills a short row with blanks, so count that every separator is there.
        filled = int(cells.select(pl.any_horizontal(pl.all().is_not_null()).sum()).item())
        empty = len(cells) - filled
        inside = cells.select(pl.col(pl.String).str.count_matches(separator, literal=True).sum()) if quotes else None
        found = content.count(separator.encode(), start) - (
            sum(inside.row(0)) if inside is not None and inside.width else 0
        )
        if found not in (filled * (len(names) - 1), (filled + empty) * (len(names) - 1)):
            return None
    return cells


def read_delimited(content: bytes, source: str, options: ReadOptions, verbatim: bool) -> Sheet:
    if options.encoding:
        content = decode(content, source, options.encoding).encode(errors="replace")
    end = content.find(b"\n", _HEAD_BYTES)
    opening = decode(content if end < 0 else content[: end + 1], source)
    if "\x00" in opening[:1000]:
        raise InduceError("this is not UTF-8 text; name its encoding, as in --encoding utf-16-le", source, 1)
    separator, head = _head(opening, source, "\t" if options.format == "tsv" else _SEPARATORS)
    header = find_header(head, source)
    names = column_names(header.cells, source, header.line)
    attempts: list[list[pl.DataType]] = [[pl.String()] * len(names)]
    if len(content) > _LARGE_BYTES and not (verbatim or options.nominal or options.decimal):
        attempts.insert(0, _column_types([row for row in head if row.line > header.line], len(names)))
    one_line = not any("\n" in cell for cell in header.cells)
    for types in attempts if one_line and len(names) > 1 else ():
        if (cells := _regular_block(content, separator, header, names, types)) is not None:
            lines = np.arange(len(cells)) + header.line + 1
            sheet = trimmed(Sheet(source, cells, lines, header.cells), head, header)
            break
    else:
        sheet = sheet_of_records(list(_records(decode(content, source), separator, source, True)), source)
    sheet.separator = separator
    return sheet
