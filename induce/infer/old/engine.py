"""Backward chaining, as a pure function of the rules and the answers so far."""

from collections.abc import Mapping
from typing import NamedTuple

from induce.errors import InduceError
from induce.infer.old.domain import NO_VALUE, UNKNOWN, Domain
from induce.infer.old.stage import Outcome, Stage, Standing
from induce.kb.model import KnowledgeBase
from induce.words import quoted

MAX_SUBGOALS = 2000


def needed_for(kb: KnowledgeBase, goal: str) -> list[str]:
    """The goal and its sub-goals, each after those it needs (except round a circle)."""

    def subgoals(name: str) -> list[str]:
        tested = (test.attribute for rule in kb.rules_for[name] for test in rule.conditions)
        return [other for other in dict.fromkeys(tested) if other in kb.rules_for]

    order, seen, stack = [], {goal}, [(goal, iter(subgoals(goal)))]
    while stack:
        name, remaining = stack[-1]
        if (subgoal := next((other for other in remaining if other not in seen), None)) is None:
            order.append(name)
            stack.pop()
        else:
            seen.add(subgoal)
            stack.append((subgoal, iter(subgoals(subgoal))))
    if len(order) > MAX_SUBGOALS:
        raise InduceError(f"{quoted(goal)} rests on {len(order) - 1:,} sub-goals; the limit is {MAX_SUBGOALS:,}")
    return order


class State(NamedTuple):
    cells: dict[str, int]
    """The cell of each attribute that has been answered or derived."""
    standings: dict[str, Standing]


class Engine:
    """A knowledge base made ready for one goal."""

    def __init__(
        self,
        kb: KnowledgeBase,
        goal: str | None = None,
        domains: Mapping[str, Domain] | None = None,
        stages: Mapping[str, Stage] | None = None,
    ) -> None:
        """Engines for the same rules may share their `domains` and `stages`."""
        self.kb, self.goal = kb, kb.choose_goal(goal)
        order = needed_for(kb, self.goal)
        tested = [test.attribute for name in reversed(order) for rule in kb.rules_for[name] for test in rule.conditions]
        names = dict.fromkeys([*tested, self.goal])
        self.domains = {name: domains[name] if domains else Domain(kb.attributes[name]) for name in names}
        self.stages = {
            name: stages[name] if stages else Stage(name, kb.rules_for[name], self.domains) for name in order
        }
        self.top = self.stages[self.goal]
        self.inputs = [name for name in names if name != self.goal and kb.askable(name)]
        """What can be asked. That includes a sub-goal with a prompt, which is asked if its rules fail."""
        place = self.place = {name: position for position, name in enumerate(order)}
        self.circular = {
            name
            for stage in self.stages.values()
            for name in stage.tests
            if place.get(name, -1) >= place[stage.attribute]
        }
        """The attributes that are needed while they are being worked out. They are unknown at that point."""

    def state(self, answers: Mapping[str, int]) -> State:
        cells = {name: cell for name, cell in answers.items() if name not in self.stages}
        cells |= dict.fromkeys(self.circular, UNKNOWN)
        standings = {}
        for name, stage in self.stages.items():
            standing = standings[name] = stage.standing(cells)
            if stage is self.top:
                break
            cells.pop(name, None)
            if stage.is_certain(standing.live, standing.holder):
                cells[name] = self.domains[name].cell(stage.first(standing.holder).value)
            elif stage.is_hopeless(standing):
                cells[name] = UNKNOWN
            elif not standing.live and (name in answers or not self.kb.askable(name)):
                cells[name] = answers[name] if self.kb.askable(name) else NO_VALUE
        return State(cells, standings)

    def is_settled(self, state: State) -> bool:
        """Whether no further answer can change what is concluded."""
        standing, top = state.standings[self.goal], self.top
        if not standing.waiting or top.is_certain(standing.live, standing.holder):
            return True
        if not top.is_hopeless(standing):
            return False
        stuck = standing.doubted & ~standing.waiting
        unanimous = not standing.live & ~top.agreeing(stuck)
        return not standing.live & top.with_evidence or (unanimous and bool(stuck & top.with_evidence))

    def outcome(self, state: State, attribute: str | None = None) -> Outcome:
        standing = state.standings[attribute or self.goal]
        return self.stages[attribute or self.goal].outcome(standing.live, standing.holder)
