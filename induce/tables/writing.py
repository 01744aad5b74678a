"""Writing rows with their results, as a file that is safe to open in a spreadsheet."""

import io
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import IO, Literal

import numpy as np
import polars as pl

from induce.errors import InduceError
from induce.parallel import each
from induce.tables.formats import BY_EXTENSION, PACKED
from induce.tables.formulas import guarded, may_hold_formulas
from induce.tables.sheet import Sheet, column_names, common_type
from induce.tables.table import Array

Scored = tuple[Sheet, Sequence[pl.Series]]
"""Rows, and the columns to add to them."""

_ROWS_A_PIECE = 40_000
_ROWS_AT_ONCE = 6 * _ROWS_A_PIECE
_NOT_WRITTEN = (
    ".json",
    ".jsonl",
    ".ndjson",
    ".html",
    ".htm",
    ".xml",
    ".pdf",
    ".feather",
    ".arrow",
    ".db",
    ".sqlite",
    ".duckdb",
    ".sav",
    ".dta",
    ".xlsb",
    ".kb",
)
_PLAIN_WORDS = re.compile(r'[\w<>(\[][^,"\r\n]*')
"""Such a cell needs neither quotes nor a guard."""
_SPOOLED_IN_MEMORY = 32 << 20
_WORKSHEET_ROWS, _WORKSHEET_COLUMNS, _WORKSHEET_CELL = 1_048_576, 16_384, 32_767
_PLAIN_NUMBER = r"^-?(?:0|[1-9][0-9]{0,14})(?:\.(?:[0-9]{1,2}|[0-9]{4,}))?$|^-?0\.[0-9]+$"
"""Stored as a number, it loses no leading zero or digit. 1.234 is left out, as it may mean 1234."""


def coded(name: str, texts: Sequence[str | None], codes: Array) -> pl.Series:
    """A text column from the few texts it holds. The code -1 gives an empty cell."""
    return pl.Series(name, [*texts, None], pl.String).gather(np.where(codes < 0, len(texts), codes))


def _frame(columns: Sequence[pl.Series]) -> pl.DataFrame:
    """Headings may repeat or look like patterns, so the frame's own names are positions."""
    return pl.DataFrame([column.alias(str(position)) for position, column in enumerate(columns)])


def _csv(frame: pl.DataFrame, separator: str, quoting: Literal["necessary", "never"] = "necessary") -> bytes:
    frame.write_csv(buffer := io.BytesIO(), include_header=False, separator=separator, quote_style=quoting)
    return buffer.getvalue()


def _safe_csv(frame: pl.DataFrame, separator: str) -> bytes:
    text = _csv(frame, separator)
    return _csv(safe, separator) if may_hold_formulas(text) and (safe := guarded(frame)) is not frame else text


def _header(headings: Sequence[str], separator: str) -> bytes:
    return _safe_csv(_frame([pl.Series([heading or None], dtype=pl.String) for heading in headings]), separator)


def _rows(columns: Sequence[pl.Series], separator: str) -> Iterator[bytes]:
    """In pieces, so that the file is never in memory twice."""
    for part in _frame(columns).iter_slices(_ROWS_AT_ONCE):
        # Only the rows beyond the first piece are work for another thread.
        pieces = part.iter_slices(_ROWS_A_PIECE)
        yield from each(lambda piece: _safe_csv(piece, separator), pieces, len(part) - _ROWS_A_PIECE)


def csv_chunks(headings: Sequence[str], columns: Sequence[pl.Series], separator: str = ",") -> Iterator[bytes]:
    yield _header(headings, separator)
    yield from _rows(columns, separator)


def _scored_rows(sheet: Sheet, results: Sequence[pl.Series], separator: str) -> Iterator[bytes]:
    texts = (text for column in results if column.dtype == pl.String for text in column.unique().drop_nulls())
    if sheet.written is not None and separator == "," and all(map(_PLAIN_WORDS.fullmatch, texts)):
        yield _csv(_frame([sheet.written, *results]), separator, "never")
    else:
        yield from _rows([*sheet.cells.get_columns(), *results], separator)


def _headings(sheet: Sheet, results: Sequence[pl.Series]) -> list[str]:
    """An input column that has a result's name gives it up."""
    names = [result.name for result in results]
    taken = {*names, *map(str.strip, sheet.headings)}
    headings = []
    for heading in sheet.headings:
        if heading.strip() in names:
            while heading.strip() in taken:
                heading = f"input {heading.strip()}"
            taken.add(heading)
        headings.append(heading)
    return headings + names


