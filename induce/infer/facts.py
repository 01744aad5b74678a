"""What is known of each attribute in a number of cases, and so the truth of conditions and the value of formulas."""

from collections.abc import Collection, Iterable, Mapping
from datetime import datetime
from functools import reduce
from typing import Any, NamedTuple

import numpy as np

from induce.infer.arithmetic import SECONDS_A_UNIT, evaluate, slack
from induce.infer.domain import COMPARE, FALSE, NO_VALUE, TRUE, UNDECIDED, UNKNOWN, Belief, Domain
from induce.infer.grouping import group_rows
from induce.kb.formula import Formula, Name, names_in
from induce.kb.model import Attribute, Condition, KnowledgeBase, Op, Range
from induce.tables.table import Array
from induce.values import Kind, seconds_of

Key = str | tuple[str, str]
"""An attribute, or a collected attribute with one of its values."""
Subject = str | Condition
"""What a rule looks up: an attribute, or a whole condition if the cells of its attribute do not decide it."""

FIRST_DATE, LAST_DATE = seconds_of(datetime.min), seconds_of(datetime.max)
IS_TRUE = Condition("", Op.IS, ("true",))
TRUTH = Domain(Attribute("", Kind.SYMBOL, ("false", "true"), True, (IS_TRUE,)))
"""The domain of such a condition, and of whether a value is among those collected."""
_TRUTH_CODES = np.array([TRUTH.cell("false"), UNKNOWN, TRUTH.cell("true")], np.int32)
NEVER = np.asarray(False)


class Fact(NamedTuple):
    codes: Array
    low: Array | None = None
    high: Array | None = None
    """For a number, the ends of its range. They are equal where it is known, and NaN where nothing is."""

    def take(self, rows: Any) -> "Fact":
        if self.low is None or self.high is None:
            return Fact(self.codes[rows])
        low = self.low[rows]
        return Fact(self.codes[rows], low, low if self.high is self.low else self.high[rows])

    def where(self, chosen: Array, other: "Fact") -> "Fact":
        """The other fact in the chosen rows."""
        pairs = zip(self, other, strict=True)
        return Fact(*(None if it is None or new is None else np.where(chosen, new, it) for it, new in pairs))  # type: ignore[arg-type]

    @property
    def numbers(self) -> Array:
        """NaN where it is not known exactly."""
        if self.low is None:
            return np.full(len(self.codes), np.nan)
        return self.low if self.high is self.low else np.where(self.low == self.high, self.low, np.nan)


class Truth(NamedTuple):
    grades: Array
    """FALSE, UNDECIDED or TRUE."""
    waits: Array = NEVER
    """Where it is undecided, and a question that has yet to be asked bears on it."""

    @classmethod
    def of(cls, parts: Iterable["Truth"], combine: np.ufunc, start: int, count: int) -> "Truth":
        grades, waits = np.full(count, start, np.int8), NEVER
        for part in parts:
            grades, waits = combine(grades, part.grades), waits | part.waits
        return cls(grades, waits if waits.ndim == 0 else waits & (grades == UNDECIDED))

    @property
    def fact(self) -> Fact:
        codes = _TRUTH_CODES.take(self.grades)
        return Fact(np.where(self.waits, TRUTH.unasked, codes) if self.waits.any() else codes)


def calculated_fact(domain: Domain, low: Array, high: Array, waits: Array, clip: Range | None) -> Fact:
    if clip:
        low, high = (np.clip(end, clip.low, clip.high) for end in (low, high))
    codes = domain.number_cells(low, calculated=True)
    if high is not low and len(spread := np.flatnonzero(low < high)):
        ends = [domain.raw_cells(end[spread], calculated=True) for end in (low, high)]
        waiting = np.broadcast_to(waits, low.shape)[spread]
        members, which = group_rows([*ends, waiting], len(spread))
        spans = zip(*(column[members].tolist() for column in (*ends, waiting)), strict=True)
        codes[spread] = np.array([domain.code(Belief(domain.span(a, b), it, it)) for a, b, it in spans])[which]
    if (unknown := codes == UNKNOWN).any():
        codes[unknown & waits] = domain.unasked
        low, high = (np.where(unknown, np.nan, end) for end in (low, high))
    return Fact(codes, low, high)


def name_of(key: Key) -> str:
    return key if isinstance(key, str) else key[0]


def subject_of(kb: KnowledgeBase, condition: Condition) -> Subject:
    return condition if condition.formula or condition.attribute in kb.collected else condition.attribute


