"""The cases that one base, or two, can be given: a variable for each input, and the way back to a readable case."""

import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cached_property

from induce.errors import InduceError
from induce.kb.attributes import takes_no_other
from induce.kb.model import Attribute, KnowledgeBase, Op
from induce.kb.record import learned_from_blanks
from induce.values import DAY, Kind, parse_ordered, spell
from induce.verify.arithmetic import counted, unit_of
from induce.verify.findings import LEFT_BLANK, Example, case_text
from induce.verify.prover import Prover, Unproved
from induce.verify.solution import Solution
from induce.verify.terms import FALSE, TRUE, ZERO, Extent, Term, all_of, compare, constant, flag, no, parts, variable
from induce.words import quoted

_CALENDAR = (-719_162 * DAY, 2_932_897 * DAY - 1)
"""The years 1 to 9999, in which a date can be written."""
_RECENT_DAY = 19_723
"""The first of January 2024, from which the dates in examples start if the rules let them."""
_DAYS_OF_A_YEAR = 365
_ROUND_SECONDS = {Kind.DATE: (DAY, 3600, 60, 1), Kind.TIME: (3600, 900, 60, 1)}
_MOST_DIGITS = 12
"""As many as results are given to."""


def number_of(text: str, kind: Kind) -> Fraction | None:
    number = parse_ordered(text, kind)
    return None if number is None else counted(number, kind)


def extent_of(attribute: Attribute, kind: Kind) -> Extent:
    """What its `Range` and `Values` allow a number, a date or a time to be."""
    ends = attribute.range[:2] if attribute.range else (-math.inf, math.inf)
    if kind is Kind.DATE:
        ends = max(ends[0], _CALENDAR[0]), min(ends[1], _CALENDAR[1])
    low, high = (counted(end, kind) if math.isfinite(end) else None for end in ends)
    listed = (number_of(value, kind) for value in attribute.values)
    only = tuple(sorted(it for it in listed if it is not None)) if attribute.closed else None
    return Extent(low, high, bool(attribute.range and attribute.range.whole and kind is Kind.NUMBER), only)


def rounder_than(number: Fraction, kind: Kind) -> Iterator[Fraction]:
    """Values near a number, the roundest first. It ends with the number itself, if that can be written."""
    if kind in _ROUND_SECONDS:
        steps = [Fraction(seconds, unit_of(kind)) for seconds in _ROUND_SECONDS[kind]]
    else:
        size = len(str(abs(int(number)))) - 1
        steps = [Fraction(10) ** (size - digits) for digits in range(_MOST_DIGITS)]
    tried = set()
    for step in steps:
        below = number // step * step
        for near in sorted((below, below + step), key=lambda it: abs(it - number)):
            if near not in tried:
                tried.add(near)
                yield near
            if near == number:
                return


class Input:
    """One attribute that can be given. A symbol is held as its position in `symbols`."""

    def __init__(self, views: Sequence[Attribute], may_be_unknown: bool, may_be_blank: bool) -> None:
        """`views` is what each base says of it."""
        self.name, self._views = views[0].name, views
        kinds = {view.kind for view in views if not view.or_date} - {Kind.SYMBOL}
        self.kind = next(iter(kinds), Kind.NUMBER if any(view.or_date for view in views) else Kind.SYMBOL)
        values = list(dict.fromkeys(value for view in views for value in view.values))
        self.ordered = self.kind is not Kind.SYMBOL
        if len(kinds) > 1 or (self.ordered and any(parse_ordered(value, self.kind) is None for value in values)):
            raise InduceError(f"{quoted(self.name)} is a different kind of value in each file, so no case suits both")
        self.other = "something else"
        while self.other in values:
            self.other += " again"
        self.symbols = [] if self.ordered else values
        if not self.ordered and not all(map(takes_no_other, views)):
            self.symbols.append(self.other)
        positions = Extent(Fraction(0), Fraction(len(self.symbols) - 1), whole=True)
        self.extents = tuple(dict.fromkeys(extent_of(it, self.kind) if self.ordered else positions for it in views))
        self.given = variable(self.name, *self.extents)
        self.may_be_unknown, self.may_be_blank = may_be_unknown, may_be_blank
        self.known = flag(self.name) if may_be_unknown or may_be_blank else TRUE
        self.blank = no(self.known) if may_be_blank else FALSE
        """That it is an empty cell in a record. Any other that is not known is "don't know"."""
        if may_be_blank and may_be_unknown:
            self.blank = all_of(self.blank, flag(("blank", self.name)))

    def is_symbol(self, position: int) -> Term:
        return compare(self.given, "=", constant(position))

    @property
    def is_expected(self) -> Term:
        """That it is a value which the rules' author seems to have had in mind."""
        negated = any(test.op in (Op.IS_NOT, Op.KNOWN) for view in self._views for test in view.tests)
        if self.other not in self.symbols or negated or len(self.symbols) <= 2:
            return TRUE
        return no(self.is_symbol(len(self.symbols) - 1))

    def allows(self, number: Fraction) -> bool:
        return any(extent.allows(number) for extent in self.extents)

    @cached_property
    def usual(self) -> Fraction:
        """A value for when it does not matter."""
        extent = self.extents[0]
        ends = [math.ceil(extent.low) if extent.whole and extent.low else extent.low, extent.high, *(extent.only or ())]
        options = [
            Fraction(it)
            for it in (_RECENT_DAY if self.kind is Kind.DATE else int(self.ordered), *ends)
            if it is not None
        ]
        options += [Fraction(math.floor(it)) for it in options]
        return next(filter(self.allows, options), options[0])

    def shown(self, number: Fraction) -> str | float:
        if not self.ordered:
            return self.symbols[int(number)]
        if self.kind is not Kind.NUMBER:
            return spell(float(number * unit_of(self.kind)), self.kind)
        return int(number) if number.denominator == 1 and abs(number) < 10**15 else float(number)


