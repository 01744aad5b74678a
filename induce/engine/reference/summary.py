"""The result of a consultation, in words."""

import math

from induce.engine.program import Stage
from induce.engine.reference.first_match import Chosen
from induce.engine.reference.knowledge import Knowledge
from induce.engine.reference.outcomes import Outcome
from induce.engine.reference.session import Session
from induce.engine.reference.wording import SEPARATOR, number_words, percent, say
from induce.values import Kind, spell
from induce.words import listing

NEAR_AVERAGE = 1.25
"""A risk within this factor of the average is called about average."""
LARGE_RATIO = 10
"""From here on, a ratio needs no decimal."""
DIGITS_OF_INTERVAL = 3
"""A number is shown to the place of this digit of its interval's width."""


def within_interval(number: float, outcome: Outcome) -> str:
    """A number that is only good to within its interval needs no more digits than that."""
    if not outcome.low < outcome.high:
        return spell(number)
    decimals = DIGITS_OF_INTERVAL - 1 - math.floor(math.log10(outcome.high - outcome.low))
    scale = float(10 ** max(decimals, 0))
    return spell(math.floor(number * scale + 0.5) / scale)


def value_words(outcome: Outcome, kind: str) -> str:
    value = outcome.value
    if isinstance(value, tuple):
        return SEPARATOR.join(value)
    if isinstance(value, float) and kind == "number":
        return within_interval(value, outcome)
    return spell(value, Kind(kind))


def _chance_words(chance: float, outcome: Outcome) -> str:
    return say("lower bound", chance=percent(chance)) if outcome.is_lower_bound else percent(chance)


def risk_words(stage: Stage, outcome: Outcome) -> str:
    assert stage.risk is not None
    risk, average, comparison = outcome.risk, stage.risk.average, ""
    if average and not outcome.is_lower_bound:
        ratio = risk / average
        if ratio >= NEAR_AVERAGE:
            times = f"{ratio:.1f}" if ratio < LARGE_RATIO else f"{ratio:.0f}"
            comparison = say("times average", ratio=times, average=percent(average))
        else:
            key = "below average" if ratio <= 1 / NEAR_AVERAGE else "near average"
            comparison = say(key, average=percent(average))
    return say(
        "risk", name=stage.name, value=stage.risk.value, risk=_chance_words(risk, outcome), comparison=comparison
    )


def ranking_of(values: tuple[str, ...], outcome: Outcome) -> list[str]:
    """The values collected, unless all are certain."""
    chances = [outcome.probabilities.get(value) for value in values]
    if all(chance == 1 for chance in chances):
        return []
    return [
        say("ranked", place=place, value=value, confidence=f" ({_chance_words(chance, outcome)})" if chance else "")
        for place, (value, chance) in enumerate(zip(values, chances, strict=True), 1)
    ]


def _source_of_confidence(outcome: Outcome, known: Knowledge) -> str:
    rule, top = outcome.rule, known.run.top
    if rule is None:
        return say("source covered")
    if isinstance(top, Chosen) and top.verdict.agreed.bit_count() > 1:
        return say("source shared", rule=rule.label)
    if rule.evidence and rule.evidence.words:
        return say("source with evidence", rule=rule.label, right=rule.evidence.words[0], cases=rule.evidence.words[1])
    return say("source", rule=rule.label)


def _sureness(outcome: Outcome, known: Knowledge) -> list[str]:
    top, confidence = known.run.top, outcome.confidence
    if outcome.value == ():
        return [say("confidence", confidence=_chance_words(confidence, outcome), source="")] if confidence < 1 else []
    if isinstance(outcome.value, tuple):
        ranking = ranking_of(outcome.value, outcome)
        return [*ranking, say("plain guess")] if outcome.guessed else ranking
    if outcome.guessed:
        return [
            say("plain guess")
            if math.isnan(confidence)
            else say("guess", confidence=_chance_words(confidence, outcome))
        ]
    if top.attribute.calculated and not confidence < 1:
        return []
    if math.isnan(confidence):
        formula = top.stage.risk.formula if top.stage.risk else None
        lacks_risk = formula is not None and not all(map(known.is_known_number, formula.names))
        return [say("no risk" if lacks_risk else "unmeasured")]
    return [
        say("confidence", confidence=_chance_words(confidence, outcome), source=_source_of_confidence(outcome, known))
    ]


def _open_fact(session: Session) -> str:
    """What the goal may still be; nothing, if it is settled."""
    outcome = session.outcome
    if isinstance(outcome.value, tuple):
        others = [value for value in session.possibilities() if value not in outcome.value]
        return say("also", values=listing(others, last="or")) if others else ""
    if outcome.value is None or outcome.guessed:
        return Knowledge(session, session.run).of(session.goal.name)
    return ""


def what_stays_open(session: Session, known: Knowledge) -> list[str]:
    goal, outcome, top = session.goal.name, session.outcome, session.run.top
    if not math.isnan(outcome.impossible_risk):
        failure = say("impossible risk", risk=say("risk of", risk=number_words(outcome.impossible_risk)))
        return [f"{say('failed', name=goal, failure=failure)}."]
    if outcome.value is None and not session.open_rules(goal):
        return [say("no rule fits", name=goal)]
    fact, unknowns = _open_fact(session), session.unknowns()
    if not fact:
        return []
    if unknowns and isinstance(outcome.value, float) and top.attribute.kind == "number":
        return [say("would improve", names=listing(unknowns))]
    if unknowns:
        is_more_to_ask = isinstance(top, Chosen) and top.verdict.candidates.askable
        return [say("would help" if is_more_to_ask else "would settle", fact=fact, names=listing(unknowns))]
    if session.goal.circular:
        return [say("circle", fact=fact)]
    for name in known.run.results:
        rule = known.rule(name)
        if refusal := known.refusal(name):
            return [f"{say('failed', name=name, failure=refusal)}."]
        if rule and (reason := known.failure(rule.formula)):
            return [f"{fact if reason in fact else say('failed', name=goal, failure=reason)}."]
    return [f"{fact}."]


def summary(session: Session) -> list[str]:
    """Its first line is the conclusion alone."""
    outcome, goal, program = session.outcome, session.goal, session.program
    known = Knowledge(session, session.final_run)
    if outcome.value is None:
        lines = [say("no conclusion")]
    elif outcome.value == ():
        lines = [say("empty", name=goal.name), *_sureness(outcome, known)]
    else:
        value = value_words(outcome, program.attributes[goal.name].kind)
        lines = [say("value", name=goal.name, value=value), *_sureness(outcome, known)]
    if not math.isnan(outcome.low + outcome.high):
        low, high = within_interval(outcome.low, outcome), within_interval(outcome.high, outcome)
        lines.append(say("interval", low=low, high=high))
    if not math.isnan(outcome.risk):
        lines.append(risk_words(program.stages[goal.risk_from or goal.name], outcome))
    bounded = [name for name in goal.sums_shown if math.isfinite(known.facts[name].high - known.facts[name].low)]
    if bounded:
        lines.append(say("rests on", facts=listing(map(known.of, bounded))))
    return lines + what_stays_open(session, known)
