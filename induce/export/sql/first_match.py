"""An attribute that takes the conclusion of the first rule that holds: all that logic alone says of it."""

from collections.abc import Callable
from functools import cached_property

from induce.engine.program import NO_VALUE, OTHER, Attribute, Rule, Stage, is_among, point_in
from induce.engine.reference.arithmetic import clipped
from induce.export.sql.conditions import Knowledge
from induce.export.sql.dialects import Dialect
from induce.export.sql.expressions import (
    FALSE,
    TRUE,
    both,
    case,
    choice,
    either,
    first_of,
    is_undecided,
    negation,
    only_if,
    or_else,
)
from induce.export.sql.facts import Fact, typed_null
from induce.export.sql.gaps import Gap
from induce.export.sql.reachability import Reachability
from induce.export.sql.rule_lists import RuleList
from induce.export.sql.search import Search
from induce.export.sql.spaces import Box


def named_fact(dialect: Dialect, attribute: Attribute, value: str) -> Fact:
    """What other rules see for a conclusion. One outside the Values or the Range is unknown."""
    region = attribute.named.get(value, OTHER)
    if attribute.kind == "text":
        literal, is_allowed = dialect.literal(value), True
    elif value in attribute.named:
        number = point_in(attribute, region)
        literal, is_allowed = dialect.double(number), not (attribute.range and attribute.range.whole and number % 1)
    else:
        literal, is_allowed = "", False
    if is_allowed and is_among(region, attribute.admitted):
        return Fact(literal, region=region)
    return Fact(typed_null(dialect, attribute))


