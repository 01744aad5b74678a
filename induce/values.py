"""The three kinds of value, and their plain spellings. A date is held as seconds since 1970."""

import math
import re
from datetime import UTC, datetime, timedelta
from enum import Enum

DAY = 86_400
EPOCH = datetime(1970, 1, 1)
NUMBER = re.compile(r"[-+]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?")
_ISO_DATE = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}(?:[T ][0-9].*)?")

Value = str | float | None
"""A symbol, a number or date, or None for unknown."""


class Kind(Enum):
    SYMBOL = "text"
    NUMBER = "number"
    DATE = "date"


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


def parse_ordered(text: str, kind: Kind) -> float | None:
    return parse_date(text) if kind is Kind.DATE else parse_number(text)


def spell(value: Value, kind: Kind = Kind.NUMBER) -> str:
    """The shortest text that reads back as the same value."""
    if value is None:
        return "?"
    if isinstance(value, str):
        return value
    if kind is Kind.DATE:
        return (EPOCH + timedelta(seconds=value)).isoformat(" ", "seconds").removesuffix(" 00:00:00")
    return re.sub(r"e\+?(-?)0*", r"e\1", repr(float(value) + 0.0).removesuffix(".0"))


def roundest_between(low: float, high: float, kind: Kind = Kind.NUMBER) -> float:
    """The value from `low` to `high` with the fewest digits, and of those the nearest to the middle."""
    middle = low / 2 + high / 2
    if kind is Kind.DATE:
        rounded = (math.floor(middle / unit + 0.5) * float(unit) for unit in (DAY, 3600, 60, 1))
    else:
        rounded = (float(f"{math.nextafter(middle, math.inf):.{digits}e}") for digits in range(17))
    return 0.0 if low < 0 < high else next((value for value in rounded if low <= value <= high), high)
