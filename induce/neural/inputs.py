"""How a table's columns reach a network: when it is trained, and when it is used."""

import math
from typing import TYPE_CHECKING

import numpy as np

from induce.tables.features import Encoding, fit_encoding
from induce.tables.table import Column, ReadOptions, Table
from induce.values import Kind

if TYPE_CHECKING:
    from induce.tables.sheet import Sheet

_FEWEST_ALIKE = 8


def _on_one_scale(columns: list[Column]) -> bool:
    """Whether these look like pixels or ratings: whole numbers, with a quarter of the columns spanning them all."""
    if len(columns) < _FEWEST_ALIKE or any((column.data[:2000] % 1 > 0).any() for column in columns):
        return False
    lows, highs = np.array([(np.nanmin(column.data), np.nanmax(column.data)) for column in columns]).T
    return bool(((lows == lows.min()) & (highs == highs.max())).sum() >= max(_FEWEST_ALIKE, len(columns) / 4))


def network_encoding(table: Table) -> tuple[Encoding, list[str]]:
    """Columns on one scale keep one unit. Stretching each alone would magnify the noise in a faint pixel."""
    encoding, notices = fit_encoding(table, mark_blanks=True)
    units = {coding.name: coding.unit for coding in encoding.codings if coding.kind is Kind.NUMBER}
    if _on_one_scale([column for column in table.attributes if column.name in units]):
        unit = math.hypot(*(unit / len(units) ** 0.5 for unit in units.values()))
        encoding = Encoding(tuple(it._replace(unit=unit) if it.name in units else it for it in encoding.codings))
    return encoding, notices


def read_inputs(encoding: Encoding, sheet: "Sheet", options: ReadOptions) -> tuple[list[Column], list[str]]:
    """The sheet's columns that the network needs, and notices about cells that it cannot use."""
    from induce.tables.matching import Expected, match_columns, unseen_values

    expected = {coding.name: Expected(coding.kind, coding.values + coding.rare) for coding in encoding.codings}
    columns, notices = match_columns(sheet, expected, options)
    for name, column in columns.items():
        if unseen := unseen_values(column, expected[name].values, sheet):
            notices.append(f"{unseen}; the network takes the column's average instead")
    return list(columns.values()), sheet.notices + notices
