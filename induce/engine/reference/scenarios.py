"""Carrying probabilities through a chain of sub-goals.

A sub-goal that is right 51 times in 100 is something else the other 49. So a case is split into scenarios, one for each
thing that the sub-goal may really be, and the later rules are run in all of them. Scenarios that the later rules cannot
tell apart are merged, which keeps a long chain cheap.
"""

import math
from typing import NamedTuple

from induce.engine.program import Rule, Stage, accuracy_of, names_of
from induce.engine.reference.arithmetic import shown
from induce.engine.reference.conditions import FALSE, TRUE, truth_of_all
from induce.engine.reference.estimates import Alternative
from induce.engine.reference.facts import Fact, Facts
from induce.engine.reference.inference import Run, StageResult

MOST_SCENARIOS = 4096
"""For one case at one time, after merging. Beyond that, the least likely are dropped."""


class Scenario(NamedTuple):
    chance: float
    changes: dict[str, Fact]
    """What the uncertain sub-goals really are."""
    unmeasured: bool = False
    """Whether it rests on a rule that has no confidence."""
    others_dropped: bool = False
    """Whether there were too many scenarios to keep them all. Each probability is then a lower bound."""


InScenarios = list[tuple[Scenario, StageResult]]


def _facts_before(run: Run, stage: Stage, scenario: Scenario) -> Facts:
    """What a stage is given in a scenario."""
    known = {}
    for name in stage.needs:
        if run.reasoner.is_known_before(name, stage.name):
            known[name] = scenario.changes.get(name) or run.facts[name]
    return Facts(run.reasoner.program, known, run.facts.given)


def _split(run: Run, stage: Stage, scenario: Scenario, spent: set[str]) -> list[Scenario]:
    """A scenario for each thing that a sub-goal may really be in this one. No later stage needs what is `spent`."""
    result = run.reasoner.methods[stage.name].work_out(_facts_before(run, stage, scenario))
    alternatives = result.alternatives() if stage.has_evidence else [Alternative(1.0, result.fact)]
    kept = {name: fact for name, fact in scenario.changes.items() if name not in spent}
    return [
        Scenario(
            scenario.chance * alternative.chance,
            {**kept, stage.name: alternative.fact},
            scenario.unmeasured or alternative.unmeasured,
            scenario.others_dropped or alternative.others_dropped,
        )
        for alternative in alternatives
        if alternative.chance > 0
    ]


def _is_plainly_true(rule: Rule, facts: Facts, pending: set[str]) -> bool:
    return not rule.unmeasured and pending.isdisjoint(names_of(rule)) and truth_of_all(rule.tests, facts) == TRUE


def _progress(run: Run, stage: Stage, scenario: Scenario, pending: set[str]) -> list[object]:
    """All that a scenario has done so far to a later stage. The `pending` sub-goals have yet to be worked out.

    A rule that is false is forgotten. A term that holds is only a part of the total so far, and a collecting rule only
    a part of its value's confidence. After a listed rule that holds, nothing matters. Any other rule is remembered,
    with the facts that it needs.
    """
    facts = _facts_before(run, stage, scenario)
    attribute = run.reasoner.program.attributes[stage.name]
    remembered: list[object] = []
    so_far, all_wrong = 0.0, dict[str, float]()
    for rule in stage.rules:
        if truth_of_all((test for test in rule.tests if pending.isdisjoint(test.names)), facts) == FALSE:
            continue
        holds = _is_plainly_true(rule, facts, pending)
        if holds and stage.method == "sum" and not math.isnan(facts.number_by(rule, attribute)):
            so_far += facts.number_by(rule, attribute)
        elif holds and stage.method == "collection":
            all_wrong[rule.value] = all_wrong.get(rule.value, 1.0) * (1 - accuracy_of(rule))
        else:
            remembered.append((rule.position, [scenario.changes.get(name) for name in names_of(rule)]))
            if holds and stage.method == "first match":
                break
    if stage.risk and stage.risk.formula:
        remembered.append([scenario.changes.get(name) for name in stage.risk.formula.names])
    return [remembered, shown(so_far), sorted(all_wrong.items())]


def _merged(run: Run, scenarios: list[Scenario], later: list[Stage], pending: set[str]) -> list[Scenario]:
    """One scenario for each set of them that the later stages cannot tell apart."""
    changed = scenarios[0].changes
    users = [stage for stage in later if any(name in changed for name in stage.needs)]
    alike: dict[str, Scenario] = {}
    for scenario in scenarios:
        # The key is text because NaN is not equal to itself.
        key = repr([scenario.unmeasured, *(_progress(run, stage, scenario, pending) for stage in users)])
        if key in alike:
            first = alike[key]
            others_dropped = first.others_dropped or scenario.others_dropped
            alike[key] = first._replace(chance=first.chance + scenario.chance, others_dropped=others_dropped)
        else:
            alike[key] = scenario
    return list(alike.values())


def _likeliest(scenarios: list[Scenario]) -> list[Scenario]:
    kept = sorted(scenarios, key=lambda scenario: -scenario.chance)[:MOST_SCENARIOS]
    return [scenario._replace(others_dropped=True) for scenario in kept]


def goal_in_scenarios(run: Run) -> InScenarios:
    """Each scenario, with what the goal's rules make of it."""
    reasoner, goal = run.reasoner, run.reasoner.goal
    scenarios = [Scenario(1.0, {})]
    if not goal.uncertain:
        return [(scenarios[0], run.top)]
    stages = [reasoner.program.stages[name] for name in (*goal.uncertain, goal.name)]
    last_use = {needed: stage.name for stage in stages for needed in stage.needs}
    pending = set(goal.uncertain)
    for place, stage in enumerate(stages[:-1]):
        spent = {needed for needed in stage.needs if last_use[needed] == stage.name}
        scenarios = [part for scenario in scenarios for part in _split(run, stage, scenario, spent)]
        pending.remove(stage.name)
        # After the last sub-goal, merging would cost as much as it saves.
        if len(scenarios) > (1 if pending else MOST_SCENARIOS):
            scenarios = _merged(run, scenarios, stages[place + 1 :], pending)
        if len(scenarios) > MOST_SCENARIOS:
            scenarios = _likeliest(scenarios)
    method = reasoner.methods[goal.name]
    return [(scenario, method.work_out(_facts_before(run, method.stage, scenario))) for scenario in scenarios]
