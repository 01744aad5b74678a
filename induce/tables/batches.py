"""Reading a long CSV file as a series of Sheets, so that memory does not grow with its length.

Each batch goes to the ordinary reader below a copy of the file's header, so it is read as the whole file would be.
"""

import os
import re
import sys
from collections.abc import Iterator
from contextlib import nullcontext
from typing import BinaryIO

import polars as pl

from induce.errors import InduceError
from induce.files import STANDARD_STREAM, source_name
from induce.tables.formats import BY_EXTENSION
from induce.tables.reading import OPENINGS, Source, find_table, read_sheet, sheet_from
from induce.tables.sheet import Sheet
from induce.tables.table import ReadOptions
from induce.words import listing, quoted

BATCH_BYTES = 1 << 19
_MOST_LINES_IN_A_CELL = 10_000
# A quote opens a cell only at its start; elsewhere, as in `3" nail`, it is a character like any other.
_CLOSED_CELLS = re.compile(rb'(?:[^"]++|(?<=[^,;|\s])"|"[^"]*+(?:""[^"]*+)*+")*+')
_LINE_NUMBERS = re.compile(r"\blines? [0-9][0-9, and]*(?:more)?")


def _closed_up_to(content: bytes, start: int = 0) -> int:
    return found.end() if (found := _CLOSED_CELLS.match(content, start)) else start


def _whole_rows(file: BinaryIO, size: int) -> bytes:
    """About `size` bytes, up to the end of a line that is not inside a quoted cell."""
    content = file.read(size) + file.readline()
    closed = _closed_up_to(content)
    for _ in range(_MOST_LINES_IN_A_CELL):
        if closed == len(content) or not (line := file.readline()):
            break
        content += line
        if b'"' in line:
            closed = _closed_up_to(content, closed)
    return content


def _pieces(file: BinaryIO, first: bytes, size: int) -> Iterator[bytes]:
    """A short last piece joins the one before, since a few rows may not show how their numbers are spelled."""
    piece = first
    while len(following := _whole_rows(file, size)) >= size:
        yield piece
        piece = following
    yield piece + following


def _renumbered(notice: str, shift: int) -> str:
    def shifted(lines: re.Match[str]) -> str:
        return re.sub(r"[0-9]++(?![0-9,]* more)", lambda line: str(int(line[0]) + shift), lines[0])

    return _LINE_NUMBERS.sub(shifted, notice)


def _later_batch(source: Source, options: ReadOptions, first: Sheet, shift: int) -> Sheet:
    try:
        sheet = sheet_from(source, options, verbatim=True)
    except InduceError as fault:
        raise InduceError(fault.cause, fault.source, fault.line and fault.line + shift) from None
    sheet.lines = sheet.lines + shift
    sheet.notices = [_renumbered(notice, shift) for notice in sheet.notices if "above the header" not in notice]
    # The reader drops a column that has neither name nor cells, which may be so in only some batches.
    if extra := [name for name in sheet.names if name not in first.names]:
        cause = f"{listing(map(quoted, extra))} has cells below here but no name; give it one in the header"
        raise InduceError(cause, sheet.source, int(sheet.lines[0]))
    blank = [pl.Series(name, [None] * len(sheet), pl.String) for name in first.names if name not in sheet.names]
    sheet.cells, sheet.headings = sheet.cells.with_columns(blank)[first.names], first.headings
    return sheet


def _batches(path: str, file: BinaryIO, options: ReadOptions, size: int) -> Iterator[Sheet]:
    opening = _whole_rows(file, size)
    if not (options.format or BY_EXTENSION.get(os.path.splitext(path)[1].lower()) == "csv"):
        for form, pattern in OPENINGS.items():
            if re.match(pattern, opening[:100_000].removeprefix(b"\xef\xbb\xbf")):
                yield sheet_from(Source(path, opening + file.read(), form), options, verbatim=True)
                return
    pieces = _pieces(file, opening, size)
    yield (first := sheet_from(Source(path, piece := next(pieces), "csv"), options, verbatim=True))
    lines = piece.splitlines(keepends=True)
    head = lines[: first.lines[0] - 1] if len(first) else lines
    shift = len(lines) - len(head)
    for piece in pieces:
        yield _later_batch(Source(path, b"".join([*head, piece]), "csv"), options, first, shift)
        shift += piece.count(b"\n")


def _can_be_cut(path: str, options: ReadOptions) -> bool:
    """Whether the file may be CSV in an encoding where the byte 10 is always the end of a line."""
    form = options.format or BY_EXTENSION.get(os.path.splitext(path)[1].lower(), "csv")
    try:
        return form in ("csv", "tsv") and b"\n".decode(options.encoding or "utf-8") == "\n"
    except (LookupError, UnicodeError):
        return False


def read_batches(path: str, options: ReadOptions, size: int = BATCH_BYTES) -> Iterator[Sheet]:
    """What `read_sheet` gives, in pieces of about `size` bytes. Formats other than CSV come in one piece."""
    if not _can_be_cut(path := find_table(path), options):
        yield read_sheet(path, options)
        return
    try:
        with nullcontext(sys.stdin.buffer) if path == STANDARD_STREAM else open(path, "rb") as file:
            yield from _batches(path, file, options, size)
    except OSError as fault:
        raise InduceError(f"cannot be read: {fault.strerror}", source_name(path)) from None
