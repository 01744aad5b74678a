"""Formulas as terms, in exact arithmetic."""

import math
import sys
from collections.abc import Callable
from fractions import Fraction
from functools import reduce

from induce.engine.program import SECONDS_A_UNIT
from induce.kb.formula import Formula, Name, Number
from induce.values import Kind
from induce.verify.terms import (
    ONE,
    TRUE,
    ZERO,
    Term,
    all_of,
    any_of,
    choice,
    compare,
    constant,
    exact,
    floor,
    no,
    term,
    total,
)

_HIGHEST_DEGREE = 6
"""z3 does not count all of its work on polynomials, and past this degree it can run for minutes."""
_LONGEST_CONSTANT = 1200
"""In bits, which is past what a float can hold. A chain of squares would otherwise double it at every step."""
_MOST_DECIMALS = 15
_HALF, _MINUS_ONE = constant(0.5), constant(-1)
_OVERFLOWS = "is too large"


def unit_of(kind: Kind) -> int:
    """The seconds in what a formula counts as 1."""
    return SECONDS_A_UNIT.get(kind.value, 1)


def counted(value: float, kind: Kind) -> Fraction:
    return exact(value) / unit_of(kind)


def _negative(number: Term) -> Term:
    return constant(-number.detail) if number.op == "constant" else term("*", _MINUS_ONE, number)


def _size(number: Term) -> Term:
    return choice(compare(number, "<", ZERO), _negative(number), number)


def _is_whole(number: Term) -> Term:
    return compare(floor(number), "=", number)


class Calculation:
    """The `value` of a formula, and the `faults` that would leave it without one."""

    def __init__(self, formula: Formula, value_of: Callable[[str], Term]) -> None:
        self._value_of = value_of
        self.faults: dict[Term, str] = {}
        """When each one happens, and what the formula then does."""
        self.value = self._of(formula)

    def _of(self, formula: Formula) -> Term:
        if isinstance(formula, Number):
            return constant(counted(formula.value, formula.kind))
        if isinstance(formula, Name):
            return self._value_of(formula.name)
        first, *rest = map(self._of, formula.arguments)
        match formula.op:
            case "+":
                return total(first, *rest)
            case "-":
                return _negative(first)
            case "min" | "max":
                op = "<=" if formula.op == "min" else ">="
                return reduce(lambda best, other: choice(compare(best, op, other), best, other), rest, first)
            case "abs":
                return _size(first)
            case "floor":
                return floor(first)
            case "ceil":
                return _negative(floor(_negative(first)))
        methods: dict[str, Callable[..., Term]] = {
            "*": self._product,
            "/": self._quotient,
            "^": self._power,
            "round": self._rounded,
            "sqrt": self._root,
            "exp": self._exponential,
            "ln": self._logarithm,
        }
        return methods[formula.op](first, *rest)

    def _constant(self, number: Fraction) -> Term:
        if abs(number) > sys.float_info.max:
            self.faults[TRUE] = _OVERFLOWS
            return ZERO
        return constant(number if number.denominator.bit_length() < _LONGEST_CONSTANT else float(number))

    def _product(self, left: Term, right: Term) -> Term:
        if left.op == right.op == "constant":
            return self._constant(left.detail * right.detail)
        return term("*" if left.degree + right.degree <= _HIGHEST_DEGREE else "large product", left, right)

    def _quotient(self, top: Term, bottom: Term) -> Term:
        self.faults[compare(bottom, "=", ZERO)] = "divides by zero"
        if bottom.op == "constant":
            return self._product(top, constant(1 / bottom.detail) if bottom.detail else ZERO)
        if top.degree + bottom.degree > _HIGHEST_DEGREE:
            return term("large product", top, term("/", ONE, bottom))
        return term("/", top, bottom)

    def _power(self, base: Term, exponent: Term) -> Term:
        if exponent is _HALF:
            return self._root(base)
        if exponent.op == "constant" and exponent.detail.denominator == 1 and abs(exponent.detail) < _LONGEST_CONSTANT:
            power = ONE
            for bit in f"{abs(exponent.detail.numerator):b}":
                power = power if power is ONE else self._product(power, power)
                power = power if bit == "0" else base if power is ONE else self._product(power, base)
            return power if exponent.detail >= 0 else self._quotient(ONE, power)
        is_zero, is_negative = compare(base, "=", ZERO), compare(base, "<", ZERO)
        self.faults[all_of(is_zero, compare(exponent, "<", ZERO))] = "divides by zero"
        self.faults[all_of(is_negative, no(_is_whole(exponent)))] = "takes the root of a negative number"
        size = self._exponential(self._product(exponent, self._curve("ln", _size(base))))
        is_odd = no(_is_whole(self._product(exponent, _HALF)))
        signed = choice(all_of(is_negative, is_odd), _negative(size), size)
        return choice(is_zero, choice(compare(exponent, "=", ZERO), ONE, ZERO), signed)

    def _rounded(self, number: Term, decimals: Term = ZERO) -> Term:
        def to(places: int) -> Term:
            scale = Fraction(10) ** places
            size = self._product(
                floor(total(self._product(_size(number), constant(scale)), _HALF)), constant(1 / scale)
            )
            return choice(compare(number, "<", ZERO), _negative(size), size)

        rounded = to(_MOST_DECIMALS)
        for places in reversed(range(-_MOST_DECIMALS, _MOST_DECIMALS)):
            if (applies := compare(decimals, "<", constant(places + 0.5))) is not any_of():
                rounded = choice(applies, to(places), rounded)
        return rounded

    def _root(self, number: Term) -> Term:
        self.faults[compare(number, "<", ZERO)] = "takes the root of a negative number"
        return self._curve("sqrt", number)

    def _logarithm(self, number: Term) -> Term:
        self.faults[compare(number, "<=", ZERO)] = "takes the logarithm of a number that has none"
        return self._curve("ln", number)

    def _exponential(self, number: Term) -> Term:
        return self._curve("exp", number)

    def _curve(self, name: str, number: Term) -> Term:
        if number.op != "constant":
            return term(name, number)
        try:
            return constant({"sqrt": math.sqrt, "exp": math.exp, "ln": math.log}[name](number.detail))
        except OverflowError:
            self.faults[TRUE] = _OVERFLOWS
        except ValueError:
            pass
        return ZERO
