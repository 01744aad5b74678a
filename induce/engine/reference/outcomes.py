"""The goal's outcome: its value, how sure that is, and the probability of every class."""

import math
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from induce.engine.program import Rule, Stage
from induce.engine.reference.arithmetic import RELATIVE_SLACK, clipped, evaluate, shown
from induce.engine.reference.collecting import Collected
from induce.engine.reference.conditions import YES
from induce.engine.reference.estimates import Estimate
from induce.engine.reference.facts import is_open
from induce.engine.reference.first_match import VERDICTS_KEPT, Chosen, Verdict
from induce.engine.reference.inference import Answers, Reasoner, Run
from induce.engine.reference.limits import is_impossible_risk, is_outside_range, stated_number
from induce.engine.reference.risks import PROBABILITY, mean_risk
from induce.engine.reference.scenarios import InScenarios, goal_in_scenarios
from induce.engine.reference.sums import Summed
from induce.values import Kind, spell

DEVIATIONS_FOR_80_PERCENT = 1.2816
"""Eight in ten of a normal distribution lie within this many standard deviations of its mean."""
TIE_DECIMALS = 12
"""Probabilities that are equal to this many decimals tie, whatever order they were added in."""


class Outcome(NamedTuple):
    """The outcome of one case. A figure that does not apply, or is not known, is NaN."""

    value: str | float | tuple[str, ...] | None
    """A class; a number, which for a date or a time is seconds; the values collected, best first; or None."""
    confidence: float = math.nan
    """The probability of the value."""
    rule: Rule | None = None
    """The rule that decided; for a sum or a collection, the first that holds."""
    guessed: bool = False
    probabilities: Mapping[str, float] = {}
    risk: float = math.nan
    low: float = math.nan
    high: float = math.nan
    """The ends of the 80% interval."""
    is_lower_bound: bool = False
    """Whether the confidence, the risk and the probabilities may be too low, as there were too many scenarios."""
    impossible_risk: float = math.nan
    """What a `Risk` formula gave, if that is no probability. There is then no conclusion."""


class _Ballot(NamedTuple):
    """What the scenarios say of the classes, each by its chance."""

    probabilities: dict[str, float]
    """That the goal really is each class."""
    votes: dict[str, float]
    """That the rules conclude it."""
    left_open: float
    """That they conclude nothing."""
    unmeasured: bool
    is_lower_bound: bool = False


def _is_lower_bound(scenarios: InScenarios) -> bool:
    return any(scenario.others_dropped for scenario, _ in scenarios)


def _ballot_of(verdict: Verdict) -> _Ballot:
    """That of one scenario, by the evidence of its candidates."""
    votes = dict.fromkeys(verdict.method.stage.classes, 0.0)
    for rule, weight in verdict.weights:
        votes[rule.value] += weight
    return _Ballot(verdict.probabilities, votes, 0.0 if verdict.weights else 1.0, verdict.unmeasured)


def _with_risk_formula(ballot: _Ballot, event: str, risk: float) -> _Ballot:
    """The risk goes to its class. The other classes share the rest as the evidence has them."""
    if math.isnan(risk):
        # Without the formula's value, nothing says how likely the conclusion is.
        return ballot._replace(unmeasured=True)
    others = {value: chance for value, chance in ballot.probabilities.items() if value != event}
    if len(others) == 1:
        others = dict.fromkeys(others, 1.0)
    whole = sum(others.values()) or 1.0
    probabilities = {value: (1 - risk) * (chance / whole) for value, chance in others.items()}
    return ballot._replace(probabilities={**probabilities, event: risk})


def _ballot_over(scenarios: InScenarios, stage: Stage) -> _Ballot:
    probabilities, votes = dict.fromkeys(stage.classes, 0.0), dict.fromkeys(stage.classes, 0.0)
    left_open, unmeasured = 0.0, False
    for scenario, chosen in scenarios:
        assert isinstance(chosen, Chosen)
        own = _ballot_of(chosen.verdict)
        if stage.risk and stage.risk.formula:
            own = _with_risk_formula(own, stage.risk.value, mean_risk(stage.risk.formula, chosen.facts))
        for value in stage.classes:
            probabilities[value] += scenario.chance * own.probabilities[value]
            votes[value] += scenario.chance * own.votes[value]
        left_open += scenario.chance * own.left_open
        unmeasured = unmeasured or scenario.unmeasured or own.unmeasured
    return _Ballot(probabilities, votes, left_open, unmeasured, _is_lower_bound(scenarios))


