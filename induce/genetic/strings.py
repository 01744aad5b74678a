"""Chromosomes in which each place has a meaning of its own, so that a child can take any place from either parent."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from induce.errors import InduceError, option
from induce.limits import Limit, check_limits, whole
from induce.tables.table import Array

CROSSOVERS = ("uniform", "one-point", "two-point")
LIMITS: dict[str, Limit] = {"bits": whole(1), "crossover": CROSSOVERS, "crossover_point": whole(1)}

Score = Callable[[Array], Array]
"""Gives the fitness of each row of a population."""


def random_bits(rows: int, length: int, rng: Generator) -> Array:
    return np.unpackbits(rng.integers(256, size=(rows, (length + 7) // 8), dtype=np.uint8), axis=1, count=length)


class Strings:
    usual_crossover = "uniform"

    def __init__(self, length: int, score: Score, crossover: str | None = None, point: int | None = None) -> None:
        """`point` is how many places a one-point crossover takes from the mother. None draws it for each pair."""
        check_limits(LIMITS, bits=length, crossover=crossover, crossover_point=point)
        self.length, self.score, self.point = length, score, point
        self.crossover = crossover or ("one-point" if point else self.usual_crossover)
        if self.point is not None and self.crossover != "one-point":
            raise InduceError(f"{option('crossover_point')} goes only with {option('crossover', 'one-point')}")
        if self.point is not None and not 0 < self.point < self.length:
            raise InduceError(f"{option('crossover_point')} must fall inside the {length:,} places of a chromosome")

    def fitness(self, population: Array) -> Array:
        return self.score(population)

    def from_father(self, pairs: int, rng: Generator) -> Array:
        """For each pair, the places that the child takes from its father."""
        if self.crossover == "uniform" or self.length < 2:
            return random_bits(pairs, self.length, rng)
        cuts = rng.integers(1, self.length, (pairs, 1)) if self.point is None else np.full((pairs, 1), self.point)
        places = np.arange(self.length)
        mask: Array = places >= cuts
        if self.crossover == "two-point" and self.length > 2:
            others = rng.integers(1, self.length - 1, (pairs, 1))
            mask ^= places >= others + (others >= cuts)
        return mask

    def figure(self, fitness: float) -> str:
        return f"fitness {fitness:.10g}"
