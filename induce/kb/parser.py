"""Reading `.kb` text."""

import json
from functools import cache
from typing import Any, NamedTuple

from lark import Lark, Token, Transformer, UnexpectedInput, v_args

from induce.errors import InduceError
from induce.files import unix_lines
from induce.kb.model import Condition, Evidence, KnowledgeBase, Op, Rule
from induce.kb.syntax_errors import explain
from induce.kb.writer import RUN_ON
from induce.parsing import load_parser
from induce.values import Kind, parse_date, parse_number
from induce.words import quoted, suggestion, tidy

MAX_BARE_VALUE = 2_000


class _Declaration(NamedTuple):
    keyword: str
    name: Token
    key: Any
    content: Any


def _fault(cause: str, token: Token) -> InduceError:
    return InduceError(cause, line=token.line, column=token.column)


def _text(token: Token) -> str:
    if token.type != "STRING":
        return tidy(token)
    try:
        text: str = json.loads(token, strict=False)
        text.encode()
    except ValueError:
        raise _fault(r"this quoted text has a bad escape; write a backslash as \\", token) from None
    return text


def _value(token: Token) -> str:
    if token.type != "STRING":
        if token == "?":
            raise _fault('? stands for unknown; write "is ?", "or ?", or "?" in quotes for a value', token)
        if RUN_ON.search(token[:MAX_BARE_VALUE]):
            raise _fault("write one condition a line, or put this value in quotes", token)
    return _text(token)


def _literal(token: Token) -> str:
    return token[:-1].strip("\n").rstrip()


@v_args(inline=True)
class _Builder(Transformer[Token, list[Rule | _Declaration]]):
    def start(self, *entries: Rule | _Declaration) -> list[Rule | _Declaration]:
        return list(entries)

    def label(self, digits: Token) -> int:
        return int(digits)

    def rule(self, label: int | None, keyword: Token, conditions: tuple[Condition, ...], conclusion: Rule) -> Rule:
        return conclusion._replace(number=-1 if label is None else label, conditions=conditions, line=keyword.line)

    def otherwise(self, label: int | None, keyword: Token, conclusion: Rule) -> Rule:
        return self.rule(label, keyword, (), conclusion)

    def conditions(self, *conditions: Condition) -> tuple[Condition, ...]:
        return conditions

    def conclusion(self, name: Token, value: Token, counts: Token | None) -> Rule:
        evidence = None
        if counts:
            right, _, decided = counts.strip("[]").split()
            evidence = Evidence(int(right), int(decided))
            if evidence.right > evidence.decided:
                raise _fault("a rule cannot get more cases right than it decided", counts)
        return Rule(-1, (), _text(name), _value(value), evidence)

    def is_value(self, name: Token, value: Token, or_unknown: Token | None) -> Condition:
        return self.is_one_of(name, (_value(value),), or_unknown)

    def is_not_value(self, name: Token, value: Token, or_unknown: Token | None) -> Condition:
        return self.is_none_of(name, (_value(value),), or_unknown)

    def is_one_of(self, name: Token, values: tuple[str, ...], or_unknown: Token | None) -> Condition:
        return Condition(_text(name), Op.IS, values, or_unknown=bool(or_unknown))

    def is_none_of(self, name: Token, values: tuple[str, ...], or_unknown: Token | None) -> Condition:
        return Condition(_text(name), Op.IS_NOT, values, or_unknown=bool(or_unknown))

    def is_unknown(self, name: Token) -> Condition:
        return Condition(_text(name), Op.UNKNOWN)

    def is_known(self, name: Token) -> Condition:
        return Condition(_text(name), Op.KNOWN)

    def compares(self, name: Token, sign: Token, value: Token, or_unknown: Token | None) -> Condition:
        text = _value(value)
        for kind, parse in (Kind.NUMBER, parse_number), (Kind.DATE, parse_date):
            if (bound := parse(text)) is not None:
                return Condition(_text(name), Op(sign.value), (), bound, kind, bool(or_unknown))
        raise _fault(f"{quoted(text)} is not a number such as 2.5 or a date such as 2024-03-31", value)

    def value_list(self, *values: Token) -> tuple[str, ...]:
        return tuple(dict.fromkeys(map(_value, values)))

    def prompt(self, name: Token, text: Token) -> _Declaration:
        return _Declaration("Prompt", name, _text(name), _literal(text))

    def advice(self, name: Token, value: Token, text: Token) -> _Declaration:
        return _Declaration("Advice", name, (_text(name), _value(value)), _literal(text))

    def values(self, name: Token, *lines: tuple[str, ...]) -> _Declaration:
        values = tuple(dict.fromkeys(value for line in lines for value in line))
        return _Declaration("Values", name, _text(name), values)

    def goal(self, name: Token) -> _Declaration:
        return _Declaration("Goal", name, _text(name), name)


@cache
def _parser() -> Lark:
    return load_parser("kb", _Builder())


def _assemble(entries: list[Rule | _Declaration]) -> KnowledgeBase:
    rules: list[Rule] = []
    declared: dict[str, dict[Any, Any]] = {"Prompt": {}, "Values": {}, "Advice": {}, "Goal": {}}
    labels = {entry.number for entry in entries if isinstance(entry, Rule)}
    number = 0
    for entry in entries:
        if isinstance(entry, Rule):
            if entry.number < 0:
                number = max(number, len(rules)) + 1
                while number in labels:
                    number += 1
                entry = entry._replace(number=number)
            rules.append(entry)
        elif entry.key in declared[entry.keyword]:
            raise _fault(f"this is a second {entry.keyword} for {quoted(_text(entry.name))}", entry.name)
        else:
            declared[entry.keyword][entry.key] = entry.content
    if not rules:
        raise InduceError("there are no rules in this file")
    kb = KnowledgeBase(
        tuple(rules), declared["Prompt"], declared["Values"], declared["Advice"], tuple(declared["Goal"])
    )
    for goal, token in declared["Goal"].items():
        if goal not in kb.rules_for:
            raise _fault(f"no rule concludes {quoted(goal)}; {suggestion(goal, kb.rules_for)}", token)
    # Describing the attributes is what finds one that is used both as a number and as a word.
    _ = kb.attributes
    return kb


def parse_kb(text: str, source: str = "the knowledge base") -> KnowledgeBase:
    text = unix_lines(text)
    try:
        try:
            entries: Any = _parser().parse(text)
        except UnexpectedInput as fault:
            raise explain(fault, text) from None
        return _assemble(entries)
    except InduceError as fault:
        excerpt = text.split("\n")[fault.line - 1] if fault.line else None
        raise InduceError(fault.cause, source, fault.line, fault.column, excerpt) from None
