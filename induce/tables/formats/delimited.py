"""Delimited text, such as CSV and TSV.

polars reads a file that is one regular block of rows. It cannot say on which line a file stops being one,
and it refuses quotes that spreadsheets accept (`3" nail`), so the standard library splits any other file.
"""

import csv
import io
import re
from collections import Counter
from collections.abc import Collection, Iterator
from functools import partial
from itertools import islice

import numpy as np
import polars as pl

from induce.errors import InduceError, option
from induce.files import decode
from induce.tables.formats.body import ALONE, Place, sheet_of_records, trimmed
from induce.tables.formats.header import HEAD_ROWS, Header, Record, find_header
from induce.tables.formulas import may_hold_formulas, need_no_guard
from induce.tables.options import ReadOptions
from induce.tables.sheet import Sheet, column_names
from induce.tables.table import Array

_SEPARATORS = "\t;,|"
_HEAD_BYTES = 1 << 18
_PIECE = 1 << 18
_MAX_CELL = 1 << 20
_PLAIN_DECIMAL = re.compile(r"-?(?:0|[1-9][0-9]*)\.(?:[0-9]{1,2}|[0-9]{4,})")
_PLAIN_NUMBER = re.compile(r"(?:-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?)?")
_COMMA_DECIMAL = re.compile(r" *[-+]?[0-9]+,[0-9]+ *")
_LARGE_BYTES = 1 << 20
_BLANK_LINE = re.compile(rb"\n(?=\r?\n)")


def _padded_quote(separator: str) -> str:
    return f'[\n{re.escape(separator)}] ++"'


def _quote_mark(text: str, separator: str) -> str:
    """Single quotes serve in a file that has no double ones, if they close every cell that they open."""
    if "'" not in text or '"' in text:
        return '"'
    edge = f"\\r\\n{re.escape(separator)}"
    rest, cells = re.subn(f"(?<![^{edge}])'(?:[^'\\r\\n]|'')++'(?![^{edge}])", "", text)
    return "'" if cells and not re.search(f"(?<![^{edge}])'", rest) else '"'


def _records(text: str, separator: str, source: str, first_line: int = 1) -> Iterator[Record]:
    csv.field_size_limit(_MAX_CELL)
    if separator == " ":
        text = re.sub(r"(?<! ) ++(?=[\r\n]|$)", "", text)
    # Spaces belong to their cells, unless they would hide the quote that opens one.
    padded = separator == " " or re.search(_padded_quote(separator), text) is not None
    file, quote = io.StringIO(text, newline=""), _quote_mark(text, separator)
    reader = csv.reader(file, delimiter=separator, quotechar=quote, skipinitialspace=padded)
    line = first_line
    try:
        for cells in reader:
            yield Record(line, cells)
            line = reader.line_num + first_line
    except csv.Error:
        raise InduceError("a cell here is over 1 MB long; is a quote left open?", source, line) from None


def _all_records(text: str, separator: str, source: str, first_line: int) -> list[Record]:
    # An open quote swallows the rest of the file, and with it this last line.
    ending = "end" if text.endswith(("\n", "\r")) else "\nend"
    *records, last = _records(text + ending, separator, source, first_line)
    if last.cells != ["end"]:
        raise InduceError("a quote that opens in this row is never closed", source, last.line)
    return records


def _lined_up_by_spaces(records: list[Record], source: str) -> bool:
    """Whether spaces part columns, and are not within the values of one, as in "Ann Lee" and "34 kg"."""
    rows = [record.cells for record in records if record.filled]
    if len(rows) < 3 or len({len(cells) for cells in rows[1:]}) > 1 or len(rows[1]) - len(rows[0]) not in (0, 1):
        return False
    if len(rows[0]) != 2 or source.lower().endswith(".csv"):
        return len(rows[0]) > 2
    firsts, lasts = ({cells[at] for cells in rows[1:]} for at in (0, -1))
    return len(lasts) > 1 and any(all(map(_PLAIN_NUMBER.fullmatch, cells)) for cells in (firsts, lasts))


def _one_column_of_decimals(records: list[Record]) -> bool:
    """Whether, below a single name, every row that commas split is one number such as 1,5."""
    split = (",".join(record.cells) for record in records if len(record.cells) > 1)
    return len(records[0].cells) == 1 and all(map(_COMMA_DECIMAL.fullmatch, split))


def _head(text: str, source: str, separators: str, first_line: int) -> tuple[str, list[Record]]:
    """The separator that splits the first rows most evenly, and those rows."""

    def evenness(mark: str) -> tuple[int, bool, int]:
        widths = Counter(len(record.cells) for record in heads[mark] if len(record.cells) > 1)
        # Commas turn up in names and numbers far more often than tabs and semicolons do.
        return max(((rows, mark in "\t;", width) for width, rows in widths.items()), default=(0, False, 0))

    if declared := re.match(r'"?sep=(.)"?[\r\n]', text):
        separators = declared[1]

    def split_at(mark: str) -> list[Record]:
        return list(islice(_records(text, mark, source, first_line), HEAD_ROWS))

    heads = {mark: split_at(mark) for mark in separators}
    best = max(heads, key=evenness)
    if best == "," and ";" in heads and _one_column_of_decimals(heads[best]):
        return ";", heads[";"]
    if evenness(best)[0] or len(heads) == 1:
        return best, heads[best]
    return (" ", spaced) if _lined_up_by_spaces(spaced := split_at(" "), source) else (",", heads[best])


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


