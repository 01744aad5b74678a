"""From the rules for an attribute to its fact. There is a class here for each kind of stage in infer/deciding/."""

import math
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property

import numpy as np

from induce.export.certainty import needs_a_rule_to_hold, rivals_of
from induce.export.sql.arithmetic import Arithmetic
from induce.export.sql.conditions import Knowledge
from induce.export.sql.facts import Fact, clipped, typed_null
from induce.export.sql.steps import FALSE, TRUE, both, case, either, first_of, negation, only_if
from induce.infer.deciding import Stage
from induce.infer.deciding.choice import Choice
from induce.infer.deciding.collection import Collection
from induce.infer.deciding.total import Total
from induce.infer.domain import UNKNOWN
from induce.infer.rulesets import RuleSet, first_position, only
from induce.kb.formula import Number
from induce.kb.model import Rule


class _Worked:
    def __init__(self, stage: Stage, known: Knowledge) -> None:
        self.name, self.rules, self.domain, self.known = stage.name, stage.rules, stage.domain, known
        self.dialect, self.arithmetic = known.dialect, Arithmetic(known.steps, stage.name)

    def _column(self, label: str, expression: str) -> str:
        return self.known.steps.column(f"{label} {self.name}".strip(), expression)

    def _first(self, test: Callable[[int, str], str], result: Callable[[int], str]) -> str:
        """The result for the first rule to pass the test. Both are given its position, and the test its truth."""
        truths = map(self.known.holds, self.rules)
        return case(
            f"WHEN {truth if truth == TRUE else test(at, truth)} THEN {result(at)} -- rule {self.rules[at].number}"
            for at, truth in enumerate(truths)
        )

    @cached_property
    def holder(self) -> str:
        """The position of the first rule that holds."""
        return self._column("first true", self._first(lambda _, truth: truth, str))

    @cached_property
    def leader(self) -> str:
        """The position of the first rule that is not false."""
        return self._column("first possible", self._first(lambda _, truth: f"COALESCE({truth}, TRUE)", str))

    @cached_property
    def vague(self) -> str:
        return self._column("vague", self.known.vague(*self.rules))

    def _admitted(self, number: str, label: str = "") -> str:
        """A calculated number within its Clip, or NULL outside its Range or Values."""
        domain, clip = self.domain, self.known.engine.kb.clips.get(self.name)
        number = self._column(label, self.dialect.as_double(number))
        fact = Fact(self._column(label, clipped(self.dialect, number, clip)), calculated=TRUE)
        is_listed = self.known.equals_one_of(domain, fact, domain.attribute.values) if domain.attribute.closed else TRUE
        is_inside = self.known.between(domain, fact, domain.range.low, domain.range.high)
        return self._column(label, only_if(both(is_inside, is_listed), fact.value))

    def by_position(self, position: str, figures: Iterable[str | None]) -> str:
        """None is NULL."""
        branches = [f"WHEN {at} THEN {figure}" for at, figure in enumerate(figures) if figure is not None]
        return case(branches, position) if branches else self.dialect.as_double("NULL")

    def figure(self, position: str, figures: Iterable[float]) -> str:
        """NaN is NULL, and so is the figure of a rule that was not measured."""
        pairs = zip(figures, self.rules, strict=True)
        literals = (
            None if math.isnan(it) or rule.unmeasured else self.dialect.literal(float(it)) for it, rule in pairs
        )
        return self.dialect.as_double(self.by_position(position, literals))


