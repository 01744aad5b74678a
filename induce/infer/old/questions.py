"""Choosing the next question."""

from itertools import islice
from typing import NamedTuple

from induce.infer.old.engine import Engine, State
from induce.infer.old.stage import Stage, Standing, bits
from induce.kb.model import Condition, Rule

_RULES_WEIGHED = 24
"""Rules further down the list are so seldom reached that they need not be weighed."""
_ENDING = 3
_LATER_CONDITION = 0.8
"""These weights stand in export/page_engine.js too, and a test holds the page to the same questions."""


class Question(NamedTuple):
    attribute: str
    trying: tuple[Rule, ...]
    """The goal stack: a rule for the goal first, and last the rule that tests the attribute."""


def _is_shadowed(stage: Stage, position: int, live: int, state: State) -> bool:
    """Whether a following rule with the same conclusion holds whenever this one might."""

    def open_tests(rule: Rule) -> set[Condition]:
        return {test for test in rule.conditions if not state.cells.get(test.attribute)}

    rule = stage.rules[position]
    for later in bits(live >> position + 1 << position + 1):
        if stage.rules[later].value != rule.value:
            break
        if open_tests(stage.rules[later]) <= open_tests(rule):
            return True
    return False


def _rules_that_matter(stage: Stage, standing: Standing, state: State) -> int:
    """The waiting rules, less those whose truth would not change the conclusion."""
    waiting = standing.waiting
    if standing.holder:
        dissent = standing.live & ~stage.agreeing(standing.holder)
        waiting &= (1 << dissent.bit_length()) - 1
    if waiting.bit_count() <= _RULES_WEIGHED:
        waiting = sum(1 << at for at in bits(waiting) if not _is_shadowed(stage, at, standing.live, state))
    # When only such rules remain, their votes still count in a guess.
    return waiting or standing.waiting


def _most_useful(stage: Stage, standing: Standing, state: State, pending: set[str]) -> Question:
    waiting = _rules_that_matter(stage, standing, state)
    first = stage.first(waiting)
    needed = [test.attribute for test in first.conditions if test.attribute in pending]
    for name in needed:
        if not waiting & ~stage.tests[name].tested:
            return Question(name, (first,))
    # An answer gains a share of each rule it helps to settle: as often as that rule is reached, and more so
    # as often as it ends the consultation. A rule's earlier conditions win ties.
    weighed = list(islice(bits(standing.live & ~standing.holder), _RULES_WEIGHED))
    reach = sum(stage.rules[at].votes.decided for at in [*weighed, *bits(standing.holder)])
    gains: dict[str, float] = {}
    tried: dict[str, Rule] = {}
    for position in weighed:
        rule = stage.rules[position]
        if waiting >> position & 1:
            names = dict.fromkeys(test.attribute for test in rule.conditions if test.attribute in pending)
            for place, name in enumerate(names):
                share = _LATER_CONDITION**place / len(names)
                gains[name] = gains.get(name, 0) + (reach + _ENDING * rule.votes.decided) * share
                tried.setdefault(name, rule)
        reach -= rule.votes.decided
    # Without evidence, the author's order is the best guide there is.
    best = max(gains, key=gains.__getitem__) if gains and standing.live & stage.with_evidence else needed[0]
    return Question(best, (tried.get(best, first),))


def next_question(engine: Engine, state: State) -> Question | None:
    if engine.is_settled(state):
        return None
    name, trying = engine.goal, list[Rule]()
    unsettled = {other for other in engine.domains if other not in state.cells}
    open_stages = dict.fromkeys(engine.stages)
    while name in engine.stages and state.standings[name].live:
        stage = engine.stages[name]
        # A sub-goal can only lead to those worked out before it; the rest close a circle.
        while open_stages.popitem()[0] != name:
            pass
        pending = {other for other in unsettled if other not in engine.stages or other in open_stages}
        name, rules = _most_useful(stage, state.standings[name], state, pending)
        trying += rules
    return Question(name, tuple(trying))
