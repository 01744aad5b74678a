"""What the engine needs, besides each term's evidence, to guess a sum when something is not known.

One is the share of the rows that passes each condition. The other is how far off a guess is for each input, which is
measured by hiding that input.
"""

from dataclasses import replace

import numpy as np

from induce.engine.batch.conditions import truths_of
from induce.engine.batch.running import BatchRun, run_columns
from induce.engine.batch.scores import Scores
from induce.engine.batch.scoring import score_columns
from induce.engine.batch.stages import SummedRows
from induce.engine.prepared import Engine
from induce.engine.program import names_of
from induce.engine.reference.conditions import TRUE, UNDECIDED
from induce.engine.reference.facts import UNKNOWN
from induce.engine.reference.outcomes import DEVIATIONS_FOR_80_PERCENT
from induce.kb.model import KnowledgeBase
from induce.kb.record import RULES, SHARES, WIDENING, Record, rule_fingerprint
from induce.learn.sums import tuning
from induce.learn.sums.rules import to_digits
from induce.learn.sums.sampling import quantiles
from induce.learn.weights import row_weights
from induce.tables.table import Array, Table

_SHARE_DIGITS, _WIDENING_DIGITS = 3, 2
_MOST_ROWS = 4000
"""Enough to fix a share to about a hundredth."""
_LEAST_FOR_SHAPE, _MOST_FOR_SHAPE = 0.25, 2.0
"""The multiples of their variance that errors may need, to be covered 8 times in 10.

Errors with a long tail need little, and evenly spread ones more. Beyond these the need comes from chance, as it does
for an input that hardly matters.
"""


def _shares(run: BatchRun, name: str, weights: Array) -> dict[str, float]:
    """A condition that is the whole of some term has its share in that term's evidence."""
    terms = run.engine.stages[name].rules
    alone = {rule.tests[0].key for rule in terms if len(rule.tests) == 1}
    shares = {}
    for test in (test for rule in terms for test in rule.tests if test.key not in alone):
        truths = truths_of(test, run.facts)
        if passed := float(weights @ (truths == TRUE)):
            shares[test.text] = to_digits(passed / float(weights @ (truths != UNDECIDED)), _SHARE_DIGITS)
    return shares


def _hiding(summed: SummedRows, name: str) -> tuple[Array, Array]:
    """For each row, how far the guess at the sum moves when an input is hidden, and the variance that it gains."""
    facts = summed.facts
    hidden = SummedRows(summed.method, facts.changed({name: facts.codings[name].repeated(UNKNOWN, facts.count)}))
    moves, variances = np.zeros(facts.count), np.zeros(facts.count)
    for rule in summed.stage.rules:
        if name in names_of(rule):
            before, after = summed.expected(rule), hidden.expected(rule)
            moves += after.numbers - before.numbers
            variances += after.variances - before.variances
    return moves, variances


def _for_coverage(scores: Scores, target: Array, moves: Array, variances: Array, rows: Array) -> Array:
    """For some rows, the least widening with which the interval of the guess would hold the truth."""
    assert scores.numbers is not None and scores.low is not None and scores.high is not None
    errors = target - (scores.numbers + moves)
    reaches = np.where(errors < 0, scores.low, scores.high) - scores.numbers
    return np.asarray((errors**2 - reaches**2)[rows] / (DEVIATIONS_FOR_80_PERCENT**2 * variances[rows]))


def _widening(scores: Scores, total: str, table: Table) -> dict[str, float]:
    """For a number, what makes the interval cover 80%. For points, what makes the variance right."""
    summed, weights = scores.run.results[total], row_weights(table)
    assert isinstance(summed, SummedRows) and table.target is not None
    found = {}
    for name in summed.stage.needs:
        moves, variances = _hiding(summed, name)
        rows = np.flatnonzero(variances > 0)
        if len(rows) < tuning.LEAST_ERRORS:
            continue
        factor = float(weights[rows] @ moves[rows] ** 2 / (weights[rows] @ variances[rows]))
        if table.target.ordered:
            needed = _for_coverage(scores, table.target.data, moves, variances, rows)
            covering = float(quantiles(needed, weights[rows], [tuning.COVERAGE])[0])
            factor = min(max(covering, factor * _LEAST_FOR_SHAPE), factor * _MOST_FOR_SHAPE)
        if np.isfinite(factor) and to_digits(factor, _WIDENING_DIGITS) != 1:
            found[name] = to_digits(factor, _WIDENING_DIGITS)
    return found


def with_figures_for_unknowns(kb: KnowledgeBase, total: str, table: Table) -> KnowledgeBase:
    """The base with a record that has them. `total` is its sum."""
    assert table.target is not None
    goal = table.target.name
    table = table.take(np.linspace(0, len(table) - 1, min(len(table), _MOST_ROWS)).astype(int))
    columns = {column.name: column for column in table.attributes}
    shares = _shares(run_columns(Engine(kb, total), columns, len(table)), total, row_weights(table))
    # A record that did not list the rules would say that they were all added by hand.
    fingerprints = list(map(rule_fingerprint, kb.rules))
    record = Record().changed({"sum": None if total == goal else total, RULES: fingerprints, SHARES: shares or None})
    scores = score_columns(Engine(replace(kb, learned={goal: str(record)}), total), columns, len(table))
    with np.errstate(all="ignore"):
        record = record.changed({WIDENING: _widening(scores, total, table) or None})
    return replace(kb, learned={goal: str(record)})