def _has_space_before_quote(content: bytes) -> bool:
    first = content.find(b'"')
    return first >= 0 and content.find(b' "', max(first - 1, 0), content.rfind(b'"') + 1) >= 0


def _splits_alike(content: bytes, opening: str, separator: str, header: Header) -> bool:
    """Whether the file is free of the forms that polars accepts but splits in a way of its own."""
    lone_return = re.search(rb"\r(?!\n)", content[: _HEAD_BYTES + 1].removesuffix(b"\r"))
    padded_quote = _has_space_before_quote(content) and re.search(_padded_quote(separator).encode(), content)
    usual = separator.isascii() and separator != " " and _quote_mark(opening, separator) == '"'
    return usual and len(header.headings) > 1 and not (lone_return or padded_quote)


def _end_of_line(content: bytes, line: int) -> int:
    end = 0
    for _ in range(line):
        end = content.find(b"\n", end) + 1 or len(content)
    return end


def count_of(mark: str, content: bytes, start: int, end: int | None = None) -> int:
    """Several times quicker than `bytes.count`, in pieces that stay in the cache."""
    data = np.frombuffer(content, np.uint8)[start:end]
    return sum(int(np.count_nonzero(data[at : at + _PIECE] == ord(mark))) for at in range(0, len(data), _PIECE))


def _lines_before_rows(cells: pl.DataFrame, content: bytes, start: int) -> Array | None:
    """How many lines lie between `start` and each row, if the rows account for them all."""
    before = np.arange(len(cells))
    # Only a quote can carry a row over the end of its line, so only the rows from the first to the last are in doubt.
    if (first := content.find(b'"', start)) < 0:
        return before
    last = content.rfind(b'"')
    above, among = count_of("\n", content, start, first), count_of("\n", content, first, last)
    extra = above + among + count_of("\n", content, last) + (not content.endswith(b"\n")) - len(cells)
    for column in cells.slice(above, among + 1):
        if extra and column.dtype == pl.String and column.str.contains("\n", literal=True).any():
            breaks = column.str.count_matches("\n", literal=True).fill_null(0).to_numpy().astype(int)
            before[above : above + len(breaks)] += breaks.cumsum() - breaks
            before[above + len(breaks) :] += breaks.sum()
            extra -= int(breaks.sum())
    return None if extra else before


def _no_short_row(cells: pl.DataFrame, content: bytes, start: int, separator: str) -> bool:
    """polars fills a short row with blanks, so count that every separator is there."""
    if not cells.to_series(-1).null_count():
        return True
    found = count_of(separator, content, start)
    if content.find(b'"', start) >= 0:
        texts = (column for column in cells if column.dtype == pl.String)
        found -= sum(int(column.str.count_matches(separator, literal=True).sum()) for column in texts)
    lacking = len(cells) * (cells.width - 1) - found
    return not lacking or lacking == len(_BLANK_LINE.findall(content, max(start - 1, 0))) * (cells.width - 1)


def _opening(content: bytes, source: str) -> str:
    end = content.find(b"\n", _HEAD_BYTES)
    text = decode(content if end < 0 else content[: end + 1], source)
    if "\x00" in text.partition("\n")[0]:
        remedy = f"name its encoding, as in {option('encoding', 'utf-16-le')}"
        raise InduceError(f"this is not UTF-8 text; {remedy}", source, 1)
    return text


def _written_out(content: bytes, first_line: int, lines: Array) -> Array:
    texts = content.splitlines()
    return np.array([bool(texts[line - first_line].strip(b" ")) for line in lines])


def _as_utf8(content: bytes, source: str, encoding: str | None, first_line: int = 1) -> bytes:
    if encoding:
        content = decode(content, source, encoding, first_line=first_line).encode(errors="replace")
    return content.rstrip(b"\x1a\r\n") if b"\x1a" in content[-3:] else content


