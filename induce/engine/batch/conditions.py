"""The truth of a condition in each of many rows."""

from collections.abc import Iterable

import numpy as np

from induce.engine.batch.arithmetic import slack
from induce.engine.batch.facts import Coding, FactTable
from induce.engine.batch.grouping import group_rows
from induce.engine.program import NO_VALUE, Formula, Test
from induce.engine.reference.conditions import (
    COMPARE,
    FALSE,
    TRUE,
    UNDECIDED,
    membership,
    state_of,
    truth_in,
    truth_of_state,
)
from induce.tables.table import Array


def truths_by_code(test: Test, coding: Coding) -> Array:
    return np.array([truth_in(test, coding.attribute, state) for state in coding.states], np.int8)


def _passes(op: str, numbers: Array, bounds: Array) -> Array:
    """FALSE or TRUE; UNDECIDED where either side is not a number."""
    with np.errstate(all="ignore"):
        gaps = numbers - bounds
        gaps = np.where(np.isfinite(gaps) & (np.abs(gaps) <= slack(bounds)), 0.0, gaps)
    return np.where(np.isnan(gaps), UNDECIDED, np.where(COMPARE[op](gaps, 0), TRUE, FALSE)).astype(np.int8)


def _comparisons(test: Test, formula: Formula, facts: FactTable) -> Array:
    low, high = facts.ends(test.attribute)
    least, most = facts.ends(formula.tree) if isinstance(formula.tree, str) else facts.range_of(formula)
    truths = _passes(test.op, low, most)
    if low is not high or least is not most:
        truths[truths != _passes(test.op, high, least)] = UNDECIDED
    codes = facts[test.attribute].codes
    truths[codes == NO_VALUE] = FALSE
    if test.if_blank is None:
        return truths
    return np.maximum(truths, truths_by_code(test, facts.codings[test.attribute]).take(codes))


def _memberships(test: Test, facts: FactTable) -> Array:
    members = facts.members.get(test.attribute)
    if members is None:
        classes = facts.program.stages[test.attribute].classes
        members = dict.fromkeys(classes, np.full(facts.count, UNDECIDED, np.int8))
    if test.if_blank is None:
        members = {value: members[value] for value in test.values if value in members}
    groups = group_rows(members.values(), facts.count)
    found = []
    for row in groups.members.tolist():
        states = {value: state_of(int(truths[row]), askable=False) for value, truths in members.items()}
        found.append(truth_of_state(membership(test, states)))
    return np.array(found, np.int8).take(groups.which)


def truths_of(test: Test, facts: FactTable) -> Array:
    if isinstance(test.subject, str):
        codes = facts[test.subject].codes
        return truths_by_code(test, facts.codings[test.subject]).take(codes)
    return _comparisons(test, test.formula, facts) if test.formula else _memberships(test, facts)


def truths_of_all(tests: Iterable[Test], facts: FactTable) -> Array:
    truths = np.full(facts.count, TRUE, np.int8)
    for test in tests:
        np.minimum(truths, truths_of(test, facts), out=truths)
    return truths
