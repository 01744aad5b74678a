"""The evidence of the rules that add to a sum, counted by running them."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from induce.engine import program
from induce.engine.batch.running import BatchRun, run_columns
from induce.engine.batch.stages import SummedRows
from induce.engine.prepared import Engine
from induce.engine.reference.conditions import TRUE, UNDECIDED
from induce.kb.model import Evidence, KnowledgeBase, Rule
from induce.learn.model import shown_count
from induce.learn.source import Source
from induce.learn.sums.rules import to_digits
from induce.learn.weights import row_weights
from induce.tables.table import Array

_FIGURE_DIGITS = 3


class AmountTally(NamedTuple):
    """The weights of some rows, for one rule."""

    held: float
    known: float
    """Those where its tests are decided, since the share of them that it holds for is its chance in the others."""
    with_amount: float | None = None
    """Those that the mean and the variance are of. None for a constant."""
    mean: float = 0
    variance: float = 0

    def plus(self, other: "AmountTally") -> "AmountTally":
        counts = self.held + other.held, self.known + other.known
        if self.with_amount is None or other.with_amount is None:
            return AmountTally(*counts)
        share, gap = other.with_amount / (self.with_amount + other.with_amount or 1), other.mean - self.mean
        variance = (1 - share) * self.variance + share * other.variance + share * (1 - share) * gap**2
        return AmountTally(*counts, self.with_amount + other.with_amount, self.mean + share * gap, variance)

    def evidence(self) -> Evidence:
        figures = {} if self.with_amount is None else {"mean": self.mean, "spread": self.variance**0.5}
        shown = tuple((name, to_digits(it, _FIGURE_DIGITS)) for name, it in figures.items())
        return Evidence(shown_count(self.held), shown_count(self.known), shown)


def _amount_tally(added: SummedRows, term: program.Rule, weights: Array) -> AmountTally:
    grades = added.truths(term)
    counts = float(weights @ (grades == TRUE)), float(weights @ (grades != UNDECIDED))
    if term.constant is not None:
        return AmountTally(*counts)
    amounts = added.amounts(term)
    rows = np.flatnonzero((grades == TRUE) & ~np.isnan(amounts))
    amounts, shares = amounts[rows], weights[rows] / ((weight := float(weights[rows].sum())) or 1)
    mean = float(amounts @ shares)
    return AmountTally(*counts, weight, mean, float((amounts - mean) ** 2 @ shares))


def add_amounts(tallies: dict[Rule, AmountTally], run: BatchRun, name: str, weights: Array) -> None:
    """Count one more batch of rows, if the attribute is a sum."""
    added = run.results.get(name)
    if not isinstance(added, SummedRows):
        return
    for rule in run.engine.kb.rules_for[name]:
        new = _amount_tally(added, run.engine.compiled[rule], weights)
        tallies[rule] = tallies[rule].plus(new) if rule in tallies else new


def with_sum_evidence(kb: KnowledgeBase, source: Source) -> KnowledgeBase:
    """For a base that is one sum and nothing else."""
    engine, tallies = Engine(kb), dict[Rule, AmountTally]()
    for table in filter(len, source.batches(engine.inputs)):
        columns = {column.name: column for column in table.attributes}
        add_amounts(tallies, run_columns(engine, columns, len(table)), engine.goal, row_weights(table))
    return replace(kb, rules=tuple(rule._replace(evidence=tallies[rule].evidence()) for rule in kb.rules))
