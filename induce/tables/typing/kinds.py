"""Deciding from its cells what kind of column something is."""

import re
from collections import Counter

import numpy as np
import polars as pl

from induce.errors import InduceError
from induce.tables.table import BLANK, Column
from induce.tables.typing.cells import CellReader, Parsed
from induce.tables.typing.dates import read_dates
from induce.tables.typing.missing import is_no_number
from induce.tables.typing.quantities import KNOWN_UNITS, read_numbers, read_times, split_quantities, unit_keys
from induce.tables.typing.units import MOST_STRAYS, MixedUnits
from induce.values import Kind, parse_number
from induce.words import quoted

FEW_NUMBERS = 10
"""So few different numbers may as well be categories."""
CODE = r"^\s*(?:0[0-9]+|[0-9]{16,})\s*$"
"""A leading zero, or more digits than a float holds."""
_MAY_BE_ORDERED = re.compile(r"(?:\D{0,30}\W|PT?)?\d")
"""A digit early on that is not part of a word. It spares a column of codes such as `v12` every parser."""
_SEVERAL_PARTS = re.compile(r"(?i)[0-9](?::| ?[a-z]+,? ?)[0-9]|[ap]\.?m")
"""What tells the duration `1h 30m` from the number and unit `90 m`."""


def likely_kind(sample: list[str]) -> Kind:
    """The kind of more than half of the cells."""
    counts = Counter(text for text in sample if not is_no_number(text))
    needed = counts.total() / 2
    texts = [text for text in counts if _MAY_BE_ORDERED.match(text)]
    weights = np.array([counts[text] for text in texts], int)
    if weights.sum() <= needed:
        return Kind.SYMBOL
    if weights[[parse_number(text) is not None for text in texts]].sum() > needed:
        return Kind.NUMBER
    if weights[read_dates(pl.Series(texts)).readable].sum() > needed:
        return Kind.DATE
    times = [text for text, seconds in zip(texts, read_times(texts), strict=True) if seconds is not None]
    if sum(counts[text] for text in times) > needed and any(map(_SEVERAL_PARTS.search, times)):
        return Kind.TIME
    parts = split_quantities(pl.Series(texts))
    keys = unit_keys(parts.units)
    usual = [key for key, _ in Counter(keys.drop_nulls().to_list()).most_common(1)]
    plausible = keys.is_in([*KNOWN_UNITS, *usual]).fill_null(True).to_numpy()
    numbers = plausible & ~np.isnan(read_numbers(parts.numbers).under(None))
    return Kind.NUMBER if weights[numbers].sum() > needed else Kind.SYMBOL


def _strays_are_slips(cells: pl.Series, parsed: Parsed) -> bool:
    """Whether the other cells are accidents among numbers, and not categories as in 2, 3, 4, 5more."""
    if not len(parsed.strays):
        return True
    texts = cells.gather(parsed.strays).cast(pl.String).str.strip_chars().to_list()
    words = Counter(text for text in texts if not is_no_number(text))
    numbers = parsed.column.data[~parsed.column.blanks()]
    filled = len(numbers) + words.total()
    if words.total() > max(MOST_STRAYS * filled, filled >= 4):
        return False
    commonest, distinct = max(words.values(), default=0), len(np.unique(numbers))
    # In a short table a category shows by being as common as the numbers, which repeat too.
    repeated = commonest > max(2, 0.02 * filled) or commonest >= len(numbers) / max(distinct, 1) >= 1.5
    return not repeated or distinct > FEW_NUMBERS


def _limits_are_bands(parsed: Parsed) -> bool:
    """Limits with hardly a plain number between them, as `<=50` and `>50`, are the names of ranges."""
    if not len(parsed.limits):
        return False
    plain = np.delete(parsed.column.data, parsed.limits)
    return len(np.unique(plain[~np.isnan(plain)])) < 2


def _holds_codes(cells: pl.Series, sample: list[str]) -> bool:
    """Among decimals, 07 is a slip; among whole numbers it makes them all codes."""
    decimals = sum("." in text or "," in text for text in sample)
    return cells.dtype == pl.String and 2 * decimals <= len(sample) and bool(cells.str.contains(CODE).any())


def as_zero_and_one(column: Column) -> Column:
    codes = np.where((column.data == 0) | (column.data == 1), column.data, BLANK).astype(np.int32)
    return Column(column.name, Kind.SYMBOL, codes, ("0", "1"), was_numbers=True)


def zero_and_one_as_symbols(column: Column) -> Column:
    """Such a column answers a question of yes or no, which `is 1` asks better than `>= 0.5`."""
    data = column.data
    if column.kind is not Kind.NUMBER or column.unit or not np.isin(data[:100][~np.isnan(data[:100])], (0, 1)).all():
        return column
    zeros, ones = data == 0, data == 1
    if not (zeros.any() and ones.any() and (zeros | ones | np.isnan(data)).all()):
        return column
    return as_zero_and_one(column)


def _as_it_looks(reader: CellReader, name: str) -> Parsed:
    cells = reader.sheet.column(name)
    sample = [] if cells.dtype.is_numeric() else reader.sample(name)
    kind = Kind.NUMBER if cells.dtype.is_numeric() else likely_kind(sample)
    if kind is Kind.SYMBOL or (kind is Kind.NUMBER and _holds_codes(cells, sample)):
        return reader.words(name)
    try:
        parsed = reader.ordered(name, kind)
    except MixedUnits:
        # A few sizes or terms that recur, as "6 months" and "1 year", are categories.
        if len(set(sample)) > min(FEW_NUMBERS, len(sample) / 3):
            raise
        return reader.words(name)
    return parsed if _strays_are_slips(cells, parsed) and not _limits_are_bands(parsed) else reader.words(name)


def typed_column(reader: CellReader, name: str, asked: Kind | None = None) -> Parsed:
    """The column as the user `asked` for it; or else as its format declares it, or as what it looks like."""
    kind = asked or reader.sheet.kinds.get(name)
    if kind is Kind.SYMBOL:
        return Parsed(reader.symbols(name))
    parsed = reader.ordered(name, kind) if kind else _as_it_looks(reader, name)
    if kind and len(parsed.strays) and parsed.column.blanks().all():
        raise InduceError(f"{quoted(name)} holds no {kind.value} at all", reader.sheet.source)
    return parsed if asked else reader.without_codes(parsed)
