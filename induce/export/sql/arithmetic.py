"""Formulas in SQL, with the meaning that the reference engine gives them. What has no value is NULL, not an error."""

import math
import sys
from collections.abc import Callable, Sequence

from induce.engine.program import Tree
from induce.engine.reference.arithmetic import (
    ABSOLUTE_SLACK,
    ALWAYS_WHOLE,
    CANCELLED,
    ERROR_OF_A_SUM,
    FEWEST_DECIMALS,
    MOST_RELATIVE_SLACK,
    MOST_SLACK,
    NEARLY_CANCELLED,
    POWERS_OF_TEN,
    RELATIVE_SLACK,
    SIGNIFICANT_DIGITS,
    SOUND_DIGITS,
    evaluate,
)
from induce.export.sql.dialects import LARGEST
from induce.export.sql.expressions import TRUE, added, both, choice, either, first_of, only_if
from induce.export.sql.steps import Steps

NumberOf = Callable[[str], str]
"""Gives the expression that a name stands for, in the units of a formula."""

LARGEST_EXPONENT = math.log(sys.float_info.max)
SMALLEST_EXPONENT = math.log(sys.float_info.min)
SMALLEST_SHOWN = 1e-280
"""Below this, the power of ten that would round a result is too large for a double."""


def _has_names(tree: Tree) -> bool:
    return isinstance(tree, str) or (isinstance(tree, tuple) and any(map(_has_names, tree[1:])))


def _is_never_negative(tree: Tree) -> bool:
    if isinstance(tree, tuple):
        if tree[0] == "max":
            return any(map(_is_never_negative, tree[1:]))
        return tree[0] in ("exp", "abs", "sqrt")
    return not isinstance(tree, str) and tree >= 0


