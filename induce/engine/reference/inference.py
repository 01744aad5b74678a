"""Working out a goal: first its sub-goals, each after those that it needs, and then the goal itself."""

from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple

from induce.engine.program import Program, Stage
from induce.engine.reference.collecting import Collected, Collecting
from induce.engine.reference.facts import Fact, Facts
from induce.engine.reference.first_match import Chosen, FirstMatch
from induce.engine.reference.sums import Sum, Summed

Method = FirstMatch | Sum | Collecting
StageResult = Chosen | Summed | Collected
Answers = Mapping[str, Fact]
"""A fact for each of a goal's inputs."""


def _method_for(program: Program, stage: Stage) -> Method:
    if stage.method == "sum":
        return Sum(program, stage)
    if stage.method == "collection":
        return Collecting(program, stage)
    return FirstMatch(program, stage)


class Run(NamedTuple):
    """All that logic alone makes of one case. Evidence plays no part in it."""

    reasoner: "Reasoner"
    facts: Facts
    results: dict[str, StageResult]

    @property
    def top(self) -> StageResult:
        return self.results[self.reasoner.goal.name]


class Reasoner:
    """A program made ready for one of its goals. It keeps nothing of the cases that it is given."""

    def __init__(self, program: Program, goal: str) -> None:
        self.program = program
        self.goal = program.goals[goal]
        self.methods = {name: _method_for(program, program.stages[name]) for name in self.goal.order}
        self.place = {name: place for place, name in enumerate(self.goal.order)}
        self.has_costs = len({attribute.cost for attribute in program.attributes.values()}) > 1

    @cached_property
    def for_risk(self) -> "Reasoner | None":
        """The reasoner for the sub-goal whose risk is given with this goal."""
        return None if self.goal.risk_from is None else Reasoner(self.program, self.goal.risk_from)

    def is_known_before(self, name: str, stage: str) -> bool:
        """Whether an attribute is an input or is worked out before a stage. If not, it closes a circle."""
        return self.place.get(name, -1) < self.place[stage]

    def run(self, answers: Answers) -> Run:
        goal = self.goal
        given = {name: answers[name] for name in goal.inputs}
        facts = Facts(self.program, {name: given[name] for name in given if name not in self.methods}, given)
        results = {}
        for name, method in self.methods.items():
            result = results[name] = method.work_out(facts)
            if name != goal.name:
                facts.known[name] = result.fact
        return Run(self, facts, results)
