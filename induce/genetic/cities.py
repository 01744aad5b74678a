"""A travelling-salesman problem as it was read: names, the cost of every leg, and places to draw."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from induce.errors import InduceError, option
from induce.tables.table import Array
from induce.words import Matcher, listing, quoted, suggestion

MAX_CITIES = 10_000
_MAX_COST = 1e15
_EARTH_KM = 6371.0088

Metric = Callable[[Array, Array], Array]
"""From one point, the distances to many."""


class Cities(NamedTuple):
    source: str
    names: Sequence[str | int]
    costs: Array
    """From the row's city to the column's; infinite where there is no way."""
    places: Array | None = None
    """Across and up, for drawing."""
    unit: str = ""
    notices: Sequence[str] = ()

    def legs(self, tour: Array, closed: bool) -> Array:
        legs: Array = self.costs[tour, np.roll(tour, -1)]
        return legs if closed else legs[:-1]

    def length(self, tour: Array, closed: bool = True) -> float:
        # Fifteen digits drop the dust that binary fractions leave in a sum of decimals.
        return float(f"{math.fsum(self.legs(tour, closed)):.15g}")

    def called(self, text: str) -> int:
        names = list(map(str, self.names))
        if (name := Matcher(names).find(text)) is None:
            cause = f"no city is called {quoted(text)}; {suggestion(text, names)}"
            raise InduceError(f"{option('start')}: {cause}", self.source)
        return names.index(name)


class Route(NamedTuple):
    cities: Cities
    order: Array
    closed: bool

    @property
    def names(self) -> list[str | int]:
        return [self.cities.names[city] for city in self.order]

    @property
    def length(self) -> float:
        return self.cities.length(self.order, self.closed)

    @property
    def headline(self) -> str:
        kind = "Closed tour" if self.closed else "Open path"
        return f"{kind} of {len(self.order):,} cities, length {self.length:.10g}{self.cities.unit}"

    @property
    def obstacle(self) -> str | None:
        """Why the route cannot be travelled, if it cannot."""
        names, gaps = self.names, np.flatnonzero(np.isinf(self.cities.legs(self.order, self.closed)))
        if not len(gaps):
            return None
        legs = listing(f"from {names[at]} to {names[(at + 1) % len(names)]}" for at in gaps)
        return f"found no route that keeps to the legs with a cost; the best needs to go {legs}"


def check_count(cities: int, source: str) -> None:
    if not 2 <= cities <= MAX_CITIES:
        raise InduceError(f"a tour takes from 2 to {MAX_CITIES:,} cities, and this has {cities:,}", source)


def check_sizes(numbers: Array, source: str) -> None:
    if (np.abs(numbers) > _MAX_COST).any():
        raise InduceError("holds a number over the limit of 1e15 for a cost or a coordinate", source)


def distances(points: Array, metric: Metric) -> Array:
    costs = np.zeros((len(points), len(points)))
    for city, point in enumerate(points):
        costs[city, :city] = costs[:city, city] = metric(point, points[:city])
    return costs


def straight(point: Array, others: Array) -> Array:
    lengths: Array = np.sqrt(((others - point) ** 2).sum(1))
    return lengths


def great_circle(point: Array, others: Array) -> Array:
    """Kilometres between points of latitude and longitude, by the haversine formula."""
    point, others = np.radians(point), np.radians(others)
    halves = np.sin((others - point) / 2) ** 2
    haversine = halves[:, 0] + np.cos(point[0]) * np.cos(others[:, 0]) * halves[:, 1]
    lengths: Array = 2 * _EARTH_KM * np.arcsin(np.sqrt(haversine.clip(0, 1)))
    return lengths
