"""Membership functions.

Besides its degrees, each gives its `extent`, outside which it is level or nearly so, and its `landmarks`,
between which it is smooth enough to be sampled evenly.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from induce.tables.table import Array

Span = tuple[float, float]


def _around(centre: float, unit: float, steps: tuple[float, ...]) -> list[float]:
    return [centre + side * step * unit for step in (0, *steps) for side in (-1, 1)]


@dataclass(frozen=True)
class Points:
    """Straight lines between points. The first and last degrees extend outward."""

    places: tuple[float, ...]
    heights: tuple[float, ...]

    def degree(self, x: Array) -> Array:
        degrees: Array = np.interp(x, self.places, self.heights)
        # The top of an upright edge belongs to the term: TRIAN 0 1 1 is wholly true at 1.
        for (place, height), (next_place, _) in pairwise(zip(self.places, self.heights, strict=True)):
            if place == next_place:
                np.maximum(degrees, height, out=degrees, where=x == place)
        return degrees

    def extent(self) -> Span:
        return self.places[0], self.places[-1]

    def landmarks(self) -> list[float]:
        return list(self.places)


@dataclass(frozen=True)
class Singleton:
    place: float

    def degree(self, x: Array) -> Array:
        return np.where(np.isnan(x), np.nan, x == self.place)

    def extent(self) -> Span:
        return self.place, self.place

    def landmarks(self) -> list[float]:
        return [self.place]


@dataclass(frozen=True)
class Gaussian:
    mean: float
    deviation: float

    def degree(self, x: Array) -> Array:
        return np.exp(-0.5 * ((x - self.mean) / self.deviation) ** 2)

    def extent(self) -> Span:
        return self.mean - 4 * self.deviation, self.mean + 4 * self.deviation

    def landmarks(self) -> list[float]:
        return _around(self.mean, self.deviation, (1, 2, 4, 8))


@dataclass(frozen=True)
class Bell:
    centre: float
    width: float
    slope: float

    def degree(self, x: Array) -> Array:
        degrees: Array = 1 / (1 + np.abs((x - self.centre) / self.width) ** (2 * self.slope))
        return degrees

    def extent(self) -> Span:
        # Here the degree has fallen to a thousandth, unless the slope is so slight that it hardly falls.
        reach = self.width * 999 ** min(1 / (2 * self.slope), 2)
        return self.centre - reach, self.centre + reach

    def landmarks(self) -> list[float]:
        return _around(self.centre, self.width, (0.75, 1, 1.5, 3, 10, 50, 300))


@dataclass(frozen=True)
class Sigmoid:
    centre: float
    slope: float

    def degree(self, x: Array) -> Array:
        degrees: Array = 1 / (1 + np.exp(-self.slope * (x - self.centre)))
        return degrees

    def extent(self) -> Span:
        return self.centre - 9 / abs(self.slope), self.centre + 9 / abs(self.slope)

    def landmarks(self) -> list[float]:
        return _around(self.centre, 1 / self.slope, (3, 9, 27))


@dataclass(frozen=True)
class Curve:
    """Two parabolas that meet halfway from the foot to the top: an S if the foot comes first, or else a Z."""

    foot: float
    top: float

    def degree(self, x: Array) -> Array:
        share = np.clip((x - self.foot) / (self.top - self.foot), 0, 1)
        return np.where(share <= 0.5, 2 * share**2, 1 - 2 * (1 - share) ** 2)

    def extent(self) -> Span:
        return min(self.foot, self.top), max(self.foot, self.top)

    def landmarks(self) -> list[float]:
        return [self.foot, (self.foot + self.top) / 2, self.top]


Shape = Points | Singleton | Gaussian | Bell | Sigmoid | Curve
