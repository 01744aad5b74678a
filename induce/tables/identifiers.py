"""Recognising columns that name a row instead of describing it."""

import re
from collections.abc import Container
from dataclasses import replace

import numpy as np

from induce.tables.table import Column, Table
from induce.values import Kind
from induce.words import listing, quoted

_FEWEST_ROWS = 4
_MANY = 20
_NAMED_AS_ONE = re.compile(r"(?i:(?:^|[\W_])(?:id|uuid|key|index|row|no|nr|#)\.?)$|[a-z]I[dD]$|(?i:^id[\W_])")
FRAME_INDEX = r"__index_level_[0-9]+__"
_NAMED_AS_NUMBER = re.compile(rf"(?i)^(?:number|ticket|serial|case|record|unnamed: 0|{FRAME_INDEX})$|[\W_]number$")


def _symbol_reason(column: Column) -> str | None:
    filled = int(np.count_nonzero(~column.blanks()))
    distinct = len(column.values)
    if filled < _FEWEST_ROWS or not (distinct == filled or (distinct >= _MANY and distinct > 0.6 * filled)):
        return None
    sample = column.values[:100]
    return "free text" if sum(len(value.split()) for value in sample) >= 4 * len(sample) else "an identifier"


def _all_different_integers(numbers: np.ndarray) -> bool:
    whole = (numbers == np.floor(numbers)) & (np.abs(numbers) < 2**63)
    return bool(whole.all() and (np.diff(np.sort(numbers)) > 0).all())


def _number_reason(column: Column) -> str | None:
    # The first rows clear nearly every column, which spares large tables a sort.
    first = column.data[:2000]
    if not _all_different_integers(first[~np.isnan(first)]):
        return None
    numbers = column.data[~column.blanks()]
    if len(numbers) < _FEWEST_ROWS or not _all_different_integers(numbers):
        return None
    if _NAMED_AS_ONE.search(column.name) or _NAMED_AS_NUMBER.search(column.name):
        return "an identifier"
    span = float(numbers.max()) - float(numbers.min()) + 1
    counts_rows = span == len(numbers) and (np.diff(numbers) == 1).all()
    return "a row number" if counts_rows or (len(numbers) >= _MANY and span <= 1.15 * len(numbers)) else None


def mark_identifiers(table: Table, typed_by_user: Container[str]) -> Table:
    """Set aside identifiers, row numbers and free text, unless the user gave the column a type."""
    columns = []
    for column in table.attributes:
        if column.name not in typed_by_user and column.kind is not Kind.DATE:
            column = column._replace(set_aside=(_number_reason if column.ordered else _symbol_reason)(column))
        columns.append(column)
    # A lone measurement that happens to count 1, 2, 3 is all there is to learn from.
    if all(column.set_aside for column in columns):
        columns = [c._replace(set_aside=None) if c.set_aside == "a row number" else c for c in columns]
    if aside := [f"{quoted(column.name)} ({column.set_aside})" for column in columns if column.set_aside]:
        table.notices.append(f"set aside {listing(aside)}; --nominal or --numeric keeps a column in use")
    return replace(table, attributes=columns)
