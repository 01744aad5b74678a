"""What a user can ask of a learner."""

import math
from collections.abc import Callable, Mapping, Sequence
from numbers import Integral, Real
from typing import NamedTuple

from induce.errors import InduceError, option

Progress = Callable[[float], None]
"""Told the share of the work done, from 0 to 1."""


def unwatched(share: float) -> None:
    """The progress of work that nobody is watching."""


class Settings(NamedTuple):
    """None lets the table decide. A learner gets them from `building.settled`, with those choices made."""

    method: str | None = None
    exact: bool | None = None
    max_rules: int | None = None
    max_depth: int | None = None
    effort: float = 1.0
    balance: bool = False
    seed: int = 0
    risk: str | bool | None = None
    """The class whose probability the rules estimate; True for the rarer class, and False for none."""
    miss_cost: float | None = None
    """One missed case of the risk class costs as much as this many false alarms."""
    question_costs: Mapping[str, float] | None = None
    """What it costs to find out each column named. Any other costs 1."""
    increasing: Sequence[str] = ()
    decreasing: Sequence[str] = ()

    def check(self) -> None:
        """Refuse what no table could make sense of."""
        for name, least in ("max_rules", 1), ("max_depth", 1), ("seed", 0):
            value = getattr(self, name)
            fits = isinstance(value, Integral) and int(value) >= least
            _require(fits or (value is None and name != "seed"), name, f"a whole number of at least {least}", value)
        _require(_is_amount(self.effort) and self.effort > 0, "effort", "a number above 0", self.effort)
        if self.miss_cost is not None:
            _require(_is_amount(self.miss_cost) and self.miss_cost > 0, "miss_cost", "a number above 0", self.miss_cost)
        _require(self.exact in (None, True, False), "exact", "True, False or None", self.exact)
        _require(isinstance(self.risk, str | bool | None), "risk", "the name of a class, True or False", self.risk)
        _require(self.balance in (True, False), "balance", "True or False", self.balance)
        costs = self.question_costs or {}
        fits = isinstance(costs, Mapping) and all(map(_is_amount, costs.values()))
        _require(fits, "question_costs", "a number of at least 0 for each column named", costs)
        if self.balance and self.miss_cost is not None:
            raise InduceError(
                f"{option('balance')} chooses the cost of a miss, so cannot go with {option('miss_cost')}"
            )


def _is_amount(value: object) -> bool:
    return isinstance(value, Real) and 0 <= float(value) < math.inf


def _require(fits: bool, name: str, wanted: str, value: object) -> None:
    if not fits:
        raise InduceError(f"{option(name)} must be {wanted}, not {value!r}")
