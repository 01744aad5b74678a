"""Looking for drift in rows that are being scored."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property

import numpy as np

from induce.assess.drift import Drift, drift_in
from induce.assess.evidence import Learned, learned_part
from induce.assess.tallies import Tallies, summed, tally
from induce.engine.batch.cases import Cases
from induce.engine.batch.scoring import score_columns
from induce.engine.prepared import Engine
from induce.errors import InduceError
from induce.learn.record import history
from induce.notices import Notice
from induce.tables.matching import find_columns
from induce.tables.options import ReadOptions
from induce.tables.sheet import Sheet
from induce.tables.table import Array, Column, Roles
from induce.tables.typing import weights_of
from induce.tables.typing.cells import CellReader
from induce.words import count

FEWEST_FOR_A_WARNING = 50
"""Fewer rows than this are often picked by hand, and are no sample of anything."""
_MOST_ROWS_WATCHED = 50_000
"""A sample of this many shows any drift that matters, and keeps scoring fast."""
_MOST_ROWS_OF_A_BATCH = 5000
_MOST_TOLD = 2


class Drifted(Notice):
    """The rows are unlike those that the rules were learned from."""


def weight_columns(engines: Sequence[Engine], reading: ReadOptions) -> list[str]:
    """The columns that a `Watch` may read, besides those that the rules need."""
    names = [reading.weight]
    with suppress(InduceError):
        names += [
            history(it.kb, goal).reading.weight
            for it in engines[:1]
            for goal in it.kb.learned
            if goal in it.kb.rules_for
        ]
    return [name for name in names if name]


def weights_in(sheet: Sheet, reading: ReadOptions, learned: Learned | None) -> Array | None:
    """From the column that is asked for, or that the rules were learned with; or else from the file's format."""
    name = reading.weight
    if not name and learned and learned.weight_column:
        name = find_columns(sheet, [learned.weight_column], ReadOptions()).get(learned.weight_column)
    return weights_of(CellReader(sheet, reading), Roles.of(ReadOptions(weight=name), sheet.names, sheet.source))


def learned_tallies(
    learned: Learned, cases: Cases, weights: Array | None, actual: Column | None = None, most_rows: int | None = None
) -> Tallies:
    """What the rules as they were learned make of the cases, or of a sample that stands for them."""
    scores, columns = cases.scores, {name: it for name, it in cases.columns.items() if name in learned.engine.inputs}
    rows = len(scores.rules)
    weights = np.ones(rows) if weights is None else weights
    if most_rows and rows > most_rows:
        taken = np.sort(np.random.default_rng(0).choice(rows, most_rows, replace=False, shuffle=False))
        columns, weights = {name: it.take(taken) for name, it in columns.items()}, weights[taken] * rows / most_rows
        actual = actual and actual.take(taken)
    if len(weights) < rows or learned.engine is not scores.run.engine:
        scores = score_columns(learned.engine, columns, len(weights))
    return tally(scores, columns, weights, actual)


def brief(drift: list[Drift]) -> list[Notice]:
    told = "; ".join(it.message for it in drift[:_MOST_TOLD])
    more = f" (and {count(len(drift) - _MOST_TOLD, 'more change')})" * (len(drift) > _MOST_TOLD)
    return [Drifted(f"drift: {told}{more}")] * bool(drift)


class Watch:
    """Is shown the rows as they are scored, a batch at a time. No right answers are needed."""

    def __init__(self, engines: Sequence[Engine], reading: ReadOptions) -> None:
        self._engines, self._reading, self._rows = engines, reading, 0
        self._tallies: dict[int, Tallies] = {}

    @cached_property
    def _learned(self) -> dict[int, Learned]:
        """By the goal's position. Scoring needs neither this nor the weights, so a fault in them must not stop it."""
        found = {}
        for position, engine in enumerate(self._engines):
            with suppress(InduceError):
                if learned := learned_part(engine):
                    found[position] = learned
        return found

    def see(self, goals: list[Cases], sheet: Sheet) -> None:
        self._rows += len(sheet)
        if not len(sheet) or self._rows < FEWEST_FOR_A_WARNING:
            return
        most_rows = _MOST_ROWS_OF_A_BATCH if sheet.whole else _MOST_ROWS_WATCHED
        for at, learned in self._learned.items():
            with suppress(InduceError):
                weights = weights_in(sheet, self._reading, learned) if learned.is_weighted else None
                if weights is not None or not learned.is_weighted:
                    new = learned_tallies(learned, goals[at], weights, None, most_rows)
                    self._tallies[at] = summed(self._tallies[at], new) if at in self._tallies else new

    def warnings(self) -> list[Notice]:
        """At most one for each goal."""
        found = (brief(drift_in(self._learned[at], tallies)) for at, tallies in self._tallies.items())
        return list(dict.fromkeys(notice for notices in found for notice in notices))
