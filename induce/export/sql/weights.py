"""The chance that each candidate is the rule that decides, and the means of the rules' figures by those chances."""

import math
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple

from induce.engine.program import Rule, Subject
from induce.export.sql.expressions import (
    FALSE,
    TRUE,
    added,
    both,
    case,
    choice,
    either,
    is_undecided,
    negation,
    only_if,
    or_else,
)
from induce.export.sql.first_match import Chosen

NEXT_TO_NOTHING = 1e-100
"""The chance of a candidate that has none. It is lost beside any other, but candidates that all have it count alike."""
RULES_IN_A_BLOCK = 8
"""In a list, what earlier rules leave is multiplied out block by block, or the text would grow as its square."""
RULES_AT_ONCE = 500
"""Each rule's chance is a column, and a SELECT can have only so many. Further rules wait for a later one."""

Figure = Callable[[Rule], float]
"""Gives NaN for a rule that has no such figure."""


class Weighed(NamedTuple):
    rule: Rule
    chance: str
    """That it holds."""
    weight: str
    """That it is the first to hold. A leaf of a tree takes nothing from later rules."""


class Weights:
    """Those of one stage's candidates. They are worked out only in rows where some candidate is undecided."""

    def __init__(self, chosen: Chosen) -> None:
        self.chosen, self.steps, self.dialect = chosen, chosen.steps, chosen.dialect
        self.rules, self.known = chosen.rules, chosen.known

    @cached_property
    def _has_measured(self) -> str:
        """In an open row, whether some candidate that counts has evidence."""
        measured = [rule for rule in self.rules if rule.evidence]
        if len(measured) in (0, len(self.rules)):
            return TRUE if measured else FALSE
        flag = both(self.chosen.is_open, either(*map(self._counts, measured)))
        return self.chosen.column("has evidence for", flag)

    @cached_property
    def can_guess(self) -> str:
        """Whether no conclusion is certain, and there is evidence to guess by."""
        return both(self.chosen.is_unsettled, self._has_measured)

    @cached_property
    def _is_weighed(self) -> str:
        """Whether the row's figures are a mixture. Where the leader `may_be_certain`, it is taken not to be."""
        chosen = self.chosen
        has_weights = either(f"{chosen.certain} IS NOT NULL", self._has_measured)
        flag = both(chosen.is_open, has_weights, negation(chosen.is_misjudged))
        return chosen.column("is weighed for", FALSE if chosen.is_open == FALSE else flag)

    def _counts(self, rule: Rule) -> str:
        """Whether it is a candidate. Where a conclusion is certain, those for any other do not count."""
        agrees = or_else(f"{self.chosen.certain} = {self.chosen.key(rule)}", TRUE)
        return both(agrees, self.chosen.is_candidate(rule))

    def _chance_of_holding(self, rule: Rule) -> str:
        """For a candidate, the product of the shares of the subjects that leave it undecided."""
        double = self.dialect.double
        places: dict[Subject, list[int]] = {}
        for place, test in enumerate(rule.tests):
            places.setdefault(test.subject, []).append(place)
        factors = []
        for subject, own in places.items():
            tests = [rule.tests[place] for place in own]
            share = double(rule.unknown_shares[own[0]])
            is_open = is_undecided(both(*map(self.known.truth, tests)))
            if isinstance(subject, str):
                fact = self.known.facts[subject]
                # A blank decides a test with `?`, so its share then plays no part.
                if any(test.if_blank is None for test in tests):
                    share = choice(fact.is_blank, double(rule.shares[own[0]]), share)
                    if fact.is_narrowed == FALSE:
                        is_open = fact.is_open
            factors.append(choice(is_open, share, "1"))
        product = " * ".join(factor for factor in factors if factor != "1") or double(1)
        if 0 in rule.shares or 0 in rule.unknown_shares:
            return f"{self.dialect.greatest}({product}, {double(NEXT_TO_NOTHING)})"
        return product

    def _chance(self, rule: Rule, after: Sequence[str]) -> str:
        """Above 0 for each candidate that counts, 0 for any other rule, and NULL in a row that is not weighed."""
        chance = self.dialect.double(NEXT_TO_NOTHING)
        if self._has_measured != FALSE:
            chance = choice(self._has_measured, self._chance_of_holding(rule), chance)
        chance = only_if(self._is_weighed, choice(self._counts(rule), chance, self.dialect.double(0)))
        note = ""
        if rule.position == 0:
            note = "Where rules are undecided: the chance that each holds, by the shares of past rows."
        return self.steps.column(f"chance of rule {rule.number}", chance, note, after)

    def _weigh(self, rules: Sequence[Rule], left: str, after: Sequence[str]) -> tuple[list[Weighed], str]:
        """These rules, given the chance that earlier ones have `left`; and what is left after them."""
        found = []
        blocks = [] if left == "1" else [left]
        before_block, in_block = list(blocks), list[str]()
        for rule in rules:
            chance = self._chance(rule, after)
            weight = self.steps.column(f"weight of rule {rule.number}", " * ".join([*before_block, *in_block, chance]))
            found.append(Weighed(rule, chance, weight))
            if not rule.in_tree:
                in_block.append(f"(1 - {chance})")
            if len(in_block) == RULES_IN_A_BLOCK:
                blocks.append(self.steps.column(f"left by rules to {rule.number}", " * ".join(in_block)))
                before_block = [self.steps.column(f"left after rule {rule.number}", " * ".join(blocks))]
                in_block = []
        rest = " * ".join([*before_block, *in_block])
        return found, self.chosen.column("left for", rest) if rest else "1"

    @cached_property
    def _batches(self) -> list[list[Weighed]]:
        """The rules that are weighed at one time."""
        batches = []
        left, after = "1", list[str]()
        for start in range(0, len(self.rules), RULES_AT_ONCE):
            batch, left = self._weigh(self.rules[start : start + RULES_AT_ONCE], left, after)
            batches.append(batch)
            after = [self.chosen.column("weight for", added([weighed.weight for weighed in batch]))]
        return batches

    def _sum(self, label: str, term: Callable[[Weighed], str]) -> str:
        """Over the rules, in a row that is weighed."""
        parts = []
        for batch in self._batches:
            terms = [text for text in map(term, batch) if text != "0"]
            if terms:
                parts.append(self.chosen.column(label, only_if(self._is_weighed, added(terms))))
        return added(parts) if parts else only_if(self._is_weighed, self.dialect.double(0))

    @cached_property
    def count(self) -> str:
        """How many candidates count, in a row that is weighed."""
        return self._sum("candidates for", lambda weighed: f"sign({weighed.chance})")

    @cached_property
    def _whole(self) -> str:
        return self._sum("weight for", lambda weighed: weighed.weight)

    def mixed(self, label: str, figure: Figure) -> str:
        """The mean of a figure over the candidates, in a row that is weighed. NULL if one of them has none."""

        def term(weighed: Weighed) -> str:
            own = figure(weighed.rule)
            if math.isnan(own):
                return only_if(f"{weighed.chance} = 0", "0")
            if own == 0:
                return "0"
            return weighed.weight if own == 1 else f"{weighed.weight} * {self.dialect.double(own)}"

        return self.chosen.column(label, f"{self._sum(f'weighed {label}', term)} / {self._whole}")

    def of_holder(self, figure: Figure) -> str:
        """The figure of the first rule that holds, or 0 if none does."""
        branches = [f"WHEN {self.chosen.place(rule)} THEN {self.dialect.double(figure(rule))}" for rule in self.rules]
        return case([*branches, "ELSE 0"], self.chosen.holder)

    def mean(self, label: str, figure: Figure) -> str:
        """The same in any row. It is 0 where there are no weights, and NULL where the query cannot work them out."""
        chosen, double = self.chosen, self.dialect.double
        if chosen.is_open == FALSE:
            return chosen.column(label, self.of_holder(figure))
        same_by_conclusion = all(
            double(figure(rule)) == double(figure(self.rules[rule.conclusion])) for rule in self.rules
        )
        if self._has_measured == FALSE and same_by_conclusion:
            branches = [
                f"WHEN {chosen.certain} = {chosen.key(rule)} THEN {double(figure(rule))}" for rule in chosen.leading
            ]
            otherwise = both(chosen.is_unsettled, chosen.is_inexact)
            return chosen.column(label, case([*branches, f"WHEN NOT {otherwise} THEN 0"]))
        is_mixed = both(self._is_weighed, negation(chosen.may_be_certain))
        branches = [
            f"WHEN NOT {chosen.is_open} THEN {self.of_holder(figure)}",
            f"WHEN {is_mixed} THEN {self.mixed(f'mean {label}', figure)}",
            f"WHEN NOT {chosen.is_inexact} THEN 0",
        ]
        return chosen.column(label, case(branches))

    @cached_property
    def is_unmeasured(self) -> str:
        """Whether it rests on a rule that has no confidence, or may do."""
        if not any(rule.unmeasured for rule in self.rules):
            return FALSE
        return f"{self.mean('if measured', lambda rule: math.nan if rule.unmeasured else 0)} IS NULL"

    def probability(self, value: str) -> str:
        return self.mean(f"chance of {value} for", lambda rule: rule.probabilities.get(value, 0.0))

    def vote(self, value: str) -> str:
        """The chance that the rules conclude a class."""
        return self.mean(f"vote for {value} for", lambda rule: float(rule.value == value))
