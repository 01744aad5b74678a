"""Running the stages in order, and carrying probabilities through a chain of them."""

import math
from typing import Any, NamedTuple

from induce.export.python.runtime.choosing import Chosen
from induce.export.python.runtime.facts import Facts
from induce.export.python.runtime.gathering import Added, Collected
from induce.export.python.runtime.tables import PLANS, STAGES
from induce.infer.worlds import MOST_WORLDS


class World(NamedTuple):
    """One thing that the sub-goals may really be. One that is right 51 times in 100 is something else the other 49."""

    chance: float
    unmeasured: bool
    facts: Facts
    """What may differ from the case's own facts."""


def _work_out(name: str, facts: Facts) -> Any:
    return {"sum": Added, "collect": Collected}.get(STAGES[name].method, Chosen)(name, facts)


def _likeliest(worlds: list[World]) -> list[World]:
    if len(worlds) <= MOST_WORLDS:
        return worlds
    worlds = sorted(worlds, key=lambda world: -world.chance)
    if math.isclose(worlds[MOST_WORLDS - 1].chance, worlds[MOST_WORLDS].chance):
        raise ValueError(f"the sub-goals of this case may really be over {MOST_WORLDS:,} different things at once")
    return worlds[:MOST_WORLDS]


def _merged(worlds: list[World]) -> list[World]:
    alike: dict[tuple[bool, str], World] = {}
    for world in worlds:
        key = world.unmeasured, repr(world.facts)
        alike[key] = world._replace(chance=world.chance + alike[key].chance) if key in alike else world
    return list(alike.values())


def _after(name: str, worlds: list[World], facts: Facts, spent: set[str]) -> list[World]:
    """The worlds with a sub-goal worked out, and without the facts that no later rule needs."""
    has_evidence = any(rule.evidence or rule.unmeasured for rule in STAGES[name].rules)
    following = []
    for world in worlds:
        result = _work_out(name, facts | world.facts)
        kept = {key: it for key, it in world.facts.items() if (key if isinstance(key, str) else key[0]) not in spent}
        branches = [world._replace(facts=kept | result.published())]
        for key, ways, unmeasured in result.forks() if has_evidence else ():
            branches = _likeliest(
                [
                    World(branch.chance * chance, branch.unmeasured or unmeasured, branch.facts | {key: fact})
                    for branch in branches
                    for chance, fact in ways
                    if chance
                ]
            )
        following += branches
    return _merged(_likeliest(following)) if spent else _likeliest(following)


def run(goal: str, given: Facts) -> tuple[Any, list[tuple[World, Any]]]:
    """What the rules say of the goal; and each world, with what they make of that."""
    facts, stages = dict(given), PLANS[goal].stages
    for name in stages[:-1]:
        facts |= _work_out(name, facts).published()
    top, worlds = _work_out(goal, facts), [World(1.0, False, {})]
    if not (uncertain := [name for name in stages[:-1] if STAGES[name].uncertain]):
        return top, [(worlds[0], top)]
    last_use = {other: name for name in stages for other in STAGES[name].needs}
    for name in uncertain:
        spent = {other for other in STAGES[name].needs if last_use[other] == name and STAGES[other].uncertain}
        worlds = _after(name, worlds, facts, spent)
    return top, [(world, _work_out(goal, facts | world.facts)) for world in worlds]