def _guess(stage: Stage, ballot: _Ballot) -> str | None:
    """The likeliest class, unless the rules conclude a risk by a cut of their own. A tie goes to the earlier rule's."""
    risk = stage.risk
    by_formula = risk is not None and risk.formula is not None
    figures = ballot.votes if by_formula else ballot.probabilities
    strengths = {value: round(figure, TIE_DECIMALS) for value, figure in figures.items()}
    if risk is not None and risk.cut is not None:
        strengths[risk.value] = math.inf if ballot.probabilities[risk.value] >= risk.cut else -math.inf
    in_order = dict.fromkeys([*(rule.value for rule in stage.rules), *stage.classes])
    guess = max(in_order, key=lambda value: strengths[value])
    # Scenarios in which nothing is concluded must not outweigh the guess.
    support = max(ballot.votes[guess], figures[guess])
    return guess if ballot.left_open == 0 or support > ballot.left_open else None


def _elected(verdict: Verdict, ballot: _Ballot) -> Outcome:
    """Logic gives the value where it can, and the ballot gives a guess where it cannot."""
    stage, value = verdict.method.stage, None
    if verdict.agreed:
        value = verdict.possible[0].value
    elif verdict.candidates.rules:
        value = _guess(stage, ballot)
    attribute = verdict.method.attribute
    if value is not None and is_outside_range(attribute, stated_number(attribute, value)):
        return Outcome(None)
    guessed = value is not None and not verdict.agreed
    if ballot.unmeasured:
        return Outcome(value, rule=verdict.rule, guessed=guessed)
    probabilities = {name: min(chance, 1.0) for name, chance in ballot.probabilities.items()}
    risk = math.nan
    if stage.risk and (value is not None or stage.risk.formula):
        risk = probabilities[stage.risk.value]
    if value is None:
        return Outcome(None, risk=risk, is_lower_bound=ballot.is_lower_bound)
    outcome = Outcome(value, probabilities[value], verdict.rule, guessed, probabilities, risk)
    return outcome._replace(is_lower_bound=True) if ballot.is_lower_bound else outcome


def rests_on_verdict(reasoner: Reasoner) -> bool:
    """Whether the outcome of a goal that has classes follows from its own candidates alone."""
    risk = reasoner.program.stages[reasoner.goal.name].risk
    return not reasoner.goal.uncertain and (risk is None or risk.formula is None)


@lru_cache(VERDICTS_KEPT)
def outcome_of_verdict(verdict: Verdict) -> Outcome:
    return _elected(verdict, _ballot_of(verdict))


def _class_outcome(run: Run, chosen: Chosen) -> Outcome:
    if rests_on_verdict(run.reasoner):
        return outcome_of_verdict(chosen.verdict)
    scenarios, risk = goal_in_scenarios(run), chosen.stage.risk
    if risk and risk.formula:
        for _, result in scenarios:
            stated = evaluate(risk.formula.tree, result.facts.number)
            if is_impossible_risk(stated):
                return Outcome(None, impossible_risk=stated)
    return _elected(chosen.verdict, _ballot_over(scenarios, chosen.stage))


def _estimate_over(scenarios: InScenarios, top: Chosen | Summed) -> Estimate:
    """A guess is the mean over the scenarios. A known number is as sure as the scenarios that give it too."""
    known = top.fact.number
    share = mean = square = confidence = 0.0
    for scenario, result in scenarios:
        assert not isinstance(result, Collected)
        estimate = result.estimate
        if scenario.unmeasured:
            confidence = math.nan
        if math.isnan(estimate.number):
            continue
        share += scenario.chance
        mean += scenario.chance * estimate.number
        square += scenario.chance * (estimate.number * estimate.number + estimate.variance)
        if abs(estimate.number - known) <= RELATIVE_SLACK * abs(known):
            confidence += scenario.chance * estimate.confidence
    reach = None if math.isnan(top.estimate.number) else top.estimate.reach
    if not math.isnan(known):
        return Estimate(known, 0.0, clipped(confidence, PROBABILITY), reach)
    has_candidates = isinstance(top, Summed) or top.verdict.candidates.rules
    if not has_candidates or not math.isnan(top.stated) or share <= 0.5:
        return Estimate(math.nan)
    mean /= share
    return Estimate(mean, max(square / share - mean * mean, 0.0), math.nan, reach)


def _widened(reach: float, variance: float) -> float:
    """One side of an interval, for a guess with this variance. Independent errors add as their squares do.

    A reach is negative if the interval lies wholly on the other side of its number, as it may where a tail is long.
    """
    square = reach * abs(reach) + DEVIATIONS_FOR_80_PERCENT**2 * variance
    return math.copysign(math.sqrt(abs(square)), square) if math.isfinite(square) else math.nan


