"""The order in which a goal's sub-goals are worked out."""

from induce.engine.program import Goal
from induce.errors import InduceError
from induce.kb.model import KnowledgeBase
from induce.words import quoted

MAX_SUBGOALS = 2000
"""Far more than any real base has under one goal."""


def needed_for(kb: KnowledgeBase, goal: str) -> list[str]:
    """The goal and its sub-goals, each after those that it needs, except round a circle."""
    order, seen = [], {goal}
    stack = [(goal, iter(kb.needs[goal]))]
    while stack:
        name, remaining = stack[-1]
        subgoal = next((needed for needed in remaining if needed in kb.rules_for and needed not in seen), None)
        if subgoal is None:
            order.append(name)
            stack.pop()
        else:
            seen.add(subgoal)
            stack.append((subgoal, iter(kb.needs[subgoal])))
    if len(order) > MAX_SUBGOALS:
        raise InduceError(f"{quoted(goal)} rests on {len(order) - 1:,} sub-goals; the limit is {MAX_SUBGOALS:,}")
    return order


def has_evidence(kb: KnowledgeBase, name: str) -> bool:
    return any(rule.evidence or rule.unmeasured for rule in kb.rules_for[name])


def _uncertain(kb: KnowledgeBase, subgoals: list[str]) -> tuple[str, ...]:
    found: dict[str, None] = {}
    for name in subgoals:
        if has_evidence(kb, name) or any(needed in found for needed in kb.needs[name]):
            found[name] = None
    return tuple(found)


def plan_goal(kb: KnowledgeBase, goal: str) -> Goal:
    order = needed_for(kb, goal)
    place = {name: at for at, name in enumerate(order)}
    needed = dict.fromkeys(other for name in reversed(order) for other in kb.needs[name])
    circular = {other for name in order for other in kb.needs[name] if place.get(other, -1) >= place[name]}
    nearest_risk = next((name for name in reversed(order) if name in kb.risks), goal)
    return Goal(
        goal,
        tuple(order),
        inputs=tuple(name for name in needed if name != goal and kb.askable(name)),
        uncertain=_uncertain(kb, order[:-1]),
        circular=tuple(sorted(circular)),
        risk_from=None if nearest_risk == goal or circular else nearest_risk,
        sums_shown=tuple(name for name in kb.needs[goal] if kb.is_summed(name) and name not in (goal, *kb.goals)),
    )
