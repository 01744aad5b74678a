"""Rules and knowledge bases: the one model that every learner writes and every tool reads."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum
from functools import cached_property
from typing import NamedTuple

from induce.errors import InduceError
from induce.values import Kind, parse_ordered
from induce.words import Matcher, listing, quoted, suggestion


class Op(Enum):
    IS = "is"
    IS_NOT = "is not"
    UNKNOWN = "is ?"
    KNOWN = "is not ?"
    LT = "<"
    LE = "<="
    GT = ">"
    GE = ">="


class Condition(NamedTuple):
    """`IS` and `IS_NOT` take one or more `values`; a comparison takes a `bound` of some `kind`."""

    attribute: str
    op: Op
    values: tuple[str, ...] = ()
    bound: float = 0.0
    kind: Kind = Kind.SYMBOL
    or_unknown: bool = False

    @property
    def compares(self) -> bool:
        return self.kind is not Kind.SYMBOL

    @property
    def mentions_unknown(self) -> bool:
        return self.or_unknown or self.op in (Op.UNKNOWN, Op.KNOWN)


class Evidence(NamedTuple):
    right: int
    decided: int


class Rule(NamedTuple):
    """If all `conditions` hold, `attribute` is `value`. `Otherwise` is a rule without conditions."""

    number: int
    conditions: tuple[Condition, ...]
    attribute: str
    value: str
    evidence: Evidence | None = None
    line: int | None = None

    @property
    def votes(self) -> Evidence:
        return self.evidence or Evidence(1, 1)


class Attribute(NamedTuple):
    """What a knowledge base says about one attribute."""

    name: str
    kind: Kind
    values: tuple[str, ...]
    """Its `Values`, or else the values that the rules mention."""
    closed: bool
    """Whether a `Values` list rules out any other value."""
    tests: tuple[Condition, ...]


@dataclass(frozen=True)
class KnowledgeBase:
    rules: tuple[Rule, ...]
    prompts: dict[str, str] = field(default_factory=dict)
    values: dict[str, tuple[str, ...]] = field(default_factory=dict)
    advice: dict[tuple[str, str], str] = field(default_factory=dict)
    declared_goals: tuple[str, ...] = ()

    def conditions(self) -> Iterator[Condition]:
        return (condition for rule in self.rules for condition in rule.conditions)

    @cached_property
    def rules_for(self) -> dict[str, list[Rule]]:
        """The rules that conclude each attribute, in file order."""
        index: dict[str, list[Rule]] = {}
        for rule in self.rules:
            index.setdefault(rule.attribute, []).append(rule)
        return index

    @cached_property
    def attributes(self) -> dict[str, Attribute]:
        """Every attribute that is tested or concluded, in order of first use."""
        tests: dict[str, dict[Condition, None]] = {}
        for condition in self.conditions():
            tests.setdefault(condition.attribute, {})[condition] = None
        return {name: self._describe(name, tuple(tests.get(name, ()))) for name in [*tests, *self.rules_for]}

    def _describe(self, name: str, tests: tuple[Condition, ...]) -> Attribute:
        kind = next((test.kind for test in tests if test.compares), Kind.SYMBOL)
        concluded = [rule.value for rule in self.rules_for.get(name, ())]
        mentioned = dict.fromkeys([*concluded, *(value for test in tests for value in test.values)])
        values = self.values.get(name) or tuple(mentioned)
        if kind is not Kind.SYMBOL:
            for value in [*mentioned, *values]:
                if parse_ordered(value, kind) is None:
                    cause = f"is compared as a {kind.value}, so it cannot also be {quoted(value)}"
                    raise InduceError(f"{quoted(name)} {cause}", line=self._line_of(name, value))
        if any(test.compares and test.kind is not kind for test in tests):
            raise InduceError(f"{quoted(name)} is compared with both numbers and dates", line=self._line_of(name))
        return Attribute(name, kind, values, name in self.values, tests)

    def _line_of(self, name: str, value: str | None = None) -> int | None:
        for rule in self.rules:
            for test in (*rule.conditions, Condition(rule.attribute, Op.IS, (rule.value,))):
                if test.attribute == name and (value is None or value in test.values):
                    return rule.line
        return None

    @cached_property
    def goals(self) -> tuple[str, ...]:
        """The declared goals, or else the conclusions that no rule tests."""
        untested = tuple(name for name in self.rules_for if not self.attributes[name].tests)
        # Rules in a circle test every conclusion.
        return self.declared_goals or untested or tuple(self.rules_for)[:1]

    def choose_goal(self, wanted: str | None = None) -> str:
        if wanted is None:
            if len(self.goals) > 1:
                raise InduceError(f"the goals are {listing(map(quoted, self.goals))}; choose one with --goal")
            return self.goals[0]
        if wanted in self.rules_for:
            return wanted
        if (goal := Matcher(self.rules_for).find(wanted)) is None:
            raise InduceError(f"no rule concludes {quoted(wanted)}; {suggestion(wanted, self.rules_for)}")
        return goal

    def askable(self, name: str) -> bool:
        return name not in self.rules_for or name in self.prompts

    def prompt(self, name: str) -> str:
        return self.prompts.get(name) or default_prompt(name)


def default_prompt(name: str) -> str:
    return f"What is the value of {' '.join(name.split())} ?"
