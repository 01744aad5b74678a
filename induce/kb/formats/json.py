"""Knowledge bases as JSON. docs/export.md describes the form."""

import json
import math
from collections.abc import Iterator
from typing import Any, NamedTuple

from induce.errors import InduceError
from induce.kb.consistency import consistent
from induce.kb.formula import Formula
from induce.kb.formula_parser import parse_formula
from induce.kb.model import Amount, Conclusion, Condition, Evidence, Interval, KnowledgeBase, Op, Range, Risk, Rule
from induce.kb.tokens import constant
from induce.kb.writer import formula_text, written_rules
from induce.values import Kind, parse_number, parse_ordered, spell
from induce.words import printable, quoted, suggestion

FORMAT, VERSIONS = "induce-kb", (1, 2)
_OPS = {op.value: op for op in Op}
_MOST_CASES = 10**15
_KEYS_OF_VERSION_1 = {
    *("attribute", "op", "bound", "values", "or_unknown", "number", "if", "then", "value"),
    *("evidence", "right", "decided"),
}


def _without_blanks(**fields: object) -> dict[str, object]:
    return {key: it for key, it in fields.items() if it is not None and it is not False and it not in ("", (), [], {})}


def _bound_form(number: float, kind: Kind) -> object:
    return None if math.isinf(number) else number if kind is Kind.NUMBER else spell(number, kind)


def _condition_form(test: Condition) -> dict[str, object]:
    return {"attribute": test.attribute, "op": test.op.value} | _without_blanks(
        bound=_bound_form(test.bound, test.kind) if test.kind is not Kind.SYMBOL else None,
        unit=test.unit,
        formula=test.formula and formula_text(test.formula),
        values=test.values,
        or_unknown=test.or_unknown,
    )


def _result_form(rule: Rule) -> dict[str, object]:
    key = "value" if isinstance(rule.conclusion, str) else "add" if isinstance(rule.conclusion, Amount) else "formula"
    form: dict[str, object] = {"then": {"attribute": rule.attribute, key: rule.value}}
    if rule.evidence:
        right, decided, others = rule.evidence
        form["evidence"] = {"right": right, "decided": decided} | _without_blanks(others=dict(others))
    return form | _without_blanks(unmeasured=rule.unmeasured)


def _rule_form(first: Rule, *further: Rule) -> dict[str, object]:
    form = {"number": first.number, "if": list(map(_condition_form, first.conditions))} | _result_form(first)
    return form | _without_blanks(also=list(map(_result_form, further)), file=first.file)


def _range_form(it: Range) -> dict[str, object]:
    return _without_blanks(low=_bound_form(it.low, it.kind), high=_bound_form(it.high, it.kind), whole=it.whole)


def _keys(form: object) -> set[str]:
    if isinstance(form, dict):
        return set(form).union(*map(_keys, form.values()))
    return set().union(*map(_keys, form)) if isinstance(form, list) else set()


def kb_json(kb: KnowledgeBase) -> str:
    rules = [_rule_form(*group) for group in written_rules(kb.rules)]
    newer = _without_blanks(
        collect=kb.collected,
        ranges={name: _range_form(it) for name, it in kb.ranges.items()},
        clips={name: _range_form(it) for name, it in kb.clips.items()},
        costs=kb.costs,
        risks={
            name: {"value": it.value} | _without_blanks(formula=it.formula and formula_text(it.formula))
            for name, it in kb.risks.items()
        },
        intervals={
            name: dict(zip(it._fields, map(formula_text, it), strict=True)) for name, it in kb.intervals.items()
        },
        learned=kb.learned,
    )
    form = {
        "format": FORMAT,
        # A program that reads version 1 can go on reading whatever needs no more.
        "version": 2 if newer or _keys(rules) - _KEYS_OF_VERSION_1 else 1,
        "rules": rules,
        "prompts": kb.prompts,
        "values": kb.values,
        "advice": [{"attribute": name, "value": value, "text": text} for (name, value), text in kb.advice.items()],
        "goals": kb.declared_goals,
    }
    return printable(json.dumps(form | newer, ensure_ascii=False, indent=2)) + "\n"


