"""How a table's columns are encoded for a network."""

import math
from dataclasses import replace

import numpy as np

from induce.tables.features import Encoding, fit_encoding
from induce.tables.table import Column, Table
from induce.values import Kind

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


def for_arithmetic(table: Table) -> Table:
    return replace(table, attributes=[column.as_numbers() for column in table.attributes])


def units_of(table: Table, encoding: Encoding) -> dict[str, str]:
    """What the numbers of each column in use were written with, such as "kg"."""
    used = encoding.spans()
    columns = [*(column for column in table.attributes if column.name in used), *filter(None, [table.target])]
    return {column.name: column.unit for column in columns if column.unit}
