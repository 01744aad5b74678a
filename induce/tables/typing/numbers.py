"""Numbers as people write them: `1,234.5`, `1.234,5`, `45%`, `$12`, `(300)`."""

from typing import NamedTuple

import numpy as np
import polars as pl

from induce.tables.table import Array
from induce.values import CURRENCY_CODES

_SIGNS = rf"[%\p{{Sc}}]|\b(?:{CURRENCY_CODES})\b|^(?:US|R|A|C)\$"
_FULL_WIDTH = {chr(ord(sign) + 0xFEE0): sign for sign in "0123456789+-.,%"}
_LOOKALIKES = {"\u2212": "-", "\u2013": "-", "\xa0": " ", "\u202f": " ", "\u2009": " ", "\u2019": "'"} | _FULL_WIDTH
EITHER_WAY = r"^[-+]?[1-9][0-9]{0,2}[.,][0-9]{3}$"


def _pattern(decimal: str, thousands: str) -> str:
    groups = rf"[1-9][0-9]{{0,2}}(?:[{thousands}' ][0-9]{{3}})+"
    # Indian grouping, as in 12,34,567.
    groups += rf"|[1-9][0-9]?(?:[{thousands}][0-9]{{2}})+[{thousands}][0-9]{{3}}"
    return rf"^[-+]?(?:(?:[0-9]+|{groups})(?:[{decimal}][0-9]*)?|[{decimal}][0-9]+)(?:[eE][-+]?[0-9]+)?$"


class Readings(NamedTuple):
    """Each cell read with a decimal point and with a decimal comma; NaN where that does not fit."""

    point: Array
    comma: Array

    @property
    def ambiguous(self) -> Array:
        differ: Array = (self.point < self.comma) | (self.point > self.comma)
        return differ

    def only(self, mark: str) -> Array:
        """Which cells can be read with this decimal mark and not with the other."""
        fits, other = (self.comma, self.point) if mark == "comma" else (self.point, self.comma)
        only: Array = np.isnan(other) & ~np.isnan(fits)
        return only

    @property
    def mark(self) -> str | None:
        """The decimal mark that most of the cells which can be read only one way show."""
        lead = int(self.only("point").sum()) - int(self.only("comma").sum())
        return None if lead == 0 else "point" if lead > 0 else "comma"

    def under(self, mark: str | None) -> Array:
        first, second = (self.comma, self.point) if mark == "comma" else (self.point, self.comma)
        return np.where(np.isnan(first), second, first)


def finite(numbers: pl.Series) -> Array:
    values = numbers.cast(pl.Float64, strict=False).to_numpy()
    infinite = np.isinf(values)
    return np.where(infinite, np.nan, values) if infinite.any() else values


def could_group_thousands(cells: pl.Series) -> bool:
    """Whether every plain number with a point in it is like 1.234, which may mean 1234."""
    pointed = cells.filter(cells.str.contains(".", literal=True))
    return len(pointed) > 0 and bool(pointed.str.contains(EITHER_WAY).all())


def read_numbers(cells: pl.Series) -> Readings:
    bare = (
        pl.first()
        .str.replace_many(_LOOKALIKES)
        .str.replace(_SIGNS, "")
        .str.strip_chars()
        .str.replace(r"^\(\s*(.*?)\s*\)$|^-\s+(.*)$|^([0-9][0-9.,]*)-$", "-$1$2$3")
    )

    def reading(decimal: str, thousands: str) -> pl.Expr:
        digits = pl.first().str.replace_many([thousands, "'", " ", decimal], ["", "", "", "."])
        return pl.when(pl.first().str.contains(_pattern(decimal, thousands))).then(digits).alias(decimal)

    both = cells.to_frame("cell").select(bare).select(reading(".", ","), reading(",", "."))
    return Readings(finite(both["."]), finite(both[","]))


def currencies(cells: pl.Series) -> list[str]:
    signs = cells.str.extract(rf"(\p{{Sc}}|\b(?:{CURRENCY_CODES})\b)")
    return signs.drop_nulls().unique(maintain_order=True).to_list()
