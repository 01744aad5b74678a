"""One moment of a consultation: the replies so far, and all that follows from them."""

from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple

from induce.engine.program import Rule
from induce.engine.reference.asking import Step, next_question
from induce.engine.reference.collecting import Collected
from induce.engine.reference.conditions import FALSE, NO, UNDECIDED, truth_of
from induce.engine.reference.facts import UNASKED, UNKNOWN, Fact, is_open
from induce.engine.reference.first_match import Chosen
from induce.engine.reference.inference import Reasoner, Run
from induce.engine.reference.outcomes import Outcome, conclude
from induce.engine.reference.rulesets import positions


class Reply(NamedTuple):
    """What someone said of an input."""

    fact: Fact
    text: str | None = None
    """The value as explanations quote it; None if they gave none."""
    is_clipped: bool = False


class Session:
    """It never changes. Another reply makes another Session."""

    def __init__(self, reasoner: Reasoner, replies: Mapping[str, Reply]) -> None:
        self.reasoner, self.replies = reasoner, replies
        self.program, self.goal = reasoner.program, reasoner.goal

    def _answers(self, unasked: Fact) -> dict[str, Fact]:
        return {name: self.replies[name].fact if name in self.replies else unasked for name in self.goal.inputs}

    @cached_property
    def run(self) -> Run:
        """Where the rules stand, with the questions that were not asked still open."""
        return self.reasoner.run(self._answers(UNASKED))

    @cached_property
    def final_run(self) -> Run:
        """The same, with those questions unknown."""
        return self.reasoner.run(self._answers(UNKNOWN))

    @cached_property
    def path(self) -> list[Step]:
        """From the goal down to the next question."""
        return next_question(self.run)

    @cached_property
    def outcome(self) -> Outcome:
        """What scoring gives for a row that has just these replies."""
        return conclude(self.reasoner, self._answers(UNKNOWN))

    def possibilities(self) -> list[str]:
        """What the goal may still be."""
        top = self.run.top
        if isinstance(top, Collected):
            return [value for value, state in top.members.items() if state != NO]
        if isinstance(top, Chosen) and not top.attribute.calculated:
            return [rule.value for rule in top.verdict.possible]
        return []

    def open_rules(self, name: str) -> list[Rule]:
        """The rules for an attribute that still bear on it."""
        result = self.run.results[name]
        if isinstance(result, Chosen):
            return [result.stage.rules[position] for position in positions(result.verdict.candidates.rules)]
        return [rule for rule in result.stage.rules if result.truth(rule) != FALSE]

    def _open_needs(self, goal: str) -> list[str]:
        """What the open rules for a goal or sub-goal need, and do not know."""
        facts, rules, risk = self.run.facts, self.open_rules(goal), self.program.stages[goal].risk
        tests = [test for rule in rules for test in rule.tests if truth_of(test, facts) == UNDECIDED]
        formulas = [rule.formula for rule in rules] + [risk.formula if risk else None]
        names = [name for test in tests for name in test.names]
        names += [name for formula in formulas if formula for name in formula.names]
        return [name for name in dict.fromkeys(names) if is_open(facts[name].state)]

    def unknowns(self) -> list[str]:
        """The replies whose being unknown keeps the result open."""
        found, goals = [], [self.goal.name]
        for goal in goals:
            for name in self._open_needs(goal):
                if name in self.run.results and self.open_rules(name):
                    if name not in goals:
                        goals.append(name)
                elif name in self.replies and name not in found:
                    found.append(name)
        return found
