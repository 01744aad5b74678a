"""An attribute that takes the conclusion of the first rule that holds."""

import math
from functools import cached_property, lru_cache
from itertools import islice

from induce.engine.program import Program, Rule, Stage, accuracy_of
from induce.engine.reference.arithmetic import clipped
from induce.engine.reference.estimates import Alternative, Estimate, admitted, guessed_fact
from induce.engine.reference.facts import (
    UNKNOWN,
    WITHOUT_VALUE,
    Fact,
    Facts,
    PartialValue,
    calculated_fact,
    named_fact,
)
from induce.engine.reference.limits import stated_number
from induce.engine.reference.matching import Candidates, RuleIndex
from induce.engine.reference.prospects import enduring, is_hopeless
from induce.engine.reference.rulesets import NO_RULES, RuleSet, first, first_position, only, positions, union

VERDICTS_KEPT = 10_000
"""Enough for every leaf of a large tree, and few enough that a program which runs for months does not grow."""


class FirstMatch:
    """A stage of this kind, ready for any case."""

    def __init__(self, program: Program, stage: Stage) -> None:
        self.stage = stage
        self.attribute = program.attributes[stage.name]
        self.index = RuleIndex(program, stage)
        self.measured = union(only(rule.position) for rule in stage.rules if rule.evidence)
        self.verdict = lru_cache(VERDICTS_KEPT)(lambda candidates: Verdict(self, candidates))

    def work_out(self, facts: Facts) -> "Chosen":
        return Chosen(self.verdict(self.index.candidates(facts)), facts)


class Verdict:
    """All that follows from the candidates alone. Cases that have the same candidates share one."""

    def __init__(self, method: FirstMatch, candidates: Candidates) -> None:
        self.method, self.candidates = method, candidates
        self.rule: Rule | None = None
        """The rule that gives the conclusion, if one rule does."""
        self.agreed = NO_RULES
        """The candidates with the conclusion that is certain, if one is."""
        rules, holding, unknowns = candidates
        index = method.index
        if holding and not rules & ~index.agreeing(holding):
            self.rule, self.agreed = self._first_of(holding), rules
        elif rules:
            reached = list(islice(index.reachable(rules, unknowns), 2))
            if len(reached) == 1 and reached[0] != NO_RULES:
                self.agreed = rules & index.agreeing(reached[0])

    def _first_of(self, rules: RuleSet) -> Rule:
        return self.method.stage.rules[first_position(rules)]

    @cached_property
    def _reachable(self) -> list[RuleSet]:
        if self.agreed or not self.candidates.rules:
            return [first(self.agreed)]
        return list(self.method.index.reachable(self.candidates.rules, self.candidates.unknowns))

    @cached_property
    def possible(self) -> list[Rule]:
        """The first candidate for each conclusion that can still be reached, in the order of the file."""
        index, candidates = self.method.index, self.candidates.rules
        leading = sorted(first(candidates & index.agreeing(rule)) for rule in self._reachable if rule)
        return [self._first_of(rule) for rule in leading]

    @property
    def all_may_fail(self) -> bool:
        return NO_RULES in self._reachable

    @cached_property
    def weights(self) -> list[tuple[Rule, float]]:
        """The candidates that the answer or the guess rests on, each with its chance of being the one that decides."""
        rules, measured = self.candidates.rules, self.method.measured
        weighed = self.agreed or (rules if rules & measured else NO_RULES)
        found = []
        not_yet_taken = 1.0
        for position in positions(weighed):
            rule = self.method.stage.rules[position]
            if not weighed & measured:
                found.append((rule, 1.0))
                continue
            chance = self._chance_of_holding(rule)
            found.append((rule, not_yet_taken * chance))
            if not rule.in_tree:
                not_yet_taken *= 1 - chance
        whole = sum(weight for _, weight in found)
        return [(rule, weight / whole if whole else 1 / len(found)) for rule, weight in found]

    def _chance_of_holding(self, rule: Rule) -> float:
        subjects = [test.subject for test in rule.tests]
        chance = 1.0
        for subject, partial, undecided in self.candidates.unknowns:
            if undecided & only(rule.position):
                shares = rule.shares if partial.is_blank else rule.unknown_shares
                chance *= shares[subjects.index(subject)]
        return chance

    @cached_property
    def unmeasured(self) -> bool:
        """Whether it rests on a rule that has no confidence."""
        return any(rule.unmeasured for rule, _ in self.weights)

    @cached_property
    def probabilities(self) -> dict[str, float]:
        """Those of the classes, by the evidence of the candidates."""
        probabilities = dict.fromkeys(self.method.stage.classes, 0.0)
        for rule, weight in self.weights:
            for value, probability in rule.probabilities.items():
                probabilities[value] += weight * probability
        return probabilities

    @cached_property
    def reach(self) -> tuple[float, float] | None:
        """For a number, how far the candidates' intervals go below and above it, if they all have one."""
        below = above = 0.0
        for rule, weight in self.weights:
            if rule.reach is None:
                return None
            below += weight * rule.reach[0]
            above += weight * rule.reach[1]
        return (below, above) if self.weights else None

    @cached_property
    def accuracy(self) -> float:
        """For a number, how often the candidates were right. NaN for a learned one, which has an interval instead."""
        if self.unmeasured or any(rule.reach for rule, _ in self.weights):
            return math.nan
        return sum(weight * accuracy_of(rule) for rule, weight in self.weights)

    @cached_property
    def plain_fact(self) -> Fact:
        """What other rules know of an attribute that is not calculated, if some rule for it is not false."""
        attribute, index, candidates = self.method.attribute, self.method.index, self.candidates
        facts = [named_fact(attribute, rule.value) for rule in self.possible]
        if self.all_may_fail:
            facts.append(UNKNOWN if attribute.askable else WITHOUT_VALUE)
        if len(facts) == 1:
            return WITHOUT_VALUE if self.all_may_fail else facts[0]
        askable = bool(candidates.askable)
        may_be_settled = askable and not is_hopeless(index, candidates)
        regions = tuple(fact.state for fact in facts if isinstance(fact.state, int))
        if len(regions) < len(facts):
            return Fact(PartialValue(None, askable, may_be_settled))
        first_endures = askable and not may_be_settled and enduring(index, candidates) & first(candidates.rules)
        return Fact(PartialValue(regions, askable, may_be_settled, lasting=regions[0] if first_endures else None))


