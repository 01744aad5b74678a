"""The parts of the language that a target may lack, and where a base uses them."""

from collections.abc import Collection, Iterator
from enum import Enum

from induce.errors import InduceError
from induce.infer.engine import Engine
from induce.kb.formula import Number
from induce.values import Kind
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


def _circles(engine: Engine) -> Iterator[str]:
    closing = [
        rule.label
        for name, stage in engine.stages.items()
        for rule in stage.rules
        if any(engine.place.get(other, -1) >= engine.place[name] for other in rule.names)
    ]
    if engine.circular:
        yield (
            f"working out {listing(map(quoted, sorted(engine.circular)))} leads back to it"
            f"{f' in rule {listing(closing)}' if closing else ''}; induce check shows the whole circle"
        )


def forms_used(engine: Engine) -> Iterator[tuple[Form, str]]:
    """Each use of a form on the way to the engine's goal, with words that say where it is."""
    kb = engine.kb
    yield from ((Form.CIRCLE, place) for place in _circles(engine))
    for name, stage in engine.stages.items():
        for rule in stage.rules:
            place = f"rule {rule.label} has one"
            if kb.is_summed(name):
                yield Form.SUM, f"rule {rule.label} adds to {quoted(name)}"
            if any(test.formula for test in rule.conditions) or not isinstance(rule.formula, Number | None):
                yield Form.FORMULA, place
            elif rule.formula and not kb.is_summed(name):
                yield Form.NUMBER, place
        if name in kb.risks and kb.risks[name].formula:
            yield Form.FORMULA, f"the Risk of {quoted(name)} has one"
    if kb.is_summed(engine.goal):
        yield Form.SUMMED_GOAL, f"{quoted(engine.goal)} is one"
    declared: dict[Form, Collection[str]] = {
        Form.COLLECT: kb.collected,
        Form.RANGE: kb.ranges,
        Form.CLIP: kb.clips,
        Form.RISK: kb.risks,
        Form.INTERVAL: kb.intervals,
    }
    for name, domain in engine.domains.items():
        yield from ((form, f"it is given for {quoted(name)}") for form, names in declared.items() if name in names)
        if domain.kind is Kind.TIME:
            yield Form.TIME, f"{quoted(name)} is one"


def refuse_other_forms(engine: Engine, target: str, forms: Collection[Form]) -> None:
    places: dict[Form, str] = {}
    for form, place in forms_used(engine):
        if form not in forms:
            places.setdefault(form, place)
    if Form.SUM in places:
        places.pop(Form.SUMMED_GOAL, None)
    if places:
        causes = "; nor ".join(f"{form.value}: {place}" for form, place in places.items())
        raise InduceError(f"{target} cannot express {causes}")
