"""Carrying probabilities through a chain of sub-goals.

A sub-goal that is right 51 times in 100 is something else the other 49. So a case is split into scenarios, one for each
thing that the sub-goal may really be, and the later rules are run in all of them. Scenarios that the later rules cannot
tell apart are merged, which keeps a long chain cheap.
"""

from typing import NamedTuple

from induce.engine.reference.estimates import Alternative
from induce.engine.reference.facts import Fact, Facts
from induce.engine.reference.inference import Run, StageResult

MOST_SCENARIOS = 4096
"""For one case at one time. That is twelve uncertain findings of yes or no, all needed by rules yet to come."""


class Scenario(NamedTuple):
    chance: float
    changes: dict[str, Fact]
    """What the uncertain sub-goals really are."""
    unmeasured: bool = False
    """Whether it rests on a rule that has no confidence."""


def _facts_before(run: Run, stage: str, scenario: Scenario) -> Facts:
    """What a stage is given in a scenario."""
    reasoner = run.reasoner
    known = {}
    for name in reasoner.program.stages[stage].needs:
        if reasoner.is_known_before(name, stage):
            known[name] = scenario.changes.get(name) or run.facts[name]
    return Facts(reasoner.program, known, run.facts.given)


def _split(run: Run, name: str, scenario: Scenario, spent: set[str]) -> list[Scenario]:
    """A scenario for each thing that a sub-goal may really be in this one."""
    result = run.reasoner.methods[name].work_out(_facts_before(run, name, scenario))
    alternatives = result.alternatives() if result.stage.has_evidence else [Alternative(1.0, result.fact)]
    kept = {other: fact for other, fact in scenario.changes.items() if other not in spent}
    return [
        Scenario(scenario.chance * chance, {**kept, name: fact}, scenario.unmeasured or unmeasured)
        for chance, fact, unmeasured in alternatives
        if chance > 0
    ]


def _merged(scenarios: list[Scenario]) -> list[Scenario]:
    alike: dict[object, Scenario] = {}
    for scenario in scenarios:
        key = scenario.unmeasured, repr(scenario.changes)
        if key in alike:
            scenario = scenario._replace(chance=alike[key].chance + scenario.chance)
        alike[key] = scenario
    return list(alike.values())


def goal_in_scenarios(run: Run) -> list[tuple[Scenario, StageResult]]:
    """Each scenario, with what the goal's rules make of it."""
    reasoner, goal = run.reasoner, run.reasoner.goal
    scenarios = [Scenario(1.0, {})]
    if not goal.uncertain:
        return [(scenarios[0], run.top)]
    stages = reasoner.program.stages
    last_use = {needed: name for name in goal.order for needed in stages[name].needs}
    for name in goal.uncertain:
        spent = {needed for needed in stages[name].needs if last_use[needed] == name}
        scenarios = [part for scenario in scenarios for part in _split(run, name, scenario, spent)]
        if len(scenarios) > MOST_SCENARIOS:
            scenarios = sorted(scenarios, key=lambda scenario: -scenario.chance)[:MOST_SCENARIOS]
        scenarios = _merged(scenarios)
    method = reasoner.methods[goal.name]
    return [(scenario, method.work_out(_facts_before(run, goal.name, scenario))) for scenario in scenarios]
