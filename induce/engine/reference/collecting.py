"""An attribute to which every rule that holds contributes its value."""

import math

from induce.engine.program import Program, Rule, Stage, accuracy_of
from induce.engine.reference.conditions import (
    NO,
    TRUE,
    UNDECIDED,
    YES,
    either_state,
    is_test_askable,
    state_of,
    truth_of_all,
    truth_of_state,
)
from induce.engine.reference.estimates import Alternative
from induce.engine.reference.facts import UNKNOWN, Fact, Facts, State

MOST_ALTERNATIVES = 4096
"""Twelve collected values that may each be wrong. Beyond that, only the likeliest combinations are kept."""


class Collecting:
    """A stage of this kind, ready for any case."""

    def __init__(self, program: Program, stage: Stage) -> None:
        self.stage = stage
        self.attribute = program.attributes[stage.name]
        self.giving: dict[str, list[Rule]] = {value: [] for value in stage.classes}
        for rule in stage.rules:
            self.giving[rule.value].append(rule)

    def work_out(self, facts: Facts) -> "Collected":
        return Collected(self, facts)


class Collected:
    """What a collection holds in one case."""

    def __init__(self, method: Collecting, facts: Facts) -> None:
        self.method, self.facts = method, facts
        self.stage, self.attribute = method.stage, method.attribute
        self.states = [self._state_of(rule) for rule in self.stage.rules]
        """For each rule, whether it holds."""
        self.members = {
            value: either_state(self.states[rule.position] for rule in rules) for value, rules in method.giving.items()
        }
        self.fact = Fact(UNKNOWN.state, members=tuple(self.members.values()))

    def _state_of(self, rule: Rule) -> State:
        truth = truth_of_all(rule.tests, self.facts)
        return state_of(truth, truth == UNDECIDED and any(is_test_askable(test, self.facts) for test in rule.tests))

    def truth(self, rule: Rule) -> int:
        return truth_of_state(self.states[rule.position])

    def confidence(self, value: str) -> float:
        """The chance that some rule which holds for a value is right. NaN if one of them has no confidence."""
        all_wrong = 1.0
        for rule in self.method.giving[value]:
            if self.truth(rule) == TRUE:
                all_wrong *= math.nan if rule.unmeasured else 1 - accuracy_of(rule)
        return 1 - all_wrong

    @property
    def is_empty(self) -> bool:
        """Whether all its rules are false. That is a result, where undecided rules are not."""
        return all(state == NO for state in self.members.values())

    def first_rule(self, value: str) -> Rule:
        """The first rule for a value that holds, or else its first rule."""
        rules = self.method.giving[value]
        return next((rule for rule in rules if self.truth(rule) == TRUE), rules[0])

    def alternatives(self) -> list[Alternative]:
        """Each value that other rules ask about may have been collected wrongly."""
        confidences = {value: self.confidence(value) for value in self.stage.tested}
        unmeasured = any(map(math.isnan, confidences.values()))
        combinations, others_dropped = [(1.0, self.members)], False
        for value, confidence in confidences.items():
            if self.members[value] != YES or not confidence < 1:
                continue
            doubled = []
            for chance, members in combinations:
                doubled += [(chance * confidence, members), (chance * (1 - confidence), {**members, value: NO})]
            if len(doubled) > MOST_ALTERNATIVES:
                doubled = sorted(doubled, key=lambda pair: -pair[0])[:MOST_ALTERNATIVES]
                others_dropped = True
            combinations = doubled
        return [
            Alternative(chance, Fact(UNKNOWN.state, members=tuple(members.values())), unmeasured, others_dropped)
            for chance, members in combinations
        ]
