"""The truth of a condition: false, undecided or true."""

import math
import operator
from collections.abc import Iterable
from typing import NamedTuple

from induce.engine.program import NO_VALUE, Attribute, Formula, Test, is_among
from induce.engine.reference.arithmetic import slack
from induce.engine.reference.facts import UNASKED, UNKNOWN, Facts, PartialValue, State, is_askable

FALSE, UNDECIDED, TRUE = range(3)
"""In this order, "and" is the least of some truths, "or" is the greatest, and "not" is TRUE less the truth."""

COMPARE = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}

# A comparison with a formula, or a value's being among those collected, is treated as an attribute of its own.
NO, YES = 1, 2
YES_OR_NO = Attribute("", "text", region_count=3, admitted=((NO, YES),), possible=(NO, YES))
IS_YES = Test(-1, "", "is", subject="", names=(), regions=((YES, YES),))


# What a test with `?` finds when it looks at an attribute.
FOUND_VALUE, FOUND_BLANK, FOUND_UNKNOWN = range(3)


class Completion(NamedTuple):
    """One way in which an open attribute may turn out."""

    region: int
    """Where it really lies."""
    found: int = FOUND_VALUE


def _findings(partial: PartialValue) -> list[int]:
    if partial.is_blank:
        return [FOUND_BLANK]
    # If nothing at all is known, then neither is whether its record is blank.
    findings = [FOUND_UNKNOWN, FOUND_BLANK] if partial.regions is None else [FOUND_UNKNOWN]
    return [*findings, FOUND_VALUE] if partial.may_be_settled else findings


def completions(attribute: Attribute, partial: PartialValue) -> list[Completion]:
    regions = partial.regions or attribute.possible
    return [Completion(region, found) for found in _findings(partial) for region in regions]


def without_region(test: Test, found: int) -> bool | None:
    """What a test comes to by its `?` alone; None if that depends on the region."""
    if found == FOUND_VALUE:
        return None
    return test.if_blank if found == FOUND_BLANK else test.if_unknown


def holds_in(test: Test, region: int) -> bool:
    return test.if_no_value if region == NO_VALUE else is_among(region, test.regions)


def holds_when(test: Test, completion: Completion) -> bool:
    holds = without_region(test, completion.found)
    return holds_in(test, completion.region) if holds is None else holds


def _agreed(results: Iterable[bool]) -> int:
    """True or false if they all are."""
    found = set(results)
    if len(found) > 1:
        return UNDECIDED
    return TRUE if True in found else FALSE


def truth_in(test: Test, attribute: Attribute, state: State) -> int:
    """The truth of a test that the regions of its attribute decide."""
    if isinstance(state, int):
        return TRUE if holds_in(test, state) else FALSE
    if state.regions is not None:
        return _agreed(holds_when(test, completion) for completion in completions(attribute, state))
    holds = test.if_blank if state.is_blank else test.if_unknown
    if holds is None or state.may_be_settled:
        return UNDECIDED
    return TRUE if holds else FALSE


def _passes(op: str, number: float, bound: float) -> bool:
    gap = number - bound
    if math.isfinite(gap) and abs(gap) <= slack(bound):
        gap = 0.0
    return bool(COMPARE[op](gap, 0))


def _ends_of_bound(formula: Formula, facts: Facts) -> tuple[float, float]:
    return facts.ends(formula.tree) if isinstance(formula.tree, str) else facts.range_of(formula)


def _comparison(test: Test, formula: Formula, facts: Facts) -> int:
    """A comparison with a formula is settled if it comes out the same at both extremes."""
    state = facts[test.attribute].state
    low, high = facts.ends(test.attribute)
    least, most = _ends_of_bound(formula, facts)
    if state == NO_VALUE:
        truth = FALSE
    elif math.isnan(low - most) or math.isnan(high - least):
        truth = UNDECIDED
    else:
        truth = _agreed([_passes(test.op, low, most), _passes(test.op, high, least)])
    if test.if_blank is None:
        return truth
    # Such a test has no regions, so in those it holds only by its `or ?`.
    return max(truth, truth_in(test, facts.program.attributes[test.attribute], state))


def _is_comparison_askable(test: Test, formula: Formula, facts: Facts) -> bool:
    name_is_askable = is_askable(facts[test.attribute].state)
    if isinstance(formula.tree, str):
        bound_is_askable = is_askable(facts[formula.tree].state)
    else:
        bound_is_askable = facts.awaits_answers(formula)
    if test.if_blank is None:
        # If one side can never be known, the other is not worth asking, unless it may turn out to have no value.
        if math.isnan(facts.ends(test.attribute)[0]) and not name_is_askable:
            return False
        is_bound_lost = math.isnan(_ends_of_bound(formula, facts)[0]) and not bound_is_askable
        if is_bound_lost and test.attribute not in facts.program.stages:
            return False
    return name_is_askable or bound_is_askable


def either_state(states: Iterable[State]) -> State:
    """Whether any of some things is so."""
    found = set(states)
    for state in YES, UNASKED.state, UNKNOWN.state:
        if state in found:
            return state
    return NO


def _opposite(state: State) -> State:
    if isinstance(state, PartialValue):
        return state
    return NO if state == YES else YES


def membership(test: Test, members: dict[str, State]) -> State:
    """Whether a test on a collection holds. `members` says of each value whether it was collected."""
    alternatives = []
    if test.values:
        has_one = either_state(members.get(value, NO) for value in test.values)
        alternatives.append(has_one if test.op == "is" else _opposite(has_one))
    if test.if_blank is not None:
        has_any = either_state(members.values())
        alternatives.append(_opposite(has_any) if test.if_blank else has_any)
    return either_state(alternatives)


def _members_of(name: str, facts: Facts) -> dict[str, State]:
    classes = facts.program.stages[name].classes
    return dict(zip(classes, facts[name].members or [UNKNOWN.state] * len(classes), strict=True))


def state_of(truth: int, askable: bool) -> State:
    if truth == UNDECIDED:
        return UNASKED.state if askable else UNKNOWN.state
    return YES if truth == TRUE else NO


def truth_of_state(state: State) -> int:
    if isinstance(state, PartialValue):
        return UNDECIDED
    return TRUE if state == YES else FALSE


def subject_state(test: Test, facts: Facts) -> State:
    """The state of what a test looks up."""
    if isinstance(test.subject, str):
        return facts[test.subject].state
    if test.formula is None:
        return membership(test, _members_of(test.attribute, facts))
    truth = _comparison(test, test.formula, facts)
    return state_of(truth, truth == UNDECIDED and _is_comparison_askable(test, test.formula, facts))


def truth_of(test: Test, facts: Facts) -> int:
    if isinstance(test.subject, str):
        return truth_in(test, facts.program.attributes[test.subject], facts[test.subject].state)
    return truth_of_state(subject_state(test, facts))


def truth_of_all(tests: Iterable[Test], facts: Facts) -> int:
    truth = TRUE
    for test in tests:
        truth = min(truth, truth_of(test, facts))
        if truth == FALSE:
            break
    return truth


def is_test_askable(test: Test, facts: Facts) -> bool:
    """Whether it is undecided, and a question that has yet to be asked bears on it."""
    return is_askable(subject_state(test, facts)) and truth_of(test, facts) == UNDECIDED
