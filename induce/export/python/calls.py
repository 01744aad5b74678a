"""`predict` and `explain`, as an exported module offers them."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

from induce.engine.program import Program
from induce.engine.reference.inference import Reasoner
from induce.engine.reference.outcomes import Outcome, advice_for, conclude
from induce.export.python.reading import CaseReader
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
    is_lower_bound = False
    """Whether the probabilities may be too low, as the sub-goals could really be too many different things."""

    def __repr__(self) -> str:
        further = "".join(f", {name}={figure!r}" for name, figure in vars(self).items())
        return super().__repr__()[:-1] + further + ")"


def _value_of(reasoner: Reasoner, outcome: Outcome) -> Any:
    value = outcome.value
    if isinstance(value, tuple):
        return list(value)
    kind = reasoner.program.attributes[reasoner.goal.name].kind
    return spell(value, Kind(kind)) if isinstance(value, float) and kind != "number" else value


def _result_of(reasoner: Reasoner, outcome: Outcome) -> Result:
    confidence = None if math.isnan(outcome.confidence) else outcome.confidence
    result = Result(
        _value_of(reasoner, outcome),
        0.0 if outcome.value is None else confidence,
        None if outcome.rule is None else outcome.rule.number,
        "\n".join(advice_for(reasoner, outcome)) or None,
    )
    result.guessed, result.probabilities = outcome.guessed, dict(outcome.probabilities)
    if not math.isnan(outcome.risk):
        result.risk = outcome.risk
    if not math.isnan(outcome.low):
        result.low = outcome.low
    if not math.isnan(outcome.high):
        result.high = outcome.high
    if outcome.is_lower_bound:
        result.is_lower_bound = True
    return result


class Calls:
    """The two calls, for one program."""

    def __init__(self, program: Program) -> None:
        self._reader = CaseReader(program)
        self._reasoners = {goal: Reasoner(program, goal) for goal in program.wanted}

    def _for_goals(self, case: Mapping[str, Any], goal: str | None, present: Any) -> Any:
        if goal is not None and goal not in self._reasoners:
            raise ValueError(f"{goal!r} is not among the goals, which are {list(self._reasoners)}")
        answers = self._reader.read(case)
        if goal is None and len(self._reasoners) > 1:
            return {name: present(own, conclude(own, answers)) for name, own in self._reasoners.items()}
        reasoner = next(iter(self._reasoners.values())) if goal is None else self._reasoners[goal]
        return present(reasoner, conclude(reasoner, answers))

    def explain(self, case: Mapping[str, Any], goal: str | None = None) -> Any:
        """The Result for one case. With several GOALS and none chosen, a dict of them."""
        return self._for_goals(case, goal, _result_of)

    def predict(self, case: Mapping[str, Any], goal: str | None = None) -> Any:
        """The conclusion for one case, or None. None and NaN are blanks; an absent key and "*" are unknown."""
        return self._for_goals(case, goal, _value_of)
