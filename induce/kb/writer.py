"""Writing a knowledge base as `.kb` text."""

import json
import math
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache

from induce.kb.formula import Call, Formula, Name, Number
from induce.kb.model import Amount, Condition, Evidence, KnowledgeBase, Op, Range, Risk, Rule
from induce.values import spell
from induce.words import UNPRINTABLE, printable, tidy

RUN_ON = re.compile(r"\s(?:and|or|then)\s.*?(?:\sis\s|\s[<>=]+\s)", re.IGNORECASE)
"""A bare value that looks like a second condition typed on the same line."""

_LONGEST_BARE = 2_000
_NEVER_BARE = rf'^$|^"|\(\*|[{UNPRINTABLE}]'
_NAME_NEEDS_QUOTES = re.compile(rf"{_NEVER_BARE}|[<>]|(?:^|\s)is(?:\s|$)", re.IGNORECASE)
_VALUE_NEEDS_QUOTES = re.compile(
    rf"{_NEVER_BARE}|,|^[?.]$|^not(?:\s|$)|^n?one\s+of(?:\s|$)|(?:^|\s)or\s+\?$|\[ *\d[\d.]* +of +\d[\d.]* *\]$",
    re.IGNORECASE,
)
_BARE_IN_FORMULA = re.compile(r"(?!\d|.*\b(?:to|is|or|and|then|add)\b)\w+(?: \w+)*", re.IGNORECASE)
_LONE_DOT = re.compile(r"^(\s*)\.(\s*)$", re.MULTILINE)
_BINDING = {"+": 1, "*": 2, "/": 2, "-": 3, "^": 4}
_ATOM = 5


def string_text(text: str) -> str:
    return printable(json.dumps(text, ensure_ascii=False))


def _bare_unless(text: str, *patterns: re.Pattern[str]) -> str:
    """Bare text is tidied when it is read, so text that tidying would change needs quotes too."""
    bare = len(text) <= _LONGEST_BARE and text == tidy(text) and not any(it.search(text) for it in patterns)
    return text if bare else string_text(text)


@lru_cache(maxsize=4096)
def name_text(name: str) -> str:
    return _bare_unless(name, _NAME_NEEDS_QUOTES)


@lru_cache(maxsize=4096)
def value_text(value: str) -> str:
    return _bare_unless(value, _VALUE_NEEDS_QUOTES, RUN_ON)


def formula_name(name: str) -> str:
    return name if _BARE_IN_FORMULA.fullmatch(name) and name == tidy(name) else string_text(name)


def _binding(formula: Formula) -> int:
    """How tightly it holds together; one that holds less tightly than its place asks needs parentheses."""
    if isinstance(formula, Call):
        return _BINDING.get(formula.op, _ATOM)
    return _BINDING["-"] if isinstance(formula, Number) and formula.value < 0 else _ATOM


def formula_text(formula: Formula, shown: Callable[[str], str] = formula_name) -> str:
    """`shown` gives the text that stands for a name."""

    def part(inner: Formula, least: int) -> str:
        text = formula_text(inner, shown)
        return text if _binding(inner) >= least else f"({text})"

    def further_term(term: Formula) -> str:
        if isinstance(term, Call) and term.op == "-":
            return f" - {part(term.arguments[0], _BINDING['*'])}"
        text = part(term, _BINDING["*"])
        return f" - {text[1:]}" if isinstance(term, Number) and text[0] == "-" else f" + {text}"

    if not isinstance(formula, Call):
        return shown(formula.name) if isinstance(formula, Name) else spell(formula.value, formula.kind)
    op, (first, *rest) = formula.op, formula.arguments
    if op == "+":
        return part(first, _BINDING["*"]) + "".join(map(further_term, rest))
    if op == "-":
        return "-" + part(first, _BINDING["^"])
    if op == "^":
        return f"{part(first, _ATOM)} ^ {part(rest[0], _BINDING['-'])}"
    if op in _BINDING:
        return f"{part(first, _BINDING[op])} {op} {part(rest[0], _BINDING['-'])}"
    return f"{op}({', '.join(formula_text(argument, shown) for argument in formula.arguments)})"


def bound_text(condition: Condition) -> str:
    """The right side of a comparison."""
    if condition.formula is None:
        gap = " " * (condition.unit not in ("", "%"))
        return spell(condition.bound, condition.kind) + gap + condition.unit
    text = formula_text(condition.formula)
    # Alone, a name such as "5" would be read as the number.
    return f"({text})" if re.fullmatch(r'"[-+.\s]*[0-9].*"', text) else text


def predicate_text(condition: Condition) -> str:
    """A condition without its attribute: `is one of a, b`."""
    if condition.compares:
        text = f"{condition.op.value} {bound_text(condition)}"
    elif len(condition.values) > 1:
        words = "is one of" if condition.op is Op.IS else "is none of"
        text = f"{words} {', '.join(map(value_text, condition.values))}"
    else:
        text = " ".join([condition.op.value, *map(value_text, condition.values)])
    return text + " or ?" * condition.or_unknown


def condition_text(condition: Condition) -> str:
    return f"{name_text(condition.attribute)} {predicate_text(condition)}"


