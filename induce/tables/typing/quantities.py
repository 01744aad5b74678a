"""Quantities as people write them: `1,234.5`, `1.234,5`, `45%`, `$12`, `(300)`, `70 kg`, `>100`, `17:00`, `1h 30m`."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from induce.tables.table import Array
from induce.values import CURRENCY_CODES, DAY, parse_time

_GLANCE = 20
_SIGNS = rf"[%\p{{Sc}}]|\b(?:{CURRENCY_CODES})\b|^(?:US|R|A|C)\$"
_FULL_WIDTH = {chr(ord(sign) + 0xFEE0): sign for sign in "0123456789+-.,%"}
_LOOKALIKES = {"\u2212": "-", "\u2013": "-", "\xa0": " ", "\u202f": " ", "\u2009": " ", "\u2019": "'"} | _FULL_WIDTH
EITHER_WAY = r"^[-+]?[1-9][0-9]{0,2}[.,][0-9]{3}$"
_UNIT = r"[\p{L}°℃℉][\p{L}°/²³·]{0,19}[23]?\.?(?: \p{L}{1,10}\.?)?"
_QUANTITY = rf"^([<>]=?|[≤≥])?\s*([^\p{{L}}<>]*?[0-9](?:[eE][-+]?[0-9]+)?%?)(\+)?(?:(\s*)({_UNIT}))?$"
_UNIT_SPELLINGS = (
    "mg µg|ug|mcg g|gram kg|kilo|kilogram t|tonne oz|ounce lb|pound mm cm m|metre|meter km in|inch|inche ft|foot|feet "
    "yd mi|mile ml cl dl "
    "l|litre|liter gal m²|m2 m³|m3 ha ms s|sec|second min|minute h|hr|hour d|day wk|week mo|month "
    "yr|year °c|℃ °f|℉ ° km/h|kph|kmh mph m/s w kw mw wh kwh mwh v mv ma mah hz khz mhz ghz kb mb gb tb kbp mbp gbp "
    "pa hpa kpa bar psi mmhg kj kcal db bpm rpm ppm ppb mg/l mg/dl g/l g/dl µg/l ng/ml mmol/l µmol/l k bn cr dr"
)
_SAME_UNIT = {name: names.split("|")[0] for names in _UNIT_SPELLINGS.split() for name in names.split("|")}
KNOWN_UNITS = sorted(set(_SAME_UNIT.values()))
"""Any word will do as a unit. These are also known without a space before them, and to clash with each other."""
_WHOLE_HOUR = re.compile(r"(?i)^([0-9]{1,2})( ?[ap]\.?m\.?)$")
_MINUTES = re.compile(r"^([0-9]{1,4}):([0-5][0-9](?:\.[0-9]+)?)$")
_AMOUNT = r"([0-9]{1,9}(?:\.[0-9]{1,9})?) ?"
_DURATION = re.compile(
    rf"p?(?:{_AMOUNT}d(?:ays?)?,? ?)?t?(?:{_AMOUNT}h(?:ours?|rs?)?,? ?)?"
    rf"(?:{_AMOUNT}(?:m(?:in(?:ute)?s?)?,? ?|(?<=h[0-9]{{2}})$))?(?:{_AMOUNT}s(?:ec(?:ond)?s?)?)?([0-9]+:[0-9:.]+)?",
    re.IGNORECASE,
)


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
    # The first few cells clear most columns.
    if any(cell and "." in cell and not re.match(EITHER_WAY, cell) for cell in cells.head(_GLANCE).to_list()):
        return False
    pointed = cells.filter(cells.str.contains(".", literal=True))
    return len(pointed) > 0 and bool(pointed.str.contains(EITHER_WAY).all())


def read_numbers(cells: pl.Series) -> Readings:
    bare = (
        pl.first()
        .str.replace_many(_LOOKALIKES)
        # Spreadsheets and exports put an apostrophe before a sign, so that it does not start a formula.
        .str.strip_prefix("'")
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


class Quantities(NamedTuple):
    """Cells taken apart: `>= 70 kg` is a limit sign, a number and a unit."""

    numbers: pl.Series
    """The text of the number, or the whole cell if it is no quantity."""
    units: pl.Series
    """As written, or null."""
    sides: Array
    """1 for a value just above its number, as `>100` is; -1 for one just below; else 0."""
    limited: Array
    """Which cells have any limit sign."""


def split_quantities(cells: pl.Series) -> Quantities:
    parts = cells.str.strip_chars().str.extract_groups(_QUANTITY).struct.unnest()
    limit, number, plus, gap, unit = parts.get_columns()
    readable = pl.Series(~np.isnan(read_numbers(number).under(None)))
    money = unit.str.contains(f"^(?:{CURRENCY_CODES})$").fill_null(False)
    # Without a space, only a known unit tells 12kg from seat 12A.
    measured = (unit_keys(unit).is_in(KNOWN_UNITS) | (gap != "")).fill_null(False) & ~money
    limited = (limit.is_not_null() | plus.is_not_null()) & readable & (unit.is_null() | measured | money)
    sides = limit.replace_strict({">": 1, "<": -1}, default=0, return_dtype=pl.Int8).to_numpy()
    no_unit = pl.Series([None] * len(cells), dtype=pl.String)
    return Quantities(
        number.zip_with(limited | (readable & measured), cells),
        unit.zip_with(readable & measured, no_unit),
        np.where(limited.to_numpy(), sides, 0),
        limited.to_numpy(),
    )


def unit_keys(units: pl.Series) -> pl.Series:
    """One spelling for `KG`, `kg.` and `kgs`."""
    keys = units.str.to_lowercase().str.replace_all(r"(\p{L}{2,})s(?:[ -]|\.?$)|[-. ]", "$1")
    return keys.replace(_SAME_UNIT)


def _seconds(text: str) -> float | None:
    text = _WHOLE_HOUR.sub(r"\1:00\2", text)
    if (seconds := parse_time(text)) is not None or not (found := _DURATION.fullmatch(text)):
        return seconds
    *amounts, clock = found.groups()
    rest = parse_time(clock) if clock else 0.0
    if rest is None or not any(amounts):
        return None
    return rest + sum(float(amount or 0) * size for amount, size in zip(amounts, (DAY, 3600, 60, 1), strict=True))


def has_two_parts(texts: Sequence[str]) -> bool:
    """Whether any may be either hours and minutes, or minutes and seconds."""
    return any(map(_MINUTES.fullmatch, texts))


def are_laps(texts: Sequence[str]) -> bool:
    """A lap of 1:23.4 shows that its column is minutes and seconds."""
    return any((found := _MINUTES.fullmatch(text)) and "." in found[2] for text in texts)


def read_times(texts: Sequence[str], laps: bool = False) -> list[float | None]:
    """In seconds: times such as `17:00` and `5 pm`, and durations such as `1h 30m`, `PT1H30M` and `2 days, 1:30:00`."""
    if laps or are_laps(texts):
        texts = [_MINUTES.sub(r"\1m \2s", text) for text in texts]
    return list(map(_seconds, texts))
