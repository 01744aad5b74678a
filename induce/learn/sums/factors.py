"""The factors that each column offers, and the small changes that one in use may try."""

from collections.abc import Iterator
from functools import cache, cached_property

import numpy as np

from induce.kb.entries import Condition, Op, Range
from induce.learn.sums import tuning
from induce.learn.sums.terms import Factor, Rows, hinge, step
from induce.learn.thresholds import either_side
from induce.tables.table import BLANK, Array, Column
from induce.values import Kind, roundest_between


def roundest(low: float, high: float, kind: Kind = Kind.NUMBER) -> float:
    return 0.0 if low <= 0 <= high else roundest_between(low, high, kind)


def round_ends(numbers: Array, kind: Kind = Kind.NUMBER) -> Range:
    """Ends that take in every number, round so that they give away no case. Positive numbers stay so, for `ln`."""
    low, high = float(np.nanmin(numbers)), float(np.nanmax(numbers))
    slack = (high - low) * tuning.CLIP_SLACK
    lowest = max(low - slack, low / 2) if low > 0 else low - slack
    return Range(roundest(lowest, low, kind), roundest(high, high + slack, kind), kind=kind)


def _start_of_dates(dates: Array) -> float:
    """The start of the first year or month, unless that is long before the dates, as against their span."""
    first = np.array(np.floor(dates.min()), np.int64).astype("datetime64[s]")
    starts = (float(first.astype(f"datetime64[{unit}]").astype(first.dtype).astype(np.int64)) for unit in "YM")
    return next((it for it in starts if dates.min() - it < np.ptp(dates) / 2), round_ends(dates, Kind.DATE).low)


class Thresholds:
    """The steps and slopes of a column of numbers, dates or times."""

    def __init__(self, column: Column, weights: Array, slopes: bool, positive: bool) -> None:
        """`positive` is whether every number is, in the whole table."""
        known = ~column.blanks()
        self.column, self.positive = column, positive
        self.values, places = np.unique(column.data[known], return_inverse=True)
        sizes = np.bincount(places, weights[known])
        if len(sizes) > 1:
            # A column that is mostly 0 still needs thresholds among its other values.
            sizes = np.minimum(sizes, np.sort(sizes)[:-1].sum() * tuning.COMMONEST_VALUE)
        self.below = sizes.cumsum()[:-1] / sizes.sum()
        """The share of the rows below each gap between two values."""
        sloped = slopes and column.kind in (Kind.NUMBER, Kind.DATE) and len(self.values) > 2
        self.sloped = sloped and np.abs(self.values).max() < tuning.LARGEST_SLOPED
        self.in_gap: dict[int, Condition] = {}
        self.near = cache(self._near)
        spacings = np.gradient(tuning.GRID) * tuning.GRID_SLACK
        self.grid = dict.fromkeys(map(self.near, tuning.GRID, spacings) if len(self.values) > 1 else ())
        self.bounds = {test.bound for test in self.grid}

    def _gap(self, test: Condition) -> int:
        return int(self.values.searchsorted(test.bound, "right" if test.op in (Op.GT, Op.LE) else "left")) - 1

    def _near(self, share: float, slack: float) -> Condition:
        """The test for being above the roundest number that has about this share of the rows below it."""
        first, end = self.below.searchsorted([share - slack, share + slack])
        if first == end:
            first = np.abs(self.below - share).argmin()
            end = first + 1
        _, above = either_side(self.column, float(self.values[first]), float(self.values[end]))
        return self.in_gap.setdefault(self._gap(above), above._replace(unit=self.column.unit))

    def factors(self) -> Iterator[Factor]:
        for test in self.grid:
            yield from (step(test), step(test).mirrored())
        if self.sloped:
            yield from (hinge(test, direction) for direction in (1, -1) for test in self.grid)
            low, high = self.values[0], self.values[-1]
            if 0 < tuning.WIDE_RATIO * low < high and self.positive and self.column.kind is Kind.NUMBER:
                yield Factor(self.column.name, None, 0.0, logarithm=True)
            yield self.line

    @cached_property
    def line(self) -> Factor:
        """The slope over the whole column."""
        low, high = self.values[0], self.values[-1]
        if self.column.kind is Kind.DATE:
            return Factor(self.column.name, None, _start_of_dates(self.values), kind=Kind.DATE)
        far = min(abs(low), abs(high)) > tuning.FAR_FROM_ZERO * (high - low)
        return Factor(self.column.name, None, round_ends(self.values).low if far else 0.0)

    def fee(self, factor: Factor) -> float:
        if factor.test is None or len(self.values) == 2:
            return tuning.PLAIN_FACTOR
        return 1 + tuning.FINE_THRESHOLD * (factor.test.bound not in self.bounds)

    def nudged(self, factor: Factor) -> Iterator[Factor]:
        if factor.test is None or not factor.test.compares:
            return
        share = self.below[min(max(self._gap(factor.test), 0), len(self.below) - 1)]
        for nudge in tuning.NUDGES[:-1] if factor.sloped else tuning.NUDGES:
            for test in (self.near(share + side * nudge, nudge / 2) for side in (-1, 1)):
                if factor.sloped:
                    yield hinge(test, factor.direction)
                else:
                    yield step(test) if factor.direction > 0 else step(test).mirrored()


