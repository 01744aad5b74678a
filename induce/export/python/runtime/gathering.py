"""Attributes to which every rule that holds contributes: sums and collections."""

import math
from collections.abc import Iterator
from functools import cache, cached_property

from induce.export.python.runtime.arithmetic import UNITS, clipped, total
from induce.export.python.runtime.choosing import Estimate, Fork, confidence_of
from induce.export.python.runtime.facts import (
    Fact,
    Facts,
    calculated_fact,
    number_fact,
    passes,
    subject_of,
    undecided_tests,
    value_of,
)
from induce.export.python.runtime.parts import Rule
from induce.export.python.runtime.tables import ATTRIBUTES, STAGES


@cache
def _bands(name: str) -> dict[str | None, list[int]]:
    """The rules that add constants and test the same one attribute, by that attribute. The rest are under None."""
    bands: dict[str | None, list[int]] = {}
    singles = []
    for position, rule in enumerate(STAGES[name].rules):
        subjects = {subject_of(test) for test in rule.when}
        is_constant = rule.then[0] in UNITS if isinstance(rule.then, tuple) else not isinstance(rule.then, str)
        if len(subjects) == 1 and isinstance(subject := subjects.pop(), str) and is_constant:
            bands.setdefault(subject, []).append(position)
        else:
            singles.append(position)
    return bands | {None: singles}


class Added:
    def __init__(self, name: str, facts: Facts) -> None:
        self.name, self.facts, self.stage, self.rules = name, facts, STAGES[name], STAGES[name].rules
        self.undecided = [undecided_tests(rule, facts) for rule in self.rules]
        self.position = self.undecided.index([]) if [] in self.undecided else -1
        ends = []
        for subject, members in _bands(name).items():
            ends += list(map(self._ends, members)) if subject is None else [self._ends_together(subject, members)]
        low, high = map(total, zip(*ends, strict=True))
        self.fact = Fact() if math.isinf(low) and low == high else calculated_fact(name, low, high)

    def _ends(self, position: int) -> tuple[float, float]:
        """The least and the most that a rule may add."""
        if self.undecided[position] is None:
            return 0.0, 0.0
        amount = value_of(self.rules[position].then, self.name, self.facts)
        least, most = self.rules[position].limits if math.isnan(amount) else (amount, amount)
        return (min(least, 0), max(most, 0)) if self.undecided[position] else (least, most)

    def _ends_together(self, subject: str, members: list[int]) -> tuple[float, float]:
        fact, rules = self.facts[subject], [self.rules[position] for position in members]

        def added(rule: Rule, cell: object) -> float:
            holds = all(passes(test, fact.cell if test[1].endswith("?") else cell) for test in rule.when)
            return value_of(rule.then, self.name, self.facts) * holds

        cells = [fact.cell] if fact.cell is not None else fact.among or ATTRIBUTES[subject].cells
        totals = [total(added(rule, cell) for rule in rules) for cell in cells]
        return min(totals), max(totals)

    def _expected(self, rule: Rule, undecided: list[int] | None) -> tuple[float, float]:
        """The mean and variance of what a rule adds, by its evidence. They are NaN where that is needed and lacking."""
        chance, amount = float(undecided is not None), value_of(rule.then, self.name, self.facts)
        square = amount * amount
        if undecided:
            chance = confidence_of(rule) ** (len(undecided) / len(rule.when)) if rule.evidence else math.nan
        if math.isnan(amount) and "mean" in rule.figures:
            amount = rule.figures["mean"]
            square = amount**2 + rule.figures.get("spread", 0) ** 2
        return (chance * amount, chance * square - chance * amount * chance * amount) if chance else (0.0, 0.0)

    @cached_property
    def estimate(self) -> Estimate:
        if not any(rule.evidence or rule.unmeasured for rule in self.rules):
            return Estimate(self.fact.number, 0.0, 1.0)
        if not math.isnan(self.fact.number):
            return Estimate(self.fact.number, 0.0, math.nan)
        parts, variances = zip(*map(self._expected, self.rules, self.undecided), strict=True)
        return Estimate(clipped(total(parts), self.fact.low, self.fact.high), max(sum(variances), 0), math.nan)

    def published(self) -> Facts:
        return {self.name: self.fact}

    def forks(self) -> Iterator[Fork]:
        number = self.estimate.number
        is_guessed = math.isnan(self.fact.number) and not math.isnan(number) and self.stage.passes_guesses
        unmeasured = any(
            rule.unmeasured and it is not None for rule, it in zip(self.rules, self.undecided, strict=True)
        )
        yield self.name, [(1.0, number_fact(self.name, number, True) if is_guessed else self.fact)], unmeasured


class Collected:
    def __init__(self, name: str, facts: Facts) -> None:
        self.name, self.stage, self.rules = name, STAGES[name], STAGES[name].rules
        self.holding: dict[str, list[int]] = {value: [] for value in self.stage.classes}
        self.members: dict[str, bool | None] = dict.fromkeys(self.stage.classes, False)
        for position, rule in enumerate(self.rules):
            if (undecided := undecided_tests(rule, facts)) is not None:
                self.holding[rule.then] += [] if undecided else [position]
                self.members[rule.then] = bool(self.holding[rule.then]) or None

    def confidence(self, value: str) -> float:
        """By the rules that hold for it; NaN if one of them has none."""
        rules = (self.rules[position] for position in self.holding[value])
        return 1 - math.prod((math.nan if rule.unmeasured else 1 - confidence_of(rule) for rule in rules), start=1.0)

    def first_position(self, value: str) -> int:
        """That of the first rule for it that holds, or else of its first rule."""
        return (self.holding[value] or [[rule.then for rule in self.rules].index(value)])[0]

    def published(self) -> Facts:
        return {(self.name, value): Fact(truth) for value, truth in self.members.items()}

    def forks(self) -> Iterator[Fork]:
        for value in self.stage.tested:
            confidence, member = self.confidence(value), self.members[value]
            kept = confidence if member and not math.isnan(confidence) else 1.0
            yield (self.name, value), [(kept, Fact(member)), (1 - kept, Fact(False))], math.isnan(confidence)
