"""From a knowledge base to its program."""

from collections.abc import Sequence

from induce.engine.compiling.attributes import compile_attribute
from induce.engine.compiling.conditions import TestTable
from induce.engine.compiling.goals import plan_goal
from induce.engine.compiling.stages import compile_stage
from induce.engine.program import Goal, Program
from induce.kb.attributes import date_partners
from induce.kb.model import KnowledgeBase
from induce.kb.record import learned_from_blanks


def compile_goals(kb: KnowledgeBase, wanted: Sequence[str]) -> Program:
    """The program has only what these goals need."""
    goals: dict[str, Goal] = {}
    for name in wanted:
        goals[name] = plan_goal(kb, name)
        if below := goals[name].risk_from:
            goals[below] = plan_goal(kb, below)
    concluded = dict.fromkeys(name for goal in wanted for name in goals[goal].order)
    names = dict.fromkeys([*(needed for name in reversed(concluded) for needed in kb.needs[name]), *concluded])
    partners = date_partners(kb) if any(kb.attributes[name].or_date for name in names) else []
    attributes = {name: compile_attribute(kb, name, partners) for name in names}
    learned = learned_from_blanks(kb)
    for name in {
        test.attribute for rule in learned for test in rule.conditions if test.mentions_unknown
    } & names.keys():
        attributes[name] = attributes[name]._replace(blank_matters=True)
    tests = TestTable(kb, attributes, learned)
    stages = {name: compile_stage(kb, attributes[name], tests) for name in concluded}
    return Program(tuple(wanted), goals, stages, attributes)


def compile_base(kb: KnowledgeBase, goal: str | None = None) -> Program:
    """For the goal that is named, or else for every one."""
    return compile_goals(kb, kb.goals if goal is None else [kb.choose_goal(goal)])
