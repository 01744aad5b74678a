"""Dates as people write them."""

import re
from collections.abc import Sequence
from datetime import datetime

from induce.values import parse_date, seconds_of

_MONTHS = "january february march april may june july august september october november december"
_MONTH_NUMBER = {
    name[:length]: number for number, name in enumerate(_MONTHS.split(), 1) for length in (3, 4, len(name))
}
_DATE = re.compile(
    r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
    r"([0-9]{1,4}|[a-z]{3,9})(?:st|nd|rd|th)?([-/. ]) ?([0-9]{1,2}|[a-z]{3,9})(?:st|nd|rd|th)?(?:\2|[,.]? )"
    r"([0-9]{1,4})(?:(?:,? |t)([0-9]{1,2}):([0-9]{2})(?::([0-9]{2})(?:\.[0-9]+)?)? ?([ap]m)?)?"
)


def _read(text: str, day_first: bool) -> float | None:
    found = _DATE.fullmatch(text.lower())
    if not found:
        return None
    first, mark, second, third, hour, minute, seconds, half = found.groups()
    if len(first) == 4 and first.isdigit():
        year, month, day = first, second, third
    else:
        month_first = first.isalpha() or not (day_first or second.isalpha())
        year, (month, day) = third, (first, second) if month_first else (second, first)
    # Version numbers such as 1.2.10 are not dates.
    if len(year) not in (2, 4) or (mark in ". " and len(year) == 2 and len(day + month) < 4):
        return None
    try:
        full_year = int(year) + (0 if len(year) == 4 else 2000 if int(year) < 69 else 1900)
        hours = int(hour) % 12 + 12 * (half == "pm") if half else int(hour or 0)
        month_number = _MONTH_NUMBER.get(month) or int(month)
        return seconds_of(datetime(full_year, month_number, int(day), hours, int(minute or 0), int(seconds or 0)))
    except ValueError:
        return None


def read_dates(cells: Sequence[str]) -> dict[str, list[float | None]]:
    """Each cell read day first ("dmy") and month first ("mdy")."""
    iso = [parse_date(cell) for cell in cells]
    return {
        order: [_read(cell, order == "dmy") if date is None else date for cell, date in zip(cells, iso, strict=True)]
        for order in ("dmy", "mdy")
    }
