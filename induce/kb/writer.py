"""Writing a knowledge base as `.kb` text."""

import json
import re
from functools import lru_cache

from induce.kb.model import Condition, KnowledgeBase, Op, Rule
from induce.values import spell
from induce.words import UNPRINTABLE, printable, tidy

RUN_ON = re.compile(r"\s(?:and|or|then)\s.*?(?:\sis\s|\s[<>=]+\s)", re.IGNORECASE)
"""A bare value that looks like a second condition typed on the same line."""

_LONGEST_BARE = 2_000
_NEVER_BARE = rf'^$|^"|\(\*|[{UNPRINTABLE}]'
_NAME_NEEDS_QUOTES = re.compile(rf"{_NEVER_BARE}|[<>]|(?:^|\s)is(?:\s|$)", re.IGNORECASE)
_VALUE_NEEDS_QUOTES = re.compile(
    rf"{_NEVER_BARE}|,|^[?.]$|^not(?:\s|$)|^n?one\s+of(?:\s|$)|(?:^|\s)or\s+\?$|\[ *\d+ +of +\d+ *\]$",
    re.IGNORECASE,
)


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


def predicate_text(condition: Condition) -> str:
    """A condition without its attribute: `is one of a, b`."""
    if condition.compares:
        text = f"{condition.op.value} {spell(condition.bound, condition.kind)}"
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


def rule_text(rule: Rule) -> str:
    lines = [str(rule.number)]
    for position, condition in enumerate(rule.conditions):
        lines.append(f"{'and ' if position else 'If  '} {condition_text(condition)}")
    evidence = f" [{rule.evidence.right} of {rule.evidence.decided}]" if rule.evidence else ""
    keyword = "then" if rule.conditions else "Otherwise"
    lines.append(f"{keyword} {conclusion_text(rule.attribute, rule.value)}{evidence}")
    return "\n".join(lines)


def kb_text(kb: KnowledgeBase) -> str:
    declarations = [
        *(f"Prompt {name_text(name)}\n{text}" for name, text in kb.prompts.items()),
        *(f"Values {name_text(name)}\n{', '.join(map(value_text, values))}" for name, values in kb.values.items()),
        *(f"Advice {conclusion_text(*conclusion)}\n{text}" for conclusion, text in kb.advice.items()),
        *(f"Goal {name_text(goal)}" for goal in kb.declared_goals),
    ]
    parts = ([rule_text(rule) for rule in kb.rules], declarations)
    return "\n\n".join("\n".join(f"{entry}\n.\n" for entry in part) for part in parts if part)
