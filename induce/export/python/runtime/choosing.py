"""An attribute that takes the conclusion of the first rule that holds. Sets of rules are integers, a bit for each."""

import math
from collections.abc import Iterator
from functools import cache, cached_property
from itertools import islice
from typing import Any, NamedTuple

from induce.export.python.runtime.arithmetic import number_in
from induce.export.python.runtime.facts import (
    Fact,
    Facts,
    calculated_fact,
    concluded_fact,
    number_fact,
    passes,
    subject_of,
    undecided_tests,
    value_of,
)
from induce.export.python.runtime.parts import NO_VALUE, Rule, Test
from induce.export.python.runtime.tables import ATTRIBUTES, INPUTS, STAGES
from induce.infer.matching import MOST_STEPS
from induce.infer.rulesets import first, first_position, only, positions, union


class Estimate(NamedTuple):
    """A number: the value if that is known, or else a guess, or else NaN."""

    number: float
    variance: float
    confidence: float
    reach: tuple[float, float] = (math.nan, math.nan)
    """How far its interval goes below and above it."""


Fork = tuple[Any, list[tuple[float, Fact]], bool]
"""A fact's key; each way that it may really be, with its chance; and whether that rests on an unmeasured rule."""


def confidence_of(rule: Rule) -> float:
    right, decided = rule.evidence or (1, 1)
    return right / (decided or 1)


@cache
def _agreeing(name: str) -> list[int]:
    """For each rule, those with its conclusion."""
    concluding: dict[Any, int] = {}
    for position, rule in enumerate(STAGES[name].rules):
        concluding[rule.then] = concluding.get(rule.then, 0) | only(position)
    return [concluding[rule.then] for rule in STAGES[name].rules]


@cache
def _uses(name: str) -> dict[Any, list[tuple[int, Test]]]:
    uses: dict[Any, list[tuple[int, Test]]] = {}
    for position, rule in enumerate(STAGES[name].rules):
        for test in rule.when:
            uses.setdefault(subject_of(test), []).append((position, test))
    return uses


@cache
def _ways(name: str, subject: Any, among: tuple[Any, ...]) -> list[int]:
    """The rules that are false, for each way that an unknown subject may turn out. A test with `?` sees none."""
    uses = _uses(name)[subject]
    if not isinstance(subject, str):
        return [union(only(position) for position, _ in uses), 0]
    ways = (
        union(only(position) for position, test in uses if not passes(test, None if test[1].endswith("?") else cell))
        for cell in among or ATTRIBUTES[subject].cells
    )
    return list(dict.fromkeys(ways))


