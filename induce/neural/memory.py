"""A Hopfield memory of named patterns, and what it recalls, in the terms of the user's files."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from induce.errors import option
from induce.neural.hopfield import CAPACITY, match, recall, unstable, weights_for
from induce.neural.patterns import Patterns
from induce.notices import Notice
from induce.tables.sheet import Sheet
from induce.tables.writing import coded
from induce.values import spell
from induce.words import count, listing, quoted

_STRONGER_RULE = option("rule", "pseudo-inverse")


class Memory:
    def __init__(self, stored: Patterns, rule: str) -> None:
        self.stored, self.rule = stored, rule
        self.weights = weights_for(stored.states, rule)
        width, places = stored.width or 1, range(stored.states.shape[1])
        self.units = list(stored.columns) or [f"r{at // width + 1}c{at % width + 1}" for at in places]

    def doubts(self) -> Iterator[Notice]:
        stored, units = self.stored, len(self.units)
        mend = f"; {_STRONGER_RULE} holds more patterns, and similar ones" if self.rule == "hebb" else ""
        if (patterns := len(stored.names)) > (capacity := max(1, int(CAPACITY[self.rule] * units))):
            cause = f"{patterns:,} patterns are past the capacity of {units:,} units"
            yield Notice(f"{cause}, which is about {capacity:,}{mend}")
        if lost := [quoted(stored.names[at]) for at in np.flatnonzero(unstable(self.weights, stored.states))]:
            yield Notice(f"the other patterns make {listing(lost)} unstable, and so impossible to recall{mend}")
        first: dict[bytes, str] = {}
        for name, state in zip(stored.names, stored.states, strict=True):
            if (twin := first.setdefault(state.tobytes(), name)) != name:
                cause = f"{quoted(name)} has the same units on as {quoted(twin)}"
                yield Notice(f"{cause}, and will be recalled by that name")

    def weight_sheet(self) -> Sheet:
        shown = self.weights.astype(int) if self.rule == "hebb" else self.weights.round(6) + 0.0
        cells = pl.DataFrame([pl.Series(self.units), *map(pl.Series, shown)])
        return Sheet(self.stored.source, cells, np.arange(len(cells)), ["unit", *self.units])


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

    def doubts(self) -> list[Notice]:
        missed = np.count_nonzero(self.found.differences)
        mend = f"; if the patterns are alike, try {_STRONGER_RULE}" if self.memory.rule == "hebb" else ""
        probes = count(len(self.states), "probe")
        return [Notice(f"{missed:,} of {probes} reached no stored pattern{mend}")] if missed else []
