"""Dates as people write them.

A million timestamps hold few different days and few different times, so the two are cut apart and each read once.
"""

import re
from collections.abc import Collection
from datetime import date, datetime
from typing import NamedTuple

import numpy as np
import polars as pl

from induce.tables.sheet import encoded
from induce.tables.table import Array
from induce.values import DAY, parse_date, parse_time, seconds_of

_MONTHS = "january february march april may june july august september october november december"
_MONTH_NUMBER = {
    name[:length]: number for number, name in enumerate(_MONTHS.split(), 1) for length in (3, 4, len(name))
}
_DAY = re.compile(
    r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
    r"([0-9]{1,4}|[a-z]{3,9})(?:st|nd|rd|th)?([-/. ]) ?([0-9]{1,2}|[a-z]{3,9})(?:st|nd|rd|th)?(?:\2|[,.]? )"
    r"([0-9]{1,4}),?"
)
_BEFORE_CLOCK = r"[ Tt][0-9]{1,2}:[0-9]{2}"
_CLOCK = re.compile(r"(.*?) ?(?:z|utc|gmt|([-+])([01][0-9]):?([0-5][0-9])?)?")
_YEARS_AHEAD = 20
"""Due dates and expiries lie about this far ahead at most. A later two-digit year is of the last century."""


class Dates(NamedTuple):
    """Each cell's seconds since 1970, read day first and month first; NaN where that does not fit."""

    dmy: Array
    mdy: Array
    guessed_century: bool
    """Whether a two-digit year could as well be of another century."""
    latest_year: int | None
    """The end of the hundred years that two-digit years were placed in, if there are any."""

    @property
    def readable(self) -> Array:
        either: Array = ~(np.isnan(self.dmy) & np.isnan(self.mdy))
        return either

    @property
    def depend_on_order(self) -> bool:
        return not np.array_equal(self.dmy, self.mdy, equal_nan=True)


def _fields(text: str, day_first: bool) -> tuple[str, str, str] | None:
    """The year, month and day as they were written."""
    if not (found := _DAY.fullmatch(text.lower())):
        return None
    first, mark, second, third = found.groups()
    if len(first) == 4 and first.isdigit():
        year, month, day = first, second, third
    else:
        month_first = first.isalpha() or not (day_first or second.isalpha())
        year, (month, day) = third, (first, second) if month_first else (second, first)
    # Version numbers such as 1.2.10 are not dates.
    if len(year) not in (2, 4) or (mark in ". " and len(year) == 2 and len(day + month) < 4):
        return None
    return year, month, day


def _latest_year(short_years: Collection[int], this_year: int) -> int:
    """Where to cut the circle of a hundred years: in the widest gap between the column's own years."""
    ahead = {(year - this_year) % 100 for year in short_years} or {0}
    circle = [*ahead, max(ahead) - 100, min(ahead) + 100]

    def gap(cut: int) -> int:
        return min(year for year in circle if year > cut) - max(year for year in circle if year <= cut)

    return this_year + max(range(_YEARS_AHEAD, -1, -1), key=gap)


def _midnight(text: str, fields: tuple[str, str, str] | None, latest_year: int) -> float | None:
    if fields is None:
        return parse_date(text)
    year, month, day = fields
    full_year = int(year) if len(year) == 4 else latest_year - (latest_year - int(year)) % 100
    try:
        return seconds_of(datetime(full_year, _MONTH_NUMBER.get(month) or int(month), int(day)))
    except ValueError:
        return None


def _clock(text: str) -> float | None:
    """Seconds from midnight, in UTC if the time has a zone."""
    found = _CLOCK.fullmatch(text[1:].lower())
    if not found or (seconds := parse_time(found[1])) is None or seconds >= DAY:
        return None
    sign, hours, minutes = found.groups("0")[1:]
    return seconds - (int(hours) * 3600 + int(minutes) * 60) * (-1 if sign == "-" else 1)


def read_dates(cells: pl.Series, latest_year: int | None = None) -> Dates:
    """`latest_year` is for a column of which more is known than these cells show."""
    text = pl.first().str.strip_chars()
    at = text.str.find(_BEFORE_CLOCK)
    clock = pl.when(at.is_not_null()).then(text.str.slice(at)).str.replace(r"[.,][0-9]+", "")
    parts = cells.cast(pl.String).to_frame("cell").lazy().select(day=text.str.slice(0, at), clock=clock).collect()
    (day_codes, days), (clock_codes, clocks) = encoded(parts["day"]), encoded(parts["clock"])
    seconds = np.array([*map(_clock, clocks), 0], float)[clock_codes]
    orders = [[_fields(day, day_first) for day in days] for day_first in (True, False)]
    short_years = {int(fields[0]) for fields in orders[0] if fields and len(fields[0]) == 2}
    this_year = date.today().year
    latest = latest_year or _latest_year(short_years, this_year)
    dmy, mdy = (
        np.array([*(_midnight(*day, latest) for day in zip(days, order, strict=True)), None], float)[day_codes]
        + seconds
        for order in orders
    )
    for moments in dmy, mdy:
        # A zone can carry the first or last day over the edge of the calendar.
        moments[(moments < seconds_of(datetime.min)) | (moments > seconds_of(datetime.max))] = np.nan
    return Dates(dmy, mdy, max(short_years, default=-1) >= this_year % 100, latest if short_years else None)
