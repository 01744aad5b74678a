"""An attribute that takes the conclusion of the first rule that holds."""

import math
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import islice
from typing import NamedTuple

import numpy as np

from induce.infer.chances import Chances
from induce.infer.deciding.common import BaseStage, Estimate, Fork
from induce.infer.domain import NO_VALUE, UNKNOWN, Belief, Domain
from induce.infer.facts import NEVER, Fact, Facts, Key, calculated_fact
from induce.infer.matching import Matcher, Standing
from induce.infer.rulesets import RuleSet, first, first_position, only, positions, union
from induce.kb.formula import Formula, Number
from induce.kb.model import Conclusion, KnowledgeBase
from induce.tables.table import Array


class Verdict(NamedTuple):
    standing: Standing
    agreed: RuleSet
    """The candidates with the conclusion that is certain, if one is."""
    rule: int
    """The position of the rule that gives it, or -1 if no one rule does."""


class Choice(BaseStage):
    def __init__(self, kb: KnowledgeBase, name: str, domains: Mapping[str, Domain]) -> None:
        super().__init__(kb, name, domains)
        self.calculated = self.domain.attribute.calculated
        self.matcher = Matcher(kb, self.rules, domains)
        self.chances = Chances(kb, name, domains)
        self.concluding: dict[Conclusion, RuleSet] = {}
        for position, rule in enumerate(self.rules):
            self.concluding[rule.conclusion] = self.concluding.get(rule.conclusion, 0) | only(position)
        self._alike = {only(at): self.concluding[rule.conclusion] for at, rule in enumerate(self.rules)}
        self.ways = max(len(self.chances.classes), len(self.concluding)) + 1
        self._verdicts: dict[Standing, Verdict] = {}
        self._endings: dict[Standing, tuple[RuleSet, ...]] = {}

    def agreeing(self, rules: RuleSet) -> RuleSet:
        """The rules that conclude what the first of these does."""
        return self._alike[first(rules)]

    def verdict(self, standing: Standing) -> Verdict:
        live, holder, doubts = standing
        if not live or (holder and not live & ~self.agreeing(holder)):
            return Verdict(standing, live, first_position(holder))
        if standing not in self._verdicts:
            ending, *rival = islice(self.matcher.endings(live, doubts, self._alike), 2)
            agreed = live & self.agreeing(ending) if ending and not rival else 0
            self._verdicts[standing] = Verdict(standing, agreed, -1)
        return self._verdicts[standing]

    def endings(self, verdict: Verdict) -> tuple[RuleSet, ...]:
        """A rule for each conclusion that is still possible, in file order, and then 0 if all may fail."""
        standing = verdict.standing
        if verdict.agreed or not standing.live:
            return (first(verdict.agreed),)
        if standing not in self._endings:
            found = list(self.matcher.endings(standing.live, standing.doubts, self._alike))
            leading = sorted(first(standing.live & self.agreeing(rule)) for rule in found if rule)
            self._endings[standing] = (*leading, *[0] * (0 in found))
        return self._endings[standing]

    def _enduring(self, standing: Standing) -> RuleSet:
        """The live rules that no further answer can make false."""
        enduring = standing.live
        for subject, _, rules, belief in standing.doubts:
            if belief.lasting is not None:
                rules &= self.matcher.tests[subject].false_when(belief.lasting)
            enduring &= ~rules if belief.waits else -1
        return enduring

    def _could_settle(self, standing: Standing, agreeing: RuleSet) -> bool:
        """Whether these rules' conclusion is certain if every question that is left gets the most helpful answer."""
        live = standing.live
        for subject, _, rules, belief in standing.doubts:
            if belief.lasting is not None:
                tests = self.matcher.tests[subject]
                others = (cell for cell in belief.cells or () if cell != belief.lasting)
                if not any(standing.live & agreeing & ~tests.false_when(cell) for cell in others):
                    return False
                live &= ~tests.false_when(belief.lasting)
            elif belief.waits:
                live &= ~(rules & ~agreeing)
        unknown = [doubt for doubt in standing.doubts if not doubt.belief.waits]
        return all(ending & agreeing for ending in self.matcher.endings(live, unknown, self._alike))

    def is_hopeless(self, standing: Standing) -> bool:
        """Whether some rule stays undecided, and no answers can make a conclusion certain."""
        if all(doubt.belief.may_be_known for doubt in standing.doubts) or not self._enduring(standing):
            return False
        conclusions = dict.fromkeys(self.agreeing(only(position)) for position in positions(standing.live))
        return not any(self._could_settle(standing, agreeing) for agreeing in conclusions)

    def code(self, verdict: Verdict) -> int:
        """What other rules know of a sub-goal that concludes plain values."""
        standing, domain = verdict.standing, self.domain
        cells = [domain.cell(self.rules[first_position(it)].value) if it else NO_VALUE for it in self.endings(verdict)]
        if len(cells) == 1:
            return cells[0]
        waits = bool(standing.waiting)
        may_be_known = waits and not self.is_hopeless(standing)
        if UNKNOWN in cells or (NO_VALUE in cells and self.kb.askable(self.name)):
            return domain.code(Belief(None, waits, may_be_known))
        lasts = waits and not may_be_known and self._enduring(standing) & first(standing.live)
        return domain.code(Belief(tuple(cells), waits, may_be_known, cells[0] if lasts else None))

    def weights(self, verdict: Verdict) -> dict[int, float]:
        """The candidates that the answer or the guess rests on, with their chances; none if there is neither."""
        live = verdict.standing.live
        return self.chances.weights(verdict.standing, verdict.agreed or (live if live & self.chances.measured else 0))

    def fact_of(self, values: Sequence[str | None]) -> Fact:
        """One case for each value."""
        codes = np.array([self.domain.cell(value) for value in values], np.int32)
        numbers = np.array([self.domain.number(value or "") if self.domain.ordered else 0 for value in values], float)
        return Fact(codes, *[np.where(codes == UNKNOWN, math.nan, numbers)] * 2)

    def formula(self, position: int) -> Formula:
        rule = self.rules[position]
        return rule.formula or Number(self.domain.number(rule.value), self.domain.kind)

    def work_out(self, facts: Facts) -> "Chosen":
        standings, which = self.matcher.standings(facts)
        return Chosen(self, facts, list(map(self.verdict, standings)), which)


