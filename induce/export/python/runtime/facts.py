"""What is known of each attribute, and so the truth of a test: True, False, or None for undecided."""

import math
import operator
from bisect import bisect_right
from collections.abc import Iterable
from functools import cache
from typing import Any, NamedTuple

from induce.export.python.runtime.arithmetic import UNITS, clipped, evaluate, number_in, slack
from induce.export.python.runtime.parts import NO_VALUE, OTHER, Formula, Rule, Test
from induce.export.python.runtime.tables import ATTRIBUTES, STAGES


class Fact(NamedTuple):
    cell: Any = None
    """None if it is unknown. Whether a value is among those collected is True or False."""
    low: float = math.nan
    high: float = math.nan
    """For a number, the ends of its range."""
    among: tuple[Any, ...] = ()
    """If it is unknown, the cells that are still possible, where that is known."""

    @property
    def number(self) -> float:
        return self.low if self.low == self.high else math.nan


Facts = dict[Any, Fact]
"""By name, and for a collection by name and value. Under ("given", name, None) is the answer for a sub-goal."""

_COMPARE = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


@cache
def _cell_starts(name: str, calculated: bool) -> list[float]:
    unit, starts = UNITS.get(ATTRIBUTES[name].kind, 1), [-math.inf]
    for point in ATTRIBUTES[name].points:
        margin = slack(point / unit) * unit * calculated
        starts.append(max(starts[-1], point - margin))
        starts.append(max(starts[-1], math.nextafter(point + margin, math.inf)))
    return starts[1:]


def _cell(name: str, number: float, calculated: bool = False) -> int:
    return bisect_right(_cell_starts(name, calculated), number)


@cache
def _cells_of(name: str, values: tuple[str, ...]) -> frozenset[Any]:
    kind = ATTRIBUTES[name].kind
    return frozenset(values if kind == "text" else (_cell(name, number_in(value, kind)) for value in values))


def number_fact(name: str, number: float, calculated: bool = False) -> Fact:
    """A number outside the attribute's Values or Range is unknown."""
    it, cell = ATTRIBUTES[name], _cell(name, number, calculated)
    low, high = (_cell(name, end) for end in it.range)
    is_listed = not it.closed or cell in _cells_of(name, tuple(it.values))
    if math.isnan(number) or not (is_listed and low <= cell <= high) or (it.whole and not calculated and number % 1):
        return Fact()
    return Fact(cell, number, number)


def calculated_fact(name: str, low: float, high: float) -> Fact:
    low, high = (clipped(end, *ATTRIBUTES[name].clip) for end in (low, high))
    if low < high:
        first, last = _cell(name, low, True), _cell(name, high, True)
        cells = (cell for cell in range(first, last + 1) if cell in (first, last) or cell not in ATTRIBUTES[name].gaps)
        return Fact(None, low, high, tuple(cells))
    return number_fact(name, low, True)


def concluded_fact(name: str, value: str) -> Fact:
    it = ATTRIBUTES[name]
    if it.kind != "text":
        return number_fact(name, number_in(value, it.kind))
    return Fact(value if value in it.values else None if it.closed else OTHER)


def number_of(name: str, facts: Facts) -> float:
    """In the units of a formula."""
    return facts[name].number / UNITS.get(ATTRIBUTES[name].kind, 1)


def value_of(formula: Formula, name: str, facts: Facts) -> float:
    """What a formula gives the attribute `name`."""
    number = evaluate(formula, lambda other: number_of(other, facts))
    return round(number * unit, 0) if (unit := UNITS.get(ATTRIBUTES[name].kind)) else number


def passes(test: Test, cell: Any) -> bool:
    """Whether a test is true of a cell."""
    name, op = test[:2]
    if cell is None or cell is NO_VALUE:
        return bool(op != "is not ?" if op.endswith("?") else op == "is not")
    op = op.removesuffix(" or ?")
    if op in _COMPARE:
        return bool(_COMPARE[op](cell, _cell(name, number_in(test[2], ATTRIBUTES[name].kind))))
    return bool(op == "is not ?" if op.endswith("?") else (cell in _cells_of(name, test[2])) == (op == "is"))


def _any_true(truths: Iterable[bool | None]) -> bool | None:
    found = set(truths)
    return True if True in found else None if None in found else False


def _agreed(truths: Iterable[bool | None]) -> bool | None:
    found = set(truths)
    return found.pop() if len(found) == 1 else None


def _comparison(test: Test, facts: Facts) -> bool | None:
    """That of a name with a formula."""
    name, op, _, formula = test

    def ends(of: str) -> list[float]:
        return [end / UNITS.get(ATTRIBUTES[of].kind, 1) for end in (facts[of].low, facts[of].high)]

    def side(number: float, bound: float) -> bool | None:
        gap = 0.0 if abs(number - bound) <= slack(bound) < math.inf else number - bound
        return None if math.isnan(gap) else _COMPARE[op.removesuffix(" or ?")](gap, 0)

    if facts[name].cell is NO_VALUE or (facts[name].cell is None and op.endswith("?")):
        return bool(op.endswith("?"))
    bounds = ends(formula) if isinstance(formula, str) else [evaluate(formula, lambda it: number_of(it, facts))] * 2
    return _agreed(map(side, ends(name), reversed(bounds)))


def _membership(test: Test, facts: Facts) -> bool | None:
    name, op = test[:2]
    members = {value: facts[name, value].cell for value in STAGES[name].classes}
    is_empty = True not in members.values()
    if len(test) == 2:
        return bool(is_empty == (op == "is ?"))
    is_among = _any_true(members.get(value, False) for value in test[2])
    truth = None if is_among is None else is_among != op.startswith("is not")
    return _any_true([truth, op.endswith("?") and is_empty])


def subject_of(test: Test) -> Any:
    """What a test looks up: its attribute, or the whole test if the cells of that do not decide it."""
    is_collected = test[0] in STAGES and STAGES[test[0]].method == "collect"
    return test if len(test) == 4 or is_collected else test[0]


def truth_of(test: Test, facts: Facts) -> bool | None:
    if subject_of(test) is test:
        return _comparison(test, facts) if len(test) == 4 else _membership(test, facts)
    fact = facts[test[0]]
    if fact.cell is not None or test[1].endswith("?"):
        return passes(test, fact.cell)
    return _agreed(passes(test, cell) for cell in fact.among)


def undecided_tests(rule: Rule, facts: Facts) -> list[int] | None:
    """Their positions, or None if the rule is false."""
    undecided = []
    for at, test in enumerate(rule.when):
        if (truth := truth_of(test, facts)) is None:
            undecided.append(at)
        elif not truth:
            return None
    return undecided
