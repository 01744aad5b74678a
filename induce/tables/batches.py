"""Reading a long CSV file as a series of Sheets, so that memory does not grow with its length.

Each batch goes to the ordinary reader below a copy of the file's header, so it is read as the whole file would be.
"""

import os
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from typing import BinaryIO

import polars as pl

from induce.errors import InduceError
from induce.files import STANDARD_STREAM, source_name
from induce.notices import Layout
from induce.tables.formats import BY_EXTENSION
from induce.tables.formats.delimited import read_delimited
from induce.tables.formats.recognising import format_of, is_packed
from induce.tables.reading import find_table, read_sheet, sheet_from, source_of
from induce.tables.sheet import Sheet
from induce.tables.table import ReadOptions
from induce.words import listing, quoted

BATCH_BYTES = 1 << 19
_MOST_LINES_IN_A_CELL = 10_000
# A quote opens a cell only at its start; elsewhere, as in `3" nail`, it is a character like any other.
_CLOSED_CELLS = re.compile(rb'(?:[^"]++|(?<=[^,;|\s])"|"[^"]*+(?:""[^"]*+)*+")*+')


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


def _later_batch(content: bytes, options: ReadOptions, first: Sheet, shift: int) -> Sheet:
    sheet = read_delimited(content, first.source, options, verbatim=True, to_score=True, first_line=1 + shift)
    sheet.notices = [notice for notice in sheet.notices if not isinstance(notice, Layout)]
    # The reader drops a column that has neither name nor cells, which may be so in only some batches.
    if extra := [name for name in sheet.names if name not in first.names]:
        cause = f"{listing(map(quoted, extra))} has cells below here but no name; give it one in the header"
        raise InduceError(cause, sheet.source, int(sheet.lines[0]))
    blank = [pl.Series(name, [None] * len(sheet), pl.String) for name in first.names if name not in sheet.names]
    sheet.cells, sheet.headings = sheet.cells.with_columns(blank)[first.names], first.headings
    return sheet


def _batches(path: str, file: BinaryIO, options: ReadOptions, size: int, wanted: Iterable[str]) -> Iterator[Sheet]:
    opening = _whole_rows(file, size)
    if is_packed(opening) or format_of(path, opening, source_name(path), options) not in ("csv", "tsv"):
        yield sheet_from(source_of(path, opening + file.read(), options), options, True, True, wanted)
        return
    pieces = _pieces(file, opening, size)
    yield (first := read_delimited(piece := next(pieces), source_name(path), options, verbatim=True, to_score=True))
    lines = piece.splitlines(keepends=True)
    head = lines[: first.lines[0] - 1] if len(first) else lines
    shift = len(lines) - len(head)
    for piece in pieces:
        yield _later_batch(b"".join([*head, piece]), options, first, shift)
        shift += piece.count(b"\n")


def _can_be_cut(path: str, options: ReadOptions) -> bool:
    """Whether the file may be CSV in an encoding where the byte 10 is always the end of a line."""
    form = options.format or BY_EXTENSION.get(os.path.splitext(path)[1].lower(), "csv")
    try:
        return form in ("csv", "tsv") and b"\n".decode(options.encoding or "utf-8") == "\n"
    except (LookupError, UnicodeError):
        return False


def read_batches(
    path: str, options: ReadOptions, size: int = BATCH_BYTES, wanted: Iterable[str] = ()
) -> Iterator[Sheet]:
    """The rows to score, in pieces of about `size` bytes. Formats other than CSV come in one piece."""
    if not _can_be_cut(path := find_table(path), options):
        yield read_sheet(path, options, to_score=True, wanted=wanted)
        return
    try:
        with nullcontext(sys.stdin.buffer) if path == STANDARD_STREAM else open(path, "rb") as file:
            yield from _batches(path, file, options, size, wanted)
    except OSError as fault:
        raise InduceError(f"cannot be read: {fault.strerror}", source_name(path)) from None