class _Part(NamedTuple):
    """A piece of the document that knows where it is, for messages."""

    content: Any
    path: str = ""

    def fault(self, cause: str) -> InduceError:
        return InduceError(f"{self.path.lstrip('.') or 'the document'} {cause}")

    def of_type(self, wanted: type, called: str) -> Any:
        if type(self.content) is not wanted:
            raise self.fault(f"must be {called}")
        return self.content

    def text(self) -> str:
        text: str = self.of_type(str, "a string")
        try:
            text.encode()
        except UnicodeError:
            raise self.fault("has half of a surrogate pair") from None
        return text

    def whole(self) -> int:
        number: int = self.of_type(int, "a whole number")
        self.amount()
        return number

    def number(self) -> float:
        if parse_number(repr(self.content)) is None:
            raise self.fault("must be a number")
        number: float = self.content
        return number

    def amount(self) -> float:
        if not 0 <= self.number() < _MOST_CASES:
            raise self.fault("must be 0 or more, in at most 15 digits")
        return self.number()

    def flag(self) -> bool:
        return bool(self.of_type(bool, "true or false"))

    def bound(self) -> tuple[float, Kind]:
        text = self.content if isinstance(self.content, str) else repr(self.content)
        for kind in (Kind.DATE, Kind.TIME) if isinstance(self.content, str) else (Kind.NUMBER,):
            if (number := parse_ordered(text, kind)) is not None:
                return number, kind
        raise self.fault('must be a number such as 2.5 or a date such as "2024-03-31"')

    def formula(self) -> Formula:
        text = self.text()
        try:
            return parse_formula(text)
        except InduceError as fault:
            raise self.fault(f"is not a formula: {fault.cause}") from None

    def items(self) -> list["_Part"]:
        return [_Part(item, f"{self.path}[{at}]") for at, item in enumerate(self.of_type(list, "a list"))]

    def texts(self) -> tuple[str, ...]:
        if not self.items():
            raise self.fault("must list at least one value")
        return tuple(dict.fromkeys(item.text() for item in self.items()))

    def entries(self) -> Iterator[tuple[str, "_Part"]]:
        for key, item in self.of_type(dict, "an object").items():
            yield _Part(key, self.path).text(), _Part(item, f"{self.path}.{key[:60]}")

    def fields(self, *required: str, **defaults: object) -> list["_Part"]:
        """The named fields in order. Any other is refused, as a misspelled one would change the rules unnoticed."""
        given, names = dict(self.entries()), [*required, *defaults]
        for name in given:
            if name not in names:
                raise self.fault(f"cannot have {quoted(name)}; {suggestion(name, names)}")
        for name in required:
            if name not in given:
                raise self.fault(f"lacks {quoted(name)}")
        return [given[name] if name in given else _Part(defaults[name], f"{self.path}.{name}") for name in names]


def _condition(part: _Part) -> Condition:
    attribute, sign, values, bound, unit, formula, or_unknown = part.fields(
        "attribute", "op", values=None, bound=None, unit="", formula=None, or_unknown=False
    )
    if (op := _OPS.get(sign.text())) is None:
        raise sign.fault(f"must be one of: {', '.join(_OPS)}")
    if op in (Op.UNKNOWN, Op.KNOWN):
        part.fields("attribute", "op")
        return Condition(attribute.text(), op)
    test = Condition(attribute.text(), op, or_unknown=or_unknown.flag())
    if op in (Op.IS, Op.IS_NOT):
        part.fields("attribute", "op", "values", or_unknown=False)
        return test._replace(values=values.texts())
    if formula.content is not None:
        part.fields("attribute", "op", "formula", or_unknown=False)
        return test._replace(formula=formula.formula())
    part.fields("attribute", "op", "bound", or_unknown=False, unit="")
    number, kind = bound.bound()
    if unit.text() and constant(f"1 {unit.text()}") != (1, kind, unit.text()):
        raise unit.fault("must be one word, such as kg, beside a number")
    return test._replace(bound=number, kind=kind, unit=unit.text())


def _conclusion(part: _Part) -> tuple[str, Conclusion]:
    given = dict(part.entries())
    key = next((key for key in ("formula", "add") if key in given), "value")
    attribute, content = part.fields("attribute", key)
    if key == "value":
        return attribute.text(), content.text()
    return attribute.text(), Amount(content.formula()) if key == "add" else content.formula()