class Facts:
    """An attribute that is not among them is unknown, as one is while it is being worked out round a circle."""

    def __init__(self, kb: KnowledgeBase, domains: Mapping[str, Domain], count: int, asking: bool = False) -> None:
        self.kb, self.domains, self.count = kb, domains, count
        self.asking = asking
        """Whether any question may have yet to be asked."""
        self.known: dict[Key, Fact] = {}
        self.given: dict[str, Fact] = {}
        """The answers for sub-goals that are asked when their rules fail."""

    def __getitem__(self, key: Key) -> Fact:
        if key in self.known:
            return self.known[key]
        return Fact(np.full(self.count, UNKNOWN, np.int32), *[np.full(self.count, np.nan)] * 2)

    def take(self, rows: Array, names: Collection[str], concluding: str) -> "Facts":
        """Those of some cases that a stage needs: the facts of `names`, and the answer for its own attribute."""
        facts = Facts(self.kb, self.domains, len(rows), self.asking)
        facts.known = {key: fact.take(rows) for key, fact in self.known.items() if name_of(key) in names}
        facts.given = {name: fact.take(rows) for name, fact in self.given.items() if name == concluding}
        return facts

    def _unit(self, name: str) -> int:
        return SECONDS_A_UNIT.get(self.domains[name].kind, 1)

    def numbers(self, name: str) -> Array:
        """In the units of a formula."""
        numbers = self[name].numbers
        return numbers if self._unit(name) == 1 else numbers / self._unit(name)

    def span(self, name: str) -> float:
        """The width of a number's range in the first case."""
        low, high = self._ends(name)
        return float(high[0] - low[0])

    def value(self, formula: Formula, name: str) -> Array:
        """What a formula gives the attribute `name`."""
        numbers = evaluate(formula, self.numbers)
        if (unit := self._unit(name)) != 1:
            numbers = np.rint(numbers * unit)
        if self.domains[name].kind is Kind.DATE:
            numbers = np.where((numbers >= FIRST_DATE) & (numbers <= LAST_DATE), numbers, np.nan)
        return np.broadcast_to(numbers, self.count)

    def waits(self, name: str) -> Array:
        return self.domains[name].waits(self[name].codes) if self.asking else NEVER

    def awaited(self, formula: Formula | None) -> Array:
        """Where further answers could give the formula a value."""
        if not self.asking or not (names := names_in(formula)):
            return NEVER
        coming = [self.domains[name].may_be_known(self[name].codes) for name in names]
        lost = [np.isnan(self[name].numbers) & ~hope for name, hope in zip(names, coming, strict=True)]
        awaited: Array = reduce(np.logical_or, coming) & ~reduce(np.logical_or, lost)
        return awaited

    def truth(self, condition: Condition) -> Truth:
        if condition.formula:
            return self._comparison(condition, condition.formula)
        if condition.attribute in self.kb.collected:
            return self._membership(condition)
        grades = self.domains[condition.attribute].truths(condition, self[condition.attribute].codes)
        return Truth(grades, self.waits(condition.attribute) & (grades == UNDECIDED) if self.asking else NEVER)

    def all_of(self, conditions: Iterable[Condition]) -> Truth:
        return Truth.of(map(self.truth, conditions), np.minimum, TRUE, self.count)

    def codes(self, subject: Subject) -> Array:
        return self[subject].codes if isinstance(subject, str) else self.truth(subject).fact.codes

    def _ends(self, name: str) -> tuple[Array, Array]:
        _, low, high = self[name]
        assert low is not None and high is not None
        return (low, high) if self._unit(name) == 1 else (low / self._unit(name), high / self._unit(name))

    def _comparison(self, condition: Condition, formula: Formula) -> Truth:
        name = condition.attribute
        low, high = self._ends(name)
        if isinstance(formula, Name):
            (least, most), bound_waits = self._ends(formula.name), self.waits(formula.name)
        else:
            least = most = evaluate(formula, self.numbers)
            bound_waits = self.awaited(formula)

        def side(number: Array, bound: Array) -> Array:
            with np.errstate(all="ignore"):
                gap = number - bound
                return np.where((np.abs(gap) <= slack(bound)) & np.isfinite(gap), 0.0, gap)

        gaps = [side(low, most)] if low is high and least is most else [side(low, most), side(high, least)]
        passes = [COMPARE[condition.op](gap, 0) for gap in gaps]
        grades = np.where(np.isnan(gaps[0]) | np.isnan(gaps[-1]), UNDECIDED, passes[0].astype(np.int8) + passes[-1])
        codes = self[name].codes
        grades[codes == NO_VALUE] = FALSE
        waits = self.waits(name)
        if condition.or_unknown:
            unknown = self.domains[name].truths(Condition(name, Op.UNKNOWN), codes)
            grades = np.maximum(grades, unknown)
        elif self.asking:
            # One side that can never be known leaves nothing to ask about the other, unless that may have no value.
            is_lost = (np.isnan(low) & ~waits) | (np.isnan(least) & ~bound_waits & (name not in self.kb.rules_for))
            waits, bound_waits = waits & ~is_lost, bound_waits & ~is_lost
        return Truth(grades.astype(np.int8), (waits | bound_waits) & (grades == UNDECIDED) if self.asking else NEVER)

    def _any_member(self, name: str, values: Iterable[str]) -> Truth:
        concluded = {rule.value for rule in self.kb.rules_for[name]}
        codes = (self[name, value].codes for value in values if value in concluded)
        parts = (Truth(TRUTH.truths(IS_TRUE, it), TRUTH.waits(it) if self.asking else NEVER) for it in codes)
        return Truth.of(parts, np.maximum, FALSE, self.count)

    def _membership(self, condition: Condition) -> Truth:
        name, choices = condition.attribute, []
        if condition.values:
            grades, waits = self._any_member(name, condition.values)
            choices.append(Truth(grades if condition.op is Op.IS else TRUE - grades, waits))
        if condition.mentions_unknown:
            grades, waits = self._any_member(name, dict.fromkeys(rule.value for rule in self.kb.rules_for[name]))
            is_known = np.where((grades == UNDECIDED) & ~waits, FALSE, grades).astype(np.int8)
            choices.append(Truth(is_known if condition.op is Op.KNOWN else TRUE - is_known, waits))
        return Truth.of(choices, np.maximum, FALSE, self.count)
