"""Recognising columns that name a row instead of describing it."""

import re
from collections.abc import Container
from dataclasses import replace

import numpy as np

from induce.errors import option
from induce.notices import ColumnsUnused
from induce.tables.table import Array, Column, Table
from induce.values import Kind
from induce.words import listing, quoted

_FEWEST_ROWS = 4
_MANY = 20
_YEARS = (1700, 2100)
_NEARLY_ALL = 0.6
"""Text with this many different values for each row names the rows."""
FRAME_INDEX = r"__index_level_[0-9]+__"
_NAMED_AS_ONE = re.compile(
    r"(?i:(?:^|[\W_])(?:id|uuid|#)\.?$|^id[\W_])|[a-z]I[dD]$"
    rf"|(?i:^(?:index|key|row|no|nr|number|unnamed: 0|{FRAME_INDEX})\.?$)"
)
_NAMED_LIKE_ONE = re.compile(r"(?i)[\W_](?:key|row|no|nr|number)\.?$|^(?:ticket|serial|case|record)$")
"""A hint and no more: an order number is an identifier, and an octane number is not."""
_UNLIKELY_TIES = 7
"""Measurements that should tie this often are all different less than once in a thousand tables."""
_SEVERAL_CHOICES = "several choices in a cell"
_BETWEEN_CHOICES = re.compile(r"\s*[;,|]\s*")


def _holds_choices(values: tuple[str, ...]) -> bool:
    """Whether the values are lists drawn from a few words, as a form saves its tick boxes."""
    parts = [part for value in values for part in _BETWEEN_CHOICES.split(value)]
    return len(parts) > 1.5 * len(values) and 4 * len(set(parts)) <= len(parts)


def _symbol_reason(column: Column, share: float) -> str | None:
    filled = int(np.count_nonzero(~column.blanks()))
    distinct = len(column.values)
    # Fewer of a value's rows meet in a sample than in the whole.
    least = (1 - (1 - share) ** (1 / _NEARLY_ALL)) * _NEARLY_ALL / share
    if filled < _FEWEST_ROWS or not (distinct == filled or (distinct >= _MANY and distinct > least * filled)):
        return None
    sample = column.values[:100]
    if _holds_choices(sample):
        return _SEVERAL_CHOICES
    return "free text" if sum(len(value.split()) for value in sample) >= 4 * len(sample) else "an identifier"


def _all_different_integers(numbers: Array) -> bool:
    whole = (numbers == np.floor(numbers)) & (np.abs(numbers) < 2**62)
    return bool(whole.all() and (np.diff(np.sort(numbers)) > 0).all())


def _numbers_the_rows(numbers: Array, in_order: bool, share: float) -> bool:
    """Whether these different integers were handed out one to a row, perhaps before some rows were taken away."""
    low, rows = float(numbers.min()), len(numbers)
    span = float(numbers.max()) - low + 1
    if rows < _MANY:
        return bool((np.diff(numbers) == 1).all())
    # Doses of 0, 5, 10 never tie either, by design.
    step = int(np.gcd.reduce((numbers - low).astype(np.int64)))
    designed = step > 1 and low < 100 * step
    return span * share <= 1.15 * rows or (in_order and not designed and rows**2 / (2 * span) >= _UNLIKELY_TIES)


def _number_reason(column: Column, nameless: bool, share: float) -> str | None:
    # The first rows clear nearly every column, which spares large tables a sort.
    first = column.data[:2000]
    if column.unit or not _all_different_integers(first[~np.isnan(first)]):
        return None
    numbers = column.data[~column.blanks()]
    if len(numbers) < _FEWEST_ROWS or not _all_different_integers(numbers):
        return None
    steps = np.diff(numbers)
    in_order = bool((steps > 0).all() or (steps < 0).all())
    like_codes = numbers.min() >= 1000 or in_order
    if _NAMED_AS_ONE.search(column.name) or (like_codes and _NAMED_LIKE_ONE.search(column.name)):
        return "an identifier"
    # Data frames save their index as a first column without a name.
    saved_index = nameless and (in_order or len(numbers) >= _MANY)
    are_years = _YEARS[0] <= numbers.min() and numbers.max() <= _YEARS[1]
    return "a row number" if saved_index or (_numbers_the_rows(numbers, in_order, share) and not are_years) else None


def _reason(column: Column, nameless: bool, share: float) -> str | None:
    if column.kind is Kind.NUMBER:
        return _number_reason(column, nameless, share)
    return None if column.ordered else _symbol_reason(column, share)


def mark_identifiers(table: Table, typed_by_user: Container[str], nameless: str = "", share: float = 1) -> Table:
    """Set aside identifiers, row numbers and free text, unless the user gave the column a type.

    `nameless` is the first column, if the file gave it no name. `share` is below 1 if the rows are a sample.
    """
    columns = [
        it if it.name in typed_by_user else it._replace(set_aside=_reason(it, it.name == nameless, share))
        for it in table.attributes
    ]
    # A lone measurement that happens to count 1, 2, 3 is all there is to learn from.
    if all(column.set_aside for column in columns):
        columns = [it._replace(set_aside=None) if it.set_aside == "a row number" else it for it in columns]
    remedies: dict[str, list[str]] = {}
    for column in columns:
        if column.set_aside:
            remedy = f"{option('nominal')} or {option('numeric')} keeps a column in use"
            if column.set_aside == _SEVERAL_CHOICES:
                remedy = "to learn from them, give each choice a column of its own that says yes or no"
            remedies.setdefault(remedy, []).append(f"{quoted(column.name)} ({column.set_aside})")
    table.notices.extend(ColumnsUnused(f"set aside {listing(aside)}; {remedy}") for remedy, aside in remedies.items())
    return replace(table, attributes=columns)
