"""What the grammar accepts, though the writer hardly meant it."""

import re
from collections.abc import Iterator

from induce.errors import InduceError
from induce.kb.formula import Call, Formula, names_in
from induce.kb.formula_parser import parse_formula
from induce.kb.model import Condition, KnowledgeBase, Op, Rule, default_prompt
from induce.kb.writer import formula_name, formula_text, name_text, predicate_text
from induce.values import NUMBER, Kind
from induce.verify.findings import Finding, about
from induce.words import quoted

_LAST_CONCLUSION = re.compile(
    r"""\n [ \t]* (?: (?:then|otherwise) [ \t]+ )? add [ \t] [^\n]* [ \t] to [ \t] ([^\n[]+) (?: \[ [^\n]* )? \Z
    | \n [ \t]* (?:then|otherwise|let) [ \t] ([^\n]+?) (?: [ \t] is [ \t] | = ) [^\n]*
      (?: \n [ \t]* and [ \t] [^\n]* )* \Z
    """,
    re.IGNORECASE | re.VERBOSE,
)
_COMPARISON = re.compile(r"[<>]=? +[-+]?[0-9.]+")
_ARITHMETIC = re.compile(
    r"[\w)] [-+*/^] [\w(]|[\w)][*^][\w(]|[*/+] ?\(|\b(?:min|max|abs|round|floor|ceil|sqrt|exp|ln)\("
)
"""Column names such as km/h, native-country and `weight (kg)` have none of these."""
_END = rf"\s*((?:{NUMBER.pattern})(?<!\.))\s*"
_RANGE = re.compile(rf"([\[(\]]?){_END}\.\.\.?{_END}([\])\[]?)")
_BAND = re.compile(rf"(?i)([\[(]?)(?:between |from )?{_END}(?:[-,\u2013]|to|and){_END}([\])]?)")
_BETWEEN = re.compile(rf"(?i)()(?:between|from){_END}(?:to|and){_END}()")


def _swallowed_rules(kb: KnowledgeBase) -> Iterator[Finding]:
    texts = [(f"Prompt for {quoted(name)}", text) for name, text in kb.prompts.items()]
    texts += [(f"Advice for {quoted(name)} being {quoted(value)}", text) for (name, value), text in kb.advice.items()]
    for owner, text in texts:
        if (found := _LAST_CONCLUSION.search(text)) and (found[1] or found[2]).strip(' \t"') in kb.attributes:
            message = f'the text of the {owner} runs on into a rule; end the text with a line that has only "."'
            yield Finding("swallowed-rule", (), message)


def _as_formula(kb: KnowledgeBase, text: str) -> Formula | None:
    """The formula that a name or value spells, where it is spaced as one or is made of the base's own numbers."""
    if not any(sign in text for sign in "+-*/^("):
        return None
    try:
        formula = parse_formula(text)
    except InduceError:
        return None
    if not isinstance(formula, Call) or not (names := names_in(formula)):
        return None
    numbers = [name in kb.attributes and kb.attributes[name].kind is not Kind.SYMBOL for name in names]
    return formula if all(numbers) or _ARITHMETIC.search(text) else None


def _name_as_formula(kb: KnowledgeBase, test: Condition) -> str | None:
    name = test.attribute
    declared = any(name in entries for entries in (kb.prompts, kb.values, kb.ranges, kb.clips, kb.costs, kb.rules_for))
    if declared or not test.compares or not (formula := _as_formula(kb, name)):
        return None
    meant = f'"Let result = {formula_text(formula)}" as an entry of its own, and test "result {predicate_text(test)}"'
    return f"{quoted(name)} is taken as the name of one question; to calculate it, write {meant}"


def _value_as_formula(kb: KnowledgeBase, name: str, value: str, concluded: bool) -> str | None:
    if name in kb.values or (name, value) in kb.advice or not (formula := _as_formula(kb, value)):
        return None
    # Words are often joined by a dash or a stroke, as in "urgent - call back" and "wait / refer".
    known = any(it in kb.attributes and kb.attributes[it].kind is not Kind.SYMBOL for it in names_in(formula))
    if not known and not re.search(r"[*^]|[+/] *[0-9(]|[0-9)] *[+/]|\w\(", value):
        return None
    text = formula_text(formula)
    if concluded:
        return f'{quoted(value)} is text here; to calculate it, write "{formula_name(name)} = {text}"'
    meant = f'"{name_text(name)} >= {text}" and "{name_text(name)} <= {text}"'
    return f"{quoted(value)} is text here; to compare with it, write {meant}"


def _value_as_range(kb: KnowledgeBase, name: str, value: str) -> str | None:
    if name in kb.values or name in kb.rules_for:
        return None
    found = _RANGE.fullmatch(value) or _BETWEEN.fullmatch(value)
    # A band such as [30-50) is a common value in a table, unless it stands alone in brackets.
    if not found and len(kb.attributes[name].values) == 1 and value.startswith(("[", "(")):
        found = _BAND.fullmatch(value)
    if not found or float(found[2]) > float(found[3]):
        return None
    low, high = ">" if found[1] in ("(", "]") else ">=", "<" if found[4] in (")", "[") else "<="
    meant = f'"{name_text(name)} {low} {found[2]}" and, on the next line, "and {name_text(name)} {high} {found[3]}"'
    return f"{quoted(value)} is text here, which no number equals; for a range, write {meant}"


def _faults(kb: KnowledgeBase, rule: Rule) -> Iterator[str | None]:
    # An exact tree has no evidence to show that it was learned, but it has a stock Prompt for each of its columns.
    typed = [test for test in rule.conditions if kb.prompts.get(test.attribute) != default_prompt(test.attribute)]
    for test in () if rule.continues else typed:
        yield _name_as_formula(kb, test)
        for value in test.values:
            yield _value_as_range(kb, test.attribute, value) or _value_as_formula(kb, test.attribute, value, False)
    if isinstance(rule.conclusion, str) and (typed or not rule.conditions):
        yield _value_as_formula(kb, rule.attribute, rule.conclusion, True)


def _doubts(kb: KnowledgeBase, test: Condition) -> Iterator[str]:
    name = test.attribute
    if name.lower().startswith("not ") and not (name in kb.prompts or name in kb.values or name in kb.rules_for):
        opposite = {Op.IS: Op.IS_NOT, Op.LT: Op.GE, Op.LE: Op.GT, Op.UNKNOWN: Op.KNOWN}
        op = (opposite | {it: op for op, it in opposite.items()})[test.op]
        meant = f"{name_text(name[4:].strip())} {predicate_text(test._replace(op=op))}"
        yield f'{quoted(name)} is the name of an attribute here; to turn the test round, write "{meant}"'
    for value in () if name in kb.values else test.values:
        if _COMPARISON.fullmatch(value):
            yield f'{quoted(value)} is text here; to compare numbers, leave out "is"'
        elif " or " in value and name not in kb.prompts:
            yield f'{quoted(value)} is one value; for a choice, write "is one of a, b"'


def slips(kb: KnowledgeBase) -> Iterator[Finding]:
    yield from _swallowed_rules(kb)
    for rule in kb.rules:
        # The names and values of a learned rule are those of its table.
        if rule.unmeasured or not (rule.evidence or rule.attribute in kb.learned):
            yield from (about([rule], "taken-as-text", fault) for fault in _faults(kb, rule) if fault)
        for test in () if rule.continues else rule.conditions:
            yield from (about([rule], "note", doubt) for doubt in _doubts(kb, test))