class Delimited:
    """How one file is laid out, as its first rows show. The rows can then be read all at once, or piece by piece."""

    def __init__(self, start: bytes, source: str, options: ReadOptions, to_score: bool, first_line: int = 1) -> None:
        self.source, self.options, self.to_score = source, options, to_score
        self.opening = _opening(_as_utf8(start, source, options.encoding, first_line), source)
        separators = "\t" if options.format == "tsv" else _SEPARATORS
        self.separator, head = _head(self.opening, source, separators, first_line)
        # Between commas, rows that are one cell too long more often hold a decimal comma than a name of their own.
        row_names = self.separator != "," or '\n"' in self.opening
        self.header = header = find_header(head, source, options.header_rows, to_score, row_names)
        self.names = column_names(header.headings, source, header.line)
        self.header_lines = header.last.line - first_line + 1 + "".join(header.last.cells).count("\n")
        self.texts: list[pl.DataType] = [pl.String()] * len(self.names)
        self.types = self.texts
        if len(start) > _LARGE_BYTES and not (options.nominal or options.decimal):
            self.types = _column_types([row for row in head if row.line > header.last.line], len(self.names))
        self._plain_pieces: dict[int, list[pl.DataType]] = {}
        """By their first lines, the pieces in which every line has proved to be a case, and the types that fitted."""

    def _cells(
        self, content: bytes, skipped: int, types: list[pl.DataType], kept: list[int] | None = None
    ) -> pl.DataFrame:
        """The columns are named by position, as polars would take some names for patterns."""
        schema = {str(position): dtype for position, dtype in enumerate(types)}
        return pl.read_csv(
            content, has_header=False, skip_lines=skipped, separator=self.separator, schema=schema, columns=kept
        )

    def _regular_block(
        self, content: bytes, skipped: int, types: list[pl.DataType]
    ) -> tuple[pl.DataFrame, Array] | None:
        """The rows below the `skipped` lines and how far down each is, if each has a cell of every type."""
        try:
            cells = self._cells(content, skipped, types)
        except pl.exceptions.PolarsError:
            return None
        start = _end_of_line(content, skipped)
        before = _lines_before_rows(cells, content, start)
        is_regular = before is not None and _no_short_row(cells, content, start, self.separator)
        return (cells, before + skipped) if before is not None and is_regular else None

    def sheet(
        self, content: bytes, verbatim: bool, first_line: int = 1, place: Place = ALONE, kept: Collection[str] = ()
    ) -> Sheet:
        """`verbatim` leaves every cell as text. If some columns are `kept`, the others may be left out."""
        content = _as_utf8(content, self.source, self.options.encoding, first_line)
        skipped = self.header_lines * place.is_first
        if kept and (types := self._plain_pieces.get(first_line)):
            positions = [at for at, name in enumerate(self.names) if name in kept]
            cells = self._cells(content, skipped, self.texts if verbatim else types, positions)
            cells.columns = [self.names[at] for at in positions]
            sheet = Sheet(self.source, cells, np.arange(len(cells)) + first_line + skipped, cells.columns)
        else:
            sheet = self._checked_sheet(content, verbatim, first_line, skipped, place)
        sheet.separator = self.separator
        return sheet

    def _lines_to_copy(self, content: bytes, skipped: int) -> pl.Series | None:
        """Joining a row's cells again takes longer than scoring it."""
        if self.separator != "," or len(content) < _LARGE_BYTES or b'"' in content or b"\0" in content:
            return None
        schema = {"line": pl.String}
        lines = pl.read_csv(content, has_header=False, skip_lines=skipped, separator="\0", schema=schema).to_series()
        return lines if not may_hold_formulas(content) or need_no_guard(lines) else None

    def _checked_sheet(self, content: bytes, verbatim: bool, first_line: int, skipped: int, place: Place) -> Sheet:
        header, written_out = self.header, partial(_written_out, content, first_line)
        attempts = [self.texts] if verbatim or self.types == self.texts else [self.types, self.texts]
        for types in attempts if _splits_alike(content, self.opening, self.separator, header) else ():
            if block := self._regular_block(content, skipped, types):
                cells, before = block
                cells.columns = self.names
                sheet = Sheet(self.source, cells, before + first_line, header.headings)
                sheet = trimmed(sheet, header, self.to_score, written_out, place)
                if len(sheet) and len(sheet) == len(cells) == before[-1] + 1 - skipped:
                    self._plain_pieces[first_line] = types
                    if verbatim and self.to_score and sheet.names == self.names:
                        sheet.written = self._lines_to_copy(content, skipped)
                return sheet
        text = decode(content, self.source, first_line=first_line)
        records = _all_records(text, self.separator, self.source, first_line)
        return sheet_of_records(records, header, self.source, self.to_score, written_out, place)


def read_delimited(content: bytes, source: str, options: ReadOptions, verbatim: bool, to_score: bool = False) -> Sheet:
    # Converted here, so that it is done once.
    content, options = _as_utf8(content, source, options.encoding), options._replace(encoding=None)
    return Delimited(content, source, options, to_score).sheet(content, verbatim)


def delimited_records(text: str, source: str) -> tuple[str, list[Record]]:
    """The separator and every row as it stands, for a sheet that is not one table of cases."""
    separator, _ = _head(text, source, _SEPARATORS, 1)
    return separator, [it for it in _all_records(text, separator, source, 1) if it.line > text.startswith("sep=")]
