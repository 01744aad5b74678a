"""The entries of an imported base other than its rules."""

import math
from collections.abc import Iterator

from induce.errors import InduceError
from induce.kb.document import RULE, Entry
from induce.kb.entries import Range
from induce.kb.entry_parser import parse_document
from induce.kb.formats.decisions.expressions import SUBJECT, TRUE, Apply, Expression, feel_text, value_of
from induce.kb.formats.decisions.logic import BOOLEANS, Logic, listed_values
from induce.kb.formats.decisions.model import Model, NotAsWritten, Variable
from induce.kb.formula import Number, names_in
from induce.kb.model import KnowledgeBase
from induce.values import Kind, parse_date
from induce.words import Matcher, quoted

_ANY_DATE = Range(parse_date("1000-01-01") or 0, kind=Kind.DATE)
"""A name in a formula is a number unless something shows that it is a date or a time."""
_ANY_TIME = Range(0, kind=Kind.TIME)


def carried_entries(model: Model) -> Iterator[Entry]:
    for text, line in model.entries:
        try:
            entries = parse_document(f"{text}\n.\n", model.source).entries
        except InduceError as fault:
            raise InduceError(f"in {quoted(text)}: {fault.cause}", model.source, line) from None
        if len(entries) != 1 or entries[0].keyword in (RULE, "Include"):
            raise InduceError(f"{quoted(text)} is not one entry such as a Prompt or an Advice", model.source, line)
        yield entries[0]._replace(first_line=line, last_line=line)


def _extent(allowed: Expression, whole: bool) -> Range | None:
    """The smallest range that holds all that a test allows. Both ends belong to a range, even if the test has `<`."""
    match allowed:
        case Apply("<" | "<=" | ">" | ">=" | "=" as op, (subject, Number(end, kind))) if subject == SUBJECT:
            step = whole and op in ("<", ">") and end.is_integer()
            return Range(-math.inf if "<" in op else end + step, math.inf if ">" in op else end - step, whole, kind)
        case Apply("and" | "or" as op, tests):
            extents = [it for test in tests if (it := _extent(test, whole))]
            if len(extents) == len(tests):
                lower, upper = (max, min) if op == "and" else (min, max)
                low, high = lower(it.low for it in extents), upper(it.high for it in extents)
                return extents[0]._replace(low=low, high=high) if low <= high and high - low >= 0 else None
    return None


def _domain(name: str, variable: Variable, model: Model, in_formula: bool) -> Iterator[tuple[str, object]]:
    if values := listed_values(variable.allowed):
        yield "Values", values
    elif (extent := _extent(variable.allowed, variable.whole)) and any(map(math.isfinite, extent[:2])):
        yield "Range", extent
    elif variable.allowed != TRUE and value_of(variable.allowed) is None:
        test = quoted(feel_text(variable.allowed))
        model.notices.append(NotAsWritten(f"{quoted(name)} may have any value here, as {test} is no list or range"))
    elif variable.whole:
        yield "Range", Range(whole=True)
    elif variable.type == "boolean" and not model.is_export:
        yield "Values", BOOLEANS
    elif variable.type in ("date", "time") and in_formula and not model.is_export:
        yield "Range", _ANY_DATE if variable.type == "date" else _ANY_TIME


def implied_entries(model: Model, kb: KnowledgeBase, logic: Logic) -> Iterator[Entry]:
    """What the model's lists, types, allowed values and labels say about the names that the rules use."""
    formulas = (it for rule in kb.rules for it in (rule.formula, *(test.formula for test in rule.conditions)))
    in_formulas = {*names_in(*formulas), *(test.attribute for test in kb.conditions() if test.formula)}
    for name in dict.fromkeys([*(it for rule in kb.rules for it in rule.names), *kb.rules_for]):
        variable = model.variables.get(name, Variable())
        if name not in kb.rules_for:
            found = list(_domain(name, variable, model, name in in_formulas))
            if variable.label and not Matcher([name]).find(variable.label):
                found.append(("Prompt", variable.label))
        else:
            found = [("Collect", None)] if logic.variables[name].type == "list" else []
            # A type says what a result should be, and must not make the rules lose one that they give.
            if model.is_export or (logic.concluded[name] and listed_values(variable.allowed)):
                found += _domain(name, variable, model, False)
        yield from (Entry(keyword, name, content, 0, 0) for keyword, content in found)
