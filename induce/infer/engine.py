"""Running a knowledge base for one goal, as a pure function of the rules and the answers. One case or a million."""

from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple

import numpy as np

from induce.errors import InduceError
from induce.infer.deciding import Stage, stage_for
from induce.infer.deciding.choice import Chosen
from induce.infer.deciding.collection import Collected
from induce.infer.deciding.total import Added
from induce.infer.domain import UNKNOWN, Domain
from induce.infer.facts import Fact, Facts
from induce.kb.formula import Number
from induce.kb.model import KnowledgeBase
from induce.tables.table import Array, Column
from induce.values import DAY, Kind
from induce.words import quoted

MAX_SUBGOALS = 2000

Result = Chosen | Added | Collected
Answers = Mapping[str, Fact]
"""A fact for each of an engine's inputs."""


def needed_for(kb: KnowledgeBase, goal: str) -> list[str]:
    """The goal and its sub-goals, each after those it needs (except round a circle)."""
    order, seen, stack = [], {goal}, [(goal, iter(kb.needs[goal]))]
    while stack:
        name, remaining = stack[-1]
        if (subgoal := next((it for it in remaining if it in kb.rules_for and it not in seen), None)) is None:
            order.append(name)
            stack.pop()
        else:
            seen.add(subgoal)
            stack.append((subgoal, iter(kb.needs[subgoal])))
    if len(order) > MAX_SUBGOALS:
        raise InduceError(f"{quoted(goal)} rests on {len(order) - 1:,} sub-goals; the limit is {MAX_SUBGOALS:,}")
    return order


def _may_lack_value(kb: KnowledgeBase, name: str) -> bool:
    return not kb.askable(name) and not kb.is_summed(name) and all(rule.conditions for rule in kb.rules_for[name])


def _is_whole(kb: KnowledgeBase, name: str) -> bool:
    amounts = (rule.formula for rule in kb.rules_for[name]) if kb.is_summed(name) else [None]
    return all(isinstance(amount, Number) and float(amount.value).is_integer() for amount in amounts)


class Run(NamedTuple):
    """All that logic alone makes of some cases."""

    engine: "Engine"
    facts: Facts
    results: dict[str, Result]

    @property
    def top(self) -> Result:
        return self.results[self.engine.goal]


class Engine:
    """A knowledge base made ready for one goal."""

    def __init__(self, kb: KnowledgeBase, goal: str | None = None) -> None:
        self.kb, self.goal = kb, kb.choose_goal(goal)
        order = needed_for(kb, self.goal)
        names = dict.fromkeys([*(other for name in reversed(order) for other in kb.needs[name]), self.goal])
        self.domains = {
            name: Domain(kb.attributes[name], _may_lack_value(kb, name), _is_whole(kb, name)) for name in names
        }
        self.stages: dict[str, Stage] = {name: stage_for(kb, name, self.domains) for name in order}
        self.top = self.stages[self.goal]
        self.inputs = [name for name in names if name != self.goal and kb.askable(name)]
        """What can be asked. That includes a sub-goal with a prompt, which is asked if its rules fail."""
        place = self.place = {name: position for position, name in enumerate(order)}
        self.circular = {other for name in order for other in kb.needs[name] if place.get(other, -1) >= place[name]}
        """The attributes that are needed while they are being worked out. They are unknown at that point."""

    @cached_property
    def uncertain(self) -> set[str]:
        """The stages that have evidence, or rest on one that has."""
        found: set[str] = set()
        for name, stage in self.stages.items():
            if stage.has_evidence or not found.isdisjoint(self.kb.needs[name]):
                found.add(name)
        return found

    @cached_property
    def for_risk_below(self) -> "Engine | None":
        """The engine for the nearest sub-goal with a `Risk`, if the goal has none."""
        name = next((name for name in reversed(self.stages) if name in self.kb.risks), self.goal)
        return None if name == self.goal or self.circular else Engine(self.kb, name)

    def answer(self, name: str, column: Column | None, count: int) -> Fact:
        """An input without a column is unknown."""
        domain = self.domains[name]
        if column is None:
            return Fact(np.full(count, UNKNOWN, np.int32), *[np.full(count, np.nan)] * 2)
        if not domain.ordered:
            return Fact(domain.cells(column))
        numbers: Array = column.as_numbers().data
        if column.kind is Kind.DATE and domain.attribute.or_date:
            numbers = numbers / DAY
        codes = domain.number_cells(numbers)
        if domain.attribute.closed or domain.attribute.range:
            numbers = np.where(codes == UNKNOWN, np.nan, numbers)
        if clip := self.kb.clips.get(name):
            codes = domain.number_cells(numbers := np.clip(numbers, clip.low, clip.high))
        return Fact(codes, numbers, numbers)

    def run(self, answers: Answers, count: int, asking: bool = False) -> Run:
        facts, results = Facts(self.kb, self.domains, count, asking), {}
        for name, fact in answers.items():
            (facts.given if name in self.stages else facts.known)[name] = fact
        for name, stage in self.stages.items():
            result = results[name] = stage.work_out(facts)
            if stage is not self.top:
                facts.known |= result.published()
        return Run(self, facts, results)


def engines_for(kb: KnowledgeBase, goal: str | None) -> list[Engine]:
    """For the goal that is named, or else for every one."""
    return [Engine(kb, name) for name in (kb.goals if goal is None else [goal])]
