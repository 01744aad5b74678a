"""CSV and TSV.

polars reads a file that is one regular block of rows. It cannot say on which line a file stops being one,
and it refuses quotes that spreadsheets accept (`3" nail`), so the standard library splits any other file.
"""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import islice

import numpy as np
import polars as pl

from induce.errors import InduceError
from induce.files import decode
from induce.tables.formats.layout import HEAD_ROWS, Record, find_header, sheet_of_records, trimmed
from induce.tables.sheet import Sheet, column_names
from induce.tables.table import Array, ReadOptions

_SEPARATORS = "\t;,|"
_HEAD_BYTES = 1 << 18
_MAX_CELL = 1 << 20
_PLAIN_DECIMAL = re.compile(r"-?(?:0|[1-9][0-9]*)\.(?:[0-9]{1,2}|[0-9]{4,})")
_PLAIN_NUMBER = re.compile(r"(?:-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?)?")
_COMMA_DECIMAL = re.compile(r" *[-+]?[0-9]+,[0-9]+ *")
_LARGE_BYTES = 1 << 20
_BLANK_LINE = re.compile(rb"\n(?=\r?\n)")


def _padded_quote(separator: str) -> str:
    return f'[\n{re.escape(separator)}] ++"'


def _records(text: str, separator: str, source: str) -> Iterator[Record]:
    csv.field_size_limit(_MAX_CELL)
    # Spaces belong to their cells, unless they would hide the quote that opens one.
    padded = re.search(_padded_quote(separator), text) is not None
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=padded)
    line = 1
    try:
        for cells in reader:
            yield Record(line, cells)
            line = reader.line_num + 1
    except csv.Error:
        raise InduceError("a cell here is over 1 MB long; is a quote left open?", source, line) from None


def _all_records(text: str, separator: str, source: str) -> list[Record]:
    # An open quote swallows the rest of the file, and with it this last line.
    *records, last = _records(text + "\nend", separator, source)
    if last.cells != ["end"]:
        raise InduceError("a quote that opens in this row is never closed", source, last.line)
    return records


def _one_column_of_decimals(records: list[Record]) -> bool:
    """Whether, below a single name, every row that commas split is one number such as 1,5."""
    split = (",".join(record.cells) for record in records if len(record.cells) > 1)
    return len(records[0].cells) == 1 and all(map(_COMMA_DECIMAL.fullmatch, split))


def _head(text: str, source: str, separators: str) -> tuple[str, list[Record]]:
    """The separator that splits the first rows most evenly, and those rows."""

    def evenness(mark: str) -> tuple[int, bool, int]:
        widths = Counter(len(record.cells) for record in heads[mark] if len(record.cells) > 1)
        # Commas turn up in names and numbers far more often than tabs and semicolons do.
        return max(((rows, mark in "\t;", width) for width, rows in widths.items()), default=(0, False, 0))

    if declared := re.match(r'"?sep=(.)"?[\r\n]', text):
        separators = declared[1]
    heads = {mark: list(islice(_records(text, mark, source), HEAD_ROWS)) for mark in separators}
    best = max(heads, key=evenness)
    if best == "," and ";" in heads and _one_column_of_decimals(heads[best]):
        return ";", heads[";"]
    return (best if evenness(best)[0] or len(heads) == 1 else ","), heads[best]


def _column_types(body: list[Record], width: int) -> list[pl.DataType]:
    """Parse a column while reading if its first rows show that it is plain decimals."""
    types: list[pl.DataType] = []
    for position in range(width):
        cells = [record.cells[position] for record in body if len(record.cells) == width]
        if any(map(_PLAIN_DECIMAL.fullmatch, cells)) and all(map(_PLAIN_NUMBER.fullmatch, cells)):
            types.append(pl.Float64())
        else:
            types.append(pl.String())
    return types


