"""What a rule gives where it decides: its value, what other rules then know, and its figures."""

import math
from typing import NamedTuple

from induce.engine.program import OTHER, Attribute, Rule, Stage, accuracy_of, is_among, point_in, seconds_a_unit
from induce.export.clips.literals import NIL, UNKNOWN, UNSURE, number, string
from induce.values import Kind, spell

# The engine takes a calculated number for a bound that is very near it. These are ten times as wide as it allows.
_NEAR_SHARE = 1e-11
_NEAR_DISTANCE = 1e-8


class Conclusion(NamedTuple):
    """Both are written for CLIPS."""

    value: str
    """NIL if a goal gets no conclusion from it."""
    seen_as: str


def _is_in_range(attribute: Attribute, stated: float) -> bool:
    limits = attribute.range
    if limits is None:
        return True
    must_be_whole = limits.whole and not attribute.calculated
    return limits.low <= stated <= limits.high and not (must_be_whole and stated % 1)


def _is_listed(attribute: Attribute, stated: float) -> bool:
    return not attribute.closed or any(
        point_in(attribute, attribute.named[text]) == stated for text in attribute.values
    )


def _is_nearly_a_point(attribute: Attribute, stated: float) -> bool:
    distance = _NEAR_DISTANCE * seconds_a_unit(attribute)
    others = [point for point in attribute.points if point != stated]
    return any(math.isclose(stated, point, rel_tol=_NEAR_SHARE, abs_tol=distance) for point in others)


def _of_constant(attribute: Attribute, stated: float) -> Conclusion:
    if _is_nearly_a_point(attribute, stated):
        return Conclusion(NIL, UNSURE)
    if not (_is_in_range(attribute, stated) and _is_listed(attribute, stated)):
        return Conclusion(NIL, UNKNOWN)
    value = number(stated) if attribute.kind == "number" else string(spell(stated, Kind(attribute.kind)))
    return Conclusion(value, number(stated, attribute.kind))


def conclusion_of(rule: Rule, attribute: Attribute) -> Conclusion:
    """A goal still gives a plain value that its `Values` do not list, though to other rules that is unknown."""
    if rule.constant is not None:
        return _of_constant(attribute, rule.constant)
    value, region = string(rule.value), attribute.named.get(rule.value, OTHER)
    if attribute.kind == "text":
        return Conclusion(value, value if is_among(region, attribute.admitted) else UNKNOWN)
    stated = point_in(attribute, region)
    if not _is_in_range(attribute, stated):
        return Conclusion(NIL, UNKNOWN)
    return Conclusion(value, number(stated, attribute.kind) if _is_listed(attribute, stated) else UNKNOWN)


def figures_of(rule: Rule, stage: Stage) -> dict[str, str]:
    """The confidence and the risk by the rule's own evidence, for the slots of those names."""
    if rule.unmeasured or rule.reach:
        return {}
    if rule.constant is not None:
        return {"confidence": number(accuracy_of(rule))}
    figures = {"confidence": number(rule.probabilities.get(rule.value, 0.0))}
    if stage.risk:
        figures["risk"] = number(rule.probabilities.get(stage.risk.value, 0.0))
    return figures