class Chosen:
    """What a Choice makes of some cases. Cases with the same standing share a verdict."""

    def __init__(self, stage: Choice, facts: Facts, verdicts: list[Verdict], which: Array) -> None:
        self.stage, self.facts, self.verdicts, self.which = stage, facts, verdicts, which
        # Numbers are worked out at once, before the facts of a circle change.
        self._numbers = self._calculate() if stage.calculated else None

    def verdict(self, row: int = 0) -> Verdict:
        return self.verdicts[int(self.which[row])]

    def by_row(self, figures: list[float] | list[int] | list[bool], kind: type = float) -> Array:
        return np.array(figures, kind).take(self.which)

    @property
    def rules(self) -> Array:
        return self.by_row([verdict.rule for verdict in self.verdicts], np.int32)

    def distinctions(self) -> list[Array]:
        return [self.which]

    def _values(self, position: int) -> Array:
        return self.facts.value(self.stage.formula(position), self.stage.name)

    def _calculate(self) -> Fact:
        stage, facts = self.stage, self.facts
        ends = np.tile([math.inf, -math.inf], (len(self.verdicts), 1))
        users: dict[int, list[int]] = {}
        for at, verdict in enumerate(self.verdicts):
            for ending in stage.endings(verdict):
                formula = stage.formula(position := first_position(stage.agreeing(ending))) if ending else None
                if isinstance(formula, Number):
                    ends[at] = min(ends[at, 0], formula.value), max(ends[at, 1], formula.value)
                elif formula:
                    users.setdefault(position, []).append(at)
                else:
                    ends[at] = math.nan
        is_settled = all(verdict.agreed or not verdict.standing.live for verdict in self.verdicts)
        low, high = ends[:, 0].take(self.which), ends[:, 1].take(self.which)
        waits = self.by_row([bool(it.standing.waiting) and not it.agreed for it in self.verdicts], bool)
        for position, verdicts in users.items():
            possible = np.bincount(verdicts, minlength=len(self.verdicts)).astype(bool).take(self.which)
            numbers = self._values(position)
            low = np.where(possible, np.minimum(low, numbers), low)
            high = low if is_settled else np.where(possible, np.maximum(high, numbers), high)
            waits |= possible & facts.awaited(stage.formula(position))
        return calculated_fact(stage.domain, low, high, waits & (low != high), stage.kb.clips.get(stage.name))

    @cached_property
    def fact(self) -> Fact:
        stage, fact = self.stage, self._numbers
        if fact is None:
            fact = Fact(self.by_row(list(map(stage.code, self.verdicts)), np.int32))
            if stage.domain.ordered:
                values = [stage.rules[first_position(it.agreed)].value if it.agreed else None for it in self.verdicts]
                fact = Fact(fact.codes, *[stage.fact_of(values).numbers.take(self.which)] * 2)
        if all(verdict.standing.live for verdict in self.verdicts):
            return fact
        nothing = Fact(np.asarray(NO_VALUE, np.int32), *[np.asarray(math.nan)] * 2)
        failed = self.by_row([not verdict.standing.live for verdict in self.verdicts], bool)
        return fact.where(failed, self.facts.given.get(stage.name, nothing))

    def published(self) -> dict[Key, Fact]:
        return {self.stage.name: self.fact}

    @cached_property
    def weights(self) -> list[dict[int, float]]:
        return list(map(self.stage.weights, self.verdicts))

    @cached_property
    def unmeasured(self) -> Array:
        """For each verdict, whether it rests on a rule that has no confidence."""
        return np.array([bool(union(map(only, it)) & self.stage.chances.unmeasured) for it in self.weights], bool)

    def mixtures(self, by_rule: Array) -> Array:
        """For each verdict, the mean of some figures of its candidates, weighted by their chances."""
        groups = np.repeat(np.arange(len(self.weights)), [len(it) for it in self.weights])
        rules = np.array([position for it in self.weights for position in it], np.intp)
        chances = np.array([chance for it in self.weights for chance in it.values()])
        mixed = np.zeros((len(self.weights), by_rule.shape[1]))
        np.add.at(mixed, groups, by_rule[rules] * chances[:, None])
        return mixed

    @cached_property
    def estimate(self) -> Estimate:
        stage, count = self.stage, self.facts.count
        numbers, variance = self.fact.numbers.copy(), np.zeros(count)
        guessable = np.isnan(numbers) & self.by_row([len(it) > 1 for it in self.weights], bool)
        if len(rows := np.flatnonzero(guessable)):
            mean, square = np.zeros(len(rows)), np.zeros(len(rows))
            for position in sorted({position for it in self.weights if len(it) > 1 for position in it}):
                chance = np.array([it.get(position, 0.0) for it in self.weights])[self.which[rows]]
                values = np.where(chance > 0, self._values(position)[rows], 0)
                mean, square = mean + chance * values, square + chance * values**2
            numbers[rows], variance[rows] = mean, np.maximum(square - mean**2, 0)
        figures = np.array([_figures(stage, position) for position in range(len(stage.rules))])
        confidence, below, above = self.mixtures(figures).T
        confidence = np.where(self.unmeasured, math.nan, confidence).take(self.which)
        if np.isnan(figures[:, 1]).all():
            return Estimate(numbers, variance, confidence)
        return Estimate(numbers, variance, confidence, numbers - below[self.which], numbers + above[self.which])

    def forks(self) -> Iterator[Fork]:
        stage = self.stage
        unmeasured = self.unmeasured.take(self.which) if self.unmeasured.any() else NEVER
        if stage.calculated:
            numbers, _, confidence, *_ = self.estimate
            guess = calculated_fact(stage.domain, numbers, numbers, NEVER, None)
            fact = self.fact.where(~np.isnan(numbers) & stage.passes_guesses, guess)
            chances = np.where(np.isnan(self.fact.numbers + confidence) | (self.rules < 0), 1.0, confidence)
            yield Fork(stage.name, chances[:, None], fact.take((slice(None), None)), unmeasured)
            return
        weighed = zip(self.weights, self.verdicts, strict=True)
        kept = [not (weights and (verdict.agreed or stage.passes_guesses)) for weights, verdict in weighed]
        chances = np.column_stack([np.where(np.c_[kept], 0, self.mixtures(stage.chances.table)), kept])
        # The last way is the fact as it stands, for the cases of which the evidence says nothing.
        columns = [
            None if own is None else np.column_stack([np.tile(np.asarray(of_classes), (len(own), 1)), own])
            for own, of_classes in zip(self.fact, stage.fact_of(stage.chances.classes), strict=True)
        ]
        yield Fork(stage.name, chances[self.which], Fact(*columns), unmeasured)  # type: ignore[arg-type]


def _figures(stage: Choice, position: int) -> tuple[float, float, float]:
    """A rule's confidence, and how far its interval reaches below and above its number."""
    votes, formula = stage.rules[position].votes, stage.formula(position)
    low, high = votes.figure("low"), votes.figure("high")
    if low is None or high is None or not isinstance(formula, Number):
        return votes.right / (votes.decided or 1), math.nan, math.nan
    return math.nan, formula.value - low, high - formula.value
