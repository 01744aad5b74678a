"""A Hopfield memory of named patterns, and what it recalls, in the terms of the user's files."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from induce.neural.hopfield import CAPACITY, match, recall, unstable, weights_for
from induce.neural.patterns import Patterns
from induce.tables.sheet import Sheet
from induce.tables.writing import coded
from induce.values import spell
from induce.words import count, listing, quoted


class Memory:
    def __init__(self, stored: Patterns, rule: str) -> None:
        self.stored, self.rule = stored, rule
        self.weights = weights_for(stored.states, rule)
        width, places = stored.width or 1, range(stored.states.shape[1])
        self.units = list(stored.columns) or [f"r{at // width + 1}c{at % width + 1}" for at in places]

    def doubts(self) -> Iterator[str]:
        stored, units = self.stored, len(self.units)
        mend = "; --rule pseudo-inverse holds more patterns, and similar ones" if self.rule == "hebb" else ""
        if (patterns := len(stored.names)) > (capacity := max(1, int(CAPACITY[self.rule] * units))):
            yield f"{patterns:,} patterns are past the capacity of {units:,} units, which is about {capacity:,}{mend}"
        if lost := [quoted(stored.names[at]) for at in np.flatnonzero(unstable(self.weights, stored.states))]:
            yield f"the other patterns make {listing(lost)} unstable, and so impossible to recall{mend}"
        first: dict[bytes, str] = {}
        for name, state in zip(stored.names, stored.states, strict=True):
            if (twin := first.setdefault(state.tobytes(), name)) != name:
                yield f"{quoted(name)} has the same units on as {quoted(twin)}, and will be recalled by that name"

    def weight_table(self) -> tuple[list[str], list[pl.Series]]:
        """Headings, and the columns under them."""
        shown = self.weights.astype(int) if self.rule == "hebb" else self.weights.round(6) + 0.0
        return ["unit", *self.units], [pl.Series(self.units), *map(pl.Series, shown)]


class Recollection:
    """The state to which each probe settles, and the stored pattern that is most like it."""

    def __init__(self, memory: Memory, probes: Patterns, seed: int) -> None:
        self.memory, self.probes = memory, probes
        self.states = recall(memory.weights, probes.states, seed)
        self.found = match(self.states, memory.stored.states)

    def sheet(self) -> Sheet:
        """The states, written as the stored patterns were."""
        probes, headings = self.probes, self.memory.units
        levels = [spell(level) for level in self.memory.stored.levels]
        columns = [coded(str(at), levels, (unit > 0).astype(int)) for at, unit in enumerate(self.states.T)]
        if any(probes.names):
            headings = [probes.name_column, *headings]
            columns.insert(0, pl.Series("name", [name or None for name in probes.names]))
        return Sheet(probes.source, pl.DataFrame(columns), np.array(probes.lines), headings)

    def results(self) -> list[pl.Series]:
        names, found = self.memory.stored.names, self.found
        return [
            coded("predicted", names, np.where(found.differences == 0, found.nearest, -1)),
            coded("nearest", names, found.nearest),
            pl.Series("differences", found.differences),
        ]

    def verdict(self, at: int) -> str:
        names, found = self.memory.stored.names, self.found
        probe = f"probe {at + 1}" + (f" ({self.probes.names[at]})" if self.probes.names[at] else "")
        nearest = names[found.nearest[at]]
        if not found.differences[at]:
            return f"{probe}: recalled {nearest}"
        if found.inverse_of[at] >= 0:
            return f"{probe}: no stored pattern, but the inverse of {names[found.inverse_of[at]]}"
        return f"{probe}: no stored pattern; {count(int(found.differences[at]), 'unit')} away from {nearest}"

    def doubts(self) -> list[str]:
        missed = np.count_nonzero(self.found.differences)
        mend = "; if the patterns are alike, try --rule pseudo-inverse" if self.memory.rule == "hebb" else ""
        return [f"{missed:,} of {count(len(self.states), 'probe')} reached no stored pattern{mend}"] if missed else []
