"""An attribute to which every rule that holds adds."""

from collections.abc import Iterator, Mapping
from functools import cached_property, reduce

import numpy as np

from induce.infer.arithmetic import SECONDS_A_UNIT, limits, total
from induce.infer.deciding.common import BaseStage, Estimate, Fork
from induce.infer.domain import FALSE, TRUE, UNDECIDED, Domain
from induce.infer.facts import NEVER, Fact, Facts, Key, Truth, calculated_fact, subject_of
from induce.kb.formula import Formula, Number, names_in
from induce.kb.model import KnowledgeBase, Rule
from induce.tables.table import Array
from induce.values import Kind


class Bands:
    """Rules that add constants and test the same one attribute. Taken together they have a narrower range."""

    def __init__(self, domain: Domain) -> None:
        self.domain = domain
        self.rules: list[tuple[Rule, float]] = []
        self._ends = np.zeros((2, 0))

    def _totals(self, code: int | None) -> Array:
        """What they add in each way that a code may turn out, or without one, in each cell."""
        domain = self.domain
        totals = []
        for rule, amount in self.rules:
            holds = (domain.holds(it) if code is None else domain.holds_in_ways(it, code) for it in rule.conditions)
            totals.append(amount * reduce(np.logical_and, holds))
        return total(totals)

    def ends(self, codes: Array) -> tuple[Array, Array]:
        domain = self.domain
        if self._ends.shape[1] < domain.code_count:
            self._ends = np.tile(np.resize(self._totals(None), domain.code_count), (2, 1))
            for code in 0, *range(domain.size, domain.code_count):
                totals = self._totals(code)
                self._ends[:, code] = totals.min(), totals.max()
        low = self._ends[0].take(codes)
        return low, self._ends[1].take(codes) if domain.is_open(codes).any() else low


class Total(BaseStage):
    def __init__(self, kb: KnowledgeBase, name: str, domains: Mapping[str, Domain]) -> None:
        super().__init__(kb, name, domains)
        self.amounts: list[Formula] = [rule.formula or Number(0) for rule in self.rules]
        declared = {
            it: extent[:2] for it, extent in kb.ranges.items() if it not in kb.rules_for and extent.kind is Kind.NUMBER
        }
        self.limits = [self._limits(amount, declared) for amount in self.amounts]
        """The least and the most that each amount can be while it is unknown."""
        self.bands: dict[str, Bands] = {}
        self.singles: list[int] = []
        """The positions of the rules that are in no Bands."""
        for position, (rule, amount) in enumerate(zip(self.rules, self.amounts, strict=True)):
            subjects = {subject_of(kb, test) for test in rule.conditions}
            if len(subjects) == 1 and isinstance(subject := subjects.pop(), str) and isinstance(amount, Number):
                unit = SECONDS_A_UNIT.get(self.domain.kind, 1) if amount.kind is Kind.NUMBER else 1
                self.bands.setdefault(subject, Bands(domains[subject])).rules.append((rule, amount.value * unit))
            else:
                self.singles.append(position)

    def _limits(self, amount: Formula, declared: Mapping[str, tuple[float, float]]) -> tuple[float, float]:
        """Only an answer is sure to have a value, and a clipped one may be moved beyond its `Range`."""
        names = names_in(amount)
        is_plain = all(self.domains[it].kind is Kind.NUMBER and it not in self.kb.clips for it in (self.name, *names))
        low, high = limits(amount, declared) if is_plain and self.kb.rules_for.keys().isdisjoint(names) else (0, 0)
        return (low, high) if low < high else (-np.inf, np.inf)

    def work_out(self, facts: Facts) -> "Added":
        return Added(self, facts)


