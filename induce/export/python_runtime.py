"""The fixed part of every exported Python module. The rules go where the mark is."""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from datetime import UTC, date, datetime
from typing import Any, NamedTuple


class Rule(NamedTuple):
    number: int
    when: Sequence[tuple[Any, ...]]
    then: str
    evidence: tuple[int, int] | None = None  # Of the training rows it decided: (how many it got right, how many).


class Result(NamedTuple):
    value: str | None
    confidence: float
    rule: int | None  # None for a guess, and when there is no conclusion.
    advice: str | None = None


# <rules>
GOAL = ""
INPUTS: dict[str, str] = {}
VALUES: dict[str, list[Any]] = {}
RULES: dict[str, list[Rule]] = {}
PASSED_ON: dict[str, dict[str, Any]] = {}
NAMED: dict[str, list[str]] = {}
ADVICE: dict[str, str] = {}
# </rules>


def predict(case: Mapping[str, Any]) -> str | None:
    """The conclusion for one case, or None. An absent key, None and NaN are unknown."""
    return explain(case).value


def explain(case: Mapping[str, Any]) -> Result:
    """The conclusion with its confidence, the number of the rule that gave it, and any advice."""
    facts = {name: _read(name, case.get(name)) for name in INPUTS}
    for name, rules in RULES.items():
        candidates, certain = _candidates(rules, facts)
        if name == GOAL:
            break
        if candidates:
            facts[name] = PASSED_ON[name].get(candidates[-1].then) if certain else None
        elif name not in INPUTS:
            facts[name] = _NO_VALUE
    if certain:
        rule = candidates[-1]
        right, decided = rule.evidence or (1, 1)
        return Result(rule.then, right / max(decided, 1), rule.number, ADVICE.get(rule.then))
    return _guess(candidates)


_NO_VALUE = object()  # What an attribute has when all its rules fail and it is not an input.
_NUMBER = re.compile(r"[-+]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([eE][-+]?[0-9]+)?")
_TESTS: dict[str, Callable[..., bool]] = {
    "is": lambda value, listed: value in listed,
    "is not": lambda value, listed: value not in listed,
    "is ?": lambda value: False,
    "is not ?": lambda value: True,
    "<": lambda value, bound: value < bound,
    "<=": lambda value, bound: value <= bound,
    ">": lambda value, bound: value > bound,
    ">=": lambda value, bound: value >= bound,
}


def _read(name: str, given: Any) -> Any:
    """The value as the rules compare it, or None if it is unknown or is not of the attribute's kind."""
    # pandas has blanks of its own, which are known here by name so that it need not be imported.
    if given is None or type(given).__name__ in ("NAType", "NaTType") or given != given:
        return None
    value: Any = str(given)
    if INPUTS[name] == "number":
        value = float(value) if _NUMBER.fullmatch(value.strip()) and math.isfinite(float(value)) else None
    elif INPUTS[name] == "date":
        value = _moment(given.isoformat() if isinstance(given, date) else value.strip())
    elif value not in (named := VALUES.get(name) or NAMED[name]):
        if value in ("", "?"):
            return None
        if isinstance(given, float):
            # A data frame turns the code 2 into 2.0 as soon as its column has a blank.
            value = value.removesuffix(".0")
        elif type(given).__name__ in ("bool", "bool_"):
            value = next((text for text in named if text.lower() == value.lower()), value)
    return value if name not in VALUES or value in VALUES[name] else None


def _moment(text: str) -> datetime | None:
    try:
        moment = datetime.fromisoformat(text)
        if moment.tzinfo:
            moment = moment.astimezone(UTC)
    except (ValueError, OverflowError):
        return None
    return moment.replace(tzinfo=None, microsecond=0)


def _truth(value: Any, test: str, *operand: Any) -> bool | None:
    """True, False, or None when an unknown value leaves the condition undecided."""
    if value is not None and value is not _NO_VALUE:
        return _TESTS[test.removesuffix(" or ?")](value, *operand)
    if test.endswith("?"):
        return test != "is not ?"
    return None if value is None else test == "is not"


def _candidates(rules: list[Rule], facts: dict[str, Any]) -> tuple[list[Rule], bool]:
    """The first rule that holds with the undecided rules before it, and whether they make a conclusion certain."""
    found = []
    for rule in rules:
        undecided = False
        for name, *test in rule.when:
            truth = _truth(facts[name], *test)
            if truth is False:
                break
            undecided |= truth is None
        else:
            found.append(rule)
            if not undecided:
                return found, all(other.then == rule.then for other in found)
    return found, False


def _guess(candidates: list[Rule]) -> Result:
    """Each candidate votes with the rows it got right. Without any evidence there is no guess."""
    if not any(rule.evidence for rule in candidates):
        return Result(None, 0.0, None)
    votes: dict[str, int] = {}
    total = 0
    for rule in candidates:
        right, decided = rule.evidence or (1, 1)
        votes[rule.then] = votes.get(rule.then, 0) + right
        total += decided
    winner = max(votes, key=votes.__getitem__)
    return Result(winner, votes[winner] / max(total, 1), None, ADVICE.get(winner))