class Chosen:
    """What a first-match stage makes of one case."""

    def __init__(self, verdict: Verdict, facts: Facts) -> None:
        self.verdict, self.facts = verdict, facts
        self.stage, self.attribute = verdict.method.stage, verdict.method.attribute
        self.stated = math.nan
        """The one number that the rules give, whether or not the attribute can be that."""
        if not verdict.candidates.rules:
            self.fact = facts.given.get(self.stage.name, WITHOUT_VALUE)
        elif self.attribute.calculated:
            self.fact = self._calculated_fact()
        else:
            self.fact = verdict.plain_fact
            if verdict.agreed and self.attribute.range:
                self.stated = stated_number(self.attribute, verdict.possible[0].value)

    def _calculated_fact(self) -> Fact:
        """The number lies between the least and the most that the reachable rules give."""
        verdict = self.verdict
        ends = [end for rule in verdict.possible for end in self.facts.ends_by(rule, self.attribute)]
        if verdict.all_may_fail or any(map(math.isnan, ends)):
            low = high = math.nan
        else:
            low, high = min(ends), max(ends)
        if clipped(low, self.attribute.clip) == clipped(high, self.attribute.clip):
            self.stated = clipped(low, self.attribute.clip)
        is_rule_askable = bool(verdict.candidates.askable) and not verdict.agreed
        askable = is_rule_askable or any(self.facts.awaits_answers(rule.formula) for rule in verdict.possible)
        return calculated_fact(self.attribute, low, high, askable and low != high)

    @cached_property
    def estimate(self) -> Estimate:
        """For a calculated attribute. A guess is the mean of the candidates' numbers, by their chances."""
        weights = self.verdict.weights
        number, variance = self.fact.number, 0.0
        if math.isnan(number) and math.isnan(self.stated) and len(weights) > 1:
            numbers = [(self.facts.number_by(rule, self.attribute), weight) for rule, weight in weights if weight > 0]
            number = sum(weight * own for own, weight in numbers)
            variance = max(sum(weight * own * own for own, weight in numbers) - number * number, 0.0)
        return admitted(self.attribute, Estimate(number, variance, self.verdict.accuracy, self.verdict.reach))

    def alternatives(self) -> list[Alternative]:
        verdict = self.verdict
        if self.attribute.calculated:
            return [self._as_number()]
        if not verdict.weights or not (verdict.agreed or self.stage.passes_guesses):
            return [Alternative(1.0, self.fact, verdict.unmeasured)]
        return [
            Alternative(chance, named_fact(self.attribute, value), verdict.unmeasured)
            for value, chance in verdict.probabilities.items()
        ]

    def _as_number(self) -> Alternative:
        """A number has no other values to offer, so the rows that its rule got wrong lead nowhere."""
        fact, estimate = self.fact, self.estimate
        is_by_one_rule = self.verdict.rule is not None and not math.isnan(fact.number)
        chance = estimate.confidence if is_by_one_rule and not math.isnan(estimate.confidence) else 1.0
        if self.stage.passes_guesses and math.isnan(fact.number) and not math.isnan(estimate.number):
            fact = guessed_fact(self.attribute, estimate)
        return Alternative(chance, fact, self.verdict.unmeasured)