def _interval(run: Run, top: Chosen | Summed, estimate: Estimate) -> tuple[float, float]:
    """The 80% interval, widened by the variance of a guess."""
    number = estimate.number

    def number_of(name: str) -> float:
        return number if name == top.stage.name else run.facts.number(name)

    if top.stage.interval:
        least, most = (evaluate(formula.tree, number_of) for formula in top.stage.interval)
        below, above = number - least, most - number
    else:
        below, above = estimate.reach or (math.nan, math.nan)
    low, high = number - _widened(below, estimate.variance), number + _widened(above, estimate.variance)
    return shown(clipped(low, top.attribute.clip)), shown(clipped(high, top.attribute.clip))


def _number_outcome(run: Run, top: Chosen | Summed) -> Outcome:
    scenarios = goal_in_scenarios(run)
    estimate = _estimate_over(scenarios, top) if run.reasoner.goal.uncertain else top.estimate
    if math.isnan(estimate.number):
        return Outcome(None)
    low, high = _interval(run, top, estimate)
    if math.isnan(top.fact.number):
        return Outcome(shown(estimate.number), guessed=True, low=low, high=high)
    is_lower_bound = _is_lower_bound(scenarios)
    rule = top.first_rule if isinstance(top, Summed) else top.verdict.rule
    return Outcome(shown(estimate.number), estimate.confidence, rule, low=low, high=high, is_lower_bound=is_lower_bound)


def _collected_probabilities(scenarios: InScenarios, top: Collected) -> dict[str, float]:
    probabilities = {}
    for value, state in top.members.items():
        chance = 0.0
        for scenario, collected in scenarios:
            assert isinstance(collected, Collected)
            chance += math.nan if scenario.unmeasured else scenario.chance * collected.confidence(value)
        # The evidence does not say how likely an undecided rule is to hold.
        if not math.isnan(chance) and not (is_open(state) and chance == 0):
            probabilities[value] = min(chance, 1.0)
    return probabilities


def _chance_of_empty(scenarios: InScenarios) -> float:
    if any(scenario.unmeasured for scenario, _ in scenarios):
        return math.nan
    chances = [scenario.chance for scenario, result in scenarios if isinstance(result, Collected) and result.is_empty]
    return min(sum(chances), 1.0)


def _collected_outcome(run: Run, top: Collected) -> Outcome:
    scenarios = goal_in_scenarios(run)
    probabilities = _collected_probabilities(scenarios, top)
    outcome = Outcome(None, probabilities=probabilities, is_lower_bound=_is_lower_bound(scenarios))
    if top.is_empty:
        return outcome._replace(value=(), confidence=_chance_of_empty(scenarios))
    held = [value for value, state in top.members.items() if state == YES]
    likely = [value for value, state in top.members.items() if is_open(state) and probabilities.get(value, 0) > 0.5]
    if not held and not likely:
        return outcome

    def rank(value: str) -> tuple[float, int]:
        return -round(probabilities.get(value, 1.0), TIE_DECIMALS), top.first_rule(value).position

    listed = tuple(sorted([*held, *likely], key=rank))
    rule = None if likely else top.first_rule(listed[0])
    confidence = probabilities.get(listed[0], math.nan)
    return outcome._replace(value=listed, confidence=confidence, rule=rule, guessed=bool(likely))


def outcome_of(run: Run) -> Outcome:
    """The goal's own outcome."""
    top = run.top
    if isinstance(top, Collected):
        return _collected_outcome(run, top)
    if isinstance(top, Chosen) and not top.attribute.calculated:
        return _class_outcome(run, top)
    return _number_outcome(run, top)


def conclude(reasoner: Reasoner, answers: Answers) -> Outcome:
    """The outcome of a case. Its risk is the goal's, or else that of a sub-goal which has one."""
    outcome = outcome_of(reasoner.run(answers))
    if reasoner.for_risk is None:
        return outcome
    below = conclude(reasoner.for_risk, answers)
    return outcome._replace(risk=below.risk, is_lower_bound=outcome.is_lower_bound or below.is_lower_bound)


def advice_for(reasoner: Reasoner, outcome: Outcome) -> list[str]:
    """That of each value of an outcome."""
    name, value = reasoner.goal.name, outcome.value
    if isinstance(value, float):
        value = spell(value, Kind(reasoner.program.attributes[name].kind))
    values = value if isinstance(value, tuple) else [value]
    advice = reasoner.program.stages[name].advice
    return [advice[own] for own in values if own is not None and advice.get(own)]
