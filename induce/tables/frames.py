"""Data frames, and the Parquet files that store them."""

import io
import os
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from datetime import date

import numpy as np
import polars as pl

from induce.errors import InduceError
from induce.notices import Found, TakenAsMissing
from induce.tables.sheet import Sheet, column_names
from induce.tables.table import Array
from induce.values import DAY, Kind
from induce.words import quoted

_FEWEST_COLUMNS = 8
"""Scoring a row takes the memory of about so many cells, however few it has."""
_TICKS_A_DAY = {"ms": DAY * 10**3, "us": DAY * 10**6, "ns": DAY * 10**9}


def cell_text(cell: object) -> str | None:
    """A list reads as the several choices of a form do."""
    if isinstance(cell, list):
        return "; ".join(cell_text(item) or "" for item in cell)
    return None if cell is None else cell.hex() if isinstance(cell, bytes) else str(cell)


def _beyond_the_calendar(column: pl.Series) -> pl.Series:
    """Which dates are outside the years 1 to 9999. Databases store "infinity" as such a date."""
    unit = _TICKS_A_DAY[column.dtype.time_unit] if isinstance(column.dtype, pl.Datetime) else 1
    first, last = ((day - date(1970, 1, 1)).days for day in (date.min, date.max))
    return ~(column.to_physical() // unit).is_between(first, last).fill_null(True)


def _impossible_dates(name: str, lines: Array) -> TakenAsMissing:
    return TakenAsMissing.about(
        Found.on(lines), lambda it: f"beyond the calendar, so taken as missing: {quoted(name)} on {it.where}"
    )


def _as_cells(column: pl.Series) -> tuple[pl.Series, Kind | None]:
    dtype, column = column.dtype, column.alias("cell")
    if dtype.is_nested() or dtype in (pl.Binary, pl.Object):
        return pl.Series([cell_text(cell) for cell in column.to_list()], dtype=pl.String), Kind.SYMBOL
    if dtype.is_float() or dtype.is_decimal():
        # By way of its text, a 32-bit 0.1 stays 0.1 and does not become 0.10000000149.
        exact = column.cast(pl.String) if dtype == pl.Float32 else column
        return exact.cast(pl.Float64).fill_nan(None), Kind.NUMBER
    if dtype.is_integer():
        return column, Kind.NUMBER
    if isinstance(dtype, pl.Datetime):
        naive = column.dt.convert_time_zone("UTC") if dtype.time_zone else column
        return naive.dt.to_string("%Y-%m-%d %H:%M:%S%.f"), Kind.DATE
    if dtype == pl.Duration:
        return column.dt.total_microseconds() / 1e6, Kind.TIME
    if dtype == pl.Time:
        return column.dt.to_string("%H:%M:%S%.f"), Kind.TIME
    declared = Kind.DATE if dtype == pl.Date else Kind.SYMBOL
    return column.cast(pl.String), None if dtype == pl.String else declared


def sheet_of_frame(frame: pl.DataFrame, source: str, first_line: int = 1) -> Sheet:
    """Rows are numbered in place of lines. Text columns are typed by their content, as in a CSV file."""
    names = column_names(frame.columns, source)
    columns, kinds, notices = [], {}, list[str]()
    for name, column in zip(names, frame.get_columns(), strict=True):
        if column.dtype in (pl.Date, pl.Datetime) and (beyond := _beyond_the_calendar(column)).any():
            notices.append(_impossible_dates(name, beyond.arg_true().to_numpy().astype(int) + first_line))
            column = column.clone().scatter(beyond.arg_true(), None)
        cells, kind = _as_cells(column)
        columns.append(cells.alias(name))
        if kind:
            kinds[name] = kind
    return Sheet(
        source, pl.DataFrame(columns), np.arange(len(frame)) + first_line, frame.columns, kinds, notices=notices
    )


@contextmanager
def _parquet_faults(source: str) -> Iterator[None]:
    try:
        yield
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as fault:
        raise InduceError(f"cannot be read as Parquet: {str(fault).splitlines()[0]}", source) from None


def read_parquet(content: bytes, source: str) -> Sheet:
    with _parquet_faults(source):
        frame = pl.read_parquet(io.BytesIO(content))
    return sheet_of_frame(frame, source)


def parquet_sheets(path: str, kept: Collection[str], cells: int, first_line: int) -> Iterator[tuple[Sheet, int]]:
    """Batches of about so many `cells`, each with the number of rows in the file. `kept` limits the columns."""
    with _parquet_faults(path):
        file = pl.scan_parquet(os.path.abspath(path), glob=False, hive_partitioning=False)
        names, rows = column_names(file.collect_schema().names(), path), file.select(pl.len()).collect().item()
        positions = [at for at, name in enumerate(names) if name in kept] or range(len(names))
        size = cells // max(len(positions), _FEWEST_COLUMNS) + 1
        for start in range(0, max(rows, 1), size):
            frame = file.select(pl.nth(positions)).slice(start, size).collect(engine="streaming")
            if kept:
                frame.columns = [names[at] for at in positions]
            yield sheet_of_frame(frame, path, first_line + start), rows