def _narrowest_type(column: pl.Series) -> pl.DataType:
    """Text that is all plain numbers is stored as numbers, so that people can sum and sort it."""
    if column.is_null().all():
        return pl.Null()
    if column.dtype != pl.String or not column.str.contains(_PLAIN_NUMBER).all():
        return column.dtype
    return pl.Float64() if column.str.contains(".", literal=True).any() else pl.Int64()


class _Spool:
    """Scored rows, held until all have been seen, since only that settles the type of each column."""

    def __init__(self, batches: Iterable[Scored], file: IO[bytes], most_rows: float = np.inf) -> None:
        self._file, self._sizes, self.rows = file, list[int](), 0
        types: list[list[pl.DataType]] = []
        for sheet, results in batches:
            self.headings, frame = _headings(sheet, results), _frame([*sheet.cells.get_columns(), *results])
            types.append(list(map(_narrowest_type, frame)))
            frame.write_ipc(buffer := io.BytesIO(), compression="lz4")
            self._sizes.append(file.write(buffer.getbuffer()))
            self.rows += len(frame)
            if self.rows > most_rows:
                break
        found = (
            set(it) - {pl.Null()} or {column.dtype} for it, column in zip(zip(*types, strict=True), frame, strict=True)
        )
        self.schema = pl.Schema(zip(frame.columns, map(common_type, found), strict=True))

    def frames(self) -> Iterator[pl.DataFrame]:
        self._file.seek(0)
        return (pl.read_ipc(self._file.read(size)).cast(self.schema) for size in self._sizes)


def _parquet(spool: _Spool, file: IO[bytes], path: str) -> None:
    from polars.io.plugins import register_io_source

    names = dict(zip(spool.schema, column_names(spool.headings, path), strict=True))
    frames = (frame.rename(names) for frame in spool.frames())
    schema = pl.Schema(zip(names.values(), spool.schema.values(), strict=True))
    register_io_source(lambda *_: frames, schema=schema).sink_parquet(file)


def _workbook(spool: _Spool, file: IO[bytes], path: str) -> None:
    import xlsxwriter  # type: ignore[import-untyped,unused-ignore]

    rows = pl.concat(spool.frames())
    longest = max((column.str.len_chars().max() or 0 for column in rows if column.dtype == pl.String), default=0)
    if len(rows) >= _WORKSHEET_ROWS or rows.width > _WORKSHEET_COLUMNS or longest > _WORKSHEET_CELL:  # type: ignore[operator]
        limits = f"{_WORKSHEET_ROWS:,} rows, {_WORKSHEET_COLUMNS:,} columns and {_WORKSHEET_CELL:,} characters a cell"
        raise InduceError(f"a worksheet holds at most {limits}; name a .csv or .parquet file", path)
    # Kept in memory, so that no case data is left in temporary files.
    with xlsxwriter.Workbook(file, {"in_memory": True, "nan_inf_to_errors": True}) as workbook:
        worksheet = workbook.add_worksheet()
        # Left to itself, the library takes some text for formulas and links.
        worksheet.add_write_handler(str, lambda page, *cell: page.write_string(*cell))
        worksheet.freeze_panes(1, 0)
        worksheet.write_row(0, 0, spool.headings)
        for line, row in enumerate(rows.iter_rows(), 1):
            worksheet.write_row(line, 0, row)


def scored_file(batches: Iterable[Scored], path: str | None) -> Iterator[bytes]:
    """The batches as one file, in the format that the extension of `path` names, or else as CSV."""
    extension = os.path.splitext(path := path or "")[1].lower()
    if writer := {".xlsx": _workbook, ".parquet": _parquet}.get(extension):
        from tempfile import SpooledTemporaryFile

        # What outgrows memory goes to files without a name, which cannot be left behind.
        with SpooledTemporaryFile(_SPOOLED_IN_MEMORY) as held, SpooledTemporaryFile(_SPOOLED_IN_MEMORY) as file:
            writer(_Spool(batches, held, _WORKSHEET_ROWS if writer is _workbook else np.inf), file, path)
            file.seek(0)
            yield from iter(lambda: file.read(_SPOOLED_IN_MEMORY), b"")
    elif extension in (*PACKED, *_NOT_WRITTEN) or BY_EXTENSION.get(extension) in ("xlsx", "arff"):
        raise InduceError(f"{extension} is not written; name a .csv, .tsv, .xlsx or .parquet file", path)
    else:
        separator = "\t" if extension in (".tsv", ".tab") else ","
        for position, (sheet, results) in enumerate(batches):
            yield from [] if position else [_header(_headings(sheet, results), separator)]
            yield from _scored_rows(sheet, results, separator)
