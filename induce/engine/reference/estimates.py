"""What a stage offers when its result may be wrong or is not known: a guess at a number, and alternatives."""

import math
from typing import NamedTuple

from induce.engine.reference.facts import Fact


class Estimate(NamedTuple):
    """A number if it is known, or else a guess at it, or else NaN."""

    number: float
    variance: float = 0.0
    """That of a guess, over what the unknown values may be."""
    confidence: float = math.nan
    """NaN for a learned number, which has an interval instead."""
    reach: tuple[float, float] | None = None
    """How far the interval of its rules goes below and above it."""


class Alternative(NamedTuple):
    """One thing that a sub-goal may really be, given the evidence of its rules."""

    chance: float
    fact: Fact
    unmeasured: bool = False
    """Whether it rests on a rule that has no confidence."""
