"""From a decision model to a knowledge base, and to its text with the model's descriptions as comments."""

from collections.abc import Iterator, Mapping, Sequence
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from lark import Token

from induce.errors import InduceError
from induce.kb.document import RULE, Document, Entry
from induce.kb.entries import Condition, Op, Origin, Rule
from induce.kb.formats.decisions.declarations import carried_entries, implied_entries
from induce.kb.formats.decisions.logic import Case, Logic
from induce.kb.formats.decisions.model import Decision, Model, NotAsWritten, Policy, Row, placed
from induce.kb.formats.decisions.policies import TableReading
from induce.kb.formula import Number
from induce.kb.model import KnowledgeBase
from induce.kb.parser import assemble
from induce.kb.tokens import evidence_of
from induce.kb.writer import declaration_texts, entries_text, rule_text
from induce.notices import Notice
from induce.values import spell
from induce.words import printable, quoted

Attributes = Mapping[str, Sequence[Case]]


class Translation(NamedTuple):
    kb: KnowledgeBase
    text: str
    notices: list[Notice]


class _Draft(NamedTuple):
    """One rule, as a Rule for each of its conclusions, before it has a number."""

    rules: list[Rule]
    row: Row | None


def _needed_first(decisions: Sequence[Decision]) -> list[int]:
    owners = {name: at for at, it in enumerate(decisions) for name in (it.name, *(out.name for out in it.outputs))}
    needs = {at: {owners[name] for name in it.names if name in owners} for at, it in enumerate(decisions)}
    try:
        return list(TopologicalSorter(needs).static_order())
    except CycleError:
        return list(needs)


def _concluding(name: str, cases: Sequence[Case], logic: Logic) -> list[Case]:
    """Without the cases that give null. No rule can do that, so a sub-goal keeps later rules from deciding then."""
    last = max((at for at, it in enumerate(cases) if it.conclusion is not None), default=-1)
    cases = cases[: last + 1]
    if any(isinstance(it.conclusion, str) for it in cases):
        cases = [
            it._replace(conclusion=spell(end.value, end.kind)) if isinstance(end := it.conclusion, Number) else it
            for it in cases
        ]
    first_null = next((at for at, it in enumerate(cases) if it.conclusion is None), None)
    if first_null is None:
        return list(cases)
    given = [Case(it.conditions, "false" if it.conclusion is None else "true") for it in cases]
    guard = Condition(logic.subgoal(f"{name} has a value", given), Op.IS, ("true",))
    later = (it._replace(conditions=(*it.conditions, guard)) for it in cases[first_null:] if it.conclusion is not None)
    return [*cases[:first_null], *later]


def _rule(name: str, case: Case, decision: Decision, source: str) -> Rule:
    assert case.conclusion is not None
    row = case.row
    exclusive = row and decision.policy in (Policy.UNIQUE, Policy.ANY)
    origin = Origin(decision.name, row.number if row else None, decision.policy.words if exclusive else "")
    rule = Rule(0, case.conditions, name, case.conclusion, line=row.line if row else decision.line, origin=origin)
    if row and row.evidence:
        with placed(source, row.line, decision.name, row.number):
            rule = rule._replace(evidence=evidence_of(Token("EVIDENCE", f"[{row.evidence.strip('[] ')}]")))
            if rule.evidence and isinstance(rule.conclusion, str) and rule.evidence.figure(rule.conclusion) is not None:
                # The result was edited to a class that the evidence counts as wrong.
                rule = rule._replace(evidence=None)
            if rule.evidence_fault:
                raise InduceError(rule.evidence_fault)
    return rule


def _drafts(attributes: Attributes, decision: Decision, source: str) -> list[_Draft]:
    """The results of a row share a rule, where the attributes have their rows in one order and with the same tests."""
    groups: dict[object, list[str]] = {}
    for name, cases in attributes.items():
        shape = tuple((it.row and it.row.number, it.conditions) for it in cases)
        groups.setdefault(shape if any(number is not None for number, _ in shape) else name, []).append(name)
    return [
        _Draft([_rule(name, it, decision, source) for name, it in zip(names, cases, strict=True)], cases[0].row)
        for names in groups.values()
        for cases in zip(*(attributes[name] for name in names), strict=True)
    ]