def tested_for_unknown(*bases: KnowledgeBase) -> set[str]:
    """The attributes that a hand-written rule tests with `?`."""
    names = set()
    for kb in bases:
        learned = learned_from_blanks(kb)
        for rule in kb.rules:
            tested = {test.attribute for test in rule.conditions if test.mentions_unknown}
            if tested and rule not in learned:
                names |= tested
    return names


def tested_for_blank(*bases: KnowledgeBase) -> set[str]:
    """Those that a learned rule tests with `?`."""
    rules = [rule for kb in bases for rule in learned_from_blanks(kb)]
    return {test.attribute for rule in rules for test in rule.conditions if test.mentions_unknown}


def inputs_of(
    bases: Sequence[KnowledgeBase], may_be_unknown: Collection[str] = (), may_be_blank: Collection[str] = ()
) -> dict[str, Input]:
    views: dict[str, list[Attribute]] = {}
    for kb in bases:
        for name, attribute in kb.attributes.items():
            if kb.askable(name):
                views.setdefault(name, []).append(attribute)
    return {name: Input(attributes, name in may_be_unknown, name in may_be_blank) for name, attributes in views.items()}


def named_in(claims: Sequence[Term], inputs: Mapping[str, Input]) -> list[Input]:
    inside = set(parts(*claims))
    return [it for it in inputs.values() if it.given in inside or (it.known is not TRUE and it.known in inside)]


def when_text(case: Example, reasons: Sequence[Term], inputs: Mapping[str, Input]) -> str:
    """The part of a case that the reasons speak of, to follow a clause."""
    telling = {source.name: case[source.name] for source in named_in(reasons, inputs)}
    return f"when {case_text(telling)}" if telling else "in any case"


def roundest_case(prover: Prover, solution: Solution, claims: Sequence[Term], inputs: Mapping[str, Input]) -> Example:
    """A value for each input, for which the claims hold for the same reasons as in the solution.

    As far as the claims allow, the values are known, above zero, and round.
    """
    kept = [reason for claim in claims for reason in solution.reasons(claim)]
    inside = set(parts(*kept))
    numbers = [it for it in inputs.values() if it.ordered and it.given in inside]

    def granted(wish: Term) -> bool:
        nonlocal solution
        better = solution if solution.holds(wish) else None
        with suppress(Unproved):
            better = better or prover.solution(*kept, wish)
        if better:
            solution = better
            kept.append(wish)
        return better is not None

    if not granted(all_of(*(it.known for it in inputs.values() if it.known in inside))):
        for it in inputs.values():
            granted(it.known if it.known in inside else TRUE)
    for it in numbers:
        if it.kind is Kind.DATE:
            _ = granted(compare(it.given, ">=", constant(_RECENT_DAY))) or granted(
                compare(it.given, ">=", constant(_RECENT_DAY - _DAYS_OF_A_YEAR))
            )
    if not granted(all_of(*(compare(it.given, ">", ZERO) for it in numbers))):
        for it in numbers:
            _ = granted(compare(it.given, ">", ZERO)) or granted(compare(it.given, "=", ZERO))
    for it in numbers:
        any(
            granted(compare(it.given, "=", constant(near))) for near in rounder_than(solution.number(it.given), it.kind)
        )
    case: Example = {}
    for name, source in inputs.items():
        if source.known not in inside or solution.holds(source.known):
            case[name] = source.shown(solution.number(source.given) if source.given in inside else source.usual)
        else:
            case[name] = LEFT_BLANK if solution.holds(source.blank) else None
    return case