class Chosen(_Worked):
    def __init__(self, stage: Choice, known: Knowledge) -> None:
        super().__init__(stage, known)
        self.stage = stage

    def _key(self, position: int) -> str:
        """What stands for a rule's conclusion: its value, or else the position of the first rule that agrees."""
        if self.stage.calculated:
            return str(first_position(self.stage.agreeing(only(position))))
        return self.dialect.literal(self.rules[position].value)

    @cached_property
    def _rivals(self) -> list[RuleSet]:
        return rivals_of(self.stage)

    @cached_property
    def _possible(self) -> str:
        return self._column("possible", self._first(lambda _, truth: f"COALESCE({truth}, TRUE)", self._key))

    @cached_property
    def failed(self) -> str:
        """Whether all the rules are false."""
        return f"{self._possible} IS NULL" if all(rule.conditions for rule in self.rules) else FALSE

    @cached_property
    def conclusion(self) -> str:
        """One pass finds the first conclusion that is still possible. A second confirms it, if a rule for it holds
        before any rule for another is possible.
        """
        if not any(rivals & ~self.stage.agreeing(only(at)) for at, rivals in enumerate(self._rivals)):
            return self._column("certain", self._first(lambda _, truth: truth, self._key))
        possible = self._possible
        decisive = self._first(lambda at, truth: f"COALESCE({truth}, {possible} <> {self._key(at)})", self._key)
        return self._column("certain", case([f"WHEN {possible} = {decisive} THEN {possible}"]))

    @cached_property
    def decider(self) -> str:
        """The position of the one candidate, if there is only one."""
        return only_if(f"{self.leader} = {self.holder}", self.holder) if any(self._rivals) else self.holder

    @property
    def position(self) -> str:
        """That of the rule that the engine names."""
        is_named = both(f"{self.conclusion} IS NOT NULL", negation(self.vague))
        return first_of((is_named, self.holder), (TRUE, self.decider)) if any(self._rivals) else self.holder

    @cached_property
    def reaches(self) -> list[tuple[float, float]]:
        """For each rule for a number, how far its interval goes to either side, or NaN."""
        ends = [(self.stage.formula(at), dict(rule.votes.others)) for at, rule in enumerate(self.rules)]
        return [
            (it["low"] - number.value, it["high"] - number.value)
            if isinstance(number, Number) and len(it) == 2
            else (math.nan, math.nan)
            for number, it in ends
        ]

    @property
    def confidences(self) -> list[float]:
        """Those of the rules for a number. A rule with an interval has none."""
        pairs = zip(self.rules, self.reaches, strict=True)
        return [it.votes.right / (it.votes.decided or 1) if math.isnan(reach) else math.nan for it, (reach, _) in pairs]

    def seen_as(self, value: str) -> str:
        """What other rules see for a conclusion. One outside the Values or the Range is unknown."""
        if self.domain.cell(value) == UNKNOWN:
            return typed_null(self.dialect, self.domain)
        if self.domain.ordered:
            return self.dialect.as_double(self.dialect.literal(self.domain.number(value), self.domain.kind))
        return self.dialect.literal(value)

    @cached_property
    def value(self) -> str:
        leading = [first_position(rules) for rules in self.stage.concluding.values()]
        if self.stage.calculated:
            values = {self._key(at): self.known.value(self.stage.formula(at), self.name) for at in leading}
        else:
            values = {self._key(at): self.seen_as(self.rules[at].value) for at in leading}
            if all(key == value for key, value in values.items()):
                return self.conclusion
        value = case((f"WHEN {key} THEN {value}" for key, value in values.items()), self.conclusion)
        value = value if self.rules[0].conditions else values[self._key(0)]
        return self._admitted(value) if self.stage.calculated else self._column("", value)

    def _is_surely_open(self) -> str:
        """Where no rule settles it, whether the engine cannot either."""
        tests = [test for rule in self.rules for test in rule.conditions]
        if self.stage.passes_guesses or self.stage.calculated:
            # Nothing asks `is ?` of the first, and different formulas may give the same number.
            return FALSE
        if needs_a_rule_to_hold(self.stage):
            return negation(self.vague)
        if any(self._rivals) or any(test.mentions_unknown for test in tests):
            return FALSE
        # Each live leaf of a tree is reached in some way of filling in the unknowns.
        rival = self._first(
            lambda at, truth: f"COALESCE({truth}, TRUE) AND {self._possible} <> {self._key(at)}", self._key
        )
        return both(negation(self.vague), f"COALESCE({rival} <> {self._possible}, FALSE)")

    @cached_property
    def fact(self) -> Fact:
        is_open = f"{self.conclusion} IS NULL" if self.rules[0].conditions else FALSE
        doubted = both(is_open, negation(self.failed), negation(self._is_surely_open()))
        if self.stage.calculated:
            doubted = either(doubted, both(f"{self.value} IS NULL", negation(self.failed), self.vague))
        vague = either(doubted, both(is_open, negation(self.failed)))
        calculated = TRUE if self.stage.calculated else FALSE
        if (given := self.known.given.get(self.name)) is None:
            return Fact(self.value, vague, doubted, self.failed, calculated)
        return Fact(
            self._column("", first_of((self.failed, given.value), (TRUE, self.value))),
            either(vague, both(self.failed, given.vague)),
            either(doubted, both(self.failed, given.doubted)),
            calculated=both(calculated, negation(self.failed)),
        )


