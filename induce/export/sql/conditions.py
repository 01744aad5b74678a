"""Conditions and formulas, given the facts."""

import numpy as np

from induce.export.cells import as_listed
from induce.export.sql.arithmetic import Arithmetic
from induce.export.sql.facts import Fact, among, unsure_where
from induce.export.sql.steps import FALSE, TRUE, Steps, both, either, first_of, negation
from induce.infer.arithmetic import SECONDS_A_UNIT, slack
from induce.infer.domain import Domain
from induce.infer.engine import Engine
from induce.kb.formula import Formula, Name, Number
from induce.kb.model import Condition, Op, Rule

_SIDE = {Op.LT: -1, Op.GE: -1, Op.LE: 1, Op.GT: 1}
"""Which way a bound must move for the numbers that count as equal to it to be treated as it is."""


def _settled(*passes: str) -> str:
    """True or false where both ends of a range agree."""
    if len(set(passes)) == 1:
        return passes[0]
    return first_of((both(*passes), TRUE), (negation(either(*passes)), FALSE))


class Knowledge:
    """The facts of one world. See worlds.py."""

    def __init__(self, engine: Engine, steps: Steps, given: dict[str, Fact]) -> None:
        self.engine, self.steps, self.dialect, self.given = engine, steps, steps.dialect, given
        self.facts = {name: fact for name, fact in given.items() if name not in engine.stages}

    def knowing(self, name: str, fact: Fact) -> "Knowledge":
        other = Knowledge(self.engine, self.steps, self.given)
        other.facts = self.facts | {name: fact}
        return other

    def _in_units(self, name: str, number: str) -> str:
        unit = SECONDS_A_UNIT.get(self.engine.domains[name].kind)
        return f"({number} / {unit})" if unit else number

    def number(self, name: str) -> str:
        return self._in_units(name, self.facts[name].value)

    def value(self, formula: Formula, name: str) -> str:
        """What a formula gives the attribute `name`."""
        arithmetic, unit = Arithmetic(self.steps, name), SECONDS_A_UNIT.get(self.engine.domains[name].kind)
        if isinstance(formula, Number) and not unit:
            return self.dialect.literal(formula.value)
        value = arithmetic.value(formula, self.number)
        return arithmetic.nearest(f"{value} * {unit}") if unit else value

    def vague(self, *rules: Rule) -> str:
        return either(*(self.facts[name].vague for rule in rules for name in rule.names))

    def holds(self, rule: Rule) -> str:
        return both(*map(self.truth, rule.conditions))

    def truth(self, test: Condition) -> str:
        fact = self.facts[test.attribute]
        if test.op in (Op.UNKNOWN, Op.KNOWN):
            return fact.missing if test.op is Op.UNKNOWN else negation(fact.missing)
        truth = self._plain_truth(test, fact)
        if test.or_unknown:
            return either(truth, fact.missing)
        return either(truth, fact.absent) if test.op is Op.IS_NOT else both(truth, negation(fact.absent))

    def _plain_truth(self, test: Condition, fact: Fact) -> str:
        domain = self.engine.domains[test.attribute]
        if test.formula:
            return self._comparison(test, test.formula)
        if test.compares:
            bound = self._bound(domain, test.op, test.bound, fact)
            return _settled(*(f"{end} {test.op.value} {bound}" for end in fact.ends or [fact.value]))
        if fact.members is not None:
            is_among = either(*(fact.members.get(value, FALSE) for value in test.values))
        elif domain.ordered:
            is_among = self.equals_one_of(domain, fact, test.values)
        else:
            is_among = among(self.dialect, fact.value, as_listed(domain, test.values))
        return is_among if test.op is Op.IS else negation(is_among)

    def _bound(self, domain: Domain, op: Op, bound: float, fact: Fact) -> str:
        calculated = FALSE if fact.whole and float(bound).is_integer() else fact.calculated
        unit = SECONDS_A_UNIT.get(domain.kind, 1)
        moved = bound + _SIDE[op] * float(slack(np.asarray(bound / unit))) * unit
        return first_of((calculated, self.dialect.literal(moved)), (TRUE, self.dialect.literal(bound, domain.kind)))

    def between(self, domain: Domain, fact: Fact, low: float, high: float) -> str:
        ends = [(op, end) for op, end in ((Op.GE, low), (Op.LE, high)) if np.isfinite(end)]
        return both(*(f"{fact.value} {op.value} {self._bound(domain, op, end, fact)}" for op, end in ends))

    def equals_one_of(self, domain: Domain, fact: Fact, values: tuple[str, ...]) -> str:
        numbers = list(map(domain.number, values))
        if fact.calculated == FALSE:
            return among(self.dialect, fact.value, numbers, domain.kind)
        return either(*(self.between(domain, fact, number, number) for number in numbers))

    def _ends(self, name: str) -> list[str]:
        fact = self.facts[name]
        return [self._in_units(name, end) for end in fact.ends or [fact.value] * 2]

    def _comparison(self, test: Condition, formula: Formula) -> str:
        arithmetic = Arithmetic(self.steps, f"bound of {test.attribute}")
        if isinstance(formula, Name):
            bounds = self._ends(formula.name)
        else:
            bounds = [arithmetic.kept(arithmetic.value(formula, self.number))] * 2
        pairs = zip(self._ends(test.attribute), reversed(bounds), strict=True)
        sign = "-" * (_SIDE[test.op] < 0)
        return _settled(*(f"{end} - {bound} {test.op.value} {sign}{arithmetic.slack(bound)}" for end, bound in pairs))

    def surely(self, rule: Rule) -> str:
        """Whether the engine takes the rule to hold. It is NULL only if the query cannot tell."""
        return f"COALESCE({self.holds(rule)}, {negation(unsure_where(self.vague(rule)))})"
