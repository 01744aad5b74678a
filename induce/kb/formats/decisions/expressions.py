"""The expressions of a decision model as trees, and their text in FEEL."""

import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from decimal import Decimal

from induce.kb.formula import Call, Formula, Name, Number
from induce.values import DAY, Kind, spell
from induce.words import printable


@dataclass(frozen=True)
class Text:
    text: str


@dataclass(frozen=True)
class Apply:
    """An operator, a function or a keyword, as FEEL spells it. Sums and signs are held as in a `Call`."""

    op: str
    arguments: tuple["Expression", ...] = ()


Expression = Formula | Text | Apply
"""A `Call` in it is arithmetic in the language of `.kb` files, which needs no translating."""

TRUE, FALSE, NULL = Apply("true"), Apply("false"), Apply("null")
SUBJECT = Name("?")
"""In a cell, the input of its column."""

COMPARISONS = ("=", "!=", "<", "<=", ">", ">=")
LOGICAL = (*COMPARISONS, "and", "or", "not", "list contains", "true", "false")
EXACT_DECIMALS = 20
"""FEEL calculates to 34 digits. Rounding to this many decimals only makes `1 / 3 * 3` come to 1."""

_BINDING = {"if": 0, "or": 1, "and": 2, **dict.fromkeys((*COMPARISONS, "in"), 3), "+": 4, "*": 5, "/": 5, "**": 6}
_SIGNED, _ATOM = 7, 8


def apply(op: str, *arguments: Expression) -> Apply:
    return Apply(op, arguments)


def joined(op: str, operands: Iterable[Expression]) -> Expression:
    """All of them for "and", or any for "or"."""
    found = tuple(operands)
    return Apply(op, found) if len(found) > 1 else found[0] if found else TRUE if op == "and" else FALSE


def is_applied(expression: Expression, *ops: str) -> bool:
    return isinstance(expression, Apply) and expression.op in ops


def parts(expression: Expression) -> Iterator[Expression]:
    stack = [expression]
    while stack:
        yield (part := stack.pop())
        if isinstance(part, Apply | Call):
            stack += reversed(part.arguments)


def names_in(*expressions: Expression) -> list[str]:
    return list(dict.fromkeys(part.name for it in expressions for part in parts(it) if isinstance(part, Name)))


def renamed(expression: Expression, meaning: Callable[[Name], Expression]) -> Expression:
    if isinstance(expression, Apply):
        return Apply(expression.op, tuple(renamed(it, meaning) for it in expression.arguments))
    return meaning(expression) if isinstance(expression, Name) else expression


def value_of(expression: Expression) -> str | None:
    """A constant as the value of an attribute; None for null, and for anything that has to be worked out."""
    if isinstance(expression, Text):
        return expression.text
    if isinstance(expression, Number):
        return spell(expression.value, expression.kind)
    return expression.op if isinstance(expression, Apply) and expression in (TRUE, FALSE) else None


def _number_text(number: Number) -> str:
    if number.kind is Kind.NUMBER:
        return f"{Decimal(spell(number.value)):f}"
    text = spell(number.value, number.kind)
    if number.kind is Kind.TIME:
        hours, minutes, *seconds = text.split(":")
        return f'time("{hours:0>2}:{minutes}:{"".join(seconds) or "00"}")'
    return f'date and time("{text.replace(" ", "T")}")' if number.value % DAY else f'date("{text}")'


def _binding(expression: Expression) -> int:
    if isinstance(expression, Apply | Call):
        return _SIGNED if expression.op == "-" else _BINDING.get(expression.op, _ATOM)
    return _SIGNED if isinstance(expression, Number) and expression.value < 0 else _ATOM


def feel_text(expression: Expression) -> str:
    def part(inner: Expression, least: int) -> str:
        return feel_text(inner) if _binding(inner) >= least else f"({feel_text(inner)})"

    def further_term(term: Expression) -> str:
        if isinstance(term, Apply | Call) and term.op == "-":
            return f" - {part(term.arguments[0], _BINDING['*'])}"
        text = part(term, _BINDING["*"])
        return f" - {text[1:]}" if isinstance(term, Number) and text[0] == "-" else f" + {text}"

    if isinstance(expression, Text):
        return printable(json.dumps(expression.text, ensure_ascii=False))
    if not isinstance(expression, Apply | Call):
        return expression.name if isinstance(expression, Name) else _number_text(expression)
    op, arguments = expression.op, expression.arguments
    if expression in (TRUE, FALSE, NULL):
        return op
    if op == "if":
        return "if {} then {} else {}".format(*(part(it, 1) for it in arguments))
    if op == "+":
        return part(arguments[0], _BINDING["*"]) + "".join(map(further_term, arguments[1:]))
    if op == "-":
        return "-" + part(arguments[0], _ATOM)
    if op == "**":
        return " ** ".join(part(it, _ATOM) for it in arguments)
    if op == "in":
        return f"{part(arguments[0], _BINDING['+'])} in ({', '.join(map(feel_text, arguments[1:]))})"
    if op in _BINDING:
        first = part(arguments[0], _BINDING[op] + (op in COMPARISONS))
        return f" {op} ".join([first, *(part(it, _BINDING[op] + 1) for it in arguments[1:])])
    listed = ", ".join(map(feel_text, arguments))
    return f"[{listed}]" if op == "list" else f"{op}({listed})"
