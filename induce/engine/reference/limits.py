"""Why a number that the rules give cannot stand."""

import math
from typing import Any

from induce.engine.program import Attribute, point_in
from induce.engine.reference.arithmetic import slack
from induce.engine.reference.facts import is_open, number_fact
from induce.engine.reference.wording import extent_words, say


def stated_number(attribute: Attribute, value: str) -> float:
    """The number that a rule concludes as a plain value, such as `dose is 5`; NaN for a symbol."""
    is_number = attribute.kind != "text" and value in attribute.named
    return point_in(attribute, attribute.named[value]) if is_number else math.nan


def is_outside_range(attribute: Attribute, number: float) -> bool:
    limits = attribute.range
    if limits is None or math.isnan(number):
        return False
    return not limits.low <= number <= limits.high or (limits.whole and number % 1 != 0)


def is_refused(attribute: Attribute, number: float) -> bool:
    """Whether the attribute's `Range` or `Values` rule out a number that was calculated for it."""
    return math.isfinite(number) and is_open(number_fact(attribute, number, calculated=True).state)


def refusal_words(attribute: Attribute, number: float, value: str) -> str:
    """Why a number is ruled out. `value` is what to call it."""
    if attribute.range is None or not is_outside_range(attribute, number):
        return say("outside values", value=value)
    extent = extent_words(attribute.range.low, attribute.range.high, attribute.kind)
    parts = [extent, "whole" if attribute.range.whole else ""]
    return say("outside range", value=value, range=", ".join(filter(None, parts)))


def is_impossible_risk(risk: Any) -> Any:
    """For a number or an array of them."""
    return abs(risk - 0.5) > 0.5 + slack(1)
