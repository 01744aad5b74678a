"""Cutting delimited text into pieces that each end where a row does."""

import re
from collections.abc import Iterator
from typing import IO

LONGEST_LINE = 64 << 20
_MOST_LINES_IN_A_CELL = 10_000
_TAIL_BYTES = 1 << 15
# A quote opens a cell only at its start; elsewhere, as in `3" nail`, it is a character like any other.
_CLOSED_CELLS = re.compile(rb'(?:[^"]++|(?<=[^,;|\s])"|"[^"]*+(?:""[^"]*+)*+")*+')


class LineTooLong(Exception):
    """There is no place to cut."""


def _closed_up_to(content: bytes, start: int = 0) -> int:
    return found.end() if (found := _CLOSED_CELLS.match(content, start)) else start


def _plainly_closed(content: bytes) -> bool:
    """A quick test for the usual case: the quotes pair up, both in all and in the last lines."""
    if b'"' not in content:
        return True
    tail = content.rfind(b"\n", 0, -_TAIL_BYTES) + 1
    return content.count(b'"') % 2 == 0 and _closed_up_to(content, tail) == len(content)


def _rest_of_line(file: IO[bytes]) -> bytes:
    if len(line := file.readline(LONGEST_LINE)) == LONGEST_LINE:
        raise LineTooLong
    return line


def _whole_rows(file: IO[bytes], size: int) -> bytes:
    """About `size` bytes, up to the end of a line that is not inside a quoted cell."""
    lines = [content := file.read(size) + _rest_of_line(file)]
    open_cell = b"" if _plainly_closed(content) else content[_closed_up_to(content) :]
    while open_cell and len(lines) <= _MOST_LINES_IN_A_CELL and (line := _rest_of_line(file)):
        lines.append(line)
        open_cell += line
        if b'"' in line:
            open_cell = open_cell[_closed_up_to(open_cell) :]
    return b"".join(lines)


def pieces(file: IO[bytes], size: int) -> Iterator[tuple[bytes, bool]]:
    """Each piece, and whether it is the last. A short last piece joins the one before, as it may be only notes."""
    piece = _whole_rows(file, size)
    while len(following := _whole_rows(file, size)) >= size:
        yield piece, False
        piece = following
    yield piece + following, True