class Added:
    """What a Total makes of some cases."""

    def __init__(self, stage: Total, facts: Facts) -> None:
        self.stage, self.facts = stage, facts
        self._truths: dict[int, Truth] = {}
        # Questions are chosen row by row, so whole columns must not be worked out again for each.
        self._amounts: dict[int, Array] = {}
        self._waits: dict[int, Array] = {}
        ends, waits = [], NEVER
        for name, bands in stage.bands.items():
            ends.append(bands.ends(facts[name].codes))
            waits = waits | (facts.waits(name) & (ends[-1][0] != ends[-1][1]) if facts.asking else NEVER)
        for position in stage.singles:
            ends.append(self.ends(position))
            waits = waits | self.waits(position)
        with np.errstate(all="ignore"):
            low = total(low for low, _ in ends)
            high = low if all(low is high for low, high in ends) else total(high for _, high in ends)
        if (overflown := np.isinf(low) & (low == high)).any():
            low, high = (np.where(overflown, np.nan, end) for end in (low, high))
        self.fact = calculated_fact(stage.domain, low, high, waits, stage.kb.clips.get(stage.name))

    def truth(self, position: int) -> Truth:
        if position not in self._truths:
            self._truths[position] = self.facts.all_of(self.stage.rules[position].conditions)
        return self._truths[position]

    def amount(self, position: int) -> Array:
        if not self.facts.asking:
            return self.facts.value(self.stage.amounts[position], self.stage.name)
        if position not in self._amounts:
            self._amounts[position] = self.facts.value(self.stage.amounts[position], self.stage.name)
        return self._amounts[position]

    def waits(self, position: int) -> Array:
        """Where a question that has yet to be asked bears on what the rule adds."""
        if not self.facts.asking:
            return NEVER
        if position not in self._waits:
            grades, waits = self.truth(position)
            self._waits[position] = waits | (self.facts.awaited(self.stage.amounts[position]) & (grades != FALSE))
        return self._waits[position]

    def ends(self, position: int) -> tuple[Array, Array]:
        """The least and the most that a rule may add."""
        grades, amount = self.truth(position).grades, self.amount(position)
        part = np.where(grades == FALSE, 0.0, amount)
        undecided, unknown = grades == UNDECIDED, np.isnan(part)
        if not (undecided.any() or unknown.any()):
            return part, part
        least, most = (np.where(unknown, limit, part) for limit in self.stage.limits[position])
        return np.where(undecided, np.minimum(least, 0), least), np.where(undecided, np.maximum(most, 0), most)

    def expected(self, position: int) -> tuple[Array, Array]:
        """The mean and variance of what a rule adds, by its evidence. They are NaN where that is needed and lacking."""
        rule, amount = self.stage.rules[position], self.amount(position)
        grades = self.truth(position).grades
        chance, square = (grades == TRUE).astype(float), amount**2
        evidence = None if rule.unmeasured else rule.evidence
        if (undecided := grades == UNDECIDED).any():
            doubts = sum(self.facts.truth(test).grades == UNDECIDED for test in rule.conditions)
            share = evidence.right / (evidence.decided or 1) if evidence else np.nan
            chance = np.where(undecided, share ** (doubts / len(rule.conditions)), chance)
        if evidence and (mean := evidence.figure("mean")) is not None:
            square = np.where(np.isnan(amount), mean**2 + (evidence.figure("spread") or 0) ** 2, square)
            amount = np.where(np.isnan(amount), mean, amount)
        part = np.where(chance == 0, 0.0, chance * amount)
        return part, np.where(chance == 0, 0.0, chance * square) - part**2

    @cached_property
    def estimate(self) -> Estimate:
        stage, numbers = self.stage, self.fact.numbers
        variance = np.zeros(len(numbers))
        if stage.has_evidence and len(rows := np.flatnonzero(np.isnan(numbers))):
            doubtful = Added(stage, self.facts.take(rows, stage.kb.needs[stage.name], stage.name))
            with np.errstate(all="ignore"):
                parts, variances = zip(*map(doubtful.expected, range(len(stage.rules))), strict=True)
                guess = np.clip(total(parts), doubtful.fact.low, doubtful.fact.high)
            numbers = numbers.copy()
            numbers[rows], variance[rows] = guess, np.maximum(sum(variances), 0)
        return Estimate(numbers, variance, np.full(len(numbers), np.nan if stage.has_evidence else 1.0))

    @property
    def rules(self) -> Array:
        """The first rule that adds, where the sum is known."""
        rules = np.full(self.facts.count, -1, np.int32)
        seeking = ~np.isnan(self.fact.numbers)
        for position in range(len(self.stage.rules)):
            rules[seeking & (self.truth(position).grades == TRUE)] = position
            if not (seeking := seeking & (rules < 0)).any():
                break
        return rules

    def distinctions(self) -> list[Array]:
        return [self.truth(position).grades for position in range(len(self.stage.rules))]

    def published(self) -> dict[Key, Fact]:
        return {self.stage.name: self.fact}

    def forks(self) -> Iterator[Fork]:
        numbers = self.estimate.numbers
        guessed = np.isnan(self.fact.numbers) & ~np.isnan(numbers) & self.stage.passes_guesses
        by_hand = [self.truth(at).grades != FALSE for at, rule in enumerate(self.stage.rules) if rule.unmeasured]
        if guessed.any() or by_hand:
            fact = self.fact.where(guessed, calculated_fact(self.stage.domain, numbers, numbers, NEVER, None))
            unmeasured = reduce(np.logical_or, by_hand, NEVER)
            yield Fork(self.stage.name, np.ones((len(numbers), 1)), fact.take((slice(None), None)), unmeasured)
