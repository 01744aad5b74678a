"""Data frames, and the Parquet files that store them."""

import io

import numpy as np
import polars as pl

from induce.errors import InduceError
from induce.tables.sheet import Sheet, column_names
from induce.values import Kind
from induce.words import quoted


def _as_cells(column: pl.Series, source: str) -> tuple[pl.Series, Kind | None]:
    name, dtype, column = column.name, column.dtype, column.alias("cell")
    if dtype.is_nested() or dtype in (pl.Binary, pl.Object):
        raise InduceError(f"the column {quoted(name)} holds {dtype}, not single values", source)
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
        return column.dt.total_microseconds() / 1e6, Kind.NUMBER
    declared = Kind.DATE if dtype == pl.Date else Kind.SYMBOL
    return column.cast(pl.String), None if dtype == pl.String else declared


def sheet_of_frame(frame: pl.DataFrame, source: str) -> Sheet:
    """Rows are numbered from 1. Text columns are typed by their content, as in a CSV file."""
    names = column_names(frame.columns, source)
    columns, kinds = [], {}
    for name, column in zip(names, frame.get_columns(), strict=True):
        cells, kind = _as_cells(column, source)
        columns.append(cells.alias(name))
        if kind:
            kinds[name] = kind
    return Sheet(source, pl.DataFrame(columns), np.arange(1, len(frame) + 1), frame.columns, kinds)


def read_parquet(content: bytes, source: str) -> Sheet:
    try:
        frame = pl.read_parquet(io.BytesIO(content))
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as fault:
        raise InduceError(f"cannot be read as Parquet: {str(fault).splitlines()[0]}", source) from None
    return sheet_of_frame(frame, source)
