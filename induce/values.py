"""The kinds of value, and their plain spellings. A date is held as seconds since 1970, and a time as seconds."""

import math
import re
from datetime import UTC, datetime, timedelta
from enum import Enum

DAY = 86_400
EPOCH = datetime(1970, 1, 1)
NUMBER = re.compile(r"[-+]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?")
CURRENCY_CODES = "USD|EUR|GBP|CHF|JPY|kr|zł"
_ISO_DATE = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}(?:[T ][0-9].*)?")
TIME = r"(-?)([0-9]{1,6}):([0-5][0-9])(?::([0-5][0-9](?:\.[0-9]+)?))?"
_TIME = re.compile(rf"{TIME}(?: ?([ap])\.?m\.?)?", re.IGNORECASE)

Value = str | float | None
"""A symbol, a number, date or time, or None for unknown."""


class Kind(Enum):
    SYMBOL = "text"
    NUMBER = "number"
    DATE = "date"
    TIME = "time"
    """A time of day or a duration."""


_ROUND_STEPS = {Kind.DATE: (DAY, 3600, 60, 1), Kind.TIME: (3600, 1800, 900, 300, 60, 30, 10, 1, 0.1, 0.01, 0.001)}
"""The seconds that people round to, coarsest first."""


def parse_number(text: str) -> float | None:
    if NUMBER.fullmatch(text) and math.isfinite(number := float(text)):
        return number
    return None


def seconds_of(moment: datetime) -> float:
    if moment.tzinfo:
        moment = moment.astimezone(UTC).replace(tzinfo=None)
    return float((moment - EPOCH) // timedelta(seconds=1))


def parse_date(text: str) -> float | None:
    try:
        return seconds_of(datetime.fromisoformat(text)) if _ISO_DATE.fullmatch(text) else None
    except (ValueError, OverflowError):
        return None


def parse_time(text: str) -> float | None:
    """Hours and minutes, and perhaps seconds: `17:00`, `5:00 pm`, `1:30:05`, `26:15`, `-0:30`."""
    if not (found := _TIME.fullmatch(text)):
        return None
    sign, hours, minutes, seconds, half = found.groups()
    if half and (sign or int(hours) > 12):
        return None
    hour = int(hours) % 12 + 12 * (half in "pP") if half else int(hours)
    return round(hour * 3600 + int(minutes) * 60 + float(seconds or 0), 6) * (-1 if sign else 1)


def parse_ordered(text: str, kind: Kind) -> float | None:
    return {Kind.DATE: parse_date, Kind.TIME: parse_time}.get(kind, parse_number)(text)


def _spell_time(value: float) -> str:
    minutes, seconds = divmod(round(abs(value), 6), 60)
    text = f"{'-' * (value < 0)}{minutes // 60:.0f}:{minutes % 60:02.0f}"
    return f"{text}:{seconds:09.6f}".rstrip("0").removesuffix(".") if seconds else text


def spell(value: Value, kind: Kind = Kind.NUMBER) -> str:
    """The shortest text that reads back as the same value."""
    if value is None:
        return "?"
    if isinstance(value, str):
        return value
    if kind is Kind.DATE:
        return (EPOCH + timedelta(seconds=value)).isoformat(" ", "seconds").removesuffix(" 00:00:00")
    if kind is Kind.TIME:
        return _spell_time(value)
    return re.sub(r"e\+?(-?)0*", r"e\1", repr(float(value) + 0.0).removesuffix(".0"))


def roundest_between(low: float, high: float, kind: Kind = Kind.NUMBER) -> float:
    """The value from `low` to `high` with the fewest digits, and of those the nearest to the middle."""
    middle = low / 2 + high / 2
    if kind in _ROUND_STEPS:
        rounded = (round(math.floor(middle / step + 0.5) * float(step), 6) for step in _ROUND_STEPS[kind])
    else:
        rounded = (float(f"{math.nextafter(middle, math.inf):.{digits}e}") for digits in range(17))
    return 0.0 if low < 0 < high else next((value for value in rounded if low <= value <= high), high)