class Added(_Worked):
    def __init__(self, stage: Total, known: Knowledge) -> None:
        super().__init__(stage, known)
        self.stage, self._limits = stage, dict(zip(stage.amounts, stage.limits, strict=True))

    def _term(self, rule: Rule, end: int | None) -> str:
        """What a rule adds, or else the least (0) or the most (1) that it may add."""
        formula, truth = rule.formula or Number(0), self.known.holds(rule)
        amount = self.known.value(formula, self.name)
        if end is not None and math.isfinite(limit := self._limits[formula][end]):
            amount = f"COALESCE({amount}, {self.dialect.literal(limit)})"
        if truth == TRUE:
            return amount
        if end is None:
            return f"CASE {truth} WHEN TRUE THEN {amount} WHEN FALSE THEN 0 END"
        if isinstance(formula, Number):
            is_towards_end = TRUE if (formula.value > 0) == end else FALSE
        else:
            amount = self.arithmetic.kept(amount)
            is_towards_end = f"COALESCE({amount} {'<>'[end]} 0, TRUE)"
        counts = truth if is_towards_end == FALSE else f"COALESCE({truth}, {is_towards_end})"
        return first_of((counts, amount), (TRUE, "0"))

    def _sum(self, terms: Sequence[str]) -> str:
        return self.arithmetic.added(terms) if self.domain.is_whole else self.arithmetic.total(terms)

    def _end(self, end: int) -> str:
        terms = []
        for name, bands in self.stage.bands.items():
            own = [self._term(rule, end) for rule, _ in bands.rules]
            together, fact = [float(it[0]) for it in bands.ends(np.array([UNKNOWN]))], self.known.facts[name]
            if len(own) > 1 or together[0] == together[1]:
                is_unknown = both(f"{fact.value} IS NULL", negation(fact.vague), negation(fact.absent))
                own = [first_of((is_unknown, self.dialect.literal(together[end])), (TRUE, self._sum(own)))]
            terms += own
        return self._admitted(
            self._sum([*terms, *(self._term(self.rules[at], end) for at in self.stage.singles)]), ("least", "most")[end]
        )

    @cached_property
    def value(self) -> str:
        return self._admitted(self._sum([self._term(rule, None) for rule in self.rules]))

    @property
    def position(self) -> str:
        return only_if(f"{self.value} IS NOT NULL", self.holder)

    @cached_property
    def fact(self) -> Fact:
        low, high = self._end(0), self._end(1)
        is_open = f"{self.value} IS NULL"
        # A Clip can close a range that the query takes to be endless.
        is_clipped = self.name in self.stage.kb.clips
        may_be_known = either(self.vague, f"COALESCE({low} = {high}, {TRUE if is_clipped else FALSE})")
        ends = None if self.domain.attribute.closed else (low, high)
        return Fact(
            self.value,
            is_open,
            both(is_open, may_be_known),
            calculated=TRUE,
            whole=self.domain.is_whole and not is_clipped,
            ends=ends,
        )


class Collected(_Worked):
    def __init__(self, stage: Collection, known: Knowledge) -> None:
        super().__init__(stage, known)
        self.stage = stage

    def held(self, position: int) -> str:
        return self._column(f"rule {self.rules[position].number} of", self.known.surely(self.rules[position]))

    def member(self, value: str) -> str:
        truths = (self.known.holds(self.rules[at]) for at in self.stage.giving[value])
        return self._column(f"{value} in", either(*truths))

    def confidence(self, value: str) -> str:
        """By the rules that hold for it; NULL if one of them has none, or the query cannot tell which hold."""
        doubts = [self.dialect.as_double("1")]
        for at in self.stage.giving[value]:
            votes = self.rules[at].votes
            wrong = (
                "NULL" if self.rules[at].unmeasured else self.dialect.literal(1 - votes.right / (votes.decided or 1))
            )
            doubts.append(f"CASE {self.held(at)} WHEN TRUE THEN {wrong} WHEN FALSE THEN 1 END")
        return self._column(f"chance of {value} in", f"1 - {' * '.join(doubts)}")

    def fact_of(self, members: dict[str, str]) -> Fact:
        value = self._column("any", only_if(either(*members.values()), "1"))
        is_open = either(*(f"{member} IS NULL" for member in members.values()))
        return Fact(value, both(is_open, self.vague), both(is_open, self.vague), members=members)

    @cached_property
    def fact(self) -> Fact:
        return self.fact_of({value: self.member(value) for value in self.stage.giving})


Worked = Chosen | Added | Collected


def work_out(stage: Stage, known: Knowledge) -> Worked:
    if isinstance(stage, Choice):
        return Chosen(stage, known)
    return Added(stage, known) if isinstance(stage, Total) else Collected(stage, known)
