"""Chromosomes of real numbers, each of which stays within a range of its own."""

import re
from collections import deque
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.random import Generator

from induce.errors import InduceError, option
from induce.genetic.engine import Plan
from induce.genetic.strings import Score, Strings
from induce.tables.table import Array
from induce.words import quoted

MAX_NUMBERS = 100_000
LARGEST = 1e300
"""Sums of a few numbers of this size are still finite."""

_BLENDED = 0.3
"""The share of children that are blended. Swapping suits numbers that act alone, and blending those that interact."""
_PUSH = 2.0
"""The most that a blend is pushed, in differences between two parents. Blending alone would shrink the population."""
_MEMORY = 6
"""The generations over which the population's travel is measured. Over fewer, it would be mostly noise."""
_LEAPS = 0.5
"""The share of mutations that are long enough to reach another hill. The rest may be of any length."""
_LONGEST_STEP, _SHORTEST_LEAP, _SHORTEST_STEP = 0.5, 0.01, 1e-6
"""As shares of the range. Between these, every order of magnitude is equally likely, so no scale need be known."""

_NUMBER = r"[-+]?(?:[0-9]+(?:\.[0-9]+)?|\.[0-9]+)(?:e[-+]?[0-9]+)?"
_RANGE = re.compile(rf"\s*({_NUMBER})\s*\.\.(?!\.)\s*({_NUMBER})\s*(?:x\s*([1-9][0-9]{{0,8}})\s*)?", re.IGNORECASE)

Ranges = Sequence[tuple[float, float]]


def parse_ranges(text: str) -> Ranges:
    """Reads `0..1,-5..5x3`, in which x3 stands for three numbers with the same range."""
    ranges: list[tuple[float, float]] = []
    for part in text.split(","):
        if not (found := _RANGE.fullmatch(part)):
            raise InduceError(f"{quoted(part)} is not a range such as -5..5 or 0..0.5, or -5..5x20 for twenty alike")
        if len(ranges) + (times := int(found[3] or 1)) > MAX_NUMBERS:
            raise InduceError(f"a chromosome may have up to {MAX_NUMBERS:,} numbers")
        ranges += [(float(found[1]), float(found[2]))] * times
    return ranges


def _ends(ranges: Ranges) -> Array:
    """The low ends, and then the high ones."""
    try:
        ends = np.array(ranges, float)
    except (TypeError, ValueError, OverflowError):
        ends = np.empty(0)
    if ends.shape[1:] != (2,) or not 0 < len(ends) <= MAX_NUMBERS:
        raise InduceError(f"{option('real')} takes a pair (low, high) for each of up to {MAX_NUMBERS:,} numbers")
    for low, high in ends.tolist():
        if not -LARGEST <= low <= high <= LARGEST:
            rule = f"a range runs from low to high, within {LARGEST:g} of 0"
            raise InduceError(f"{option('real')} has the range {low:g}..{high:g}, but {rule}")
    return ends.T


class RealStrings(Strings):
    # Many children are wild tries, which only a large tournament weeds out.
    # Tiny gains can go on for ever, so patience alone would not end the search.
    usual_plan = Plan(generations=1000, patience=100, tournament_size=16)

    def __init__(self, ranges: Ranges | str, score: Score, crossover: str | None, point: int | None) -> None:
        self.low, self.high = _ends(parse_ranges(ranges) if isinstance(ranges, str) else ranges)
        super().__init__(len(self.low), score, crossover, point)
        self._places: deque[Array] = deque(maxlen=_MEMORY)

    def founders(self, size: int, rng: Generator) -> Iterator[Array]:
        self._places.clear()
        yield rng.uniform(self.low, self.high, (size, self.length))

    def cross(self, mothers: Array, fathers: Array, rng: Generator) -> Array:
        """A child takes each number from one of its parents, or else is a blend of them.

        A blend lies on the line between the two. It is then pushed by the difference between two other parents, as in
        differential evolution, and by the way that the population has lately travelled. Both point along any valley.
        """
        pairs = len(mothers)
        along, push, onward, coin = rng.random((4, pairs, 1))
        self._places.append(mothers.mean(0))
        travel = self._places[-1] - self._places[0]
        differences = mothers[rng.permutation(pairs)] - fathers[rng.permutation(pairs)]
        blends = mothers + along * (fathers - mothers) + _PUSH * push * (differences + onward * travel)
        swaps = np.where(self.from_father(pairs, rng), fathers, mothers)
        return np.where(coin < _BLENDED, blends.clip(self.low, self.high), swaps)

    def mutate(self, population: Array, rows: Array, places: Array, rng: Generator) -> None:
        low, high = self.low[places], self.high[places]
        coin, size, way = rng.random((3, len(rows)))
        shortest = np.where(coin < _LEAPS, _SHORTEST_LEAP, _SHORTEST_STEP)
        steps = np.copysign(_LONGEST_STEP * (shortest / _LONGEST_STEP) ** size, way - 0.5) * (high - low)
        population[rows, places] = (population[rows, places] + steps).clip(low, high)

    def spell(self, chromosome: Array) -> str:
        return " ".join(f"{number:9.4g}" for number in chromosome.tolist())