class Groups:
    """The groups of a column of symbols: each value, and each cut of the values in order of their mean target."""

    def __init__(self, column: Column, rows: Rows, least_rows: float) -> None:
        self.column = column
        self.sizes = self._totals(rows.weights)
        commonest = np.argsort(-self.sizes, kind="stable")[: tuning.GROUPED_VALUES]
        self.named = commonest[self.sizes[commonest] > 0]
        excess = self._totals(rows.weights * (rows.target - rows.mean(rows.target)))
        self.named = self.named[np.argsort((excess / (self.sizes + least_rows))[self.named], kind="stable")]

    def _totals(self, amounts: Array) -> Array:
        return np.bincount(self.column.data - BLANK, amounts, len(self.column.values) + 1)[1:]

    def _group(self, codes: "Array | list[int]", op: Op = Op.IS) -> Factor:
        return step(Condition(self.column.name, op, tuple(self.column.values[code] for code in sorted(codes))))

    def factors(self) -> Iterator[Factor]:
        if len(self.named) <= 2:
            yield from (self._group([code]) for code in self.named)
            return
        cuts = range(1, len(self.named))
        groups = [[code] for code in self.named] + [min(self.named[:at], self.named[at:], key=len) for at in cuts]
        yield from (self._group(codes, op) for codes in groups for op in (Op.IS, Op.IS_NOT))

    def fee(self, factor: Factor) -> float:
        assert factor.test
        if len(self.named) <= 2:
            return tuning.PLAIN_FACTOR
        return 1 + tuning.GROUPED_VALUE * (len(self.named) - 2) * (len(factor.test.values) > 1)

    def regrouped(self, factor: Factor, pull: Array) -> Iterator[Factor]:
        """`pull` is how much each row would gain from a larger factor."""
        assert factor.test
        if len(self.named) <= 3 or not factor.test.values:
            return
        listed = {self.column.values.index(value) for value in factor.test.values}
        inside = np.isin(self.named, list(listed)) == (factor.test.op is Op.IS)
        gains = self._totals(pull)[self.named] / np.sqrt(self.sizes[self.named]) * np.where(inside, -1, 1)
        for code in self.named[np.argsort(-gains, kind="stable")[: tuning.REGROUPINGS]]:
            if codes := listed ^ {int(code)}:
                yield self._group(list(codes), factor.test.op)


def blank_factors(column: Column) -> list[Factor]:
    blank = step(Condition(column.name, Op.UNKNOWN))
    return [blank, blank.mirrored()] if column.blanks().any() else []
