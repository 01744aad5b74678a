"""What a setting may be. The command and the API hold their callers to the same limits."""

import math
from collections.abc import Collection, Mapping
from numbers import Integral, Real
from typing import NamedTuple

from induce.errors import InduceError
from induce.words import listing


class Between(NamedTuple):
    """Finite numbers from `low` to `high`. An open end is itself left out."""

    low: float
    high: float | None = None
    whole: bool = False
    low_open: bool = False
    high_open: bool = False

    def holds(self, value: object) -> bool:
        if isinstance(value, bool) or not isinstance(value, Integral if self.whole else Real):
            return False
        number = int(value) if isinstance(value, Integral) else float(value)
        high = math.inf if self.high is None else self.high
        at_open_end = (self.low_open and number == self.low) or (self.high_open and number == high)
        return abs(number) < math.inf and self.low <= number <= high and not at_open_end

    def __str__(self) -> str:
        ends = [f" {'above' if self.low_open else 'from'} {self.low:,}"] * math.isfinite(self.low)
        if self.high is not None:
            ends.append(f" {'and below' if self.high_open else 'up to'} {self.high:,}")
        return ("a whole number" if self.whole else "a finite number") + "".join(ends)


def whole(low: int, high: int | None = None) -> Between:
    return Between(low, high, whole=True)


Limit = Between | Collection[str]
ANY_NUMBER = Between(-math.inf)
SEED = whole(0)


def check_limits(limits: Mapping[str, Limit], **settings: object) -> None:
    """A setting of None asks for the default, and always passes."""
    for name, value in settings.items():
        if name not in limits:
            raise TypeError(f"there is no setting called {name!r}; choose from {', '.join(limits)}")
        limit = limits[name]
        if value is not None and not (limit.holds(value) if isinstance(limit, Between) else value in list(limit)):
            allowed = limit if isinstance(limit, Between) else listing(map(repr, limit), last="or")
            raise InduceError(f"{name} must be {allowed}, not {value!r}")