class Arithmetic:
    """`label` names the columns that it adds."""

    def __init__(self, steps: Steps, label: str) -> None:
        self.steps, self.dialect, self.label = steps, steps.dialect, label
        self._constants: set[str] = set()

    def kept(self, number: str) -> str:
        """The number as a column, so that it can be used several times."""
        return number if number in self._constants else self.steps.column(f"part of {self.label}", number)

    def constant(self, number: float) -> str:
        text = self.dialect.double(number)
        self._constants.add(text)
        return text

    def finite(self, number: str) -> str:
        number = self.kept(number)
        return only_if(f"abs({number}) <= {LARGEST}", number)

    def slack(self, bound: str) -> str:
        size, least, double = f"abs({bound})", self.dialect.least, self.dialect.double
        absolute = f"{least}({double(ABSOLUTE_SLACK)}, {double(MOST_RELATIVE_SLACK)} * {size})"
        return f"{least}({double(RELATIVE_SLACK)} * {size} + {absolute}, {double(MOST_SLACK)})"

    def _down(self, number: str) -> str:
        return self.dialect.as_double(f"floor({number})")

    def _scale_for(self, digits: int, size: str) -> str:
        """The power of ten that makes a whole number of so many significant digits."""
        return f"power({self.constant(10)}, {digits - 1} - floor(log10({size})))"

    def total(self, terms: Sequence[str]) -> str:
        """Terms that nearly cancel come to 0, or to a short decimal, if they are within their error of that."""
        if len(terms) == 1:
            return self.finite(terms[0])
        double = self.dialect.double
        result = self.steps.column(f"sum for {self.label}", added(terms))
        size = self.steps.column(f"size of sum for {self.label}", added([f"abs({term})" for term in terms]))
        cancels = f"abs({result}) < {double(NEARLY_CANCELLED)} * {size}"
        smallest, largest = 10.0 ** (SOUND_DIGITS - len(POWERS_OF_TEN)), 10.0 ** (SOUND_DIGITS - FEWEST_DECIMALS)
        has_decimals = both(cancels, f"{size} >= {double(smallest)}", f"{size} < {double(largest)}")
        scale = self._scale_for(SOUND_DIGITS, size)
        short = self.steps.column(
            f"short sum for {self.label}", only_if(has_decimals, f"round({result} * {scale}) / {scale}")
        )
        return first_of(
            (f"NOT {cancels} OR {size} > {LARGEST}", only_if(f"abs({result}) <= {LARGEST}", result)),
            (f"abs({result}) < {double(CANCELLED)} * {size} AND abs({result}) < {double(MOST_SLACK)}", "0"),
            (f"abs({short} - {result}) <= {double(ERROR_OF_A_SUM)} * {size}", short),
            (TRUE, only_if(f"abs({result}) <= {LARGEST}", result)),
        )

    def nearest(self, number: str) -> str:
        """The nearest whole number, and of two the even one."""
        number = self.kept(number)
        up = self._down(f"{number} + 0.5")
        is_odd_tie = f"{up} - {number} = 0.5 AND floor({up} / 2) <> {up} / 2"
        return first_of((f"abs({number}) >= {ALWAYS_WHOLE:e}", number), (is_odd_tie, f"{up} - 1"), (TRUE, up))

    def _exact_floor(self, number: str) -> str:
        # Spark's floor gives a 64-bit integer, which not every double fits.
        return choice(f"abs({number}) >= {2.0**sys.float_info.mant_dig:e}", number, self._down(number))

    def _floor(self, number: str) -> str:
        """A number just below a whole one is taken for that."""
        number = self.kept(number)
        down = self.kept(self._exact_floor(number))
        is_nearly_next = f"{number} > {down} AND {down} + 1 - {number} <= {self.slack(f'{down} + 1')}"
        return choice(is_nearly_next, f"{down} + 1", down)

    def _floor_of_quotient(self, dividend: str, divisor: str) -> str:
        dividend, divisor = self.kept(dividend), self.kept(divisor)
        quotient = self.kept(self.finite(f"{dividend} / NULLIF({divisor}, 0)"))
        are_whole = both(*(f"{number} = {self._exact_floor(number)}" for number in (dividend, divisor)))
        return choice(are_whole, self._exact_floor(quotient), self._floor(quotient))

    def _round(self, number: str, decimals: str | float = 0.0) -> str:
        """A half goes away from zero. A power of ten below 1 is not exact, so that case divides by its inverse."""
        number = self.kept(number)
        if isinstance(decimals, str):
            places = self.kept(self.nearest(decimals))
            capped = choice(f"abs({places}) > {sys.float_info.max_10_exp}", "NULL", f"abs({places})")
            power = f"power({self.constant(10)}, {capped})"
            times = self.kept(first_of((f"{places} >= 0", power), (f"{places} < 0", "1")))
            over = self.kept(choice(f"{places} < 0", power, "1"))
        else:
            scale = self.constant(float(f"1e{min(abs(round(decimals)), sys.float_info.max_10_exp)}"))
            times, over = (scale, "1") if round(decimals) >= 0 else ("1", scale)
        is_whole = f"abs({number}) / {over} >= {ALWAYS_WHOLE:e} / {times}"
        half_up = choice(is_whole, "NULL", f"abs({number}) * {times} / {over} + 0.5")
        return choice(is_whole, number, f"sign({number}) * {self._floor(half_up)} / {times} * {over}")

    def _exponential(self, exponent: str, result: str) -> str:
        """PostgreSQL would end the query at a result that is too large or too small."""
        return first_of((f"{exponent} < {SMALLEST_EXPONENT}", "0"), (f"{exponent} <= {LARGEST_EXPONENT}", result))

    def _power(self, base: str, exponent: str) -> str:
        base, exponent = self.kept(base), self.kept(exponent)
        power = f"power({base}, {exponent})"
        is_real = either(f"{base} > 0", both(f"{base} < 0", f"{exponent} = floor({exponent})"))
        # PostgreSQL works out the logarithm of a constant even in a branch that is never taken.
        logarithm = f"ln(NULLIF(abs({base}), 0))"
        return first_of(
            (is_real, self._exponential(f"{exponent} * {logarithm}", power)),
            (f"{base} = 0 AND {exponent} >= 0", power),
        )

    def _extreme(self, function: str, numbers: Sequence[str]) -> str:
        kept = list(map(self.kept, numbers))
        extreme = f"{function}({', '.join(kept)})" if len(kept) > 1 else kept[0]
        return only_if(both(*(f"{number} IS NOT NULL" for number in kept)), extreme)

    def _call(self, op: str, arguments: Sequence[str]) -> str:
        first = arguments[0]
        match op:
            case "+":
                return self.total(arguments)
            case "-":
                return f"(- {first})"
            case "*":
                return f"({first} * {arguments[1]})"
            case "/":
                return f"({first} / NULLIF({arguments[1]}, 0))"
            case "floor /":
                return self._floor_of_quotient(first, arguments[1])
            case "^":
                return self._power(first, arguments[1])
            case "min" | "max":
                return self._extreme(self.dialect.least if op == "min" else self.dialect.greatest, arguments)
            case "abs":
                return f"abs({first})"
            case "round":
                return self._round(*arguments)
            case "floor":
                return self._floor(first)
            case "ceil":
                return f"(- {self._floor(f'(- {first})')})"
        first = self.kept(first)
        if op == "exp":
            return self._exponential(first, f"exp({first})")
        return only_if(f"{first} {'>=' if op == 'sqrt' else '>'} 0", f"{op}({first})")

    def _part(self, tree: Tree, number_of: NumberOf, is_checked: bool = False, is_exponent: bool = False) -> str:
        """`is_checked` says that what it is a part of has no value if this overflows."""
        if isinstance(tree, str):
            return number_of(tree)
        if not _has_names(tree):
            return self.constant(evaluate(tree, lambda _: math.nan))
        op, *parts = tree
        if op == "round" and len(parts) == 2 and not _has_names(parts[1]):
            decimals = evaluate(parts[1], lambda _: math.nan)
            if math.isfinite(decimals):
                return self.kept(self._round(self._part(parts[0], number_of), decimals))
        arguments = []
        for place, part in enumerate(parts):
            passes_overflow = op in ("+", "*") or (op == "/" and place == 0) or (op == "-" and is_checked)
            arguments.append(self._part(part, number_of, passes_overflow, is_exponent=op == "exp"))
        # There is no error to remove if the terms cannot cancel, nor in an exponent, where only its size would count.
        is_plain_sum = op == "+" and (is_exponent or all(map(_is_never_negative, parts)))
        result = added(arguments) if is_plain_sum else self._call(op, arguments)
        if op in ("*", "/") or is_plain_sum:
            if not is_checked:
                return self.finite(result)
            # Products are written out, unless that would nest them deeper than SQLite reads.
            if not any(isinstance(part, tuple) for part in parts):
                return result
        return result if op == "-" else self.kept(result)

    def value(self, tree: Tree, number_of: NumberOf) -> str:
        return self._part(tree, number_of)

    def shown(self, number: str) -> str:
        """A result without the error in its last digits."""
        number, double = self.kept(number), self.dialect.double
        size, cents = f"abs({number})", POWERS_OF_TEN[FEWEST_DECIMALS]
        scale = f"{self.dialect.greatest}({self._scale_for(SIGNIFICANT_DIGITS, size)}, {double(cents)})"
        scale = self.kept(
            only_if(f"{size} > {double(SMALLEST_SHOWN)} AND {size} < {double(ALWAYS_WHOLE / cents)}", scale)
        )
        return f"COALESCE({self.nearest(f'{number} * {scale}')} / {scale}, {number})"

    def spelled(self, number: str, kind: str) -> str:
        """A date or a time as `predict` writes it."""
        number, dialect = self.kept(number), self.dialect
        if kind == "number":
            return number
        if kind == "date":
            return f"replace({dialect.spelled_date(number)}, ' 00:00:00', '')"
        whole = f"CAST(abs({number}) AS BIGINT)"
        hours, minutes, seconds = (
            dialect.as_text(f"CAST({part} AS BIGINT)")
            for part in (f"floor(abs({number}) / 3600)", f"100 + floor({whole} % 3600 / 60)", f"100 + {whole} % 60")
        )
        sign = choice(f"{number} < 0", "'-'", "''")
        tail = choice(f"{whole} % 60 > 0", f"':' || substr({seconds}, 2)", "''")
        return only_if(f"abs({number}) = {whole}", f"{sign} || {hours} || ':' || substr({minutes}, 2) || {tail}")
