"""Reading `.kb` text into a Document."""

from functools import cache
from typing import Any

from lark import Lark, Token, Transformer, UnexpectedInput, v_args

from induce.errors import InduceError
from induce.files import unix_lines
from induce.kb.document import RULE, Document, Entry, Span
from induce.kb.entries import Amount, Conclusion, Condition, Interval, Op, Risk, Rule
from induce.kb.formula import Number
from induce.kb.formula_parser import formulas_of
from induce.kb.syntax_errors import explain
from induce.kb.tokens import (
    constant,
    cost_of,
    evidence_of,
    fault_at,
    literal_of,
    name_of,
    range_of,
    refuse_run_on,
    value_of,
)
from induce.parsing import load_parser
from induce.words import quoted

_UNNUMBERED = -1
Concluded = tuple[Rule, Span]


def _entry(keyword: Token, key: object, content: object, last: Token) -> Entry:
    return Entry(keyword.type.title(), key, content, keyword.line or 1, last.end_line or 1)


def _conclusion(name: str, conclusion: Conclusion, last: Token, counts: Token | None) -> Concluded:
    rule = Rule(_UNNUMBERED, (), name, conclusion, evidence_of(counts))
    if counts and (cause := rule.evidence_fault):
        raise fault_at(counts, cause)
    start, end = (counts.column, counts.end_column) if counts else (last.end_column, last.end_column)
    return rule, Span((counts or last).end_line or 1, start or 1, end or 1)


@v_args(inline=True)
class _Builder(Transformer[Token, list[Entry]]):
    def _all(self, *items: Any) -> tuple[Any, ...]:
        return items

    start = conditions = conclusions = _all

    def label(self, digits: Token) -> Token:
        return digits

    def rule(
        self,
        label: Token | None,
        keyword: Token,
        tests: tuple[Condition, ...],
        results: tuple[Concluded, ...],
        end: Token,
    ) -> Entry:
        number = _UNNUMBERED if label is None else int(label)
        rules = tuple(
            rule._replace(number=number, conditions=tests, line=keyword.line, continues=position > 0)
            for position, (rule, _) in enumerate(results)
        )
        return Entry(RULE, None, rules, (label or keyword).line or 1, end.line or 1, tuple(span for _, span in results))

    def otherwise(self, label: Token | None, keyword: Token, results: tuple[Concluded, ...], end: Token) -> Entry:
        return self.rule(label, keyword, (), results, end)

    def let(self, label: Token | None, keyword: Token, text: Token, counts: Token | None, end: Token) -> Entry:
        return self.rule(label, keyword, (), (self.concludes_number(text, counts),), end)

    def add(self, label: Token | None, text: Token, counts: Token | None, end: Token) -> Entry:
        return self.rule(label, text, (), (self.concludes_amount(text, counts),), end)

    def concludes_value(self, name: Token, value: Token, counts: Token | None) -> Concluded:
        return _conclusion(name_of(name), value_of(value), value, counts)

    def concludes_number(self, text: Token, counts: Token | None) -> Concluded:
        target: Any
        target, formula = formulas_of(text, "calculation")
        return _conclusion(target.name, formula, text, counts)

    def concludes_amount(self, text: Token, counts: Token | None) -> Concluded:
        target: Any
        formula, target = formulas_of(text, "addition")
        return _conclusion(target.name, Amount(formula), text, counts)

    def is_value(self, name: Token, value: Token, or_unknown: Token | None) -> Condition:
        return self.is_one_of(name, (value_of(value),), or_unknown)

    def is_not_value(self, name: Token, value: Token, or_unknown: Token | None) -> Condition:
        return self.is_none_of(name, (value_of(value),), or_unknown)

    def is_one_of(self, name: Token, values: tuple[str, ...], or_unknown: Token | None) -> Condition:
        return Condition(name_of(name), Op.IS, values, or_unknown=bool(or_unknown))

    def is_none_of(self, name: Token, values: tuple[str, ...], or_unknown: Token | None) -> Condition:
        return Condition(name_of(name), Op.IS_NOT, values, or_unknown=bool(or_unknown))

    def is_unknown(self, name: Token) -> Condition:
        return Condition(name_of(name), Op.UNKNOWN)

    def is_known(self, name: Token) -> Condition:
        return Condition(name_of(name), Op.KNOWN)

    def compares(self, name: Token, sign: Token, text: Token, or_unknown: Token | None) -> Condition:
        attribute, op = name_of(name), Op(sign.value)
        if found := constant(text.value):
            return Condition(attribute, op, (), found[0], found[1], bool(or_unknown), found[2])
        refuse_run_on(text)
        (formula,) = formulas_of(text)
        if isinstance(formula, Number):
            return Condition(attribute, op, (), formula.value, formula.kind, bool(or_unknown))
        return Condition(attribute, op, or_unknown=bool(or_unknown), formula=formula)

    def value_list(self, *values: Token) -> tuple[str, ...]:
        return tuple(dict.fromkeys(map(value_of, values)))

    def prompt(self, keyword: Token, name: Token, text: Token) -> Entry:
        return _entry(keyword, name_of(name), literal_of(text), text)

    learned = prompt

    def advice(self, keyword: Token, name: Token, value: Token, text: Token) -> Entry:
        return _entry(keyword, (name_of(name), value_of(value)), literal_of(text), text)

    def values(self, keyword: Token, name: Token, *rest: Any) -> Entry:
        *lines, end = rest
        return _entry(keyword, name_of(name), tuple(dict.fromkeys(value for line in lines for value in line)), end)

    def goal(self, keyword: Token, name: Token, end: Token) -> Entry:
        return _entry(keyword, name_of(name), None, end)

    collect = include = goal

    def range(self, keyword: Token, name: Token, text: Token, end: Token) -> Entry:
        return _entry(keyword, name_of(name), range_of(text), end)

    clip = range

    def cost(self, keyword: Token, name: Token, text: Token, end: Token) -> Entry:
        return _entry(keyword, name_of(name), cost_of(text), end)

    def interval(self, keyword: Token, name: Token, text: Token, end: Token) -> Entry:
        return _entry(keyword, name_of(name), Interval(*formulas_of(text, "two_ends")), end)

    def risk(self, keyword: Token, name: Token, value: Token, text: Token | None, end: Token) -> Entry:
        return _entry(keyword, name_of(name), Risk(name_of(value), formulas_of(text)[0] if text else None), end)