def _result(then: _Part, counts: _Part, unmeasured: _Part) -> Rule:
    evidence = None
    if counts.content is not None:
        right, decided, others = counts.fields("right", "decided", others={})
        evidence = Evidence(right.amount(), decided.amount(), tuple((key, it.number()) for key, it in others.entries()))
        if evidence.right > evidence.decided:
            raise counts.fault("has more cases right than decided")
    rule = Rule(0, (), *_conclusion(then), evidence, unmeasured=unmeasured.flag())
    if cause := rule.evidence_fault:
        raise counts.fault(f"is impossible: {cause}")
    return rule


def _rules(position: int, part: _Part) -> list[Rule]:
    conditions, *first, number, file, also = part.fields(
        "if", "then", evidence=None, unmeasured=False, number=position, file="", also=[]
    )
    results = [first, *(it.fields("then", evidence=None, unmeasured=False) for it in also.items())]
    tests = tuple(map(_condition, conditions.items()))
    return [
        _result(*result)._replace(number=number.whole(), conditions=tests, file=file.text(), continues=at > 0)
        for at, result in enumerate(results)
    ]


def _range(part: _Part) -> Range:
    low, high, whole = part.fields(low=None, high=None, whole=False)
    ends = {key: end.bound() for key, end in (("low", low), ("high", high)) if end.content is not None}
    kinds = {kind for _, kind in ends.values()} or {Kind.NUMBER}
    extent = Range(whole=whole.flag(), kind=min(kinds, key=str), **{key: it[0] for key, it in ends.items()})
    if len(kinds) > 1 or extent.low > extent.high or extent == Range():
        raise part.fault("must have a low end below its high end, and both of one kind")
    return extent


def _risk(part: _Part) -> Risk:
    value, formula = part.fields("value", formula=None)
    return Risk(value.text(), None if formula.content is None else formula.formula())


def _knowledge_base(document: _Part) -> KnowledgeBase:
    if document.content.get("format") != FORMAT:
        raise InduceError(f'this JSON is not a knowledge base, which has "format": "{FORMAT}"')
    if document.content.get("version") not in VERSIONS:
        raise InduceError('this induce reads only "version": 1 and 2 of the JSON form')
    tables: dict[str, object] = {key: {} for key in ("prompts", "values", "ranges", "clips", "costs", "risks")}
    _, _, rules, advice, goals, collect, prompts, values, ranges, clips, costs, risks, intervals, learned = (
        document.fields(
            "format", "version", "rules", advice=[], goals=[], collect=[], **tables, intervals={}, learned={}
        )
    )
    entries = ([it.text() for it in entry.fields("attribute", "value", "text")] for entry in advice.items())
    kb = KnowledgeBase(
        tuple(rule for position, part in enumerate(rules.items(), 1) for rule in _rules(position, part)),
        {name: text.text() for name, text in prompts.entries()},
        {name: listed.texts() for name, listed in values.entries()},
        {(name, value): text for name, value, text in entries},
        tuple(dict.fromkeys(goal.text() for goal in goals.items())),
        tuple(dict.fromkeys(name.text() for name in collect.items())),
        {name: _range(part) for name, part in ranges.entries()},
        {name: _range(part) for name, part in clips.entries()},
        {name: part.amount() for name, part in costs.entries()},
        {name: _risk(part) for name, part in risks.entries()},
        {name: Interval(*(end.formula() for end in part.fields("low", "high"))) for name, part in intervals.entries()},
        {name: text.text() for name, text in learned.entries()},
    )
    return consistent(kb)


def parse_json_kb(text: str, source: str) -> KnowledgeBase:
    """Read text that opens with a brace."""
    try:
        return _knowledge_base(_Part(json.loads(text)))
    except json.JSONDecodeError as fault:
        raise InduceError(f"this is not valid JSON: {fault.msg}", source, fault.lineno, fault.colno) from None
    except (RecursionError, ValueError):
        raise InduceError("this JSON is nested too deeply, or has too long a number", source) from None
    except InduceError as fault:
        raise InduceError(fault.cause, source) from None
