"""What a query knows of an attribute: the counterpart of the reference engine's Fact, with SQL in each field."""

import math
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from induce.engine.program import FIRST_REGION, NO_VALUE, OTHER, Attribute, Limits, is_among, point_in, seconds_a_unit
from induce.engine.reference.arithmetic import slack
from induce.export.sql.dialects import Dialect
from induce.export.sql.expressions import FALSE, TRUE, both, choice, either, first_of, flag_of, negation, or_else
from induce.values import Kind

Regions = int
"""A set of an attribute's regions, as bits."""


class Ends(NamedTuple):
    """The least and the most that a number can be. An end is NULL if there is none."""

    low: str
    high: str


class Fact(NamedTuple):
    value: str
    """NULL unless it is known."""
    is_blank: str = FALSE
    is_absent: str = FALSE
    """Whether it has no value, because all its rules are false."""
    is_doubted: str = FALSE
    """Whether the engine may know more than the query does, perhaps even the value."""
    is_calculated: str = FALSE
    """Whether it is a result of arithmetic, which equals a bound that it is very near."""
    is_narrowed: str = FALSE
    """Whether it is not known, but is known to lie between its `ends`, or else among its `options`."""
    ends: Ends | None = None
    options: Mapping[int, str] = {}
    """For a region, whether it may lie there."""
    region: int | None = None
    """Where it lies, if that is the same in every row."""
    variance: str | None = None
    """In a scenario, that of a number which is only a guess."""
    members: Mapping[str, str] = {}
    """For a collection, the truth of each value's being among those collected."""

    @property
    def is_open(self) -> str:
        """Whether its region is not known."""
        if self.region is not None:
            return FALSE
        return both(f"{self.value} IS NULL", negation(self.is_absent))


def regions_of(regions: Iterable[int]) -> Regions:
    return sum(1 << region for region in set(regions))


def regions_in(spans: Iterable[tuple[int, int]]) -> Regions:
    return sum((2 << last) - (1 << first) for first, last in spans)


def has(regions: Regions, region: int) -> bool:
    return bool(regions >> region & 1)


def stretches(regions: Regions, occurring: Regions) -> list[tuple[int | None, int | None]]:
    """The first and last of each run of these regions among those that occur. None stands for the very end."""
    in_order = [region for region in range(FIRST_REGION, occurring.bit_length()) if has(occurring, region)]
    found: list[tuple[int | None, int | None]] = []
    first: int | None = None
    for place, region in enumerate(in_order):
        if not has(regions, region):
            continue
        if place > 0 and not has(regions, in_order[place - 1]):
            first = region
        if place == len(in_order) - 1:
            found.append((first, None))
        elif not has(regions, in_order[place + 1]):
            found.append((first, region))
    return found


def among(dialect: Dialect, value: str, choices: Iterable[str | float], kind: Kind = Kind.SYMBOL) -> str:
    literals = [dialect.literal(one, kind) for one in dict.fromkeys(choices)]
    if len(literals) < 2:
        return f"{value} = {literals[0]}" if literals else f"{value} <> {value}"
    return f"{value} IN ({', '.join(literals)})"


def not_among(dialect: Dialect, value: str, choices: Iterable[str | float], kind: Kind = Kind.SYMBOL) -> str:
    literals = [dialect.literal(one, kind) for one in dict.fromkeys(choices)]
    if len(literals) < 2:
        return f"{value} <> {literals[0]}" if literals else f"{value} = {value}"
    return f"{value} NOT IN ({', '.join(literals)})"


def clipped(dialect: Dialect, number: str, clip: Limits | None) -> str:
    branches = []
    for op, end in (("<", clip.low), (">", clip.high)) if clip else ():
        if math.isfinite(end):
            branches.append((f"{number} {op} {dialect.double(end)}", dialect.double(end)))
    return first_of(*branches, (TRUE, number))


def typed_null(dialect: Dialect, attribute: Attribute) -> str:
    return f"CAST(NULL AS {dialect.text_type if attribute.kind == 'text' else dialect.double_type})"


