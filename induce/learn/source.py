"""The two things that a learner needs of its data: a sample, and tallies over all the rows."""

from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple, Protocol

import numpy as np

from induce.kb.model import KnowledgeBase
from induce.learn import tuning
from induce.learn.weights import class_sizes, on_scale_of_rows, row_weights
from induce.tables.table import Array, Table

__all__ = ["Source", "TableSource", "Tally", "class_sizes", "row_weights", "sample_of", "score_table"]

if TYPE_CHECKING:
    from induce.infer.engine import Engine
    from induce.infer.outcomes import Scores


class Tally(NamedTuple):
    counts: Array
    """For each rule, the weight of the rows of each class that it decides. The last row is for those that none does.

    Where the rules conclude a number, the two classes are outside the interval and inside it.
    """
    wrong: float
    """The weight of the rows whose conclusion or guess is not their class."""


class Source(Protocol):
    def sample(self, most_rows: int | None, seed: int) -> Table:
        """Every row, or about `most_rows` whose weights say how many each stands for."""

    def tally(self, kb: KnowledgeBase) -> Tally:
        """What the rules, which are numbered from 1, make of every row."""


def sample_of(table: Table, most_rows: int, rng: "np.random.Generator") -> Table:
    """About `most_rows` rows, weighted to stand for them all. Small classes are kept whole."""
    if len(table) <= most_rows:
        return table
    labels = table.target.data if table.target and not table.target.ordered else np.zeros(len(table), np.int8)
    counts = np.bincount(labels)
    floor = most_rows * tuning.SHARE_FOR_SMALL_CLASSES / len(counts)
    share = np.minimum(1, np.maximum(most_rows / len(table), floor / np.maximum(counts, 1)))
    # A table that was simulated with the same seed would follow this generator's own draws.
    rows = np.flatnonzero(rng.spawn(1)[0].random(len(table), np.float32) < share.astype(np.float32)[labels])
    part = table.take(rows)
    return replace(part, weights=row_weights(part) / share[labels[rows]])


def score_table(engine: "Engine", table: Table) -> "Scores":
    # An exact tree is never scored, and should not wait for the engine to load.
    from induce.infer.scoring import score_columns

    return score_columns(engine, {column.name: column for column in table.attributes}, len(table))


class TableSource:
    """A table in memory."""

    def __init__(self, table: Table) -> None:
        self.table = on_scale_of_rows(table)

    def sample(self, most_rows: int | None, seed: int) -> Table:
        if most_rows is None or len(self.table) <= most_rows:
            return self.table
        return sample_of(self.table, most_rows, np.random.default_rng(seed))

    def tally(self, kb: KnowledgeBase) -> Tally:
        from induce.infer.engine import Engine

        table = self.table
        scores = score_table(Engine(kb), table)
        if table.target and table.target.ordered:
            numbers = table.target.data
            inside = (scores.low <= numbers) & (numbers <= scores.high)
            labels, width, wrong = inside, 2, ~inside
        else:
            labels, width = table.classes.data, len(table.classes.values)
            wrong = scores.codes(table.classes.values) != labels
        places = scores.rules % (len(kb.rules) + 1)
        counts = np.bincount(places * width + labels, table.weights, (len(kb.rules) + 1) * width)
        return Tally(counts.reshape(-1, width), float(row_weights(table)[wrong].sum()))
