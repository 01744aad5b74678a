"""What each kind of stage makes of many rows."""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from induce.engine.batch.arithmetic import clipped, total
from induce.engine.batch.conditions import truths_of, truths_of_all
from induce.engine.batch.facts import FactColumn, FactTable
from induce.engine.batch.grouping import group_rows
from induce.engine.batch.matching import candidates_in
from induce.engine.program import Attribute, Rule, names_of
from induce.engine.reference.collecting import Collecting
from induce.engine.reference.conditions import FALSE, TRUE, UNDECIDED
from induce.engine.reference.facts import UNKNOWN, WITHOUT_VALUE
from induce.engine.reference.first_match import FirstMatch, Verdict
from induce.engine.reference.sums import Bands, Sum, chance_of_term, widening_of
from induce.tables.table import Array


def _one_number(low: Array, high: Array, attribute: Attribute) -> Array:
    low, high = clipped(low, attribute.clip), clipped(high, attribute.clip)
    return np.where(low == high, low, np.nan)


class ChosenRows:
    """A first-match stage. Rows that have the same candidates share a verdict."""

    def __init__(self, method: FirstMatch, facts: FactTable) -> None:
        self.stage, self.attribute, self.facts = method.stage, method.attribute, facts
        candidates, self.which = candidates_in(method.index, facts)
        self.verdicts = list(map(method.verdict, candidates))
        self.stated = np.full(facts.count if self.attribute.calculated else 0, np.nan)
        """For a calculated attribute, the one number that the rules give, whether or not it can be that."""
        # Numbers are worked out at once, before the facts of a circle change.
        self._calculated = self._calculate() if self.attribute.calculated else None

    def by_row(self, figure: Callable[[Verdict], float], kind: type = float) -> Array:
        return np.array([figure(verdict) for verdict in self.verdicts], kind).take(self.which)

    @cached_property
    def rules(self) -> Array:
        """The position of the rule that decides each row, or -1."""
        return self.by_row(lambda verdict: verdict.rule.position if verdict.rule else -1, np.int32)

    def _calculate(self) -> FactColumn:
        """The number lies between the least and the most that the reachable rules give."""
        least, most = np.full(len(self.verdicts), np.inf), np.full(len(self.verdicts), -np.inf)
        reached_in: dict[int, list[int]] = {}
        for place, verdict in enumerate(self.verdicts):
            for rule in verdict.possible:
                if rule.constant is None:
                    reached_in.setdefault(rule.conclusion, []).append(place)
                else:
                    least[place], most[place] = min(least[place], rule.constant), max(most[place], rule.constant)
            if verdict.all_may_fail:
                least[place] = most[place] = np.nan
        low, high = least.take(self.which), most.take(self.which)
        for position, places in reached_in.items():
            is_reached = np.isin(np.arange(len(self.verdicts)), places).take(self.which)
            own_low, own_high = self.facts.ends_by(self.stage.rules[position], self.attribute)
            low = np.where(is_reached, np.minimum(low, own_low), low)
            high = np.where(is_reached, np.maximum(high, own_high), high)
        is_exact = not (low < high).any()
        self.stated = _one_number(low, high, self.attribute)
        return self.facts.codings[self.stage.name].calculated(low, low if is_exact else high)

    @cached_property
    def fact(self) -> FactColumn:
        name, facts = self.stage.name, self.facts
        fact = self._calculated
        if fact is None:
            fact = facts.codings[name].column_of([verdict.plain_fact for verdict in self.verdicts]).take(self.which)
        if all(verdict.candidates.rules for verdict in self.verdicts):
            return fact
        all_false = self.by_row(lambda verdict: not verdict.candidates.rules, bool)
        return fact.where(all_false, facts.given.get(name) or facts.codings[name].column_of([WITHOUT_VALUE]))


class Estimates(NamedTuple):
    numbers: Array
    """The number where it is known, or else a guess, or else NaN."""
    variances: Array


