"""The goal's outcome in one case, as infer/outcomes.py has it."""

import math
from collections import Counter
from collections.abc import Mapping
from typing import Any, NamedTuple

from induce.export.python.runtime.arithmetic import clipped, evaluate, shown
from induce.export.python.runtime.choosing import Chosen
from induce.export.python.runtime.facts import Facts, number_of
from induce.export.python.runtime.gathering import Added, Collected
from induce.export.python.runtime.reading import read_case
from induce.export.python.runtime.tables import ADVICE, ATTRIBUTES, GOALS, PLANS
from induce.export.python.runtime.worlds import World, run
from induce.infer.outcomes import DEVIATIONS_FOR_80_PERCENT, TIE_DECIMALS
from induce.infer.rulesets import first_position
from induce.values import Kind, spell


class _Answer(NamedTuple):
    value: Any
    """A class; a number, or the text of a date or time; a list of the values collected, best first; or None."""
    confidence: float | None
    """The probability of the value. It is None for a learned number, and for a rule that was not measured."""
    rule: int | None
    """None where no one rule gives the answer."""
    advice: str | None = None


class Result(_Answer):
    """It unpacks as value, confidence, rule and advice. The rest are only attributes."""

    guessed = False
    probabilities: Mapping[str, float] = {}
    risk: float | None = None
    low: float | None = None
    high: float | None = None
    """The 80% interval of a learned number."""

    def __repr__(self) -> str:
        return super().__repr__()[:-1] + "".join(f", {name}={it!r}" for name, it in vars(self).items()) + ")"


def _result(top: Any, value: Any, confidence: float, position: int, **more: Any) -> Result:
    advice = [
        ADVICE[top.name, it] for it in (value if isinstance(value, list) else [value]) if (top.name, it) in ADVICE
    ]
    result = Result(
        value,
        0.0 if value is None else None if math.isnan(confidence) else confidence,
        top.rules[position].number if position >= 0 and value is not None else None,
        "\n".join(advice) if advice else None,
    )
    vars(result).update(more)
    return result


def _known(chances: Mapping[str, float]) -> dict[str, float]:
    return {value: chance for value, chance in chances.items() if not math.isnan(chance)}


def _class_chances(top: Chosen) -> tuple[dict[str, float], bool]:
    """In one world, the probability of each class; and whether that lacks the risk that a formula should give."""
    chances = top.chances()
    if not top.stage.risk or top.stage.risk[1] is None:
        return chances, False
    event, formula = top.stage.risk
    if math.isnan(risk := clipped(evaluate(formula, lambda name: number_of(name, top.facts)), 0, 1)):
        return chances, True
    others = {value: 1.0 if len(chances) == 2 else chance for value, chance in chances.items() if value != event}
    whole = sum(others.values()) or 1
    return {value: risk if value == event else (1 - risk) * (others[value] / whole) for value in chances}, False


def _guess(top: Chosen, chances: Mapping[str, float], votes: Counter[Any]) -> str | None:
    """The likeliest class, unless the rules conclude a risk by a cut of their own. A tie goes to the earlier rule's."""
    event, formula = top.stage.risk or (None, None)
    strengths = {it: round(chances[it] if formula is None else votes[it], TIE_DECIMALS) for it in chances}
    if event is not None and formula is None and top.stage.cut is not None:
        strengths[event] = 2 if chances[event] >= top.stage.cut else -1
    guess: str = max([*(rule.then for rule in top.rules), *chances], key=strengths.__getitem__)
    # Worlds in which nothing is concluded must not outweigh the guess.
    support = max(votes[guess], chances[guess] * (formula is None))
    return guess if support > votes[None] or not votes[None] else None


def _class_result(top: Chosen, worlds: list[tuple[World, Chosen]]) -> Result:
    chances, unmeasured = dict.fromkeys(top.stage.classes, 0.0), False
    votes: Any = Counter()
    for world, found in worlds:
        own, lacks_risk = _class_chances(found)
        chances = {value: chance + world.chance * own[value] for value, chance in chances.items()}
        for weight, value in [(weight, rule.then) for weight, rule in found.weights] or [(1.0, None)]:
            votes[value] += world.chance * weight
        unmeasured = unmeasured or world.unmeasured or found.unmeasured or lacks_risk
    answer: Any = (
        top.rules[first_position(top.agreed)].then if top.agreed else _guess(top, chances, votes) if top.live else None
    )
    chances = {} if unmeasured else {value: min(chance, 1.0) for value, chance in chances.items()}
    more: dict[str, Any] = {
        "guessed": answer is not None and not top.agreed,
        "probabilities": {} if answer is None else chances,
    }
    if risk := top.stage.risk:
        more["risk"] = None if answer is None and risk[1] is None else chances.get(risk[0])
    return _result(top, answer, chances.get(answer, math.nan), top.position, **more)