def _translated(decision: Decision, model: Model, logic: Logic) -> list[_Draft]:
    attributes = {}
    for name, cases in TableReading(decision, model, logic).attributes():
        if name in logic.concluded:
            raise InduceError(f"{quoted(name)} is decided for a second time")
        if not (concluding := _concluding(name, cases, logic)):
            model.notices.append(NotAsWritten(f"{quoted(name)} is always null, so it has no rules"))
            logic.note(name, ())
            continue
        attributes[name] = concluding
        logic.note(name, concluding, decision.policy.gives_a_list)
    subgoals = {}
    while logic.subgoals:
        name, cases = logic.subgoals.pop(0)
        subgoals[name] = _concluding(name, cases, logic)
    return _drafts(subgoals, decision, model.source) + _drafts(attributes, decision, model.source)


def _numbered(sections: Sequence[Sequence[_Draft]]) -> list[list[_Draft]]:
    """A rule has the number of its row where that is free, and a decision's other rules follow those of its rows."""

    def wanted(row: Row | None) -> int | None:
        return row and (row.number if row.rule_number is None else row.rule_number)

    queue = [(part, at, wanted(it.row)) for part, drafts in enumerate(sections) for at, it in enumerate(drafts)]
    numbers: dict[tuple[int, int], int] = {}
    taken: set[int] = set()
    highest = 0
    for part, at, number in sorted(queue, key=lambda it: (it[0], it[2] is None, it[2] or 0)):
        numbers[part, at] = number = highest + 1 if number is None or number in taken else number
        taken.add(number)
        highest = max(highest, number)
    return [
        [
            it._replace(rules=[r._replace(number=numbers[part, at], continues=n > 0) for n, r in enumerate(it.rules)])
            for at, it in enumerate(drafts)
        ]
        for part, drafts in enumerate(sections)
    ]


def _comment(*sentences: str) -> str:
    lines = [line.strip() for it in sentences for line in it.splitlines() if line.strip()]
    text = printable("\n   ".join(lines)).replace("*)", "* )")
    return f"(* {text} *)\n" if text else ""


def _section_text(decision: Decision, drafts: Sequence[_Draft], kb: KnowledgeBase) -> Iterator[str]:
    is_table = any(row.number is not None for row in decision.rows)
    if heading := _comment(f"{decision.name} (hit policy: {decision.policy.words})" * is_table, decision.comment):
        yield heading
    for rules, row in drafts:
        moved = row and row.rule_number is None and row.number not in (None, rules[0].number)
        place = f"Row {row.number}. " if row and moved else ""
        text = rule_text(*rules, alone=len(kb.rules_for[rules[0].attribute]) == 1)
        yield _comment(place + row.comment if row else "") + entries_text([text])


def translate(model: Model) -> Translation:
    logic = Logic(model)
    sections: list[list[_Draft]] = [[] for _ in model.decisions]
    for at in _needed_first(model.decisions):
        with placed(model.source, model.decisions[at].line, model.decisions[at].name):
            sections[at] = _translated(model.decisions[at], model, logic)
    sections = _numbered(sections)
    rules = tuple(rule for drafts in sections for it in drafts for rule in it.rules)
    if not rules:
        raise InduceError("there is no decision here that gives a result", model.source)
    bare = KnowledgeBase(rules)
    if empty := [name for name in logic.concluded if name in bare.needed and name not in bare.rules_for]:
        raise InduceError(f"{quoted(empty[0])} is needed by another decision, but is always null", model.source)
    entries = [Entry(RULE, None, rules, 0, 0), *carried_entries(model), *implied_entries(model, bare, logic)]
    kb, _ = assemble(Document("", tuple(entries)), model.source)
    pieces = [_comment(*model.comments)]
    for decision, drafts in zip(model.decisions, sections, strict=True):
        pieces += _section_text(decision, drafts, kb)
    pieces.append(entries_text(declaration_texts(kb).values()))
    return Translation(kb, "\n".join(filter(None, pieces)), model.notices)
