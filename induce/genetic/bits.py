"""Chromosomes of bits, and their crossovers."""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.random import Generator

from induce.errors import InduceError, option
from induce.genetic.engine import Plan
from induce.limits import Limit, check_limits, whole
from induce.tables.table import Array

CROSSOVERS = ("uniform", "one-point", "two-point")
LIMITS: dict[str, Limit] = {"bits": whole(1), "crossover": CROSSOVERS, "crossover_point": whole(1)}


def random_bits(rows: int, length: int, rng: Generator) -> Array:
    return np.unpackbits(rng.integers(256, size=(rows, (length + 7) // 8), dtype=np.uint8), axis=1, count=length)


def bit_text(chromosome: Array) -> str:
    return bytes(chromosome + ord("0")).decode()


class BitStrings:
    usual_plan = Plan()
    usual_crossover = "uniform"

    def __init__(
        self, length: int, score: Callable[[Array], Array], crossover: str | None = None, point: int | None = None
    ) -> None:
        """`point` is how many bits a one-point crossover takes from the mother. None draws it for each pair."""
        check_limits(LIMITS, bits=length, crossover=crossover, crossover_point=point)
        self.length, self.score, self.point = length, score, point
        self.crossover = crossover or ("one-point" if point else self.usual_crossover)
        if self.point is not None and self.crossover != "one-point":
            raise InduceError(f"{option('crossover_point')} goes only with {option('crossover', 'one-point')}")
        if self.point is not None and not 0 < self.point < self.length:
            raise InduceError(f"{option('crossover_point')} must fall inside the {length:,} bits of a chromosome")

    def founders(self, size: int, rng: Generator) -> Iterator[Array]:
        yield random_bits(size, self.length, rng)

    def fitness(self, population: Array) -> Array:
        return self.score(population)

    def _from_father(self, pairs: int, rng: Generator) -> Array:
        if self.crossover == "uniform" or self.length < 2:
            return random_bits(pairs, self.length, rng)
        cuts = rng.integers(1, self.length, (pairs, 1)) if self.point is None else np.full((pairs, 1), self.point)
        places = np.arange(self.length)
        mask: Array = places >= cuts
        if self.crossover == "two-point" and self.length > 2:
            others = rng.integers(1, self.length - 1, (pairs, 1))
            mask ^= places >= others + (others >= cuts)
        return mask

    def cross(self, mothers: Array, fathers: Array, rng: Generator) -> Array:
        children: Array = mothers ^ ((mothers ^ fathers) & self._from_father(len(mothers), rng))
        return children

    def mutate(self, population: Array, rows: Array, places: Array) -> None:
        population[rows, places] ^= 1

    def spell(self, chromosome: Array) -> str:
        return bit_text(chromosome)

    def figure(self, fitness: float) -> str:
        return f"fitness {fitness:.10g}"
