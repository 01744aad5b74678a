"""Reading the text of a formula."""

import re
from functools import cache
from typing import Any

from lark import Lark, Token, Transformer, UnexpectedInput, v_args

from induce.errors import InduceError
from induce.kb.formula import FUNCTIONS, MAX_DEPTH, Call, Formula, Name, Number, depth, negated
from induce.kb.tokens import constant, fault_at, name_of
from induce.parsing import load_parser
from induce.values import parse_number
from induce.words import count, quoted, suggestion

_DATE_IN_ANOTHER_FORM = re.compile(r"(?<![\w.])(?:\d{1,2}([-/.])\d{1,2}\1(?:19|20)\d\d|(?:19|20)\d\d/\d\d?/\d\d?)\b")
_THOUSANDS = re.compile(r"[0-9],[0-9]")


@v_args(inline=True)
class _Builder(Transformer[Token, tuple[Formula, ...]]):
    def _parts(self, *formulas: Formula) -> tuple[Formula, ...]:
        return formulas

    formula = calculation = addition = two_ends = _parts

    def sum(self, first: Formula, *rest: Any) -> Formula:
        terms = (term if sign == "+" else negated(term) for sign, term in zip(rest[::2], rest[1::2], strict=True))
        return Call("+", (first, *terms))

    def operation(self, left: Formula, op: Token, right: Formula) -> Formula:
        return Call(op.value, (left, right))

    def sign(self, sign: Token, formula: Formula) -> Formula:
        return formula if sign == "+" else negated(formula)

    def number(self, digits: Token) -> Formula:
        if (number := parse_number(digits)) is None:
            raise fault_at(digits, "this number is too large")
        return Number(number)

    def moment(self, text: Token) -> Formula:
        if (found := constant(text)) is None:
            raise fault_at(text, f"there is no such date or time as {text}")
        return Number(found[0], found[1])

    def plain_name(self, token: Token) -> Formula:
        return Name(name_of(token))

    def function(self, name: Token, *arguments: Formula) -> Formula:
        if (allowed := FUNCTIONS.get(name.lower())) is None:
            raise fault_at(name, f"there is no function called {quoted(name)}; {suggestion(name, FUNCTIONS)}")
        if len(arguments) not in allowed:
            raise fault_at(name, f"{name} takes at most {count(allowed[-1], 'number')}")
        return Call(name.lower(), arguments)


@cache
def _parser() -> Lark:
    return load_parser("kb", _Builder(), ("formula", "calculation", "addition", "two_ends"))


def _cause(text: str, position: int, expected: set[str]) -> str:
    rest = text[position:]
    if _THOUSANDS.match(text, max(position - 1, 0)):
        return "write a number without thousands separators, and with a point for decimals"
    if rest.startswith('"'):
        return "this quote is never closed" if "STRING" in expected else "expected an operator before this name"
    if "_TO" in expected and not rest:
        return 'expected "to", as in "add 1 to severity" or "price - 9 to price + 12"'
    if "RPAR" in expected and not rest:
        return "a parenthesis is never closed"
    if "NUMBER" in expected:
        return "expected a number, a name or a parenthesis here"
    if "_EQUALS" in expected:
        return 'expected "=" after the name; put a name in quotes unless it is only letters, digits, _ and spaces'
    return (
        "a formula has only + - * / ^ and parentheses; put a name that holds anything else, or the word to, in quotes"
    )


def _read(text: str, start: str) -> tuple[Formula, ...]:
    if found := _DATE_IN_ANOTHER_FORM.search(text):
        raise InduceError(f"{quoted(found[0])} is not a date such as 2024-03-31", column=found.start() + 1)
    try:
        formulas: Any = _parser().parse(text.replace("\n", " "), start)
    except UnexpectedInput as fault:
        ended = getattr(getattr(fault, "token", None), "type", "") == "$END"
        position = len(text) if ended else fault.pos_in_stream or 0
        expected = set(fault.interactive_parser.accepts())  # type: ignore[no-untyped-call]
        raise InduceError(_cause(text, position, expected), column=position + 1) from None
    if max(map(depth, formulas)) > MAX_DEPTH:
        raise InduceError(f"this formula is nested over {MAX_DEPTH} deep; name its parts with Let", column=1)
    return tuple(formulas)


def formulas_of(token: Token, start: str = "formula") -> tuple[Formula, ...]:
    """The formulas and names in a token, in the order of the grammar's rule `start`."""
    try:
        return _read(str(token), start)
    except InduceError as fault:
        before = token[: (fault.column or 1) - 1]
        column = len(before) - before.rfind("\n") if "\n" in before else (token.column or 1) + len(before)
        raise InduceError(fault.cause, line=(token.line or 1) + before.count("\n"), column=column) from None


def parse_formula(text: str) -> Formula:
    return _read(text, "formula")[0]