@cache
def _parser() -> Lark:
    return load_parser("kb", _Builder())


def _numbered(entries: tuple[Entry, ...]) -> tuple[Entry, ...]:
    """A rule without a label takes the next number that no other has."""
    labels = {entry.content[0].number for entry in entries if entry.keyword == RULE}
    result, number, rules_seen = list(entries), 0, 0
    for position, entry in enumerate(entries):
        if entry.keyword != RULE:
            continue
        if entry.content[0].number == _UNNUMBERED:
            number = max(number, rules_seen) + 1
            while number in labels:
                number += 1
            result[position] = entry._replace(content=tuple(rule._replace(number=number) for rule in entry.content))
        rules_seen += 1
    return tuple(result)


def _refuse_repeats(entries: tuple[Entry, ...]) -> None:
    seen = set()
    for keyword, key, _, line, *_ in entries:
        if keyword != RULE and (keyword, key) in seen:
            name = key[0] if keyword == "Advice" else key
            raise InduceError(f"this is a second {keyword} for {quoted(name)}", line=line)
        seen.add((keyword, key))


def parse_document(text: str, source: str) -> Document:
    plain = unix_lines(text)
    try:
        try:
            entries: Any = _parser().parse(plain)
        except UnexpectedInput as fault:
            raise explain(fault, plain) from None
        _refuse_repeats(entries)
    except InduceError as fault:
        excerpt = plain.split("\n")[fault.line - 1] if fault.line else None
        raise InduceError(fault.cause, source, fault.line, fault.column, excerpt) from None
    return Document(text, _numbered(entries))
