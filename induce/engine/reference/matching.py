"""Which rules of a list may be the first to hold.

Rules are not tried one by one. Each subject's state says at once which rules it makes false, and which it leaves
undecided; the rules that no subject makes false remain.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from induce.engine.program import FIRST_REGION, NO_VALUE, Attribute, Program, Stage, Subject, Test
from induce.engine.reference.conditions import (
    FALSE,
    FOUND_VALUE,
    IS_YES,
    UNDECIDED,
    YES_OR_NO,
    Completion,
    completions,
    subject_state,
    truth_in,
    without_region,
)
from induce.engine.reference.facts import Facts, PartialValue, State
from induce.engine.reference.rulesets import NO_RULES, RuleSet, before, first, first_position, only, positions, union

MOST_STEPS = 20_000
"""Trying every way to fill in the unknowns can take for ever. After this many, all is taken to be possible."""


class Unknown(NamedTuple):
    """A subject that is not known, and the candidates that it leaves undecided."""

    subject: Subject
    partial: PartialValue
    undecided: RuleSet


class Candidates(NamedTuple):
    """The first rule that holds, and the rules before it that are not false."""

    rules: RuleSet
    holding: RuleSet
    """That first rule, if there is one."""
    unknowns: tuple[Unknown, ...] = ()

    @property
    def askable(self) -> RuleSet:
        """Those that test something which has yet to be asked."""
        return union(unknown.undecided for unknown in self.unknowns if unknown.partial.askable)


class Effect(NamedTuple):
    """What one state of a subject does to the rules."""

    false: RuleSet
    undecided: RuleSet


def _false_by_region(region_count: int, tests: Sequence[tuple[Test, RuleSet]]) -> list[RuleSet]:
    """For each region, the rules with a test that fails there."""
    false = [NO_RULES] * region_count
    # Most tests fail in all the regions below or above some point. One sweep each way does those together.
    false_below = [NO_RULES] * (region_count + 1)
    false_above = [NO_RULES] * (region_count + 1)
    for test, rules in tests:
        if not test.if_no_value:
            false[NO_VALUE] |= rules
        if not test.regions:
            false_below[region_count] |= rules
            continue
        false_below[test.regions[0][0]] |= rules
        false_above[test.regions[-1][1]] |= rules
        for (_, end), (start, _) in zip(test.regions, test.regions[1:], strict=False):
            for region in range(end + 1, start):
                false[region] |= rules
    passed = NO_RULES
    for region in range(FIRST_REGION, region_count):
        false[region] |= passed
        passed |= false_above[region]
    passed = NO_RULES
    for region in reversed(range(FIRST_REGION, region_count)):
        passed |= false_below[region + 1]
        false[region] |= passed
    return false


class SubjectIndex:
    """The tests of one subject, each with the rules that have it."""

    def __init__(self, attribute: Attribute, example: Test, tests: Sequence[tuple[Test, RuleSet]]) -> None:
        self.attribute = attribute
        self.example = example
        """Any one of the tests as its rule has it, through which the subject is looked up."""
        self.tests = tests
        self.tested = union(rules for _, rules in tests)
        self.false_in = _false_by_region(attribute.region_count, tests)
        self._false_when_found = {FOUND_VALUE: self.false_in}
        self._effects: dict[PartialValue, Effect] = {}
        self._alternatives: dict[PartialValue, tuple[RuleSet, ...]] = {}

    def effect(self, state: State) -> Effect:
        if isinstance(state, int):
            return Effect(self.false_in[state], NO_RULES)
        if state not in self._effects:
            by_truth = [NO_RULES] * 3
            for test, rules in self.tests:
                by_truth[truth_in(test, self.attribute, state)] |= rules
            self._effects[state] = Effect(by_truth[FALSE], by_truth[UNDECIDED])
        return self._effects[state]

    def false_when(self, completion: Completion) -> RuleSet:
        region, found = completion
        if found not in self._false_when_found:
            by_region = [(test, rules) for test, rules in self.tests if without_region(test, found) is None]
            anyhow = union(rules for test, rules in self.tests if without_region(test, found) is False)
            false_in = _false_by_region(self.attribute.region_count, by_region)
            self._false_when_found[found] = [false | anyhow for false in false_in]
        return self._false_when_found[found][region]

    def alternatives(self, partial: PartialValue) -> tuple[RuleSet, ...]:
        """The rules that are false, for each different way in which the subject may turn out."""
        if partial not in self._alternatives:
            every = map(self.false_when, completions(self.attribute, partial))
            self._alternatives[partial] = tuple(dict.fromkeys(every))
        return self._alternatives[partial]


def _index_subjects(program: Program, stage: Stage) -> dict[Subject, SubjectIndex]:
    tests: dict[int, Test] = {}
    users: dict[int, RuleSet] = {}
    for rule in stage.rules:
        for test in rule.tests:
            tests[test.key] = test
            users[test.key] = users.get(test.key, NO_RULES) | only(rule.position)
    by_subject: dict[Subject, list[tuple[Test, RuleSet]]] = {}
    for key, test in tests.items():
        by_subject.setdefault(test.subject, []).append((test, users[key]))
    subjects: dict[Subject, SubjectIndex] = {}
    for subject, pairs in by_subject.items():
        example, rules = pairs[0]
        if isinstance(subject, str):
            subjects[subject] = SubjectIndex(program.attributes[subject], example, pairs)
        else:
            subjects[subject] = SubjectIndex(YES_OR_NO, example, [(IS_YES, rules)])
    return subjects


class RuleIndex:
    """The rules of one stage, by what they test and by what they conclude."""

    def __init__(self, program: Program, stage: Stage) -> None:
        self.rules = stage.rules
        self.everything = only(len(stage.rules)) - 1
        self.subjects = _index_subjects(program, stage)
        self._concluding: dict[int, RuleSet] = {}
        for rule in stage.rules:
            self._concluding[rule.conclusion] = self._concluding.get(rule.conclusion, NO_RULES) | only(rule.position)

    def agreeing(self, rules: RuleSet) -> RuleSet:
        """All the rules that conclude what the first of these does."""
        return self._concluding[self.rules[first_position(rules)].conclusion]

    def candidates(self, facts: Facts) -> Candidates:
        return self.candidates_for([subject_state(index.example, facts) for index in self.subjects.values()])

    def candidates_for(self, states: Sequence[State]) -> Candidates:
        """`states` has one for each subject, in order."""
        false = undecided = NO_RULES
        open_subjects = []
        for (subject, index), state in zip(self.subjects.items(), states, strict=True):
            if isinstance(state, int):
                false |= index.false_in[state]
            else:
                effect = index.effect(state)
                false |= effect.false
                undecided |= effect.undecided
                open_subjects.append((subject, state, effect.undecided))
        not_false = self.everything & ~false
        holding = first(not_false & ~undecided)
        rules = not_false & (before(holding) | holding)
        unknowns = []
        for subject, partial, its_undecided in open_subjects:
            if its_undecided & rules:
                unknowns.append(Unknown(subject, partial, its_undecided & rules))
        return Candidates(rules, holding, tuple(unknowns))

    def reachable(self, rules: RuleSet, unknowns: Sequence[Unknown]) -> Iterator[RuleSet]:
        """A rule for each conclusion that some way of filling in the unknowns leads to; NO_RULES for no conclusion.

        This is a depth-first search. It takes the first rule that is left, and tries each alternative for something
        that this rule does not know, until the first rule that is left holds.
        """
        unseen = rules
        # If some rule holds whatever is unknown, they cannot all fail.
        seeks_failure = not rules & ~union(unknown.undecided for unknown in unknowns)
        steps = 0
        stack = [(rules, tuple(unknowns))]
        while stack and (unseen or seeks_failure):
            left, still_unknown = stack.pop()
            if not (left & unseen or seeks_failure):
                continue
            leading = first(left)
            needed = next((unknown for unknown in still_unknown if unknown.undecided & leading), None)
            if needed is not None and steps <= MOST_STEPS:
                rest = tuple(unknown for unknown in still_unknown if unknown is not needed)
                alternatives = self.subjects[needed.subject].alternatives(needed.partial)
                steps += len(alternatives)
                for remaining in dict.fromkeys(left & ~false for false in alternatives):
                    stack.append((remaining, rest))
                continue
            reached = [leading] if needed is None else [*map(only, positions(left)), NO_RULES]
            for rule in reached:
                if rule & unseen:
                    unseen &= ~self.agreeing(rule)
                    yield rule
                elif rule == NO_RULES and seeks_failure:
                    seeks_failure = False
                    yield NO_RULES
