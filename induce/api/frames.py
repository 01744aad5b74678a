"""Taking pandas and polars frames in, and giving results back in kind. pandas needs no pyarrow for this."""

import os
import re
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import polars as pl

from induce.same_value import TRUTHS
from induce.tables.frames import sheet_of_frame
from induce.tables.options import ReadOptions
from induce.tables.reading import read_sheet
from induce.tables.sheet import Sheet, column_names
from induce.tables.writing import coded
from induce.values import parse_number, spell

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


def sheet_of(
    data: Any, options: ReadOptions, wanted: Callable[[str], object] = lambda name: True, needed: Sequence[str] = ()
) -> Sheet:
    """Of a frame only the `wanted` columns are taken, and of a workbook the first sheet that has those `needed`."""
    if isinstance(data, str | os.PathLike):
        return read_sheet(os.fspath(data), options, to_score=True, wanted=needed)
    return sheet_of_frame(as_polars(data, wanted), _SOURCE)


def class_type_of(data: Any, name: str) -> Any:
    """The polars type for predictions of a frame's column, or None if there is no such column."""
    names = [str(it) for it in data.columns] if is_pandas(data) or isinstance(data, pl.DataFrame) else []
    if name not in names:
        return None
    if is_pandas(data):
        dtype = data.dtypes.iloc[names.index(name)]
        kind = dtype.categories.dtype.kind if dtype == "category" else dtype.kind
        return {"b": pl.Boolean, "i": pl.Int64, "u": pl.Int64, "f": pl.Float64}.get(kind, pl.String)
    dtype = data.schema[name]
    return pl.Int64 if dtype.is_integer() else dtype if dtype in (pl.Boolean, pl.Float64) else pl.String


def with_class_type(predicted: pl.Series, classes: Sequence[str], own_type: Any) -> pl.Series:
    """Predictions in the class's own type. Where that is not known, classes that are all integers are taken as such."""
    if own_type is None:
        own_type = pl.Int64 if all(re.fullmatch(r"0|-?[1-9][0-9]{0,17}", it) for it in classes) else pl.String
    if own_type == pl.String:
        return predicted
    typed = [TRUTHS.get(it.lower()) if own_type == pl.Boolean else parse_number(it) for it in classes]
    if None in typed or (own_type == pl.Int64 and not all(re.fullmatch(r"-?[0-9]{1,18}", it) for it in classes)):
        return predicted
    values = list(map(int, classes)) if own_type == pl.Int64 else typed
    return predicted.replace_strict(list(classes), values, default=None, return_dtype=own_type)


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
            # A nullable type only where it is needed, except for the rule, which so often is.
            nullable = result.null_count() or result.name.startswith("rule")
            dtype = "Int64" if result.dtype.is_integer() else "boolean" if result.dtype == pl.Boolean else float
            values = result.to_list() if result.dtype == pl.Boolean and nullable else result.to_numpy()
            columns[result.name] = pd.Series(values, data.index, dtype if nullable else None)
    return pd.DataFrame(columns)
