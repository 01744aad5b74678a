"""A knowledge base made ready for one goal, and the outcome of a case in the base's own terms."""

import math
from functools import cached_property
from typing import NamedTuple

from induce.engine import program
from induce.engine.compiling import compile_goals
from induce.engine.reference import outcomes
from induce.engine.reference.inference import Reasoner
from induce.kb.model import KnowledgeBase, Rule
from induce.values import Kind, spell


class Outcome(NamedTuple):
    """What users of the library are given for one case."""

    value: str | float | tuple[str, ...] | None
    """A class; a number, or the text of a date or time; the values collected, best first; or None."""
    confidence: float | None
    """The probability of the value. It is None for a learned number, and for a rule that was not measured."""
    rule: Rule | None
    guessed: bool
    probabilities: dict[str, float]
    risk: float | None = None
    low: float | None = None
    high: float | None = None
    is_lower_bound: bool = False
    """Whether the probabilities may be too low, as the sub-goals could really be too many different things."""


NO_OUTCOME = Outcome(None, 0.0, None, False, {})


def _optional(number: float) -> float | None:
    return None if math.isnan(number) else number


class Engine:
    """A base, with the program for one of its goals."""

    def __init__(self, kb: KnowledgeBase, goal: str | None = None) -> None:
        self.kb, self.goal = kb, kb.choose_goal(goal)
        self.program = compile_goals(kb, [self.goal])
        self.plan = self.program.goals[self.goal]
        self.inputs = list(self.plan.inputs)
        self.stages, self.attributes = self.program.stages, self.program.attributes
        self.top = self.stages[self.goal]

    @cached_property
    def reasoner(self) -> Reasoner:
        return Reasoner(self.program, self.goal)

    @cached_property
    def compiled(self) -> dict[Rule, program.Rule]:
        """The program's rule for each of the base's."""
        stages = self.stages.values()
        return {own: rule for it in stages for own, rule in zip(self.kb.rules_for[it.name], it.rules, strict=True)}

    def kind(self, name: str) -> Kind:
        return self.kb.attributes[name].kind

    def published(self, outcome: outcomes.Outcome) -> Outcome:
        """An outcome of the reference engine, with the base's own rule, and None in place of NaN."""
        value = outcome.value
        if isinstance(value, float) and self.kind(self.goal) is not Kind.NUMBER:
            value = spell(value, self.kind(self.goal))
        return Outcome(
            value,
            0.0 if value is None else _optional(outcome.confidence),
            None if outcome.rule is None else self.kb.rules_for[self.goal][outcome.rule.position],
            outcome.guessed,
            dict(outcome.probabilities),
            _optional(outcome.risk),
            _optional(outcome.low),
            _optional(outcome.high),
            outcome.is_lower_bound,
        )


def engines_for(kb: KnowledgeBase, goal: str | None) -> list[Engine]:
    """For the goal that is named, or else for every one."""
    return [Engine(kb, name) for name in (kb.goals if goal is None else [goal])]
