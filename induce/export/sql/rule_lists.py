"""What every kind of stage does with its rules: going through them in order."""

import math
from collections.abc import Callable, Iterable
from functools import cached_property

from induce.engine.program import Rule, Stage
from induce.export.sql.conditions import Knowledge
from induce.export.sql.expressions import TRUE, case, or_else, remark


class RuleList:
    """The rules of one stage, to be gone through in order. In a query each is known by its place."""

    def __init__(self, stage: Stage, known: Knowledge) -> None:
        self.stage, self.known, self.steps, self.dialect = stage, known, known.steps, known.dialect
        self.name, self.rules = stage.name, stage.rules
        self.attribute = known.program.attributes[stage.name]
        numbers = [rule.number for rule in stage.rules]
        self.places_are_numbers = numbers == sorted(set(numbers))
        self.places = numbers if self.places_are_numbers else list(range(1, len(numbers) + 1))
        self.no_rule = self.places[-1] + 1
        """The place after the last, which stands for the failure of every rule."""

    def place(self, rule: Rule | None) -> str:
        return str(self.no_rule if rule is None else self.places[rule.position])

    def column(self, label: str, expression: str, note: str = "") -> str:
        return self.steps.column(f"{label} {self.name}", expression, note)

    def first_where(self, condition: Callable[[Rule], str]) -> str:
        """The place of the first rule for which something is true, or else `no_rule`."""
        branches = []
        for rule in self.rules:
            branches.append(f"WHEN {condition(rule)} THEN {self.place(rule)} -- rule {rule.number}")
        return case([*branches, f"ELSE {self.no_rule}"])

    @cached_property
    def holder(self) -> str:
        """The place of the first rule that holds."""
        branches = []
        for rule in self.rules:
            what = remark(f"rule {rule.number} {rule.words}")
            branches.append(f"WHEN {self.known.holds(rule)} THEN {self.place(rule)} -- {what}")
        note = f"The rules for {remark(self.name)}: the first that holds."
        return self.column("first true for", case([*branches, f"ELSE {self.no_rule} -- no rule"]), note)

    def by_place(self, place: str, figures: Iterable[tuple[Rule, str]]) -> str:
        """The figure of the rule at a place. It is NULL for any rule that is left out."""
        branches = [f"WHEN {self.place(rule)} THEN {figure}" for rule, figure in figures]
        return case(branches, place) if branches else self.dialect.double(math.nan)

    def number_at(self, place: str) -> str:
        if self.places_are_numbers:
            return f"NULLIF({place}, {self.no_rule})"
        return self.by_place(place, [(rule, str(rule.number)) for rule in self.rules])

    def position_at(self, place: str) -> str:
        return self.by_place(place, [(rule, str(rule.position)) for rule in self.rules])

    def key(self, rule: Rule) -> str:
        """What stands for a rule's conclusion: its value, or for a number the place of the first rule that agrees."""
        if self.attribute.calculated:
            return self.place(self.rules[rule.conclusion])
        return self.dialect.literal(rule.value)

    def is_live(self, rule: Rule) -> str:
        """Whether it is not false."""
        return or_else(self.known.holds(rule), TRUE)
