"""What must hold among the entries of a knowledge base, whatever form it was read from."""

from collections.abc import Mapping
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise

from induce.errors import InduceError
from induce.kb.attributes import fault_in
from induce.kb.entries import Amount, Rule
from induce.kb.formula import names_in
from induce.kb.model import KnowledgeBase
from induce.kb.record import with_edits_marked
from induce.same_value import same_value
from induce.values import Kind, parse_number
from induce.words import listing, quoted, suggestion

Places = Mapping[tuple[str, object], tuple[str, int]]
"""The included file and the line of each declaration, by its keyword and what it is about."""


def _declaration_faults(kb: KnowledgeBase) -> list[tuple[str, str, str]]:
    about_conclusions = {
        "Goal": kb.declared_goals,
        "Collect": kb.collected,
        "Risk": kb.risks,
        "Interval": kb.intervals,
    }
    if unknown := [(key, it) for key, names in about_conclusions.items() for it in names if it not in kb.rules_for]:
        return [(key, it, f"no rule concludes {quoted(it)}; {suggestion(it, kb.rules_for)}") for key, it in unknown]
    faults = []
    for name in kb.collected:
        if kb.attributes[name].calculated or any(test.compares for test in kb.attributes[name].tests):
            faults.append(("Collect", name, f"{quoted(name)} is a list of values, so it cannot be used as a number"))
    for name, risk in kb.risks.items():
        attribute = kb.attributes[name]
        counted = {value for rule in kb.rules_for[name] for value, _ in rule.votes.others}
        if attribute.calculated or name in kb.collected:
            faults.append(("Risk", name, f"a Risk is for one of several classes, and {quoted(name)} has none"))
        elif risk.value not in (*attribute.values, *counted) and len(attribute.values) > 1:
            cause = f"{quoted(name)} is never {quoted(risk.value)}; {suggestion(risk.value, attribute.values)}"
            faults.append(("Risk", name, cause))
    for name in kb.intervals:
        if not kb.attributes[name].calculated or kb.attributes[name].kind is not Kind.NUMBER:
            faults.append(("Interval", name, f"an Interval is for a calculated number, and {quoted(name)} is not one"))
    return faults


def _check_rule(kb: KnowledgeBase, rule: Rule) -> None:
    if isinstance(rule.conclusion, Amount) != kb.is_summed(rule.attribute):
        raise fault_in(rule, f"{quoted(rule.attribute)} is both concluded and added to; it can only be one of those")
    for name in names_in(*rule.formulas) if kb.collected else ():
        if name in kb.collected:
            raise fault_in(rule, f"{quoted(name)} is a list of values, so it cannot be used in arithmetic")
    for test in rule.conditions:
        if test.unit and test.unit in kb.attributes and kb.attributes[test.unit].kind is not Kind.SYMBOL:
            raise fault_in(rule, f"write * between the number and {quoted(test.unit)} to multiply them")


def _check_for_circles(kb: KnowledgeBase) -> None:
    """Plain rules may go round in a circle, and leave it unknown. A formula that needs itself is a mistake."""
    by_formula = {
        name: names_in(*(it for rule in rules for it in rule.formulas)) for name, rules in kb.rules_for.items()
    }
    try:
        TopologicalSorter(by_formula).prepare()
    except CycleError as fault:
        circle = fault.args[1][::-1]
        rule = next(rule for rule in kb.rules_for[circle[0]] if circle[1] in rule.names)
        steps = listing([f"{quoted(one)} needs {quoted(other)}" for one, other in pairwise(circle)])
        raise fault_in(rule, f"these formulas go round in a circle: {steps}") from None


def _with_listed_spellings(kb: KnowledgeBase) -> KnowledgeBase:
    """Under `Values` of 5 and 10, a rule that says 5.0 means 5."""
    lists = {name: it for name, it in kb.values.items() if any(parse_number(value) is not None for value in it)}

    def spelled(name: str, value: str) -> str:
        is_unlisted_number = name in lists and value not in lists[name] and parse_number(value) is not None
        return (same_value(value, lists[name]) if is_unlisted_number else None) or value

    def respelled(rule: Rule) -> Rule:
        tests = tuple(
            test._replace(values=tuple(spelled(test.attribute, it) for it in test.values)) for test in rule.conditions
        )
        conclusion = spelled(rule.attribute, rule.conclusion) if isinstance(rule.conclusion, str) else rule.conclusion
        return rule._replace(conditions=tests, conclusion=conclusion)

    advice = {(name, spelled(name, value)): text for (name, value), text in kb.advice.items()}
    return replace(kb, rules=tuple(map(respelled, kb.rules)), advice=advice) if lists else kb


def consistent(kb: KnowledgeBase, places: Places | None = None) -> KnowledgeBase:
    """The base with its hand edits marked, or an error that names the first thing in it to contradict another."""
    if not kb.rules:
        raise InduceError("there are no rules in this file")
    kb = with_edits_marked(_with_listed_spellings(kb))
    for keyword, name, cause in _declaration_faults(kb):
        file, line = (places or {}).get((keyword, name), ("", None))
        raise InduceError(cause, file or None, line)
    _check_for_circles(kb)
    # Describing the attributes is what finds one that is used both as a number and as a word.
    _ = kb.attributes
    for rule in kb.rules:
        _check_rule(kb, rule)
    return kb
