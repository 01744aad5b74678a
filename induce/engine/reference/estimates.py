"""What a stage offers when its result may be wrong or is not known: a guess at a number, and alternatives."""

import math
from typing import NamedTuple

from induce.engine.program import Attribute
from induce.engine.reference.facts import Fact, calculated_fact
from induce.engine.reference.limits import is_refused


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
    others_dropped: bool = False
    """Whether there were too many alternatives to keep them all."""


def admitted(attribute: Attribute, estimate: Estimate) -> Estimate:
    """A guess is held to the `Range` as any other number is. It is a mean, so it need not be among the `Values`."""
    if attribute.range and not attribute.closed and is_refused(attribute, estimate.number):
        return Estimate(math.nan)
    return estimate


def guessed_fact(attribute: Attribute, estimate: Estimate) -> Fact:
    return calculated_fact(attribute, estimate.number, estimate.number)._replace(variance=estimate.variance)
