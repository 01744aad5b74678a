"""The evidence of the rules that add to a sum, counted by running them."""

from dataclasses import replace

import numpy as np

from induce.infer.deciding.total import Added
from induce.infer.domain import TRUE, UNDECIDED
from induce.infer.engine import Engine
from induce.kb.formula import Number
from induce.kb.model import Evidence, KnowledgeBase
from induce.learn.model import shown_count
from induce.learn.sums.rules import to_digits
from induce.learn.weights import row_weights
from induce.tables.table import Array, Table

_FIGURE_DIGITS = 3


def amount_evidence(added: Added, position: int, weights: Array) -> Evidence:
    """Among the rows where its tests are decided, since that share is its chance where they are not."""
    grades = np.broadcast_to(added.truth(position).grades, len(weights))
    counts = shown_count(float(weights @ (grades == TRUE))), shown_count(float(weights @ (grades != UNDECIDED)))
    if isinstance(added.stage.amounts[position], Number):
        return Evidence(*counts)
    amounts = added.amount(position)
    rows = np.flatnonzero((grades == TRUE) & ~np.isnan(amounts))
    amounts, shares = amounts[rows], weights[rows] / (weights[rows].sum() or 1)
    mean = amounts @ shares
    figures = {"mean": mean, "spread": np.sqrt((amounts - mean) ** 2 @ shares)}
    return Evidence(*counts, tuple((name, to_digits(float(it), _FIGURE_DIGITS)) for name, it in figures.items()))


def with_sum_evidence(kb: KnowledgeBase, table: Table) -> KnowledgeBase:
    """For a base that is one sum and nothing else."""
    engine, columns = Engine(kb), {column.name: column for column in table.attributes}
    added = engine.run({name: engine.answer(name, columns[name], len(table)) for name in engine.inputs}, len(table)).top
    assert isinstance(added, Added)
    weights = row_weights(table)
    rules = (rule._replace(evidence=amount_evidence(added, at, weights)) for at, rule in enumerate(kb.rules))
    return replace(kb, rules=tuple(rules))