class SummedRows:
    """A sum."""

    def __init__(self, method: Sum, facts: FactTable) -> None:
        self.method, self.stage, self.attribute, self.facts = method, method.stage, method.attribute, facts

    def truths(self, rule: Rule) -> Array:
        return truths_of_all(rule.tests, self.facts)

    def amounts(self, rule: Rule) -> Array:
        """What a term adds where it holds."""
        return self.facts.numbers_by(rule, self.attribute)

    def _ends_of_bands(self, name: str, bands: Bands) -> tuple[Array, Array]:
        coding, codes = self.facts.codings[name], self.facts[name].codes
        least, most = np.zeros(len(coding.states)), np.zeros(len(coding.states))
        for code in np.flatnonzero(np.bincount(codes)).tolist():
            least[code], most[code] = bands.ends(coding.states[code])
        low = least.take(codes)
        return low, low if np.array_equal(least, most) else most.take(codes)

    def _ends_of(self, rule: Rule) -> tuple[Array, Array]:
        truths = self.truths(rule)
        low, high = self.facts.ends_by(rule, self.attribute)
        least = np.where(truths == FALSE, 0.0, low)
        undecided, unknown = truths == UNDECIDED, np.isnan(least)
        if high is low and not (undecided.any() or unknown.any()):
            return least, least
        least, most = np.where(unknown, -np.inf, least), np.where(unknown, np.inf, np.where(truths == FALSE, 0.0, high))
        return np.where(undecided, np.minimum(least, 0), least), np.where(undecided, np.maximum(most, 0), most)

    @cached_property
    def _ends(self) -> tuple[Array, Array]:
        ends = [self._ends_of_bands(name, bands) for name, bands in self.method.bands.items()]
        ends += [self._ends_of(rule) for rule in self.method.single_terms]
        low = total(least for least, _ in ends)
        high = low if all(least is most for least, most in ends) else total(most for _, most in ends)
        overflown = np.isinf(low) & (low == high)
        if overflown.any():
            low, high = np.where(overflown, np.nan, low), np.where(overflown, np.nan, high)
        return low, high

    @cached_property
    def fact(self) -> FactColumn:
        return self.facts.codings[self.stage.name].calculated(*self._ends)

    @property
    def stated(self) -> Array:
        """The one number that the terms come to, whether or not the attribute can be that."""
        return _one_number(*self._ends, self.attribute)

    def expected(self, rule: Rule) -> Estimates:
        """What a term adds on average, by its evidence."""
        truths = [truths_of(test, self.facts) for test in rule.tests]
        members, which = group_rows(truths, self.facts.count)
        patterns = [[int(column[row]) for column in truths] for row in members.tolist()]
        chances = np.array([chance_of_term(rule, pattern) for pattern in patterns]).take(which)
        amounts, spreads = self.amounts(rule), np.asarray(0.0)
        if rule.mean is not None:
            amounts, spreads = np.nan_to_num(amounts, nan=rule.mean), np.where(np.isnan(amounts), rule.spread, 0.0)
        amounts = np.where(chances == 0, 0.0, amounts)
        with np.errstate(all="ignore"):
            variances = chances * (spreads * spreads + (1 - chances) * amounts * amounts)
            return Estimates(chances * amounts, variances * self._widenings(rule))

    def _widenings(self, rule: Rule) -> Array:
        names = names_of(rule)
        are_open = [self.facts.codings[name].is_open(self.facts[name].codes) for name in names]
        members, which = group_rows(are_open, self.facts.count)
        patterns = [[name for name, rows in zip(names, are_open, strict=True) if rows[row]] for row in members.tolist()]
        return np.array([widening_of(self.stage, open_names) for open_names in patterns]).take(which)

    @cached_property
    def estimates(self) -> Estimates:
        numbers, variances = self.fact.numbers, np.zeros(self.facts.count)
        least, most = (clipped(end, self.attribute.clip) for end in self._ends)
        rows = np.flatnonzero(least < most)
        if not self.stage.has_evidence or not len(rows):
            return Estimates(numbers, variances)
        open_rows = SummedRows(self.method, self.facts.take(rows, self.stage.needs))
        parts = [open_rows.expected(rule) for rule in self.stage.rules]
        numbers = numbers.copy()
        numbers[rows] = np.clip(total(part.numbers for part in parts), least[rows], most[rows])
        variances[rows] = sum(part.variances for part in parts)
        if self.attribute.range and not self.attribute.closed:
            numbers = self.facts.codings[self.stage.name].calculated(numbers, numbers).numbers
        return Estimates(numbers, variances)

    @property
    def rules(self) -> Array:
        """The position of the first term that holds in each row whose sum is known, or -1."""
        rules = np.full(self.facts.count, -1, np.int32)
        seeking = ~np.isnan(self.fact.numbers)
        for rule in self.stage.rules:
            rules[seeking & (self.truths(rule) == TRUE)] = rule.position
            seeking &= rules < 0
            if not seeking.any():
                break
        return rules

    @property
    def unmeasured(self) -> Array:
        """Where it may rest on a term that has no confidence."""
        found = np.zeros(self.facts.count, bool)
        for rule in self.stage.rules:
            if rule.unmeasured:
                found |= self.truths(rule) != FALSE
        return found


class CollectedRows:
    """A collection."""

    def __init__(self, method: Collecting, facts: FactTable) -> None:
        self.stage, self.attribute = method.stage, method.attribute
        self._truths = [truths_of_all(rule.tests, facts) for rule in self.stage.rules]
        self.members = {
            value: np.maximum.reduce([self.truths(rule) for rule in rules]) for value, rules in method.giving.items()
        }
        self.fact = facts.codings[self.stage.name].repeated(UNKNOWN, facts.count)

    def truths(self, rule: Rule) -> Array:
        return self._truths[rule.position]

    def all_truths(self) -> Iterator[Array]:
        yield from self._truths


StageRows = ChosenRows | SummedRows | CollectedRows
