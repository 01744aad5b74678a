"""Dividing the values of an attribute into the regions that its rules can tell apart."""

import math
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from itertools import pairwise

from induce.engine.program import (
    FIRST_REGION,
    NO_VALUE,
    OTHER,
    Attribute,
    Limits,
    Spans,
    is_among,
    region_at,
    seconds_a_unit,
)
from induce.engine.reference.arithmetic import clipped
from induce.kb import entries
from induce.kb.attributes import is_yes_or_no, takes_no_other
from induce.kb.formula import Number
from induce.kb.model import KnowledgeBase, Op
from induce.kb.record import missing_cells, missing_codes
from induce.tables.options import listed
from induce.values import Kind, parse_number, parse_ordered, roundest_between

_VISIBLE_STEP = 1e-9
"""An example beyond the last point lies this share of its size away, if one unit would be lost in rounding."""


def spans_of(regions: Iterable[int]) -> Spans:
    spans: list[tuple[int, int]] = []
    for region in sorted(set(regions)):
        if spans and spans[-1][1] == region - 1:
            spans[-1] = spans[-1][0], region
        else:
            spans.append((region, region))
    return tuple(spans)


def region_of_point(points: Sequence[float], point: float) -> int:
    return region_at(bisect_left(points, point))


def _limits(extent: entries.Range | None) -> Limits | None:
    return None if extent is None else Limits(extent.low, extent.high, extent.whole)


def _example_between(attribute: Attribute, low: float, high: float) -> float | None:
    """A value strictly between two neighbouring points, if there is one."""
    is_whole = attribute.range is not None and attribute.range.whole
    if math.isinf(low) and math.isinf(high):
        return 0.0
    if math.isinf(low) or math.isinf(high):
        end = high if math.isinf(low) else low
        step = max(seconds_a_unit(attribute), abs(end) * _VISIBLE_STEP)
        beyond = end - step if math.isinf(low) else end + step
        if math.isinf(beyond):
            return None
        return float(round(beyond)) if is_whole else beyond
    if is_whole:
        return math.floor(low) + 1.0 if math.floor(low) + 1 < high else None
    if attribute.kind == "date":
        low, high = low + 1, high - 1
    else:
        low, high = math.nextafter(low, math.inf), math.nextafter(high, -math.inf)
    return roundest_between(low, high, Kind(attribute.kind)) if low <= high else None


def examples_of(attribute: Attribute) -> dict[int, str | float]:
    """A value from each region that an answer can fall in."""
    examples: dict[int, str | float] = {}
    if attribute.kind == "text":
        other = "something else"
        while other in attribute.named:
            other += " again"
        examples = {region: value for value, region in attribute.named.items()}
        examples[OTHER] = other
    else:
        must_be_whole = attribute.range is not None and attribute.range.whole
        for place, (low, high) in enumerate(pairwise([-math.inf, *attribute.points, math.inf])):
            between = _example_between(attribute, low, high)
            if between is not None:
                examples[region_at(place) - 1] = between
        for place, point in enumerate(attribute.points):
            if not (must_be_whole and point % 1):
                examples[region_at(place)] = point
    return {region: value for region, value in examples.items() if is_among(region, attribute.admitted)}


def _of_symbols(described: entries.Attribute) -> Attribute:
    named = {value: region for region, value in enumerate(described.values, OTHER + 1)}
    region_count = OTHER + 1 + len(described.values)
    is_negated = any(test.op in (Op.IS_NOT, Op.KNOWN) for test in described.tests)
    others = [] if takes_no_other(described) else [OTHER]
    return Attribute(
        described.name,
        Kind.SYMBOL.value,
        region_count,
        admitted=spans_of([*others, *named.values()]),
        possible=(*others, *named.values()),
        named=named,
        yes_or_no=is_yes_or_no(described.values),
        invites_other=bool(others) and (is_negated or len(described.values) < 2),
    )


