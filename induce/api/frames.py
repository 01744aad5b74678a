"""Taking pandas and polars frames in, and giving results back in kind. pandas needs no pyarrow for this."""

import os
from collections.abc import Callable
from typing import Any

import numpy as np
import polars as pl

from induce.tables.frames import sheet_of_frame
from induce.tables.reading import read_sheet
from induce.tables.sheet import Sheet, column_names
from induce.tables.table import ReadOptions
from induce.tables.writing import coded
from induce.values import spell

_SOURCE = "the frame"


def is_pandas(data: object) -> bool:
    return hasattr(data, "iloc")


def text_of(value: object) -> str:
    """A cell of a mixed column, spelled as polars spells it in a column of its own type."""
    if isinstance(value, bool | np.bool_):
        return str(value).lower()
    return spell(float(value)) if isinstance(value, float | np.floating) else str(value)


def _series(name: str, column: Any) -> pl.Series:
    if isinstance(column.dtype, np.dtype) and column.dtype.kind in "iufbMm":
        values = column.to_numpy()
        return pl.Series(name, values.astype(f"{values.dtype.kind}8[us]") if values.dtype.kind in "Mm" else values)
    if column.dtype.kind in "iuf":
        return pl.Series(name, column.to_numpy(float, na_value=np.nan))
    codes, distinct = column.factorize()
    texts = coded(name, [text_of(value) for value in distinct], codes)
    return texts.cast(pl.Categorical) if column.dtype == "category" else texts


def as_polars(data: Any, wanted: Callable[[str], object] = lambda name: True) -> pl.DataFrame:
    """The columns of a frame whose names are `wanted`, or else its first."""
    if not (is_pandas(data) or isinstance(data, pl.DataFrame)):
        raise TypeError(f"expected a path or a pandas or polars DataFrame, not {type(data).__name__}")
    names = column_names([str(name) for name in data.columns], _SOURCE)
    kept = [at for at, name in enumerate(names) if wanted(name)] or [0][: len(names)]
    if is_pandas(data):
        return pl.DataFrame([_series(names[at], data.iloc[:, at]) for at in kept])
    return pl.DataFrame([data.to_series(at).alias(names[at]) for at in kept])


def sheet_of(data: Any, options: ReadOptions, wanted: Callable[[str], object] = lambda name: True) -> Sheet:
    if isinstance(data, str | os.PathLike):
        return read_sheet(os.fspath(data), options, to_score=True)
    return sheet_of_frame(as_polars(data, wanted), _SOURCE)


def like(data: Any, results: list[pl.Series]) -> Any:
    """The results as a pandas frame with the same index if `data` is one, and otherwise as a polars frame."""
    if not is_pandas(data):
        return pl.DataFrame(results)
    import pandas as pd

    columns = {}
    for result in results:
        if result.dtype == pl.String:
            texts = result.drop_nulls().unique().to_list()
            codes = result.cast(pl.Enum(texts)).to_physical().cast(pl.Int64).fill_null(-1).to_numpy()
            columns[result.name] = pd.Series(np.array([*texts, None], object)[codes], data.index, object)
        else:
            columns[result.name] = pd.Series(
                result.to_numpy(), data.index, "Int64" if result.dtype.is_integer() else float
            )
    return pd.DataFrame(columns)
