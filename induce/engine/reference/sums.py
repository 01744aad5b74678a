"""An attribute to which every rule that holds adds. Each such rule is a term."""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from induce.engine.program import Attribute, Program, Rule, Stage, accuracy_of, names_of
from induce.engine.reference.arithmetic import clipped, total
from induce.engine.reference.conditions import (
    FALSE,
    TRUE,
    UNDECIDED,
    Completion,
    completions,
    holds_when,
    is_test_askable,
    truth_of,
    truth_of_all,
)
from induce.engine.reference.estimates import Alternative, Estimate, admitted, guessed_fact
from induce.engine.reference.facts import Fact, Facts, State, calculated_fact, is_askable, is_open


class Part(NamedTuple):
    """What a term is expected to add."""

    mean: float
    variance: float


class Bands:
    """Terms that add constants and test the same one attribute. Taken together they have a narrower range."""

    def __init__(self, attribute: Attribute, rules: list[Rule]) -> None:
        self.attribute, self.rules = attribute, rules
        self._ends: dict[State, tuple[float, float]] = {}

    def _total_when(self, completion: Completion) -> float:
        holding = [rule for rule in self.rules if all(holds_when(test, completion) for test in rule.tests)]
        return total(rule.constant or 0.0 for rule in holding)

    def ends(self, state: State) -> tuple[float, float]:
        """The least and the most that they may add."""
        if state not in self._ends:
            if isinstance(state, int):
                totals = [self._total_when(Completion(state))]
            else:
                totals = [self._total_when(completion) for completion in completions(self.attribute, state)]
            self._ends[state] = min(totals), max(totals)
        return self._ends[state]


class Sum:
    """A stage of this kind, ready for any case."""

    def __init__(self, program: Program, stage: Stage) -> None:
        self.stage = stage
        self.attribute = program.attributes[stage.name]
        self.bands = {
            name: Bands(program.attributes[name], [stage.rules[position] for position in members])
            for name, members in stage.bands.items()
        }
        in_bands = {position for members in stage.bands.values() for position in members}
        self.single_terms = [rule for rule in stage.rules if rule.position not in in_bands]

    def work_out(self, facts: Facts) -> "Summed":
        return Summed(self, facts)


def chance_of_term(rule: Rule, truths: list[int]) -> float:
    """The chance that a term holds, given the truth of each of its tests. NaN if that needs evidence which it lacks."""
    if FALSE in truths:
        return 0.0
    if UNDECIDED not in truths:
        return 1.0
    if rule.evidence is None:
        return math.nan
    # The rule held in a share of all the rows. Among those that pass the tests which are known to, it holds more often.
    passing = math.prod(share for share, truth in zip(rule.shares, truths, strict=True) if truth == TRUE)
    return min(accuracy_of(rule) / passing, 1.0) if passing else 0.0


def widening_of(stage: Stage, open_names: Sequence[str]) -> float:
    """What the variance of a term is multiplied by, given those of its names that are not known.

    Terms that wait for the same value move together or against each other, so their variances do not simply add.
    """
    return max((stage.widening.get(name, 1.0) for name in open_names), default=1.0)


class Summed:
    """What a sum comes to in one case. While something is unknown, that is a range."""

    def __init__(self, method: Sum, facts: Facts) -> None:
        self.method, self.facts = method, facts
        self.stage, self.attribute = method.stage, method.attribute
        ends = [bands.ends(facts[name].state) for name, bands in method.bands.items()]
        ends += [self._ends_of(rule) for rule in method.single_terms]
        low, high = total(least for least, _ in ends), total(most for _, most in ends)
        if low == high and math.isinf(low):
            low = high = math.nan
        askable = low != high and any(self.is_term_askable(rule) for rule in self.terms_that_matter())
        self._least, self._most = clipped(low, self.attribute.clip), clipped(high, self.attribute.clip)
        self.stated = self._least if self._least == self._most else math.nan
        """The one number that the terms come to, whether or not the attribute can be that."""
        self.fact: Fact = calculated_fact(self.attribute, low, high, askable)

    def truth(self, rule: Rule) -> int:
        return truth_of_all(rule.tests, self.facts)

    def amount(self, rule: Rule) -> float:
        """What a term adds if it holds."""
        return self.facts.number_by(rule, self.attribute)

    def _ends_of(self, rule: Rule) -> tuple[float, float]:
        """The least and the most that a term may add."""
        truth = self.truth(rule)
        if truth == FALSE:
            return 0.0, 0.0
        least, most = self.facts.ends_by(rule, self.attribute)
        if math.isnan(least):
            least, most = -math.inf, math.inf
        if truth == UNDECIDED:
            return min(least, 0.0), max(most, 0.0)
        return least, most

    def terms_that_matter(self) -> list[Rule]:
        """All but the bands that add the same whatever is answered."""
        settled: set[int] = set()
        for name, bands in self.method.bands.items():
            state = self.facts[name].state
            least, most = bands.ends(state)
            if least == most or not is_askable(state):
                settled.update(self.stage.bands[name])
        return [rule for rule in self.stage.rules if rule.position not in settled]

    def is_term_askable(self, rule: Rule) -> bool:
        """Whether a question that has yet to be asked bears on what a term adds."""
        if self.truth(rule) == FALSE:
            return False
        return any(is_test_askable(test, self.facts) for test in rule.tests) or self.facts.awaits_answers(rule.formula)

    def expected(self, rule: Rule) -> Part:
        """What a term adds on average, by its evidence."""
        chance = chance_of_term(rule, [truth_of(test, self.facts) for test in rule.tests])
        if chance == 0:
            return Part(0.0, 0.0)
        amount, spread = self.amount(rule), 0.0
        if math.isnan(amount) and rule.mean is not None:
            amount, spread = rule.mean, rule.spread
        variance = chance * (spread * spread + (1 - chance) * amount * amount)
        if variance > 0:
            variance *= widening_of(self.stage, [name for name in names_of(rule) if is_open(self.facts[name].state)])
        return Part(chance * amount, variance)

    @cached_property
    def estimate(self) -> Estimate:
        if not self.stage.has_evidence:
            return Estimate(self.fact.number, confidence=1.0)
        if not self._least < self._most:
            return Estimate(self.fact.number)
        parts = [self.expected(rule) for rule in self.stage.rules]
        guess = total(part.mean for part in parts)
        if math.isnan(guess):
            return Estimate(math.nan)
        within_range = min(max(guess, self._least), self._most)
        return admitted(self.attribute, Estimate(within_range, sum(part.variance for part in parts)))

    @property
    def first_rule(self) -> Rule | None:
        """The first term that holds."""
        return next((rule for rule in self.stage.rules if self.truth(rule) == TRUE), None)

    def alternatives(self) -> list[Alternative]:
        """A sum goes on as its guess."""
        fact, guess = self.fact, self.estimate.number
        if self.stage.passes_guesses and math.isnan(fact.number) and not math.isnan(guess):
            fact = guessed_fact(self.attribute, self.estimate)
        unmeasured = any(rule.unmeasured and self.truth(rule) != FALSE for rule in self.stage.rules)
        return [Alternative(1.0, fact, unmeasured)]