def _splits_alike(content: bytes, separator: str, header: Record) -> bool:
    """Whether the file is free of the forms that polars accepts but splits in a way of its own."""
    lone_return = re.search(rb"\r(?!\n)", content[: _HEAD_BYTES + 1].removesuffix(b"\r"))
    padded_quote = b'"' in content and b' "' in content and re.search(_padded_quote(separator).encode(), content)
    header_of_one_line = not any("\n" in cell for cell in header.cells)
    return header_of_one_line and len(header.cells) > 1 and separator.isascii() and not (lone_return or padded_quote)


def _end_of_line(content: bytes, line: int) -> int:
    end = 0
    for _ in range(line):
        end = content.find(b"\n", end) + 1 or len(content)
    return end


def _one_row_a_line(cells: pl.DataFrame, content: bytes, start: int) -> bool:
    """Only a quote can carry a row over the end of its line."""
    if content.find(b'"', start) < 0:
        return True
    return content.count(b"\n", start) + (not content.endswith(b"\n")) == len(cells)


def _no_short_row(cells: pl.DataFrame, content: bytes, start: int, separator: str) -> bool:
    """polars fills a short row with blanks, so count that every separator is there."""
    if not cells.to_series(-1).null_count():
        return True
    found = content.count(separator.encode(), start)
    if content.find(b'"', start) >= 0:
        texts = (column for column in cells if column.dtype == pl.String)
        found -= sum(int(column.str.count_matches(separator, literal=True).sum()) for column in texts)
    lacking = len(cells) * (cells.width - 1) - found
    return not lacking or lacking == len(_BLANK_LINE.findall(content, start - 1)) * (cells.width - 1)


def _regular_block(content: bytes, separator: str, header: Record, types: list[pl.DataType]) -> pl.DataFrame | None:
    """The rows below the header, if each is one line with a cell of the right type for every name."""
    schema = {str(position): dtype for position, dtype in enumerate(types)}
    try:
        cells = pl.read_csv(content, has_header=False, skip_lines=header.line, separator=separator, schema=schema)
    except pl.exceptions.PolarsError:
        return None
    start = _end_of_line(content, header.line)
    regular = _one_row_a_line(cells, content, start) and _no_short_row(cells, content, start, separator)
    return cells if regular else None


def _opening(content: bytes, source: str) -> str:
    end = content.find(b"\n", _HEAD_BYTES)
    text = decode(content if end < 0 else content[: end + 1], source)
    if "\x00" in text.partition("\n")[0]:
        raise InduceError("this is not UTF-8 text; name its encoding, as in --encoding utf-16-le", source, 1)
    return text


def _written_out(content: bytes, lines: Array) -> Array:
    texts = content.splitlines()
    return np.array([bool(texts[line - 1].strip(b" ")) for line in lines])


def read_delimited(content: bytes, source: str, options: ReadOptions, verbatim: bool, to_score: bool = False) -> Sheet:
    if options.encoding:
        content = decode(content, source, options.encoding).encode(errors="replace")
    if b"\x1a" in content[-3:]:
        content = content.rstrip(b"\x1a\r\n")
    separator, head = _head(_opening(content, source), source, "\t" if options.format == "tsv" else _SEPARATORS)
    header = find_header(head, source)
    names = column_names(header.cells, source, header.line)
    attempts: list[list[pl.DataType]] = [[pl.String()] * len(names)]
    if len(content) > _LARGE_BYTES and not (verbatim or options.nominal or options.decimal):
        types = _column_types([row for row in head if row.line > header.line], len(names))
        attempts = attempts if types in attempts else [types, *attempts]
    written_out = partial(_written_out, content) if to_score else None
    for types in attempts if _splits_alike(content, separator, header) else ():
        if (cells := _regular_block(content, separator, header, types)) is not None:
            cells.columns = names
            lines = np.arange(len(cells)) + header.line + 1
            sheet = trimmed(Sheet(source, cells, lines, header.cells), head, header, written_out)
            break
    else:
        sheet = sheet_of_records(_all_records(decode(content, source), separator, source), source, written_out)
    sheet.separator = separator
    return sheet