def _interval(top: Chosen | Added, number: float, variance: float) -> dict[str, float | None]:
    """The 80% interval, widened by the variance of a guess."""
    reaches = list(top.estimate.reach) if not math.isnan(top.estimate.number) else [math.nan] * 2
    if top.stage.interval:
        ends = (
            evaluate(it, lambda name: number if name == top.name else number_of(name, top.facts))
            for it in top.stage.interval
        )
        reaches = [end - number for end in ends]
    below, above = (math.sqrt(reach * reach + DEVIATIONS_FOR_80_PERCENT**2 * variance) for reach in reaches)
    low, high = (shown(clipped(end, *ATTRIBUTES[top.name].clip)) for end in (number - below, number + above))
    return {} if low is None and high is None else {"low": low, "high": high}


def _number_result(top: Chosen | Added, worlds: list[tuple[World, Chosen | Added]]) -> Result:
    known = top.fact.number
    number, variance, confidence, _ = top.estimate
    if not worlds or worlds[0][1] is not top:
        found = [(world.chance, it.estimate) for world, it in worlds if not math.isnan(it.estimate.number)]
        number, variance, share = known, 0.0, sum(chance for chance, _ in found)
        if math.isnan(known) and share > 0.5:
            number = sum(chance * it.number for chance, it in found) / share
            square = sum(chance * (it.number * it.number + it.variance) for chance, it in found) / share
            variance = max(square - number * number, 0)
        confidence = sum(chance * it.confidence for chance, it in found if abs(it.number - known) <= 1e-12 * abs(known))
        confidence = math.nan if any(world.unmeasured for world, _ in worlds) else clipped(confidence, 0, 1)
    value: Any = shown(number)
    if value is not None and (kind := ATTRIBUTES[top.name].kind) != "number":
        value = spell(value, Kind(kind))
    is_known, interval = not math.isnan(known), _interval(top, number, variance)
    guessed = value is not None and not is_known
    return _result(
        top, value, confidence if is_known else math.nan, top.position if is_known else -1, guessed=guessed, **interval
    )


def _collected_result(top: Collected, worlds: list[tuple[World, Collected]]) -> Result:
    unmeasured = any(world.unmeasured for world, _ in worlds)
    chances = {
        value: math.nan
        if unmeasured
        else clipped(sum(it.chance * found.confidence(value) for it, found in worlds), 0, 1)
        for value in top.members
    }
    listed = [value for value, member in top.members.items() if member or (member is None and chances[value] > 0.5)]
    listed.sort(key=lambda it: (-round(_known(chances).get(it, 1.0), TIE_DECIMALS), top.first_position(it)))
    # The evidence does not say how likely an undecided rule is to hold.
    chances = {value: math.nan if top.members[value] is None and not it else it for value, it in chances.items()}
    guessed = not all(top.members[value] for value in listed)
    confidence, position = (chances[listed[0]], top.first_position(listed[0])) if listed else (0.0, -1)
    return _result(
        top, listed or None, confidence, -1 if guessed else position, guessed=guessed, probabilities=_known(chances)
    )


def _outcome(goal: str, given: Facts) -> Result:
    top, worlds = run(goal, given)
    kinds: dict[str, Any] = {"first rule": _class_result, "collect": _collected_result}
    result: Result = kinds.get(top.stage.method, _number_result)(top, worlds)
    if (below := PLANS[goal].risk_from) is not None:
        result.risk = _outcome(below, given).risk
    return result


def explain(case: Mapping[str, Any], goal: str | None = None) -> Any:
    """The Result for one case. With several GOALS and none chosen, a dict of them."""
    if goal is not None and goal not in GOALS:
        raise ValueError(f"{goal!r} is not among the goals, which are {GOALS}")
    given = read_case(case)
    if goal is None and len(GOALS) > 1:
        return {name: _outcome(name, given) for name in GOALS}
    return _outcome(GOALS[0] if goal is None else goal, given)


def predict(case: Mapping[str, Any], goal: str | None = None) -> Any:
    """The conclusion for one case, or None. An absent key, None and NaN are unknown."""
    found = explain(case, goal)
    return {name: it.value for name, it in found.items()} if isinstance(found, dict) else found.value