class Chosen(RuleList):
    """The candidates are the first rule that holds and the undecided rules before it, as in the reference engine."""

    def __init__(self, stage: Stage, known: Knowledge, reachability: Reachability) -> None:
        super().__init__(stage, known)
        self.reachability, self.space = reachability, reachability.space
        self.leading = [rule for rule in self.rules if rule.conclusion == rule.position]
        """The first rule for each conclusion."""

    def is_candidate(self, rule: Rule) -> str:
        return both(f"{self.holder} >= {self.place(rule)}", self.is_live(rule))

    @cached_property
    def _has_unknowns(self) -> str:
        """Most rows have none, and are spared all the work that they bring."""
        flags = []
        for subject, axis in self.space.axes.items():
            if isinstance(subject, str):
                flags.append(self.known.facts[subject].is_open)
            else:
                flags.append(is_undecided(self.known.truth(axis.example)))
        return either(*flags)

    @cached_property
    def _first_live(self) -> str:
        note = "Only where a value is not known: the first rule that is not false."
        return self.column("first open for", only_if(self._has_unknowns, self.first_where(self.is_live)), note)

    @cached_property
    def is_open(self) -> str:
        """Whether some candidate is undecided."""
        if self._has_unknowns == FALSE:
            return FALSE
        # In this order the rules themselves come first in the query.
        return or_else(f"{self.holder} > {self._first_live}", FALSE)

    @cached_property
    def has_failed(self) -> str:
        """Whether all the rules are false."""
        if any(self.known.holds(rule) == TRUE for rule in self.rules):
            return FALSE
        return both(f"{self.holder} = {self.no_rule}", negation(self.is_open))

    @cached_property
    def _search(self) -> Search:
        return Search(self, self.reachability, self._has_unknowns)

    @cached_property
    def _has_rival(self) -> str:
        if not self.reachability.unsettled:
            return self._search.has_rival
        return self.column("has rival for", only_if(self.is_open, self._search.has_rival))

    @cached_property
    def certain(self) -> str:
        """The conclusion that every way of filling in the unknowns leads to, as a `key`; or NULL."""
        by_holder = self.by_place(self.holder, [(rule, self.key(rule)) for rule in self.rules])
        if self.is_open == FALSE:
            return self.column("certain", by_holder)
        branches = [
            f"WHEN NOT {self.is_open} THEN {by_holder}",
            f"WHEN NOT {self._has_rival} THEN {self.leader}",
        ]
        note = "The conclusion, if one rule decides, or if no way of filling in the unknowns reaches any other."
        return self.column("certain", case(branches), note)

    @cached_property
    def is_misjudged(self) -> str:
        """Whether the row is open, and the engine may have other candidates than the query."""
        flags = [self.known.is_inexact(self.rules)]
        if self.reachability.pieces is None:
            # The covers are those of a value that may be anything.
            for subject in self.space.axes:
                if isinstance(subject, str):
                    flags.append(self.steps.gap(Gap.OVERLAP, self.name, self.known.facts[subject].is_narrowed))
        return self.column("is inexact for", both(self.is_open, either(*flags)))

    @cached_property
    def may_be_certain(self) -> str:
        """Whether the covers leave open if the leader is certain."""
        return both(self.is_open, f"{self._has_rival} IS NULL") if self.reachability.unsettled else FALSE

    @cached_property
    def is_inexact(self) -> str:
        """Whether the engine may, for either reason, know more of the row than the query does."""
        return either(self.is_misjudged, self.may_be_certain)

    @property
    def leader(self) -> str:
        return self._search.leader

    @cached_property
    def decider(self) -> str:
        """The place of the rule that the engine names: the one that holds, if every candidate agrees with it."""
        if self.is_open == FALSE:
            return self.holder
        objector = self.first_where(lambda rule: both(self._search.differs(rule), self.is_live(rule)))
        are_agreed = both(f"{self.certain} IS NOT NULL", negation(self.is_inexact))
        is_named = first_of((negation(self.is_open), TRUE), (are_agreed, f"{self.holder} < {objector}"))
        return self.column("rule for", only_if(is_named, self.holder))

    @cached_property
    def is_unsettled(self) -> str:
        """Whether some rule may hold, but no conclusion is certain."""
        return both(self.is_open, f"{self.certain} IS NULL")

    @cached_property
    def _seen(self) -> dict[int, Fact]:
        return {rule.position: named_fact(self.dialect, self.attribute, rule.value) for rule in self.leading}

    def _by_conclusion(self, value_of: Callable[[Rule], str]) -> str:
        if not self.rules[0].tests:
            return value_of(self.rules[0])
        return case([f"WHEN {self.key(rule)} THEN {value_of(rule)}" for rule in self.leading], self.certain)

    @cached_property
    def stated(self) -> str:
        """The number that the certain conclusion gives, whether or not the attribute can be that."""
        return self.column("", self._by_conclusion(lambda rule: self.known.number_by(rule, self.attribute)))

    @cached_property
    def value(self) -> str:
        """What other rules see of the certain conclusion."""
        if self.attribute.calculated:
            return self.known.admitted(self.attribute, self.stated)
        if all(self.key(rule) == self._seen[rule.position].value for rule in self.leading):
            return self.certain
        return self.column("", self._by_conclusion(lambda rule: self._seen[rule.position].value))

    @cached_property
    def has_distinct_numbers(self) -> bool:
        """Whether each conclusion is a fixed number, and no two are the same."""
        if any(rule.constant is None for rule in self.leading):
            return False
        return len({clipped(rule.constant or 0.0, self.attribute.clip) for rule in self.leading}) == len(self.leading)

    @cached_property
    def formula_is_doubted(self) -> str:
        """Whether the engine may have a number, or a range, from a formula that has no value here."""
        flags = []
        for rule in self.leading:
            if rule.formula:
                is_doubted = either(self.known.is_doubted(rule.formula.names), self.known.may_have_range(rule.formula))
                is_taken = or_else(f"{self.certain} = {self.key(rule)}", FALSE) if self.rules[0].tests else TRUE
                flags.append(both(is_taken, is_doubted))
        return both(f"{self.value} IS NULL", either(*flags))

    def _calculated_fact(self) -> Fact:
        is_open = self.steps.gap(Gap.OPEN_NUMBER, self.name, self.is_unsettled)
        is_doubted = either(is_open, both(self.is_unsettled, self.is_inexact), self.formula_is_doubted)
        return Fact(self.value, is_absent=self.has_failed, is_doubted=is_doubted, is_calculated=TRUE)

    def _plain_fact(self) -> Fact:
        is_doubted = both(self.is_unsettled, self.is_inexact)
        if self.reachability.pieces is None:
            return Fact(
                self.value,
                is_absent=self.has_failed,
                is_doubted=self.steps.gap(Gap.OVERLAP, self.name, self.is_unsettled),
            )
        boxes: dict[int | None, list[Box]] = {}
        for rule, box in self.reachability.pieces:
            if rule is None:
                region = None if self.attribute.askable else NO_VALUE
            else:
                region = self._seen[rule.conclusion].region
            boxes.setdefault(region, []).append(box)
        may_be = {
            region: self.column("may be an option of", both(self._has_unknowns, self._search.touches_any(own)))
            for region, own in boxes.items()
        }
        # It may be anything if one of its options is itself unknown.
        is_narrowed = both(self.is_unsettled, negation(either(self.is_inexact, may_be.get(None, FALSE))))
        options = {region: flag for region, flag in may_be.items() if region is not None}
        is_absent = self.has_failed
        if self._search.may_be_live_in_vain:
            none_may_hold = both(self.is_open, f"{self.leader} IS NULL", negation(self.is_inexact))
            is_absent, is_narrowed = either(is_absent, none_may_hold), both(is_narrowed, negation(none_may_hold))
        return Fact(self.value, is_absent=is_absent, is_doubted=is_doubted, is_narrowed=is_narrowed, options=options)

    @cached_property
    def fact(self) -> Fact:
        fact = self._calculated_fact() if self.attribute.calculated else self._plain_fact()
        given = self.known.given.get(self.name)
        if given is not None and self.has_failed != FALSE:
            fact = fact._replace(
                value=self.column("", choice(self.has_failed, given.value, fact.value)),
                is_blank=both(self.has_failed, given.is_blank),
                is_absent=FALSE if fact.is_absent == self.has_failed else both(fact.is_absent, self.is_open),
                is_doubted=choice(self.has_failed, given.is_doubted, fact.is_doubted),
                is_calculated=both(fact.is_calculated, negation(self.has_failed)),
            )
        return fact
