"""Chromosomes of bits."""

from collections.abc import Iterator

from numpy.random import Generator

from induce.genetic.engine import Plan
from induce.genetic.strings import Strings, random_bits
from induce.tables.table import Array


def bit_text(chromosome: Array) -> str:
    return bytes(chromosome + ord("0")).decode()


class BitStrings(Strings):
    usual_plan = Plan()

    def founders(self, size: int, rng: Generator) -> Iterator[Array]:
        yield random_bits(size, self.length, rng)

    def cross(self, mothers: Array, fathers: Array, rng: Generator) -> Array:
        children: Array = mothers ^ ((mothers ^ fathers) & self.from_father(len(mothers), rng))
        return children

    def mutate(self, population: Array, rows: Array, places: Array, rng: Generator) -> None:
        population[rows, places] ^= 1

    def spell(self, chromosome: Array) -> str:
        return bit_text(chromosome)
