"""The fewest attributes that keep cross-validated accuracy. A chromosome has a bit for each attribute.

The search scores subsets on a few rows. Its best subset of each size then goes to a trial on more rows and on other
folds, which has the last word.
"""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from induce.errors import InduceError
from induce.genetic.bits import BitStrings
from induce.genetic.engine import FOLDS, TOLERANCE, Plan
from induce.genetic.judging import Judge, Subset
from induce.learn.building import build_model, exact_or_pruned
from induce.learn.settings import Progress, Settings, unwatched
from induce.limits import check_limits
from induce.tables.table import Array, Table

SEARCH_ROWS = 600
TRIAL_ROWS = 10_000
_SEARCH_FOLDS = 4
_PRICE_OF_AN_ATTRIBUTE = 0.003
"""In accuracy. It only steers the search; the tolerance decides the trial."""
_STEADY_ROWS, _MOST_DEALS = 1000, 4
"""To lessen the luck of the deal, a small table is dealt into folds again until so many rows were tested."""
_RANKING_EFFORT = 0.02


class Choice(NamedTuple):
    keep: list[str]
    ignore: list[str]
    accuracy: float | None = None
    accuracy_of_all: float | None = None
    """Both are None if the choice was never put to the trial."""


def _some_rows(table: Table, most: int, seed: int) -> Table:
    return table.take(np.sort(np.random.default_rng(seed).permutation(len(table))[:most]))


def _subset(bits: Array) -> Subset:
    return tuple(np.flatnonzero(bits).tolist())


class AttributeSets(BitStrings):
    usual_plan = Plan(population=16, generations=20, patience=4, tournament_size=2)

    def __init__(
        self, table: Table, tolerance: float, folds: int | None, seed: int, crossover: str | None, point: int | None
    ) -> None:
        """`tolerance` is the percentage points of accuracy that may be lost."""
        check_limits({"tolerance": TOLERANCE, "folds": FOLDS}, tolerance=tolerance, folds=folds)
        self._tolerance, self._all_names = tolerance / 100, [column.name for column in table.attributes]
        self.class_name = table.classes.name
        usable = [column for column in table.attributes if not column.set_aside]
        if not usable or len(table) < 2:
            raise InduceError("choosing needs two rows, and an attribute that is not an identifier", table.source)
        super().__init__(len(usable), self._worth, crossover, point)
        table = replace(table, attributes=usable)
        self.names = [column.name for column in usable]
        self.folds = folds or min(5, len(table))
        exact, tried = exact_or_pruned(table, Settings())[0], _some_rows(table, TRIAL_ROWS, seed)
        searched, deals = _some_rows(table, SEARCH_ROWS, seed), min(_MOST_DEALS, math.ceil(_STEADY_ROWS / len(tried)))
        self._quick = Judge(searched, min(_SEARCH_FOLDS, len(table)), range(seed, seed + 1), not exact)
        self._trial = Judge(tried, self.folds, range(seed + 1, seed + 1 + deals), not exact)
        self._ranking = self._by_use(tried, Settings(exact=exact, effort=_RANKING_EFFORT, seed=seed, risk=False))

    def _by_use(self, table: Table, settings: Settings) -> list[int]:
        """The attributes that a tree over all of them tests, the one that most rows meet first."""
        uses: Counter[str] = Counter()
        for rule in build_model(table, settings).kb.rules:
            rows = rule.evidence.decided if rule.evidence else 1
            uses.update(dict.fromkeys((test.attribute for test in rule.conditions), rows))
        return [self.names.index(name) for name, _ in uses.most_common()]

    def _worth(self, population: Array) -> Array:
        return np.array([self._quick(_subset(bits)) - _PRICE_OF_AN_ATTRIBUTE * int(bits.sum()) for bits in population])

    def founders(self, size: int, rng: Generator) -> Iterator[Array]:
        """Half start from the attributes that a tree relies on most, and half from chance."""
        lengths = np.unique(np.geomspace(1, max(1, len(self._ranking)), size // 2).round().astype(int))
        for number in range(size):
            bits = np.zeros((1, self.length), np.uint8)
            if number < len(lengths):
                bits[0, self._ranking[: lengths[number]]] = 1
            else:
                bits[0] = rng.random(self.length) < min(0.5, (len(self._ranking) + 2) / self.length)
            yield bits

    def figure(self, fitness: float) -> str:
        return f"fitness {fitness:.4f}"

    def _choice(self, subset: Subset, *accuracies: float) -> Choice:
        keep = [self.names[at] for at in subset]
        return Choice(keep, [name for name in self._all_names if name not in keep], *accuracies)

    def untried(self, bits: Array) -> Choice:
        return self._choice(_subset(bits))

    def _shortlist(self) -> list[Subset]:
        """From the smallest up, each subset that the search scored above all those before it."""
        scores = self._quick.accuracies
        listed: list[Subset] = []
        for subset in sorted(scores, key=lambda subset: (len(subset), -scores[subset])):
            if not listed or scores[subset] > scores[listed[-1]]:
                listed.append(subset)
        return sorted([(), *listed, tuple(sorted(self._ranking))], key=len)

    def choose(self, progress: Progress = unwatched) -> Choice:
        """The smallest listed subset within the tolerance of the best one, less any that it can spare."""
        everything = tuple(range(self.length))
        listed = [*self._shortlist(), everything]
        # Idle attributes mislead these trees more than those of `build`, so all of them would be too low a bar.
        needed = max(map(self._trial, listed)) - self._tolerance - 1e-12
        kept = next(subset for subset in listed if self._trial(subset) >= needed)
        least_used_first = [at for at in kept if at not in self._ranking]
        least_used_first += [at for at in reversed(self._ranking) if at in kept]
        for done, spare in enumerate(least_used_first):
            progress(done / len(least_used_first))
            if self._trial(without := tuple(at for at in kept if at != spare)) >= needed:
                kept = without
        return self._choice(kept, self._trial(kept), self._trial(everything))
