"""The result of a consultation, in words."""

import math
from collections.abc import Iterator
from typing import Any

from induce.infer.consultation import Consultation
from induce.infer.deciding.choice import Choice, Chosen
from induce.infer.engine import Engine
from induce.infer.explanations import evidence_figures
from induce.infer.knowledge import Knowledge
from induce.infer.outcomes import SEPARATOR, Outcome
from induce.infer.wording import percent, say
from induce.kb.formula import names_in
from induce.values import spell
from induce.words import listing

NEAR_AVERAGE = 1.25
"""A risk within this factor of the average is called about average."""
DIGITS_OF_INTERVAL = 3
_EXACT_WHOLE_NUMBERS = 2**53


def _within_interval(number: float, outcome: Outcome) -> str:
    """A number that is only good to within its interval needs no more digits than that."""
    if outcome.low is None or outcome.high is None or outcome.high <= outcome.low:
        return spell(number)
    decimals = DIGITS_OF_INTERVAL - 1 - math.floor(math.log10(outcome.high - outcome.low))
    scale = 10.0 ** max(decimals, 0)
    return spell(math.floor(number * scale + 0.5) / scale)


def value_words(outcome: Outcome) -> str:
    if isinstance(outcome.value, float):
        return _within_interval(outcome.value, outcome)
    return SEPARATOR.join(outcome.value) if isinstance(outcome.value, tuple) else spell(outcome.value)


def risk_words(engine: Engine, risk: float) -> str:
    stage = (engine.for_risk_below or engine).top
    assert isinstance(stage, Choice) and stage.chances.risk
    value, comparison = stage.chances.risk.value, ""
    if stage.chances.measured:
        average = float(stage.chances.average[stage.chances.classes.index(value)])
        ratio = risk / average
        key = (
            "times average"
            if ratio >= NEAR_AVERAGE
            else "below average"
            if ratio <= 1 / NEAR_AVERAGE
            else "near average"
        )
        comparison = say(key, ratio=f"{ratio:.{int(ratio < 10)}f}", average=percent(average))
    return say("risk", name=stage.name, value=value, risk=percent(risk), comparison=comparison)


def _sureness(session: Consultation, outcome: Outcome, known: Knowledge) -> Iterator[str]:
    is_number, confidence = session.kb.attributes[session.goal].calculated, outcome.confidence
    if isinstance(outcome.value, tuple):
        chances = [outcome.probabilities.get(value) for value in outcome.value]
        for place, (value, chance) in enumerate(zip(outcome.value, chances, strict=True), 1):
            if any(other != 1 for other in chances):
                yield say("ranked", place=place, value=value, confidence=f" ({percent(chance)})" if chance else "")
        yield from [say("plain guess")] * outcome.guessed
    elif outcome.guessed:
        yield say("plain guess") if confidence is None else say("guess", confidence=percent(confidence))
    elif confidence is None:
        risk = session.kb.risks.get(session.goal)
        lacks_risk = (
            risk
            and risk.formula
            and any(map(math.isnan, (known.facts[it].numbers[0] for it in names_in(risk.formula))))
        )
        yield from [say("no risk" if lacks_risk else "unmeasured")] * (not is_number)
    elif not is_number or confidence < 1:
        source = say("source covered")
        if rule := outcome.rule:
            figures = evidence_figures(rule)
            top = known.run.top
            is_shared = isinstance(top, Chosen) and top.verdict().agreed.bit_count() > 1
            key = "source shared" if is_shared else "source with evidence" if figures else "source"
            source = say(key, rule=rule.label, **figures or {})
        yield say("confidence", confidence=percent(confidence), source=source)


def _what_is_open(session: Consultation, outcome: Outcome, known: Knowledge) -> Iterator[str]:
    goal, top, unknowns = session.goal, session.run.top, session.unknowns()
    fact = Knowledge(session, session.run).of(goal)
    if isinstance(outcome.value, tuple):
        others = [value for value in session.possibilities() if value not in outcome.value]
        fact = say("also", values=listing(others, last="or")) if others else ""
    elif outcome.value is not None and not outcome.guessed:
        fact = ""
    if not session.open_rules(goal) and outcome.value is None:
        yield say("no rule fits", name=goal)
    elif outcome.guessed and isinstance(outcome.value, float) and unknowns:
        yield say("would improve", names=listing(unknowns))
    elif fact and unknowns:
        waits = isinstance(top, Chosen) and top.verdict().standing.waiting
        yield say("would help" if waits else "would settle", fact=fact, names=listing(unknowns))
    elif fact:
        failed = [
            it for name in known.run.results if (it := known.failure((rule := known.rule(name)) and rule.formula))
        ]
        cause = say("failed", name=goal, failure=failed[0]) if failed and failed[0] not in fact else fact
        yield say("circle", fact=fact) if session.engine.circular else f"{cause}."


def verdict(session: Consultation) -> list[str]:
    """Its first line is the conclusion alone."""
    outcome, goal, kb = session.outcome, session.goal, session.kb
    known = Knowledge(session, session.final_run)
    if outcome.value is None:
        lines = [say("no conclusion")]
    else:
        lines = [say("value", name=goal, value=value_words(outcome)), *_sureness(session, outcome, known)]
    if outcome.low is not None and outcome.high is not None:
        lines.append(
            say("interval", low=_within_interval(outcome.low, outcome), high=_within_interval(outcome.high, outcome))
        )
    if outcome.risk is not None:
        lines.append(risk_words(session.engine, outcome.risk))
    sums = [name for name in kb.needs[goal] if kb.is_summed(name) and name not in (goal, *kb.goals)]
    if facts := [known.of(name) for name in sums if math.isfinite(known.facts.span(name))]:
        lines.append(say("rests on", facts=listing(facts)))
    lines += _what_is_open(session, outcome, known)
    return [*lines, "", advice] if (advice := session.advice) else lines


def result_facts(session: Consultation, abandoned: bool = False) -> dict[str, Any]:
    """The result as JSON has it. A consultation that was abandoned concludes nothing."""
    outcome = Outcome(None, 0.0, None, False, {}) if abandoned else session.outcome
    value: object = outcome.value
    if session.goal in session.kb.collected:
        value = list(outcome.value) if isinstance(outcome.value, tuple) else []
    elif isinstance(value, float) and value.is_integer() and abs(value) < _EXACT_WHOLE_NUMBERS:
        value = int(value)
    figures = {key: it for key in ("risk", "low", "high") if (it := getattr(outcome, key)) is not None}
    is_settled = outcome.value is not None and not outcome.guessed and not isinstance(value, list)
    return {
        "goal": session.goal,
        "value": value,
        "confidence": outcome.confidence,
        "rule": outcome.rule and outcome.rule.number,
        "asked": list(session.asked),
        "guess": outcome.guessed,
        "possibilities": session.possibilities(),
        "unknown": [] if is_settled else session.unknowns(),
        "advice": None if abandoned else session.advice,
        "probabilities": outcome.probabilities,
        **({"risk": None} if session.goal in session.kb.risks else {}),
        **figures,
    }
