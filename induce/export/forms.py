"""The parts of the language that a target may lack, and where a base uses them."""

from collections.abc import Collection, Iterator
from enum import Enum

from induce.engine.program import Attribute, Formula, Goal, Program, Stage, names_of
from induce.errors import InduceError
from induce.words import listing, quoted


class Form(Enum):
    CIRCLE = "rules in a circle"
    FORMULA = "a formula"
    NUMBER = "a number as a conclusion"
    SUM = "a sum"
    SUMMED_GOAL = "a sum as the goal"
    COLLECT = "Collect"
    RANGE = "Range"
    CLIP = "Clip"
    RISK = "Risk"
    INTERVAL = "Interval"
    TIME = "a time"


def is_logistic(formula: Formula) -> bool:
    """Whether it is `1 / (1 + exp(...))`, as a card's is. That is always a probability."""
    match formula.tree:
        case ("/", 1, ("+", 1, ("exp", _))):
            return True
    return False


def _circles(program: Program, goal: Goal) -> Iterator[str]:
    if not goal.circular:
        return
    place = {name: at for at, name in enumerate(goal.order)}
    closing = []
    for name in goal.order:
        for rule in program.stages[name].rules:
            if any(place.get(other, -1) >= place[name] for other in names_of(rule)):
                closing.append(rule.label)
    where = f" in rule {listing(closing)}" if closing else ""
    names = listing(map(quoted, goal.circular))
    yield f"working out {names} leads back to it{where}; induce check shows the whole circle"


def _in_stage(stage: Stage) -> Iterator[tuple[Form, str]]:
    for rule in stage.rules:
        place = f"rule {rule.label} has one"
        if stage.method == "sum":
            yield Form.SUM, f"rule {rule.label} adds to {quoted(stage.name)}"
        if any(test.formula for test in rule.tests) or (rule.formula and rule.constant is None):
            yield Form.FORMULA, place
        elif rule.formula and stage.method != "sum":
            yield Form.NUMBER, place
    if stage.risk and stage.risk.formula:
        yield Form.FORMULA, f"the Risk of {quoted(stage.name)} has one"


def _declared_for(attribute: Attribute, stage: Stage | None) -> Iterator[tuple[Form, str]]:
    declared = {
        Form.COLLECT: stage and stage.method == "collection",
        Form.RANGE: attribute.range,
        Form.CLIP: attribute.clip,
        Form.RISK: stage and stage.risk,
        Form.INTERVAL: stage and stage.interval,
    }
    yield from ((form, f"it is given for {quoted(attribute.name)}") for form, is_used in declared.items() if is_used)
    if attribute.kind == "time":
        yield Form.TIME, f"{quoted(attribute.name)} is one"


def forms_used(program: Program) -> Iterator[tuple[Form, str]]:
    """Each use of a form, with words that say where it is."""
    for name in program.wanted:
        yield from ((Form.CIRCLE, place) for place in _circles(program, program.goals[name]))
    for stage in program.stages.values():
        yield from _in_stage(stage)
    for name in program.wanted:
        if program.stages[name].method == "sum":
            yield Form.SUMMED_GOAL, f"{quoted(name)} is one"
    for name, attribute in program.attributes.items():
        yield from _declared_for(attribute, program.stages.get(name))


def refuse_other_forms(program: Program, target: str, forms: Collection[Form]) -> None:
    places: dict[Form, str] = {}
    for form, place in forms_used(program):
        if form not in forms:
            places.setdefault(form, place)
    if Form.SUM in places:
        places.pop(Form.SUMMED_GOAL, None)
    if places:
        causes = "; nor ".join(f"{form.value}: {place}" for form, place in places.items())
        raise InduceError(f"{target} cannot express {causes}")
