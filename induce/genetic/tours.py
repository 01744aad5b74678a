"""The travelling salesman as a problem for the engine. A chromosome is an order of the cities."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from induce.errors import missing_extra
from induce.genetic.cities import Cities, Route
from induce.genetic.edge_assembly import PLAIN_UP_TO, EdgeAssembly, can_compile
from induce.genetic.edge_recombination import recombine
from induce.genetic.engine import Plan
from induce.limits import check_limits
from induce.tables.table import Array

PLANS = {
    "eax": Plan(population=100, selection="ring", crossover_rate=1, mutation_rate=0, patience=5),
    "erx": Plan(population=200, patience=100),
}
_CITIES_A_BATCH = 10_000


class Tours:
    """An open path is searched as a closed tour through one more city, which is no distance from any other."""

    def __init__(self, cities: Cities, closed: bool = True, start: int | None = None, crossover: str = "eax") -> None:
        check_limits({"crossover": PLANS}, crossover=crossover)
        self.cities, self.closed, self.start, self.usual_plan = cities, closed, start, PLANS[crossover]
        self.notices: list[str] = []
        self.directed = not np.array_equal(cities.costs, cities.costs.T)
        self._costs = cities.costs if closed else np.pad(cities.costs, (0, 1))
        self.length = len(self._costs)
        usable = np.isfinite(self._costs)
        extremes = self._costs.max(where=usable, initial=0), self._costs.min(where=usable, initial=0)
        # More than any two tours can differ by.
        forbidding = self.length * float(extremes[0] - extremes[1]) + 1
        if not usable.all():
            self._costs = np.where(usable, self._costs, forbidding)
        self._bribe = 0.0
        if start is not None and not closed:
            self._bribe = 2 * forbidding
            self._costs[-1, start] = -self._bribe
            self._costs[start, -1] = 0 if self.directed else -self._bribe
        self._assembly = None
        if crossover == "eax":
            many = len(cities.names) > PLAIN_UP_TO
            if many and not can_compile():
                self.notices.append(str(missing_extra("searching this many cities at full speed", "tsp")))
            self._assembly = EdgeAssembly(self._costs, self.directed, compiled=many and can_compile())

    def founders(self, size: int, rng: Generator) -> Iterator[Array]:
        batch = max(1, _CITIES_A_BATCH // self.length)
        for made in range(0, size, batch):
            in_order = np.tile(np.arange(self.length, dtype=np.int32), (min(batch, size - made), 1))
            tours = rng.permuted(in_order, axis=1)
            yield self._assembly.shortened(tours) if self._assembly else tours

    def fitness(self, population: Array) -> Array:
        lengths: Array = self._costs[population, np.roll(population, -1, 1)].sum(1) + self._bribe
        return -lengths

    def cross(self, mothers: Array, fathers: Array, rng: Generator) -> Array:
        if self._assembly:
            return self._assembly.cross(mothers, fathers, rng)
        return recombine(mothers, fathers, self.directed, rng)

    def mutate(self, population: Array, rows: Array, places: Array, rng: Generator) -> None:
        """Swap cities with their neighbours: one swap at a time, because two may touch."""
        for row, place in zip(rows.tolist(), places.tolist(), strict=True):
            tour = population[row]
            tour[place - 1], tour[place] = tour[place], tour[place - 1]

    def route(self, chromosome: Array) -> Route:
        return Route(self.cities, self._order(chromosome), self.closed)

    def _order(self, chromosome: Array) -> Array:
        """The cities in the order of travel. A tour has one spelling, wherever its chromosome happens to begin."""
        first = (self.start or 0) if self.closed else self.length - 1
        rest = np.roll(chromosome, -int((chromosome == first).argmax()))[1:]
        if not self.directed and rest[0] != self.start and (rest[-1] == self.start or rest[-1] < rest[0]):
            rest = rest[::-1]
        if self.closed:
            return np.concatenate([[first], rest])
        # A search cut very short may not yet have found the cheap way to the start.
        return rest if self.start is None else np.roll(rest, -int((rest == self.start).argmax()))

    def figure(self, fitness: float) -> str:
        return f"length {0 - fitness:.10g}"

    def spell(self, chromosome: Array) -> str:
        names = [*self.cities.names, "|"]
        return " ".join(str(names[city]) for city in chromosome)