class Locator:
    """Says in SQL which regions an attribute lies in."""

    def __init__(self, dialect: Dialect, attribute: Attribute, fact: Fact) -> None:
        self.dialect, self.attribute, self.fact = dialect, attribute, fact
        self.everywhere = regions_in([(FIRST_REGION, attribute.region_count - 1)])

    def compared(self, number: str, op: str, point: float) -> str:
        """For a calculated number, the point moves so that what is within its slack is treated as it is."""
        exact = self.dialect.literal(point, Kind(self.attribute.kind))
        has_no_error = self.attribute.whole_sum and not point % 1 and self.fact.variance is None
        if self.fact.is_calculated == FALSE or has_no_error:
            return f"{number} {op} {exact}"
        unit = seconds_a_unit(self.attribute)
        margin = slack(point / unit) * unit
        moved = point - margin if op in ("<", ">=") else point + margin
        return f"{number} {op} {choice(self.fact.is_calculated, self.dialect.literal(moved), exact)}"

    def _reaches(self, number: str, region: int | None) -> str:
        """Whether a number lies in this region or above. Even regions are points, and odd ones lie between."""
        if region is None:
            return TRUE
        if region % 2:
            return self.compared(number, ">", point_in(self.attribute, region - 1))
        return self.compared(number, ">=", point_in(self.attribute, region))

    def _stays_within(self, number: str, region: int | None) -> str:
        """Whether a number lies in this region or below."""
        if region is None:
            return TRUE
        if region % 2:
            return self.compared(number, "<", point_in(self.attribute, region + 1))
        return self.compared(number, "<=", point_in(self.attribute, region))

    def _symbol_in(self, regions: Regions) -> str:
        named, value = self.attribute.named, self.fact.value
        inside = [name for name, region in named.items() if has(regions, region)]
        outside = [name for name, region in named.items() if not has(regions, region)]
        takes_others = is_among(OTHER, self.attribute.admitted)
        says_outside = has(regions, OTHER) if takes_others else len(outside) < len(inside)
        return not_among(self.dialect, value, outside) if says_outside else among(self.dialect, value, inside)

    def value_in(self, regions: Regions, occurring: Regions | None = None) -> str:
        """Whether the value lies in these regions. It is NULL where the value is."""
        value = self.fact.value
        if self.fact.region is not None:
            return flag_of(has(regions, self.fact.region))
        if self.attribute.kind == "text":
            return self._symbol_in(regions)
        parts = []
        for first, last in stretches(regions, regions_in(self.attribute.admitted) if occurring is None else occurring):
            parts.append(both(self._reaches(value, first), self._stays_within(value, last)))
        truth = either(*parts)
        return {TRUE: f"{value} = {value}", FALSE: f"{value} <> {value}"}.get(truth, truth)

    def narrowed_to_any_of(self, regions: Regions) -> str:
        """For a fact that is narrowed, whether it may lie in one of these regions."""
        ends = self.fact.ends
        if ends is None:
            return either(*(may_be for region, may_be in self.fact.options.items() if has(regions, region)))
        parts = []
        # A range never ends in a region that holds no whole number, if it is that of a sum of whole numbers.
        for first, last in stretches(regions, self.everywhere & ~regions_of(self.attribute.empty)):
            high_enough, low_enough = self._reaches(ends.high, first), self._stays_within(ends.low, last)
            parts.append(both(or_else(high_enough, TRUE), or_else(low_enough, TRUE)))
        return either(*parts)

    def narrowed_within(self, regions: Regions) -> str:
        """For a fact that is narrowed: true if it must lie in these regions, false if it cannot, and else NULL."""
        others = (self.everywhere | 1 << NO_VALUE) & ~regions
        may_pass, may_fail = self.narrowed_to_any_of(regions), self.narrowed_to_any_of(others)
        return first_of((negation(may_fail), TRUE), (negation(may_pass), FALSE))