def conclusion_text(attribute: str, value: str) -> str:
    return f"{name_text(attribute)} is {value_text(value)}"


def _count_text(number: float) -> str:
    return f"{number:.9f}".rstrip("0").removesuffix(".")


def evidence_text(evidence: Evidence) -> str:
    def class_text(value: str) -> str:
        return string_text(value) if "]" in value or "[" in value else value_text(value)

    others = "".join(f", {class_text(name)} {spell(float(number))}" for name, number in evidence.others)
    return f"[{_count_text(evidence.right)} of {_count_text(evidence.decided)}{others}]"


def result_text(rule: Rule) -> str:
    """What follows `then`, without the evidence."""
    if isinstance(rule.conclusion, str):
        return conclusion_text(rule.attribute, rule.conclusion)
    name = formula_name(rule.attribute)
    return f"add {rule.value} to {name}" if isinstance(rule.conclusion, Amount) else f"{name} = {rule.value}"


def rule_text(*rules: Rule, alone: bool = False) -> str:
    """One rule, given as a Rule for each conclusion. `alone` says that no other rule concludes its attribute."""
    first = rules[0]
    results = [result_text(rule) + (f" {evidence_text(rule.evidence)}" if rule.evidence else "") for rule in rules]
    lines = [f"{'and ' if at else 'If  '} {condition_text(test)}" for at, test in enumerate(first.conditions)]
    if lines:
        lines.append(f"then {results[0]}")
    elif len(rules) == 1 and isinstance(first.conclusion, Amount):
        lines.append(f"A{results[0][1:]}")
    else:
        lines.append(f"{'Let' if alone and first.formula and len(rules) == 1 else 'Otherwise'} {results[0]}")
    return "\n".join([str(first.number), *lines, *(f"and  {result}" for result in results[1:])])


def written_rules(rules: Iterable[Rule]) -> Iterator[Sequence[Rule]]:
    """The rules in groups, one for each that a reader sees."""
    group: list[Rule] = []
    for rule in rules:
        if group and not rule.continues:
            yield group
            group = []
        group.append(rule)
    yield from [group] * bool(group)


def range_text(extent: Range) -> str:
    low, high = (spell(end, extent.kind) if math.isfinite(end) else "" for end in (extent.low, extent.high))
    ends = f"{low} to {high}" if low and high else f"at least {low}" if low else high and f"at most {high}"
    return ", ".join(filter(None, [ends, "whole" * extent.whole]))


def _risk_text(name: str, risk: Risk) -> str:
    value = string_text(risk.value) if "=" in risk.value else value_text(risk.value)
    return f"Risk {name_text(name)} is {value}" + (f" = {formula_text(risk.formula)}" if risk.formula else "")


def _literal(text: str) -> str:
    """A line with only a full stop would end the entry, so it gets a character that looks the same."""
    return _LONE_DOT.sub("\\1\N{ONE DOT LEADER}\\2", text.replace("\r\n", "\n").replace("\r", "\n"))


def declaration_texts(kb: KnowledgeBase) -> dict[tuple[str, object], str]:
    """Each declaration without its closing line, by its keyword and what it is about."""
    bodies = {
        "Prompt": {name: _literal(text) for name, text in kb.prompts.items()},
        "Values": {name: ", ".join(map(value_text, values)) for name, values in kb.values.items()},
        "Range": {name: range_text(extent) for name, extent in kb.ranges.items()},
        "Clip": {name: range_text(extent) for name, extent in kb.clips.items()},
        "Cost": {name: spell(float(cost)) for name, cost in kb.costs.items()},
        "Interval": {name: " to ".join(map(formula_text, ends)) for name, ends in kb.intervals.items()},
    }
    texts: dict[tuple[str, object], str] = {("Risk", name): _risk_text(name, risk) for name, risk in kb.risks.items()}
    texts |= {("Collect", name): f"Collect {name_text(name)}" for name in kb.collected}
    for keyword, entries in bodies.items():
        texts |= {(keyword, name): f"{keyword} {name_text(name)}\n{body}" for name, body in entries.items()}
    texts |= {("Advice", key): f"Advice {conclusion_text(*key)}\n{_literal(text)}" for key, text in kb.advice.items()}
    texts |= {("Goal", goal): f"Goal {name_text(goal)}" for goal in kb.declared_goals}
    return texts | {("Learned", goal): f"Learned {name_text(goal)}\n{_literal(it)}" for goal, it in kb.learned.items()}


def entries_text(entries: Iterable[str]) -> str:
    return "\n".join(f"{entry}\n.\n" for entry in entries)


def comment_text(kb: KnowledgeBase) -> str:
    return kb.comment and f"(* {kb.comment.replace('*)', '* )')} *)\n"


def kb_text(kb: KnowledgeBase) -> str:
    """One self-contained file: included rules are written out in it."""
    rules = [rule_text(*it, alone=len(kb.rules_for[it[0].attribute]) == 1) for it in written_rules(kb.rules)]
    parts = entries_text(rules), comment_text(kb), entries_text(declaration_texts(kb).values())
    return "\n\n".join(filter(None, parts))
