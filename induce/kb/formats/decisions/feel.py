"""Reading FEEL."""

import re
from collections.abc import Iterable
from functools import cache
from typing import Any

from lark import Lark, Token, Transformer, UnexpectedInput, v_args

from induce.errors import InduceError
from induce.kb.formats.decisions.expressions import (
    COMPARISONS,
    LOGICAL,
    SUBJECT,
    TRUE,
    Apply,
    Expression,
    Text,
    apply,
    is_applied,
    joined,
    names_in,
)
from induce.kb.formula import Name, Number
from induce.parsing import load_parser
from induce.values import DAY, Kind, parse_number, parse_ordered
from induce.words import quoted

KEYWORDS = "if then else or and between in instance true false null for some every return satisfies function".split()  # noqa: SIM905
_PLAIN_NAME = re.compile(rf"(?![0-9]|.*\b(?:{'|'.join(KEYWORDS)})\b)[\w? ]+")
_STRING = r'"(?:[^"\\]|\\.)*+"'
_ESCAPE = re.compile(r"\\(?:u([0-9a-fA-F]{4})|U(0[0-9a-fA-F]{5})|([nrt\"'\\]))")
_DURATION = re.compile(r"(-?)P(?=.)(?:([0-9]{1,9})D)?(?:T(?:([0-9]{1,9})H)?(?:([0-9]{1,9})M)?(?:([0-9]{1,9})S)?)?")
_MOMENTS = {"date": Kind.DATE, "date and time": Kind.DATE, "time": Kind.TIME}
_BEYOND = {
    r"\bfor\b.*\breturn\b": "a for loop",
    r"\b(?:some|every)\b.*\bsatisfies\b": "a loop with some or every",
    r"\bfunction\s*\(": "a function definition",
    r"\binstance\s+of\b": "instance of",
    r"==|&&|\|\||[$#]\{": "a script (JUEL or JavaScript, which has ==, && and ${})",
    r"\{": "a context in braces",
    r"\w\s*:": "a named parameter",
    r"[\w)\]`]\s*\[[^.]*\]": "a filter on a list",
    r"\[\s*\]": "an empty list",
    r"\)\s*\.\s*[^\W0-9]": "a property of a result",
}
"""How to name what the grammar has stopped at."""


def unsupported(feature: str) -> InduceError:
    return InduceError(f"{feature} cannot be imported")


def _unescaped(token: str) -> str:
    def character(found: re.Match[str]) -> str:
        code = found[1] or found[2]
        return chr(int(code, 16)) if code else {"n": "\n", "r": "\r", "t": "\t"}.get(found[3], found[3])

    # A character beyond the first 65,536 may be written as two escapes.
    return _ESCAPE.sub(character, token[1:-1]).encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _moment(text: str, kind: Kind) -> Number:
    if (seconds := parse_ordered(text, kind)) is None:
        raise InduceError(f"{quoted(text)} is not a {kind.value} that can be imported")
    return Number(seconds, kind)


def _duration(text: str) -> Apply:
    if not (found := _DURATION.fullmatch(text)):
        raise unsupported(f"the duration {quoted(text)}, which is not in days, hours, minutes and seconds,")
    seconds = sum(int(it or 0) * size for it, size in zip(found.groups()[1:], (DAY, 3600, 60, 1), strict=True))
    return apply("seconds", Number(float(-seconds if found[1] else seconds)))


def tested(subject: Expression, test: Expression) -> Expression:
    """The claim that the subject passes a unary test."""
    if isinstance(test, Apply):
        if test.op in COMPARISONS and len(test.arguments) == 1:
            return apply(test.op, subject, *test.arguments)
        if test.op in ("interval", "tests", "list"):
            return joined("and" if test.op == "interval" else "or", (tested(subject, it) for it in test.arguments))
        if test.op == "not":
            return apply("not", tested(subject, Apply("tests", test.arguments)))
        if subject == SUBJECT and (SUBJECT.name in names_in(test) or (test.op in LOGICAL and test.arguments)):
            return test
    return apply("=", subject, test)


def _negative(operand: Expression) -> Expression:
    is_positive = isinstance(operand, Number) and operand.kind is Kind.NUMBER and operand.value > 0
    return Number(-operand.value) if is_positive and isinstance(operand, Number) else apply("-", operand)


