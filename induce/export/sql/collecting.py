"""An attribute to which every rule that holds contributes its value."""

import math
from functools import cached_property

from induce.engine.program import Rule, Stage, accuracy_of
from induce.export.sql.conditions import Knowledge
from induce.export.sql.expressions import (
    FALSE,
    TRUE,
    both,
    choice,
    either,
    first_of,
    is_undecided,
    negation,
    or_else,
    remark,
)
from induce.export.sql.facts import Fact
from induce.export.sql.rule_lists import RuleList


class Collected(RuleList):
    def __init__(self, stage: Stage, known: Knowledge) -> None:
        super().__init__(stage, known)
        self.giving: dict[str, list[Rule]] = {value: [] for value in stage.classes}
        for rule in stage.rules:
            self.giving[rule.value].append(rule)

    def truth(self, rule: Rule) -> str:
        note = remark(f"Rule {rule.number} {rule.words}")
        return self.steps.column(f"rule {rule.number}", self.known.holds(rule), note)

    @cached_property
    def members(self) -> dict[str, str]:
        """For each value, the truth of its being collected."""
        return {
            value: self.column(f"{value} in", either(*map(self.truth, rules))) for value, rules in self.giving.items()
        }

    @cached_property
    def is_inexact(self) -> str:
        """Whether the engine may decide a rule that the query cannot."""
        flags = [both(is_undecided(self.truth(rule)), self.known.is_inexact([rule])) for rule in self.rules]
        return self.column("is inexact for", either(*flags))

    @cached_property
    def is_empty(self) -> str:
        """Whether all its rules are false. That is a result, where undecided rules are not."""
        return or_else(negation(either(*self.members.values())), FALSE)

    def confidence(self, value: str) -> str:
        """The chance that some rule which holds for a value is right. NULL if one of them has no confidence."""
        double = self.dialect.double
        wrong = []
        for rule in self.giving[value]:
            wrong.append(choice(self.truth(rule), double(math.nan if rule.unmeasured else 1 - accuracy_of(rule)), "1"))
        return self.column(f"chance of {value} in", f"{double(1)} - {' * '.join(wrong)}")

    def first_rule(self, value: str) -> str:
        """The place of the first rule for a value that holds, or else of its first rule."""
        rules = self.giving[value]
        branches = [(self.truth(rule), self.place(rule)) for rule in rules] if len(rules) > 1 else []
        return first_of(*branches, (TRUE, self.place(rules[0])))

    @cached_property
    def fact(self) -> Fact:
        return Fact(self.dialect.double(math.nan), is_doubted=self.is_inexact, members=self.members)
