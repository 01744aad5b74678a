"""Whether two knowledge bases always conclude the same."""

from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from induce.errors import InduceError
from induce.infer.old.domain import Domain
from induce.infer.old.engine import Engine, State
from induce.infer.old.stage import Outcome, bits
from induce.kb.model import Attribute, KnowledgeBase
from induce.values import Kind, parse_ordered
from induce.verify.check import STEPS
from induce.verify.search import Budget, Example, OutOfSteps, Space, Step, waiting_on
from induce.words import quoted

_MOST_EXAMPLES = 10


class Difference(NamedTuple):
    goal: str
    example: Example
    old: Outcome | None
    new: Outcome | None
    """None if that base has no rule for the goal."""


class Comparison(NamedTuple):
    differences: list[Difference]
    unfinished: list[str]
    """The goals for which the search was given up."""


def _shared_domains(old: KnowledgeBase, new: KnowledgeBase) -> tuple[list[dict[str, Domain]], dict[str, Domain]]:
    """Domains with the same cells for both: each base's own, and those that hold the values of either."""
    own: list[dict[str, Domain]] = [{}, {}]
    either = {}
    for name in old.attributes | new.attributes:
        views = [kb.attributes[name] for kb in (old, new) if name in kb.attributes]
        kinds = {view.kind for view in views} - {Kind.SYMBOL}
        values = tuple(dict.fromkeys(value for view in views for value in view.values))
        kind = next(iter(kinds), Kind.SYMBOL)
        if len(kinds) > 1 or (kinds and any(parse_ordered(value, kind) is None for value in values)):
            raise InduceError(f"{quoted(name)} is a different kind of value in each file, so no case suits both")
        tests = tuple(test for view in views for test in view.tests)
        joint = Attribute(name, kind, values, all(view.closed for view in views), tests)
        either[name] = Domain(joint)
        for kb, domains in zip((old, new), own, strict=True):
            domains[name] = either[name].admitting(kb.values.get(name))
    return own, either


def _same_rules(old: Engine, new: Engine) -> bool:
    def meaning(engine: Engine) -> object:
        rules = {
            name: [(set(it.conditions), it.value, it.evidence) for it in stage.rules]
            for name, stage in engine.stages.items()
        }
        return rules, {name: set(engine.kb.values.get(name, ())) for name in engine.domains}, set(engine.inputs)

    return meaning(old) == meaning(new)


def _differences(engines: list[Engine], either: dict[str, Domain], unknowns: bool, budget: Budget) -> list[Difference]:
    goal = engines[0].goal

    def foregone(engine: Engine, state: State) -> object:
        """The rules that are left, reduced to what they still ask."""
        standing, stage = state.standings[goal], engine.top
        if standing.live.bit_count() > 300:
            return engine
        rules = (stage.rules[at] for at in bits(standing.live))
        return [
            ({it for it in rule.conditions if not state.cells.get(it.attribute)}, rule.value, rule.evidence)
            for rule in rules
        ]

    flat = all(len(engine.stages) == 1 and not engine.circular for engine in engines)
    alike = flat and all(
        set(engines[0].kb.values.get(name, ())) == set(engines[1].kb.values.get(name, ())) for name in either
    )

    def step(states: Sequence[State]) -> Step:
        pairs = list(zip(engines, states, strict=True))
        unsettled = [(engine, state) for engine, state in pairs if not engine.is_settled(state)]
        if not unsettled:
            return len({engine.outcome(state).value for engine, state in pairs}) > 1
        if alike and (left := [foregone(*pair) for pair in pairs])[0] == left[1]:
            return False
        # A base that is nearer its end shows a difference sooner.
        engine, state = min(unsettled, key=lambda pair: pair[1].standings[goal].live.bit_count())
        return waiting_on(engine, state, goal, state.standings[goal].waiting)

    space = Space(engines, either)
    cells = space.cells(unnamed=True, unknown=unknowns or None)
    found = []
    try:
        for answers in islice(space.find(step, cells, budget), _MOST_EXAMPLES):
            whole = space.completed(answers, cells)
            found.append(Difference(goal, space.example(whole), *map(Engine.outcome, engines, space.states(whole))))
    except OutOfSteps:
        if not found:
            raise
    return found


def diff(
    old: KnowledgeBase, new: KnowledgeBase, goal: str | None = None, unknowns: bool = False, effort: float = 1.0
) -> Comparison:
    """Cases are those with every value known, or unknown where a rule tests for that; with `unknowns`, anywhere."""
    own, either = _shared_domains(old, new)
    comparison = Comparison([], [])
    for name in [old.choose_goal(goal)] if goal else dict.fromkeys(old.goals + new.goals):
        if name not in old.rules_for or name not in new.rules_for:
            silent = Outcome(None, 0.0, None, ())
            comparison.differences.append(
                Difference(name, {}, *(silent if name in kb.rules_for else None for kb in (old, new)))
            )
            continue
        engines = [Engine(kb, name, domains) for kb, domains in zip((old, new), own, strict=True)]
        try:
            if not _same_rules(*engines):
                comparison.differences.extend(_differences(engines, either, unknowns, Budget(effort * STEPS)))
        except OutOfSteps:
            comparison.unfinished.append(name)
    return comparison
