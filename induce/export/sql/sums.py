"""An attribute to which every rule that holds adds. Each such rule is a term."""

import math
from functools import cached_property

from induce.engine.program import FIRST_REGION, Rule, Stage, accuracy_of, is_among, names_of
from induce.engine.reference.arithmetic import total
from induce.export.sql.arithmetic import Arithmetic
from induce.export.sql.conditions import Knowledge
from induce.export.sql.estimates import Estimate, held_to_range
from induce.export.sql.expressions import (
    TRUE,
    added,
    both,
    choice,
    either,
    first_of,
    flag_of,
    negation,
    only_if,
    or_else,
    remark,
)
from induce.export.sql.facts import Ends, Fact, clipped
from induce.export.sql.gaps import Gap
from induce.export.sql.rule_lists import RuleList
from induce.export.sql.spaces import Points, Space

LOW, HIGH = 0, 1
"""The two sides of a range."""


class Summed(RuleList):
    """While something is unknown a sum is a range, and with evidence there is a guess within that."""

    def __init__(self, stage: Stage, known: Knowledge) -> None:
        super().__init__(stage, known)
        self.arithmetic = Arithmetic(self.steps, self.name)
        self.space = Space(known.program, stage)

    def _amount(self, rule: Rule) -> str:
        """What a term adds if it holds."""
        amount = self.known.number_by(rule, self.attribute)
        return amount if rule.constant is not None else self.steps.column(f"amount of rule {rule.number}", amount)

    def _term(self, rule: Rule) -> str:
        """What it does add, or NULL if that is not known."""
        truth, term = self.known.holds(rule), self._amount(rule)
        if truth != TRUE:
            term = f"CASE ({truth}) WHEN TRUE THEN {term} WHEN FALSE THEN 0 END"
        return self.steps.column(f"rule {rule.number}", term, remark(f"Rule {rule.number} {rule.words}"))

    def _total(self, terms: list[str]) -> str:
        return added(terms) if self.attribute.whole_sum else self.arithmetic.total(terms)

    @cached_property
    def _plain_total(self) -> str:
        """NULL unless every term is known."""
        return self.column("total", self._total([self._term(rule) for rule in self.rules]))

    def _end_of_term(self, rule: Rule, side: int) -> str:
        if rule.constant is not None:
            undecided = self.dialect.double(max(rule.constant, 0) if side == HIGH else min(rule.constant, 0))
        else:
            amount = self._amount(rule)
            undecided = choice(f"{amount} {'<' if side == HIGH else '>'} 0", "0", amount)
        return f"COALESCE({self._term(rule)}, {undecided})"

    def _totals_at(self, name: str, rules: list[Rule], points: Points) -> list[float]:
        """What the bands of one attribute add at each of these points of its axis."""
        totals = []
        for point in range(points.bit_length()):
            if points >> point & 1:
                holding = [rule for rule in rules if self.space.boxes[rule.position][name] >> point & 1]
                totals.append(total(rule.constant or 0.0 for rule in holding))
        return totals

    def _end_of_bands(self, name: str, side: int) -> str:
        """Terms that test the same one attribute have a narrower range together than one by one."""
        rules = [self.rules[position] for position in self.stage.bands[name]]
        fact, axis, extreme = self.known.facts[name], self.space.axes[name], max if side == HIGH else min
        if_blank, if_unknown = (extreme(self._totals_at(name, rules, state)) for state in axis.open_states)
        together = choice(fact.is_blank, self.dialect.double(if_blank), self.dialect.double(if_unknown))
        is_anything = both(fact.is_open, negation(either(fact.is_doubted, fact.is_narrowed)))
        return choice(is_anything, together, added([self._end_of_term(rule, side) for rule in rules]))

    def _end(self, side: int) -> str:
        """Where some term is not known, the least or the most that the sum may be. NULL if there is no such end."""
        in_bands = {position for members in self.stage.bands.values() for position in members}
        terms = [self._end_of_bands(name, side) for name in self.stage.bands]
        terms += [self._end_of_term(rule, side) for rule in self.rules if rule.position not in in_bands]
        label = "most" if side == HIGH else "least"
        note = f"The {label} that {remark(self.name)} can be, whatever the unknown values are."
        end = self.column(label, self._total(terms), note)
        clip = self.attribute.clip
        if clip is None:
            return end
        return self.column(
            label,
            f"COALESCE({clipped(self.dialect, end, clip)}, {self._finite(clip.high if side == HIGH else clip.low)})",
        )

    def _finite(self, number: float) -> str:
        return self.dialect.double(number if math.isfinite(number) else math.nan)

    @cached_property
    def ends(self) -> Ends:
        return Ends(self._end(LOW), self._end(HIGH))

    @cached_property
    def _stated(self) -> str:
        """The one number that the terms come to, whether or not the attribute can be that."""
        plain_total = self._plain_total
        low, high = self.ends
        return self.column("", f"COALESCE({plain_total}, {only_if(f'{low} = {high}', low)})")

    @cached_property
    def value(self) -> str:
        return self.known.admitted(self.attribute, self._stated)

    @cached_property
    def is_inexact(self) -> str:
        """Whether the engine may know more of some term than the query does."""
        flags = [self.known.is_inexact(self.rules)]
        for rule in self.rules:
            if rule.formula:
                flags += [self.known.is_doubted(rule.formula.names), self.known.may_have_range(rule.formula)]
        for name, members in self.stage.bands.items():
            if len(members) > 1 or len(self.rules[members[0]].tests) > 1:
                flags.append(self.steps.gap(Gap.BANDS, name, self.known.facts[name].is_narrowed))
        return self.column("is inexact for", both(self._lacks_a_term, either(*flags)))

    @cached_property
    def _lacks_a_term(self) -> str:
        return self.column("lacks a term of", f"{added([self._term(rule) for rule in self.rules])} IS NULL")

    @cached_property
    def is_open(self) -> str:
        """Whether some term is not known, and that leaves a range."""
        return both(f"{self._stated} IS NULL", self._lacks_a_term)

    @cached_property
    def decider(self) -> str:
        """The place of the first term that holds."""
        return only_if(both(f"{self.value} IS NOT NULL", negation(self.is_inexact)), self.holder)

    @cached_property
    def fact(self) -> Fact:
        is_doubted = self.column("is doubted", both(self.is_open, self.is_inexact))
        is_narrowed = self.is_open
        if self.attribute.range or self.attribute.closed:
            # If the engine knows the number, that may be refused, and then not even its range is known.
            is_narrowed = both(is_narrowed, negation(self.is_inexact))
        if self.attribute.range:
            # If it may lie outside its Range it may have no value at all, and then no test on it is settled.
            for end, region in zip(self.ends, (FIRST_REGION, self.attribute.region_count - 1), strict=True):
                if_endless = flag_of(is_among(region, self.attribute.admitted))
                is_narrowed = both(is_narrowed, or_else(self.known.is_admitted(self.attribute, end), if_endless))
        is_narrowed = self.column("is a range", is_narrowed)
        return Fact(self.value, is_doubted=is_doubted, is_calculated=TRUE, is_narrowed=is_narrowed, ends=self.ends)

    def _chance_of_term(self, rule: Rule) -> str:
        """Among the rows that pass the tests which are known to, the share in which the term held."""
        double, truth = self.dialect.double, self.known.holds(rule)
        if truth == TRUE:
            return double(1)
        if rule.evidence is None:
            undecided = "NULL"
        elif len(rule.tests) == 1:
            undecided = double(min(accuracy_of(rule), 1.0))
        else:
            shares = zip(rule.tests, rule.shares, strict=True)
            passing = " * ".join(choice(self.known.truth(test), double(share), "1") for test, share in shares)
            ratio = f"COALESCE({double(accuracy_of(rule))} / NULLIF({passing}, 0), 0)"
            undecided = f"{self.dialect.least}({ratio}, {double(1)})"
        chance = f"CASE ({truth}) WHEN TRUE THEN {double(1)} WHEN FALSE THEN 0 ELSE {undecided} END"
        return self.steps.column(f"chance of rule {rule.number}", only_if(self._is_guessed, chance))

    def _widening(self, rule: Rule) -> str:
        """The largest among those of the term's names that are not known."""
        widenings = {name: self.stage.widening.get(name, 1.0) for name in names_of(rule)}
        branches = []
        for name in sorted(widenings, key=lambda name: -widenings[name]):
            fact = self.known.facts[name]
            branches.append((TRUE if fact.members else fact.is_open, self.dialect.double(widenings[name])))
        return "1" if set(widenings.values()) <= {1.0} else first_of(*branches, (TRUE, "1"))

    def _expected(self, rule: Rule) -> Estimate:
        """What a term adds on average, by its evidence."""
        chance, amount = self._chance_of_term(rule), self._amount(rule)
        square_of_spread = "0"
        if rule.constant is None:
            if rule.mean is not None:
                square_of_spread = choice(f"{amount} IS NULL", self.dialect.double(rule.spread * rule.spread), "0")
                amount = f"COALESCE({amount}, {self.dialect.double(rule.mean)})"
            else:
                amount = choice(f"{chance} = 0", "0", amount)
        variance = f"(1 - {chance}) * {amount} * {amount}"
        if square_of_spread != "0":
            variance = f"({square_of_spread} + {variance})"
        factors = [chance, variance, self._widening(rule)]
        return Estimate(f"{chance} * {amount}", " * ".join(factor for factor in factors if factor != "1"))

    @cached_property
    def _is_guessed(self) -> str:
        return self.column("is guessed", both(self.is_open, negation(self.is_inexact)))

    @cached_property
    def estimate(self) -> Estimate:
        zero = self.dialect.double(0)
        if not self.stage.has_evidence:
            return Estimate(self.value, zero)
        parts = [self._expected(rule) for rule in self.rules]
        note = f"A guess at {remark(self.name)}: each undecided term counts by the share of past rows that it held for."
        mean = self.column("mean", only_if(self._is_guessed, added([part.number for part in parts])), note)
        variance = self.column("variance of", only_if(self._is_guessed, added([part.variance for part in parts])))
        low, high = self.ends
        guess = self.column("guessed", first_of((f"{mean} < {low}", low), (f"{mean} > {high}", high), (TRUE, mean)))
        number = self.column(
            "estimate of", f"COALESCE({self.value}, {held_to_range(self.known, self.attribute, guess)})"
        )
        return Estimate(number, f"COALESCE({variance}, {zero})")

    @property
    def is_always_guessed(self) -> bool:
        """Whether there is evidence for whatever may be unknown, as in a learned sum, and any guess can stand."""
        has_figures = all(rule.evidence and (rule.constant is not None or rule.mean is not None) for rule in self.rules)
        return has_figures and not self.attribute.range and not self.attribute.closed

    @cached_property
    def is_unmeasured(self) -> str:
        """Whether a term that has no confidence may hold."""
        return either(*(or_else(self.known.holds(rule), TRUE) for rule in self.rules if rule.unmeasured))
