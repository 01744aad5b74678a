"""The two things that a learner needs of its data: a sample, and tallies over all the rows."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from functools import reduce
from typing import TYPE_CHECKING, NamedTuple, Protocol

import numpy as np

from induce.kb.model import KnowledgeBase
from induce.learn.weights import on_scale_of_rows, row_weights
from induce.tables.shares import class_shares
from induce.tables.table import Array, Table

if TYPE_CHECKING:
    from induce.engine.batch.scores import Scores
    from induce.engine.prepared import Engine


class Tally(NamedTuple):
    counts: Array
    """For each rule, the weight of the rows of each class that it decides. The last row is for those that none does.

    Where the rules conclude a number, the two classes are outside the interval and inside it.
    """
    wrong: float
    """The weight of the rows whose conclusion or guess is not their class."""

    def plus(self, other: "Tally") -> "Tally":
        return Tally(self.counts + other.counts, self.wrong + other.wrong)


class Source(Protocol):
    def sample(self, most_rows: int | None, seed: int) -> Table:
        """Every row, or about `most_rows` whose weights say how many each stands for."""

    def tally(self, kb: KnowledgeBase) -> Tally:
        """What the rules, which are numbered from 1, make of every row."""

    def batches(self, names: Collection[str]) -> Iterator[Table]:
        """Every row, for what a tally does not count. Each batch has the class, and at least these attributes."""


def sample_of(table: Table, most_rows: int, rng: "np.random.Generator") -> Table:
    """About `most_rows` rows, weighted to stand for them all. Small classes are kept whole."""
    if len(table) <= most_rows:
        return table
    labels = table.target.data if table.target and not table.target.ordered else np.zeros(len(table), np.int8)
    share = class_shares(np.bincount(labels), most_rows)
    # A table that was simulated with the same seed would follow this generator's own draws.
    rows = np.flatnonzero(rng.spawn(1)[0].random(len(table), np.float32) < share.astype(np.float32)[labels])
    part = table.take(rows)
    return replace(part, weights=row_weights(part) / share[labels[rows]])


def score_table(engine: "Engine", table: Table) -> "Scores":
    # An exact tree is never scored, and should not wait for the engine to load.
    from induce.engine.batch.scoring import score_columns

    return score_columns(engine, {column.name: column for column in table.attributes}, len(table))


def _tally(engine: "Engine", table: Table) -> Tally:
    scores, size = score_table(engine, table), len(engine.kb.rules) + 1
    if table.target and table.target.ordered:
        numbers = table.target.data
        inside = (scores.low <= numbers) & (numbers <= scores.high)
        labels, width, wrong = inside, 2, ~inside
    else:
        labels, width = table.classes.data, len(table.classes.values)
        wrong = scores.codes(table.classes.values) != labels
    counts = np.bincount(scores.rules % size * width + labels, table.weights, size * width)
    return Tally(counts.reshape(-1, width), float(row_weights(table)[wrong].sum()))


def tally_of(kb: KnowledgeBase, batches: Iterable[Table]) -> Tally:
    """`batches` must have one with some rows."""
    from induce.engine.prepared import Engine

    engine = Engine(kb)
    return reduce(Tally.plus, (_tally(engine, table) for table in batches if len(table)))


class TableSource:
    """A table in memory."""

    def __init__(self, table: Table) -> None:
        self.table = on_scale_of_rows(table)

    def sample(self, most_rows: int | None, seed: int) -> Table:
        if most_rows is None or len(self.table) <= most_rows:
            return self.table
        return sample_of(self.table, most_rows, np.random.default_rng(seed))

    def tally(self, kb: KnowledgeBase) -> Tally:
        return tally_of(kb, [self.table])

    def batches(self, names: Collection[str]) -> Iterator[Table]:
        yield self.table