def _of_numbers(described: entries.Attribute, concluded: Iterable[str]) -> Attribute:
    extent = described.range or entries.Range()
    texts = [*described.values, *(value for test in described.tests for value in test.values), *concluded]
    numbers = {text: parse_ordered(text, described.kind) or 0.0 for text in texts}
    bounds = [test.bound for test in described.tests if test.kind is not Kind.SYMBOL]
    ends = [end for end in (extent.low, extent.high) if math.isfinite(end)]
    points = tuple(sorted({*bounds, *ends, *numbers.values()}))
    named = {text: region_of_point(points, number) for text, number in numbers.items()}
    region_count = region_at(len(points))

    lowest = region_of_point(points, extent.low) if math.isfinite(extent.low) else FIRST_REGION
    highest = region_of_point(points, extent.high) if math.isfinite(extent.high) else region_count - 1
    allowed = [named[value] for value in described.values] if described.closed else range(region_count)
    admitted = sorted({region for region in allowed if lowest <= region <= highest})
    attribute = Attribute(
        described.name,
        described.kind.value,
        region_count,
        admitted=spans_of(admitted),
        possible=tuple(admitted),
        named=named,
        points=points,
        range=_limits(described.range),
    )
    # Under a Range of whole numbers, some regions hold none.
    return attribute._replace(possible=tuple(sorted(examples_of(attribute)))) if described.range else attribute


def with_regions(described: entries.Attribute, concluded: Iterable[str] = ()) -> Attribute:
    """All that follows from the attribute's own tests and declarations, and the values that its rules conclude."""
    attribute = _of_symbols(described) if described.kind is Kind.SYMBOL else _of_numbers(described, concluded)
    return attribute._replace(
        values=described.values,
        closed=described.closed,
        unit=described.unit,
        calculated=described.calculated,
        or_date=described.or_date,
    )


def _is_whole_sum(kb: KnowledgeBase, name: str) -> bool:
    if not kb.is_summed(name):
        return False
    return all(isinstance(rule.formula, Number) and not rule.formula.value % 1 for rule in kb.rules_for[name])


def _without_whole_numbers(points: Sequence[float]) -> tuple[int, ...]:
    """The regions between two points that have no whole number between them."""
    neighbours = enumerate(pairwise(points))
    return tuple(region_at(place) + 1 for place, (low, high) in neighbours if math.floor(low) + 1 >= high)


def _while_unknown(kb: KnowledgeBase, name: str) -> Limits | None:
    extent, clip = kb.ranges.get(name), _limits(kb.clips.get(name))
    if extent is None or name in kb.rules_for:
        return None
    return Limits(clipped(extent.low, clip), clipped(extent.high, clip))


def _missing_codes(kb: KnowledgeBase, name: str) -> tuple[float, ...]:
    records = kb.learned.values()
    declared = map(parse_number, listed(missing_cells(records)))
    return (*missing_codes(records, name), *(code for code in declared if code is not None))


def compile_attribute(kb: KnowledgeBase, name: str, partners: Sequence[tuple[str, ...]]) -> Attribute:
    concluded = [rule.value for rule in kb.rules_for.get(name, ()) if rule.formula is None]
    attribute = with_regions(kb.attributes[name], concluded)
    askable, whole_sum = kb.askable(name), _is_whole_sum(kb, name)
    possible = attribute.possible
    if not askable and not kb.is_summed(name) and all(rule.conditions for rule in kb.rules_for[name]):
        possible = (NO_VALUE, *possible)
    return attribute._replace(
        possible=possible or (FIRST_REGION,),
        empty=_without_whole_numbers(attribute.points) if whole_sum else (),
        clip=_limits(kb.clips.get(name)),
        while_unknown=_while_unknown(kb, name),
        askable=askable,
        cost=kb.cost(name),
        whole_sum=whole_sum,
        partners=tuple(dict.fromkeys(other for pair in partners if name in pair for other in pair if other != name)),
        missing_codes=_missing_codes(kb, name) if askable and attribute.kind == "number" else (),
    )
