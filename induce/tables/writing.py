"""Writing rows as CSV that is safe to open in a spreadsheet."""

import io
from collections.abc import Iterator, Sequence

import numpy as np
import polars as pl

from induce.parallel import each
from induce.tables.formulas import FORMULA_MARKS, guarded
from induce.tables.sheet import Sheet
from induce.tables.table import Array

_ROWS_A_PIECE = 40_000
_ROWS_AT_ONCE = 6 * _ROWS_A_PIECE


def coded(name: str, texts: Sequence[str | None], codes: Array) -> pl.Series:
    """A text column from the few texts it holds. The code -1 gives an empty cell."""
    return pl.Series(name, [*texts, None], pl.String).gather(np.where(codes < 0, len(texts), codes))


def _csv(frame: pl.DataFrame) -> bytes:
    buffer = io.BytesIO()
    frame.write_csv(buffer, include_header=False)
    return buffer.getvalue()


def _safe_csv(frame: pl.DataFrame) -> bytes:
    text = _csv(frame)
    # Looking for a few bytes in the text is far cheaper than looking at every cell.
    if any(mark in text for mark in FORMULA_MARKS) and (safe := guarded(frame)) is not frame:
        return _csv(safe)
    return text


def csv_chunks(headings: Sequence[str], columns: Sequence[pl.Series]) -> Iterator[bytes]:
    """The file in pieces, so that it is never in memory twice."""
    names = [str(position) for position in range(len(columns))]
    header = pl.DataFrame(
        [[heading or None for heading in headings]], schema=dict.fromkeys(names, pl.String), orient="row"
    )
    body = pl.DataFrame([column.alias(name) for name, column in zip(names, columns, strict=True)])
    yield _safe_csv(header)
    for part in body.iter_slices(_ROWS_AT_ONCE):
        # Only the rows beyond the first piece are work for another thread.
        yield from each(_safe_csv, part.iter_slices(_ROWS_A_PIECE), len(part) - _ROWS_A_PIECE)


def with_results(sheet: Sheet, results: Sequence[pl.Series]) -> Iterator[bytes]:
    """The sheet's rows and then the results. An input column that has a result's name gives it up."""
    taken = {result.name for result in results}
    headings = []
    for heading in sheet.headings:
        while heading.strip() in taken or (heading in headings and heading):
            heading = f"input {heading.strip()}"
        headings.append(heading)
    return csv_chunks([*headings, *(result.name for result in results)], [*sheet.cells.get_columns(), *results])