class Chosen:
    def __init__(self, name: str, facts: Facts) -> None:
        self.name, self.facts, self.stage, self.rules = name, facts, STAGES[name], STAGES[name].rules
        self.undecided: dict[int, list[int]] = {}
        """The candidates, which are the first rule that holds and those before it that are not false."""
        holder = -1
        for position, rule in enumerate(self.rules):
            if (tests := undecided_tests(rule, facts)) is not None:
                self.undecided[position] = tests
                if not tests:
                    holder = position
                    break
        self.live = union(map(only, self.undecided))
        self.position = holder if holder >= 0 and not self.live & ~_agreeing(name)[holder] else -1
        """That of the rule that gives the answer, if one rule does."""
        self.agreed = self.live
        """The candidates with the conclusion that is certain, if one is."""
        if self.live and self.position < 0:
            ending, *rival = islice(self._reachable(), 2)
            self.agreed = self.live & self._like(ending) if ending and not rival else 0

    def _like(self, rules: int) -> int:
        return _agreeing(self.name)[first_position(rules)] if rules else 0

    def _doubts(self) -> list[tuple[int, list[int]]]:
        """For each unknown subject, the candidates that it leaves undecided and its ways to turn out."""
        doubted: dict[Any, int] = {}
        for position, tests in self.undecided.items():
            for subject in (subject_of(self.rules[position].when[at]) for at in tests):
                doubted[subject] = doubted.get(subject, 0) | only(position)
        subjects = (subject for subject in _uses(self.name) if subject in doubted)
        return [
            (doubted[it], _ways(self.name, it, self.facts[it].among if isinstance(it, str) else ())) for it in subjects
        ]

    def _reachable(self) -> Iterator[int]:
        """For each conclusion that some way of filling in the unknowns leads to, a rule; and 0 if all may fail."""
        unseen, may_fail, steps = self.live, all(self.undecided.values()), 0
        stack = [(self.live, self._doubts())]
        while stack and (unseen or may_fail):
            rules, doubts = stack.pop()
            if not (rules & unseen or may_fail):
                continue
            doubt = next((doubt for doubt in doubts if doubt[0] & first(rules)), None)
            if doubt is None or steps > MOST_STEPS:
                for end in [first(rules)] if doubt is None else [*map(only, positions(rules)), 0]:
                    if end & unseen or (not end and may_fail):
                        unseen, may_fail = unseen & ~self._like(end), may_fail and bool(end)
                        yield end
                continue
            steps += len(doubt[1])
            rest = [other for other in doubts if other is not doubt]
            stack += [(left, rest) for left in dict.fromkeys(rules & ~false for false in doubt[1])]

    @cached_property
    def endings(self) -> list[Rule | None]:
        """A rule for each conclusion that is still possible, and then None if all may fail."""
        found = [first(self.agreed)] if self.agreed or not self.live else list(self._reachable())
        leading = sorted(first_position(self.live & self._like(rule)) for rule in found if rule)
        return [*(self.rules[position] for position in leading), *[None] * (0 in found)]

    def _number(self, rule: Rule | None) -> float:
        if rule is None:
            return math.nan
        if isinstance(rule.then, tuple) and rule.then[0] == "as written":
            return number_in(rule.then[1], ATTRIBUTES[self.name].kind)
        return value_of(rule.then, self.name, self.facts)

    @cached_property
    def fact(self) -> Fact:
        if not self.live:
            return self.facts.get(("given", self.name, None), Fact(NO_VALUE))
        if self.stage.method == "first formula":
            numbers = list(map(self._number, self.endings))
            return Fact() if any(map(math.isnan, numbers)) else calculated_fact(self.name, min(numbers), max(numbers))
        facts = [concluded_fact(self.name, rule.then) if rule else Fact(NO_VALUE) for rule in self.endings]
        cells = tuple(fact.cell for fact in facts)
        if len(cells) == 1:
            return facts[0]
        return Fact() if None in cells or (NO_VALUE in cells and self.name in INPUTS) else Fact(among=cells)

    def published(self) -> Facts:
        return {self.name: self.fact}

    @cached_property
    def weights(self) -> list[tuple[float, Rule]]:
        """The candidates that the answer or the guess rests on, with their chances; none if there is neither."""
        rules = {position: self.rules[position] for position in positions(self.agreed or self.live)}
        weights = [1.0] * len(rules)
        if not any(rule.evidence for rule in rules.values()):
            return [(1 / len(rules), rule) for rule in rules.values() if self.agreed]
        remaining = 1.0
        for at, (position, rule) in enumerate(rules.items() if len(rules) > 1 else ()):
            chance = math.prod({subject_of(rule.when[it]): rule.shares[it] for it in self.undecided[position]}.values())
            weights[at] = remaining * chance
            remaining *= 1 if rule.in_tree else 1 - chance
        whole = sum(weights)
        return [
            (it / whole if whole else 1 / len(rules), rule) for it, rule in zip(weights, rules.values(), strict=True)
        ]

    @property
    def unmeasured(self) -> bool:
        return any(rule.unmeasured for _, rule in self.weights)

    def chances(self) -> dict[str, float]:
        """The probability of each class."""
        chances = dict.fromkeys(self.stage.classes, 0.0)
        for weight, rule in self.weights:
            for value, chance in rule.figures.items() if rule.evidence else [(rule.then, 1.0)]:
                chances[value] += weight * chance
        return chances

    @cached_property
    def estimate(self) -> Estimate:
        number, variance = self.fact.number, 0.0
        if math.isnan(number) and len(self.weights) > 1:
            values = [(weight, self._number(rule)) for weight, rule in self.weights if weight > 0]
            number = sum(weight * value for weight, value in values)
            variance = max(sum(weight * value * value for weight, value in values) - number * number, 0)
        confidence = math.nan if self.unmeasured else 0.0
        below = above = 0.0 if any(rule.figures for rule in self.rules) else math.nan
        for weight, rule in self.weights:
            confidence += weight * (math.nan if rule.figures else confidence_of(rule))
            below += weight * (self._number(rule) - rule.figures.get("low", math.nan))
            above += weight * (rule.figures.get("high", math.nan) - self._number(rule))
        return Estimate(number, variance, confidence, (below, above))

    def forks(self) -> Iterator[Fork]:
        ways = [(1.0, self.fact)]
        if self.stage.method == "first formula":
            number, _, confidence, _ = self.estimate
            is_guessed = self.stage.passes_guesses and not math.isnan(number)
            chance = 1.0 if math.isnan(self.fact.number + confidence) or self.position < 0 else confidence
            ways = [(chance, number_fact(self.name, number, True) if is_guessed else self.fact)]
        elif self.weights and (self.agreed or self.stage.passes_guesses):
            ways = [(chance, concluded_fact(self.name, value)) for value, chance in self.chances().items()]
        yield self.name, ways, self.unmeasured
