"""Handing rows to the reference engine: one of each group that must have the same outcome."""

from collections.abc import Iterable, Iterator

import numpy as np

from induce.engine.batch.conditions import truths_of
from induce.engine.batch.grouping import group_rows
from induce.engine.batch.running import BatchRun
from induce.engine.batch.stages import ChosenRows, CollectedRows, StageRows, SummedRows
from induce.engine.program import Formula
from induce.engine.reference.outcomes import Outcome, outcome_of
from induce.tables.table import Array


def _named_by(run: BatchRun, formulas: Iterable[Formula | None]) -> Iterator[Array]:
    """The facts that some formulas need, other than those that differ between scenarios."""
    for name in dict.fromkeys(name for formula in formulas if formula for name in formula.names):
        if name not in run.reasoner.goal.uncertain:
            yield from run.facts[name].arrays


def _of_result(run: BatchRun, result: StageRows) -> Iterator[Array]:
    """What tells rows apart for a stage that has the same result in every scenario."""
    if isinstance(result, CollectedRows):
        yield from result.all_truths()
    elif isinstance(result, SummedRows):
        yield from (*result.fact.arrays, *result.estimates, result.unmeasured, np.isnan(result.stated))
    else:
        yield result.which
        yield from _named_by(run, (rule.formula for rule in result.stage.rules))


def _of_needs(run: BatchRun, result: StageRows) -> Iterator[Array]:
    """What tells rows apart for a stage that is worked out again in each scenario."""
    uncertain, rules = set(run.reasoner.goal.uncertain), result.stage.rules
    for test in {test.subject: test for rule in rules for test in rule.tests}.values():
        if not uncertain.isdisjoint(test.names):
            for name in set(test.names) - uncertain:
                yield from run.facts[name].arrays
        elif isinstance(test.subject, str):
            yield run.facts[test.subject].codes
        else:
            yield truths_of(test, run.facts)
    yield from _named_by(run, (rule.formula for rule in rules))


def signature(run: BatchRun) -> Iterator[Array]:
    """Columns such that two rows which agree in them all have the same outcome."""
    goal, given = run.reasoner.goal, run.facts.given
    if goal.circular:
        yield from (array for fact in given.values() for array in fact.arrays)
        return
    for name in *goal.uncertain, goal.name:
        result = run.results[name]
        rests_on_uncertain = any(needed in goal.uncertain for needed in result.stage.needs)
        yield from _of_needs(run, result) if rests_on_uncertain else _of_result(run, result)
        if isinstance(result, ChosenRows) and name in given:
            yield from given[name].arrays
    stage = run.top.stage
    yield from _named_by(run, [stage.risk.formula if stage.risk else None, *(stage.interval or ())])


def settle(run: BatchRun, rows: Array, columns: Iterable[Array]) -> tuple[list[Outcome], Array]:
    """The outcome of each group among some rows, and each row's group. Those of a group agree in the columns."""
    members, which = group_rows((column[rows] for column in columns), len(rows))
    return [outcome_of(run.reasoner.run(case)) for case in run.answers_in(rows[members])], which
