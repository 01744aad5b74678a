"""From FEEL's arithmetic to formulas."""

from collections.abc import Callable

from induce.kb.formats.decisions.expressions import (
    EXACT_DECIMALS,
    LOGICAL,
    NULL,
    Apply,
    Expression,
    Text,
    apply,
    feel_text,
    is_applied,
    joined,
    names_in,
    parts,
)
from induce.kb.formats.decisions.feel import unsupported
from induce.kb.formula import FUNCTIONS, Call, Formula, Name, Number, negated
from induce.words import count, quoted

SAME_FUNCTIONS = {
    **{name: name for name in ("min", "max", "abs", "floor", "sqrt", "exp")},
    **{"ceiling": "ceil", "log": "ln", "round half up": "round"},
}
"""By their names in FEEL."""

_NUMERIC = (*SAME_FUNCTIONS, "+", "-", "*", "/", "**", "sum", "mean", "modulo", "decimal")
_ONE = Number(1.0)


def any_is_null(expression: Expression) -> Expression:
    return joined("or", (apply("=", Name(name), NULL) for name in names_in(expression)))


def _calls_a_function(expression: Expression) -> bool:
    return is_applied(expression, *_NUMERIC) and any(
        is_applied(it, *SAME_FUNCTIONS, "decimal") for it in parts(expression)
    )


def safe_from_null(expression: Expression) -> Expression:
    """An operator gives null for null, but a function fails, and takes the whole decision with it."""
    if _calls_a_function(expression) and names_in(expression):
        return apply("if", any_is_null(expression), NULL, expression)
    return expression


def without_padding(expression: Expression) -> Expression:
    """Without what FEEL needs and a formula does by itself: forgiving the last digits, and passing on a null."""
    match expression:
        case Apply("decimal", (inner, Number(decimals))) if decimals >= EXACT_DECIMALS:
            return inner
        case Apply("if", (claim, Apply("null"), inner)) if claim == any_is_null(inner) and _calls_a_function(inner):
            return without_padding(inner)
    return expression


def _call(op: str, *arguments: Formula) -> Formula:
    return Call(op, arguments)


def _half_to_even(number: Formula) -> Formula:
    half = _call("/", number, Number(2.0))
    return _call("+", _call("floor", _call("+", half, Number(0.25))), _call("ceil", _call("+", half, Number(-0.25))))


def _operation(op: str, arguments: tuple[Formula, ...]) -> Formula:
    match op, arguments:
        case "+" | "*" | "/", _:
            return Call(op, arguments)
        case "-", (operand,):
            return negated(operand)
        case "**", _:
            return Call("^", arguments)
        case "sum" | "mean", (first, *others):
            total = Call("+", arguments) if others else first
            return total if op == "sum" else _call("/", total, Number(float(len(arguments))))
        case "modulo", (number, divisor):
            return _call("+", number, negated(_call("*", divisor, _call("floor", _call("/", number, divisor)))))
        case "round half up", (number, Number(0)):
            return _call("round", number)
        case "decimal" | "floor" | "ceiling", (number, Number(decimals)) if abs(decimals) < EXACT_DECIMALS:
            scale = Number(10.0 ** int(decimals))
            scaled = _call("*", number, scale)
            return _call("/", _half_to_even(scaled) if op == "decimal" else _call(SAME_FUNCTIONS[op], scaled), scale)
    if op not in SAME_FUNCTIONS:
        raise unsupported(f"the function {quoted(op)}")
    if len(arguments) not in FUNCTIONS[SAME_FUNCTIONS[op]]:
        raise unsupported(f"the function {quoted(op)} with {count(len(arguments), 'argument')}")
    return Call(SAME_FUNCTIONS[op], arguments)


def formula_of(expression: Expression, operand: Callable[[Expression], Formula], seconds_a_unit: float) -> Formula:
    """`operand` gives what stands for a name or an `if`. A duration becomes a number of units."""

    def translated(part: Expression) -> Formula:
        match part := without_padding(part):
            case Number() | Call():
                return part
            case Apply("seconds", (Number(seconds),)):
                return Number(seconds / seconds_a_unit)
            case Apply("*" | "/", (left, Apply("seconds") as unit)) if translated(unit) == _ONE:
                return translated(left)
            case Text() | Apply("list" | "tests" | "interval"):
                raise unsupported(f"arithmetic or a comparison of size with {feel_text(part)}, which is no number,")
            case Apply(op) if op in LOGICAL:
                raise unsupported(f"arithmetic with {quoted(feel_text(part))}, which is true or false,")
            case Apply(op, arguments) if op not in ("if", "null"):
                if op not in _NUMERIC:
                    raise unsupported(f"the function {quoted(op)}")
                return _operation(op, tuple(map(translated, arguments)))
        return operand(part)

    return translated(expression)
