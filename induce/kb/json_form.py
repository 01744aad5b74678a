"""Knowledge bases as JSON. docs/export.md describes the form."""

import json
from collections.abc import Iterator
from typing import Any, NamedTuple

from induce.errors import InduceError
from induce.kb.model import Condition, Evidence, KnowledgeBase, Op, Rule
from induce.values import Kind, parse_date, parse_number, spell
from induce.words import printable, quoted, suggestion

FORMAT, VERSION = "induce-kb", 1
_OPS = {op.value: op for op in Op}


def _condition_form(test: Condition) -> dict[str, object]:
    form: dict[str, object] = {"attribute": test.attribute, "op": test.op.value}
    if test.compares:
        form["bound"] = spell(test.bound, test.kind) if test.kind is Kind.DATE else test.bound
    elif test.values:
        form["values"] = test.values
    return form | ({"or_unknown": True} if test.or_unknown else {})


def _rule_form(rule: Rule) -> dict[str, object]:
    form = {
        "number": rule.number,
        "if": list(map(_condition_form, rule.conditions)),
        "then": {"attribute": rule.attribute, "value": rule.value},
    }
    return form | ({"evidence": rule.evidence._asdict()} if rule.evidence else {})


def kb_json(kb: KnowledgeBase) -> str:
    form = {
        "format": FORMAT,
        "version": VERSION,
        "rules": list(map(_rule_form, kb.rules)),
        "prompts": kb.prompts,
        "values": kb.values,
        "advice": [{"attribute": name, "value": value, "text": text} for (name, value), text in kb.advice.items()],
        "goals": kb.declared_goals,
    }
    return printable(json.dumps(form, ensure_ascii=False, indent=2)) + "\n"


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
        if not 0 <= number < 10**15:
            raise self.fault("must be 0 or more, in at most 15 digits")
        return number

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
    attribute, sign, values, bound, or_unknown = part.fields(
        "attribute", "op", values=None, bound=None, or_unknown=False
    )
    if (op := _OPS.get(sign.text())) is None:
        raise sign.fault(f"must be one of: {', '.join(_OPS)}")
    if op in (Op.UNKNOWN, Op.KNOWN):
        part.fields("attribute", "op")
        return Condition(attribute.text(), op)
    test = Condition(attribute.text(), op, or_unknown=or_unknown.of_type(bool, "true or false"))
    if op in (Op.IS, Op.IS_NOT):
        part.fields("attribute", "op", "values", or_unknown=False)
        return test._replace(values=values.texts())
    part.fields("attribute", "op", "bound", or_unknown=False)
    kind = Kind.DATE if isinstance(bound.content, str) else Kind.NUMBER
    number = parse_date(bound.content) if kind is Kind.DATE else parse_number(repr(bound.content))
    if number is None:
        raise bound.fault('must be a number such as 2.5 or a date such as "2024-03-31"')
    return test._replace(bound=number, kind=kind)


def _rule(position: int, part: _Part) -> Rule:
    conditions, conclusion, number, counts = part.fields("if", "then", number=position, evidence=None)
    attribute, value = conclusion.fields("attribute", "value")
    evidence = None if counts.content is None else Evidence(*(it.whole() for it in counts.fields("right", "decided")))
    if evidence and evidence.right > evidence.decided:
        raise counts.fault("has more cases right than decided")
    return Rule(number.whole(), tuple(map(_condition, conditions.items())), attribute.text(), value.text(), evidence)


def _knowledge_base(document: _Part) -> KnowledgeBase:
    if document.content.get("format") != FORMAT:
        raise InduceError(f'this JSON is not a knowledge base, which has "format": "{FORMAT}"')
    if document.content.get("version") != VERSION:
        raise InduceError(f'this induce reads only "version": {VERSION} of the JSON form')
    _, _, rules, prompts, values, advice, goals = document.fields(
        "format", "version", "rules", prompts={}, values={}, advice=[], goals=[]
    )
    if not rules.items():
        raise InduceError("there are no rules in this file")
    entries = ([it.text() for it in entry.fields("attribute", "value", "text")] for entry in advice.items())
    kb = KnowledgeBase(
        tuple(_rule(position, part) for position, part in enumerate(rules.items(), 1)),
        {name: text.text() for name, text in prompts.entries()},
        {name: listed.texts() for name, listed in values.entries()},
        {(name, value): text for name, value, text in entries},
        tuple(dict.fromkeys(goal.text() for goal in goals.items())),
    )
    for goal in kb.declared_goals:
        if goal not in kb.rules_for:
            raise InduceError(f"no rule concludes the goal {quoted(goal)}; {suggestion(goal, kb.rules_for)}")
    # Describing the attributes is what finds one that is used both as a number and as a word.
    _ = kb.attributes
    return kb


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
