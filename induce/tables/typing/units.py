"""Settling the one unit of a column of quantities."""

from collections import Counter
from typing import NamedTuple

import numpy as np
import polars as pl

from induce.errors import InduceError, option
from induce.tables.sheet import Sheet
from induce.tables.table import Array
from induce.tables.typing.quantities import KNOWN_UNITS, Quantities, unit_keys
from induce.words import quoted

MOST_STRAYS = 0.2
"""Up to this share of a column's cells may be slips of the pen. More of them are part of what the column is."""
_MULTIPLIERS = ("k", "K", "M", "bn")
_LEDGER_SIDES = {"cr", "dr"}


class MixedUnits(InduceError):
    """The numbers of one column cannot be compared."""


class Unit(NamedTuple):
    name: str
    fits: Array
    """Which cells have this unit or none."""
    how: str = ""
    signs: Array | int = 1


def shared_unit(parts: Quantities, expected: str, name: str, sheet: Sheet) -> Unit:
    """The unit of the cells, which must be the `expected` one if a model has any. A bare number takes it too."""
    keys = unit_keys(parts.units)
    counts = Counter(keys.drop_nulls().to_list())
    unitless = keys.is_null().to_numpy()
    bare = unitless & parts.numbers.str.contains("[1-9]").fill_null(False).to_numpy()
    if not counts or (not expected and counts.total() <= MOST_STRAYS * (counts.total() + bare.sum())):
        return Unit("", unitless)
    if counts.keys() <= _LEDGER_SIDES and not (bare.any() or expected):
        signs = np.where((keys == "dr").fill_null(False).to_numpy(), -1, 1)
        return Unit("", np.ones(len(keys), bool), "with CR as positive and DR as negative", signs)
    usual = counts.most_common(1)[0][0]
    key = unit_keys(pl.Series([expected]))[0] if expected else usual
    own = (keys == key).fill_null(False)
    unit = expected or Counter(parts.units.filter(own).to_list()).most_common(1)[0][0]
    # A rule writes its unit as one word.
    unit = unit.replace(" ", "-")
    # An unknown word after a number is a remark, as in "30 approx", unless it is all over the column.
    rivals = [other for other in counts if other != key and (other in KNOWN_UNITS or other == usual)]
    clashes = keys.is_in(rivals).fill_null(False).to_numpy()
    if unit in _MULTIPLIERS or key in _LEDGER_SIDES:
        clashes = clashes | bare
    if clashes.any():
        row = int(clashes.argmax())
        cell = quoted(sheet.column(name)[row].strip())
        if expected:
            cause = f"{quoted(name)} has {cell}, but the model's numbers are in {unit}; convert them"
        else:
            cause = (
                f"{quoted(name)} mixes units, with {cell} among numbers in {unit}; "
                f"convert them to one, or give the column to {option('ignore')}"
            )
        raise MixedUnits(cause, sheet.source, int(sheet.lines[row]))
    return Unit(unit, unitless | own.to_numpy(), "" if expected else f"as {unit}")
