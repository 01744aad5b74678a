"""Formulas in SQL, with the meaning that infer/arithmetic.py gives them. What has no value is NULL, not an error."""

import math
import sys
from collections.abc import Callable, Sequence

import numpy as np

from induce.export.sql.reading import LARGEST
from induce.export.sql.steps import TRUE, Steps, both, either, first_of, lines, only_if
from induce.infer.arithmetic import (
    ABSOLUTE_SLACK,
    CANCELLED,
    MOST_RELATIVE_SLACK,
    RELATIVE_SLACK,
    SIGNIFICANT_DIGITS,
    evaluate,
)
from induce.kb.formula import Call, Formula, Name, Number, names_in
from induce.values import Kind

Numbers = Callable[[str], str]
"""Gives the expression that a name stands for, in the units of a formula."""

_TERMS_AT_ONCE = 100
"""SQLite limits the depth of an expression, and a sum is as deep as it is long."""
_LARGEST_EXPONENT = math.log(sys.float_info.max)
_SMALLEST_EXPONENT = math.log(sys.float_info.min)
_ALWAYS_WHOLE = 1e15
"""From here on a double has no decimals to round."""


class Arithmetic:
    """`label` names the columns that it adds."""

    def __init__(self, steps: Steps, label: str) -> None:
        self.steps, self.dialect, self.label = steps, steps.dialect, label

    def kept(self, number: str) -> str:
        return self.steps.column(f"part of {self.label}", number)

    def constant(self, number: float) -> str:
        return self.dialect.as_double("NULL" if math.isnan(number) else self.dialect.literal(number))

    def finite(self, number: str) -> str:
        number = self.kept(number)
        return only_if(f"abs({number}) <= {LARGEST}", number)

    def slack(self, bound: str) -> str:
        size = f"abs({bound})"
        return f"({RELATIVE_SLACK} * {size} + {self.dialect.least}({ABSOLUTE_SLACK}, {MOST_RELATIVE_SLACK} * {size}))"

    def added(self, terms: Sequence[str]) -> str:
        result = self.constant(0)
        for at in range(0, len(terms), _TERMS_AT_ONCE):
            signed = [f"+ {term}" for term in terms[at : at + _TERMS_AT_ONCE]]
            result = self.kept(result + (lines(signed) if len(signed) > 2 else " " + " ".join(signed)))
        return result

    def total(self, terms: Sequence[str]) -> str:
        """Terms that all but cancel come to 0."""
        result, size = self.added(terms), self.added([f"abs({term})" for term in terms])
        return first_of((f"abs({result}) < {CANCELLED} * {size}", "0"), (f"abs({result}) <= {LARGEST}", result))

    def nearest(self, number: str) -> str:
        """The nearest whole number, and of two the even one."""
        number = self.kept(number)
        up = self.dialect.as_double(f"floor({number} + 0.5)")
        is_odd_tie = f"{up} - {number} = 0.5 AND floor({up} / 2) <> {up} / 2"
        return first_of((f"abs({number}) >= {_ALWAYS_WHOLE:e}", number), (is_odd_tie, f"{up} - 1"), (TRUE, up))

    def _floor(self, number: str) -> str:
        number = self.kept(number)
        near, down = (self.dialect.as_double(f"floor({it})") for it in (f"{number} + 0.5", number))
        is_near = f"abs({number} - {near}) <= {self.slack(near)}"
        return first_of((f"abs({number}) >= {_ALWAYS_WHOLE:e}", number), (is_near, near), (TRUE, down))

    def _round(self, number: str, decimals: str | None = None) -> str:
        number = self.kept(number)
        scale = "1" if decimals is None else self.kept(self._power(self.constant(10), self.nearest(decimals)))
        scaled = f"abs({number}) * {scale}"
        rounded = f"sign({number}) * {self._floor(f'{scaled} + 0.5')} / NULLIF({scale}, 0)"
        return first_of((f"{scaled} >= {_ALWAYS_WHOLE:e}", number), (TRUE, rounded))

    def _exponential(self, exponent: str, result: str) -> str:
        """PostgreSQL would end the query at a result that is too large or too small."""
        return first_of((f"{exponent} < {_SMALLEST_EXPONENT}", "0"), (f"{exponent} <= {_LARGEST_EXPONENT}", result))

    def _power(self, base: str, exponent: str) -> str:
        base, exponent = self.kept(base), self.kept(exponent)
        power = f"power({base}, {exponent})"
        is_real = either(f"{base} > 0", both(f"{base} < 0", f"{exponent} = floor({exponent})"))
        return first_of(
            (is_real, self._exponential(f"{exponent} * ln(abs({base}))", power)),
            (f"{base} = 0 AND {exponent} >= 0", power),
        )

    def _extreme(self, function: str, numbers: Sequence[str]) -> str:
        kept = list(map(self.kept, numbers))
        extreme = f"{function}({', '.join(kept)})" if len(kept) > 1 else kept[0]
        return only_if(both(*(f"{it} IS NOT NULL" for it in kept)), extreme)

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
            case "^":
                return self._power(*arguments)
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

    def _part(self, formula: Formula, numbers: Numbers, is_checked: bool) -> str:
        """`is_checked` says that what it is a part of has no value if this overflows."""
        if isinstance(formula, Name):
            return numbers(formula.name)
        if not isinstance(formula, Call) or not names_in(formula):
            return self.constant(float(evaluate(formula, np.asarray)))
        op, scales = formula.op, formula.op in ("*", "/")
        passes = [
            op in ("+", "*") or (op == "/" and not at) or (op == "-" and is_checked)
            for at in range(len(formula.arguments))
        ]
        result = self._call(op, [self._part(it, numbers, ok) for it, ok in zip(formula.arguments, passes, strict=True)])
        if scales and not is_checked:
            return self.finite(result)
        # Products are written out, unless that would nest them deeper than SQLite reads.
        is_flat = all(isinstance(it, Name | Number) for it in formula.arguments)
        return result if (scales and is_flat) or op == "-" else self.kept(result)

    def value(self, formula: Formula, numbers: Numbers) -> str:
        return self._part(formula, numbers, False)

    def shown(self, number: str) -> str:
        """Without the error in its last digits."""
        number, dialect = self.kept(number), self.dialect
        size = f"abs({number})"
        decimals = f"{SIGNIFICANT_DIGITS - 1} - floor(log10({size}))"
        most = first_of(
            (f"{size} >= {ABSOLUTE_SLACK / MOST_RELATIVE_SLACK}", f"{-math.log10(ABSOLUTE_SLACK)}"), (TRUE, "300")
        )
        power = f"power({self.constant(10)}, {dialect.least}({dialect.greatest}({decimals}, 2), {most}))"
        scale = self.kept(only_if(f"{size} > 1e-280 AND {size} < {_ALWAYS_WHOLE / 100:e}", power))
        return f"COALESCE({self.nearest(f'{number} * {scale}')} / {scale}, {number})"

    def spelled(self, number: str, kind: Kind) -> str:
        """A date or a time as `predict` writes it."""
        number, dialect = self.kept(number), self.dialect
        if kind is Kind.DATE:
            is_in_calendar = f"{number} BETWEEN -62135596800 AND 253402300799"
            return only_if(is_in_calendar, f"replace({dialect.spelled_date(number)}, ' 00:00:00', '')")
        if kind is Kind.NUMBER:
            return number
        whole = f"CAST(abs({number}) AS BIGINT)"
        hours, minutes, seconds = (
            dialect.as_text(f"CAST({it} AS BIGINT)")
            for it in (f"floor(abs({number}) / 3600)", f"100 + floor({whole} % 3600 / 60)", f"100 + {whole} % 60")
        )
        sign = first_of((f"{number} < 0", "'-'"), (TRUE, "''"))
        tail = first_of((f"{whole} % 60 > 0", f"':' || substr({seconds}, 2)"), (TRUE, "''"))
        return only_if(f"abs({number}) = {whole}", f"{sign} || {hours} || ':' || substr({minutes}, 2) || {tail}")
