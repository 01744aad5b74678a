"""Conditions and formulas, given the facts."""

import math
from collections.abc import Iterable, Mapping

from induce.engine.program import NO_VALUE, Attribute, Formula, Program, Rule, Test, point_in, seconds_a_unit
from induce.engine.reference.facts import FIRST_DATE, LAST_DATE
from induce.export.sql.arithmetic import Arithmetic
from induce.export.sql.expressions import (
    FALSE,
    TRUE,
    Branch,
    both,
    choice,
    either,
    first_of,
    flag_of,
    negation,
    only_if,
    or_else,
)
from induce.export.sql.facts import Ends, Fact, Locator, among, clipped, has, not_among, regions_in
from induce.export.sql.gaps import Gap
from induce.export.sql.spaces import BLANK, KNOWN, NARROWED, NO, UNKNOWN, Axis, Points
from induce.export.sql.steps import Steps
from induce.values import Kind


class Knowledge:
    """The facts of a row, as the rules state them or in one scenario."""

    def __init__(self, program: Program, steps: Steps, given: Mapping[str, Fact], facts: Mapping[str, Fact]) -> None:
        self.program, self.steps, self.dialect = program, steps, steps.dialect
        self.given = given
        """What the cells say. That for a sub-goal counts only if its rules are all false."""
        self.facts = facts
        self._truths: dict[int, str] = {}

    def knowing(self, name: str, fact: Fact) -> "Knowledge":
        return Knowledge(self.program, self.steps, self.given, {**self.facts, name: fact})

    def locator(self, name: str) -> Locator:
        return Locator(self.dialect, self.program.attributes[name], self.facts[name])

    def in_units(self, name: str, number: str) -> str:
        unit = seconds_a_unit(self.program.attributes[name])
        return number if unit == 1 else f"({number} / {unit})"

    def number(self, name: str) -> str:
        """In the units of a formula."""
        return self.in_units(name, self.facts[name].value)

    def ends(self, name: str) -> Ends:
        """The least and the most that a number can be, in the units of a formula."""
        fact, limits = self.facts[name], self.program.attributes[name].while_unknown
        low = high = fact.value
        if fact.ends:
            low, high = (choice(fact.is_narrowed, end, fact.value) for end in fact.ends)
        if limits and math.isfinite(limits.low):
            low = f"COALESCE({fact.value}, {self.dialect.double(limits.low)})"
        if limits and math.isfinite(limits.high):
            high = f"COALESCE({fact.value}, {self.dialect.double(limits.high)})"
        return Ends(self.in_units(name, low), self.in_units(name, high))

    def number_by(self, rule: Rule, attribute: Attribute) -> str:
        """What a rule gives or adds to its attribute. A date or a time is in whole seconds."""
        if rule.constant is not None:
            return self.dialect.double(rule.constant)
        assert rule.formula is not None
        arithmetic = Arithmetic(self.steps, attribute.name)
        number = arithmetic.value(rule.formula.tree, self.number)
        if attribute.kind == "number":
            return number
        seconds = arithmetic.nearest(f"{number} * {seconds_a_unit(attribute)}")
        if attribute.kind == "time":
            return seconds
        seconds = arithmetic.kept(seconds)
        return only_if(f"{seconds} BETWEEN {FIRST_DATE} AND {LAST_DATE}", seconds)

    def may_have_range(self, formula: Formula | None) -> str:
        """Whether the engine may know a range for a formula, though some of its names have no value here."""
        is_only_bounded, has_ends = [], []
        for name in formula.names if formula else ():
            fact = self.facts[name]
            is_bounded = fact.is_narrowed if fact.ends else flag_of(bool(self.program.attributes[name].while_unknown))
            is_only_bounded.append(self.steps.gap(Gap.RANGE, name, both(fact.is_open, is_bounded)))
            has_ends.append(either(f"{fact.value} IS NOT NULL", is_bounded))
        return both(either(*is_only_bounded), *has_ends)

    def admitted(self, attribute: Attribute, number: str) -> str:
        """A calculated number within its Clip, or NULL outside its Range or Values."""
        label = attribute.name
        number = self.steps.column(label, clipped(self.dialect, number, attribute.clip))
        return self.steps.column(label, only_if(self.is_admitted(attribute, number), number))

    def is_admitted(self, attribute: Attribute, number: str) -> str:
        locator = Locator(self.dialect, attribute._replace(whole_sum=False), Fact(number, is_calculated=TRUE))
        regions = regions_in(attribute.admitted)
        return TRUE if regions == locator.everywhere else locator.value_in(regions, locator.everywhere)

    def is_doubted(self, names: Iterable[str]) -> str:
        return either(*(self.facts[name].is_doubted for name in names))

    def is_inexact(self, rules: Iterable[Rule]) -> str:
        """Whether the engine may decide a condition of these rules that the query leaves undecided."""
        flags = []
        for test in {test.key: test for rule in rules for test in rule.tests}.values():
            flags.append(self.is_doubted(test.names))
            if test.formula and not isinstance(test.formula.tree, str):
                flags.append(self.may_have_range(test.formula))
        return either(*flags)

    def holds(self, rule: Rule) -> str:
        return both(*map(self.truth, rule.tests))

    def truth(self, test: Test) -> str:
        if test.key not in self._truths:
            if test.formula:
                self._truths[test.key] = self._comparison(test, test.formula)
            elif isinstance(test.subject, str):
                self._truths[test.key] = self._by_regions(test)
            else:
                self._truths[test.key] = self._membership(test)
        return self._truths[test.key]

    def _as_written(self, test: Test) -> str:
        """The truth of a test for a value that is known, in its author's terms where SQL has them."""
        attribute, fact = self.program.attributes[test.attribute], self.facts[test.attribute]
        locator = self.locator(test.attribute)
        if test.bound is not None:
            return locator.compared(fact.value, test.op, test.bound)
        if not test.values or (attribute.kind != "text" and fact.is_calculated != FALSE):
            return locator.value_in(regions_in(test.regions))
        named = [value for value in test.values if value in attribute.named]
        listed = named if attribute.kind == "text" else [point_in(attribute, attribute.named[value]) for value in named]
        compare = among if test.op == "is" else not_among
        return compare(self.dialect, fact.value, listed, Kind(attribute.kind))

    def _without_value(self, test: Test) -> list[Branch]:
        """The ways in which a test is decided though its attribute has no value here."""
        fact = self.facts[test.attribute]
        branches = [(fact.is_absent, flag_of(test.if_no_value))]
        if test.if_blank is not None:
            # The engine may have a value for what is doubted.
            is_sure = negation(fact.is_doubted) if test.if_unknown is not None else fact.is_blank
            branches.append((is_sure, flag_of(test.if_blank)))
        if test.if_unknown is None and fact.is_narrowed != FALSE:
            regions = regions_in(test.regions) | (1 << NO_VALUE if test.if_no_value else 0)
            truth = self.locator(test.attribute).narrowed_within(regions)
            if fact.ends:
                truth = self.steps.column(f"{test.attribute} passes by its range", truth)
            branches.append((fact.is_narrowed, truth))
        return [(condition, truth) for condition, truth in branches if condition != FALSE]

    def _by_regions(self, test: Test) -> str:
        fact = self.facts[test.attribute]
        if fact.region is not None:
            return flag_of(has(regions_in(test.regions), fact.region))
        otherwise = self._without_value(test)
        if test.op in ("is ?", "is not ?"):
            return first_of((f"{fact.value} IS NOT NULL", flag_of(test.op == "is not ?")), *otherwise)
        written = self._as_written(test)
        return f"COALESCE({written}, {first_of(*otherwise)})" if otherwise else written

    def _membership(self, test: Test) -> str:
        members = self.facts[test.attribute].members
        alternatives = []
        if test.values:
            has_one = either(*(members.get(value, FALSE) for value in test.values))
            alternatives.append(has_one if test.op == "is" else negation(has_one))
        if test.if_blank is not None:
            has_any = either(*members.values())
            alternatives.append(negation(has_any) if test.if_blank else has_any)
        return either(*alternatives)

    def _comparison(self, test: Test, formula: Formula) -> str:
        """A comparison with a formula is settled if it comes out the same at both extremes."""
        arithmetic, fact = Arithmetic(self.steps, f"bound of {test.attribute}"), self.facts[test.attribute]
        if isinstance(formula.tree, str):
            least, most = self.ends(formula.tree)
        else:
            least = most = arithmetic.kept(arithmetic.value(formula.tree, self.number))

        def passes(number: str, bound: str) -> str:
            sign = "- " if test.op in ("<", ">=") else ""
            return f"{number} - {bound} {test.op} {sign}{arithmetic.slack(bound)}"

        low, high = self.ends(test.attribute)
        at_worst, at_best = passes(low, most), passes(high, least)
        if test.op in ("<", "<="):
            at_worst, at_best = at_best, at_worst
        truth = at_worst if at_worst == at_best else first_of((at_worst, TRUE), (negation(at_best), FALSE))
        truth = choice(fact.is_absent, FALSE, truth)
        if test.if_blank is not None:
            truth = either(truth, first_of((f"{fact.value} IS NOT NULL", FALSE), *self._without_value(test)))
        return self.steps.column(test.text, truth)

    def touches(self, axis: Axis, points: Points) -> str:
        """A flag for whether the row may turn out to be at one of these points of an axis."""
        if points in (0, axis.everything):
            return flag_of(points != 0)
        if axis.attribute is None:
            truth = self.truth(axis.example)
            return or_else(negation(truth) if points == NO else truth, TRUE)
        fact, locator = self.facts[axis.attribute.name], self.locator(axis.attribute.name)
        known, narrowed = axis.regions(points, KNOWN), axis.regions(points, NARROWED)
        if fact.region is not None:
            return flag_of(has(known, fact.region))
        if_blank = axis.regions(points, BLANK) != 0
        if_open = choice(fact.is_blank, flag_of(if_blank), flag_of(if_blank or axis.regions(points, UNKNOWN) != 0))
        if_open = either(fact.is_doubted, if_open)
        if fact.is_narrowed != FALSE:
            by_value = both(fact.is_doubted, locator.narrowed_to_any_of(known & ~narrowed))
            if_open = choice(fact.is_narrowed, either(locator.narrowed_to_any_of(narrowed), by_value), if_open)
        otherwise = choice(fact.is_absent, flag_of(has(known, NO_VALUE)), if_open)
        if not known & regions_in(axis.attribute.admitted):
            return both(f"{fact.value} IS NULL", otherwise)
        return f"COALESCE({locator.value_in(known)}, {otherwise})"