@v_args(inline=True)
class _Builder(Transformer[Token, Expression]):
    def tests(self, *tests: Expression) -> Apply:
        return Apply("tests", tests)

    def unary_test(self, op: Token, bound: Expression) -> Expression:
        return apply(op.value, bound)

    def choice(self, *operands: Expression) -> Expression:
        return Apply("if", operands)

    def disjunction(self, *operands: Expression) -> Expression:
        return Apply("or", operands)

    def conjunction(self, *operands: Expression) -> Expression:
        return Apply("and", operands)

    def operation(self, left: Expression, op: Token, right: Expression) -> Expression:
        return apply(op.value, left, right)

    def between(self, subject: Expression, low: Expression, high: Expression) -> Expression:
        return apply("and", apply(">=", subject, low), apply("<=", subject, high))

    def membership(self, subject: Expression, test: Expression) -> Expression:
        return apply("list contains", test, subject) if isinstance(test, Name) else tested(subject, test)

    def membership_by_test(self, subject: Expression, op: Token, bound: Expression) -> Expression:
        return apply(op.value, subject, bound)

    def sum(self, first: Expression, *rest: Any) -> Expression:
        return apply("+", first, *map(self.sign, rest[::2], rest[1::2]))

    def sign(self, sign: Token, operand: Expression) -> Expression:
        return operand if sign == "+" else _negative(operand)

    def number(self, digits: Token) -> Expression:
        if (number := parse_number(digits)) is None:
            raise InduceError("this number is too large")
        return Number(number)

    def string(self, token: Token) -> Expression:
        return Text(_unescaped(token))

    def moment(self, token: Token) -> Expression:
        text = _unescaped(token)
        return _duration(text) if "P" in text[:2] else _moment(text, Kind.TIME if ":" in text[:3] else Kind.DATE)

    def constant(self, word: Token) -> Expression:
        return Apply(word.value)

    def name(self, *steps: Token) -> Name:
        return Name(".".join(" ".join(step.strip("`").split()) for step in steps))

    def call(self, function: Name, _: Token, listed: Apply | None, __: Token) -> Expression:
        match function.name, listed.arguments if listed else ():
            case "duration", (Text(text),):
                return _duration(text)
            case name, (Text(text),) if name in _MOMENTS:
                return _moment(text, _MOMENTS[name])
            case "min" | "max" | "sum" | "mean" as name, (Apply("list", items),):
                return Apply(name, items)
        return Apply(function.name, listed.arguments if listed else ())

    def group(self, _: Token, listed: Apply, __: Token) -> Expression:
        return listed if len(listed.arguments) > 1 else listed.arguments[0]

    def list(self, _: Token, listed: Apply, __: Token) -> Expression:
        return Apply("list", listed.arguments)

    def interval(self, opening: Token, low: Expression, high: Expression, closing: Token) -> Expression:
        ends = apply(">=" if opening == "[" else ">", low), apply("<=" if closing == "]" else "<", high)
        return Apply("interval", ends)


@cache
def _parser() -> Lark:
    return load_parser("feel", _Builder(), ("tests",))


class FeelReader:
    """Where a name ends in FEEL depends on which names have been declared."""

    def __init__(self, declared: Iterable[str] = ()) -> None:
        odd = {name for name in declared if name and "`" not in name and not _PLAIN_NAME.fullmatch(name)}
        odd = {name for name in odd if name not in KEYWORDS and parse_number(name) is None} | {"date and time"}
        spellings = (r"\s+".join(map(re.escape, name.split())) for name in sorted(odd, key=len, reverse=True))
        self._odd_name = re.compile(rf"{_STRING}|`[^`]*`|(?<![\w?])({'|'.join(spellings)})(?![\w?])")

    def _tests(self, text: str) -> Apply:
        text = self._odd_name.sub(lambda found: f"`{found[1]}`" if found[1] else found[0], text)
        try:
            tests: Any = _parser().parse(text)
        except UnexpectedInput:
            bare = re.sub(_STRING, '""', text)[:10_000]
            feature = next((name for sign, name in _BEYOND.items() if re.search(sign, bare, re.DOTALL)), None)
            shown = quoted(" ".join(text.replace("`", "").split()))
            raise unsupported(f"{feature}, in {shown},") if feature else InduceError(f"{shown} is not FEEL") from None
        return Apply("tests", tests.arguments)

    def expression(self, text: str) -> Expression:
        first, *others = self._tests(text).arguments
        if others or is_applied(first, "interval") or (is_applied(first, *COMPARISONS) and _is_unary(first)):
            raise InduceError(f"{quoted(text.strip())} is a test, where a value is needed")
        return first

    def test(self, text: str) -> Expression:
        """A cell of an input column, as a claim about `SUBJECT`."""
        return TRUE if text.strip() in ("", "-") else tested(SUBJECT, self._tests(text))


def _is_unary(expression: Expression) -> bool:
    return isinstance(expression, Apply) and len(expression.arguments) == 1
