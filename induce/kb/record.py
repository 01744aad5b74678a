"""The text of a `Learned` entry: how the rules were learned, and a fingerprint of each, which an edit changes."""

import json
import re
import sys
import textwrap
import zlib
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from induce.errors import InduceError
from induce.kb.model import KnowledgeBase, Rule
from induce.kb.writer import condition_text, result_text
from induce.values import parse_number, spell
from induce.words import printable, quoted

RULES, LIST, DECLARATIONS, COMMENT = "rules", "listed rules", "declarations", "comment"
COUNTED, REMOVED = "counted hand edits", "removed by hand"
FINGERPRINT_LINES = (RULES, LIST, DECLARATIONS, COMMENT, COUNTED, REMOVED)
"""The order of the fingerprints matters only in LIST."""

_DIGITS = 5
"""In hexadecimal. An edit goes unnoticed about once in a million."""
_WIDTH = 100
_LINE = re.compile(r"^(\S[^:\n]*):(.*(?:\n[ \t].*)*)", re.MULTILINE)


def fingerprint(text: str) -> str:
    return f"{zlib.crc32(text.encode(errors='replace')):08x}"[:_DIGITS]


def rule_fingerprint(rule: Rule) -> str:
    """It depends on what the rule means, and not on its number, its evidence or the order of its conditions."""
    tests = (test._replace(values=tuple(sorted(test.values)), unit="") for test in rule.conditions)
    return fingerprint("\n".join([*sorted(set(map(condition_text, tests))), result_text(rule)]))


SHARES = "shares"
"""For the conditions of a sum that stand only beside others, the share of the rows that passed each."""
WIDENING = "widening"
"""For the inputs of a sum, what the variances of their terms are multiplied by when they are not known."""
MISSING_CODES = "missing codes"
"""Each is a number that stood for "not known", and its column, as in `9999 in age`."""


def _folded(figures: Mapping[str, float]) -> str:
    """As JSON, on as many lines as it needs."""
    lines: list[str] = []
    for name, figure in figures.items():
        item = f"{printable(json.dumps(name, ensure_ascii=False))}: {spell(figure)}"
        if lines and len(lines[-1] + item) < _WIDTH:
            lines[-1] += f", {item}"
        else:
            lines.append(item)
    return "{" + ",\n  ".join(lines) + "}"


class Record:
    """Lines of `name: value`. A value is a word, JSON or fingerprints."""

    def __init__(self, text: str = "") -> None:
        self._lines = {" ".join(name.lower().split()): value.strip() for name, value in _LINE.findall(text)}

    def __contains__(self, name: str) -> bool:
        return name in self._lines

    def get(self, name: str, default: Any = None) -> Any:
        if (text := self._lines.get(name)) is None:
            return default
        try:
            return json.loads(text)
        except (ValueError, RecursionError):
            if not text.isalpha():
                raise InduceError(f"the line {quoted(name)} of the Learned entry cannot be read") from None
            return text

    def fingerprints(self, *names: str) -> list[str]:
        return [word for name in names for word in self._lines.get(name, "").split()]

    def changed(self, lines: Mapping[str, Any]) -> "Record":
        """With these lines set. None, or no fingerprints, removes one."""
        record = Record()
        record._lines = dict(self._lines)
        for name, value in lines.items():
            if value is None or value == []:
                record._lines.pop(name, None)
            elif name in FINGERPRINT_LINES:
                record._lines[name] = "\n  ".join(textwrap.wrap(" ".join(value), _WIDTH))
            elif name in (SHARES, WIDENING):
                record._lines[name] = _folded(value)
            else:
                # A parameter search gives numpy's numbers, which say with `item` what they are in Python.
                text = json.dumps(value, ensure_ascii=False, default=lambda number: number.item())
                record._lines[name] = value if name == "method" else printable(text)
        return record

    def __str__(self) -> str:
        return "\n".join(f"{name}: {value}" for name, value in self._lines.items())

    def attributes(self, goal: str) -> tuple[str, ...]:
        """What the learned rules conclude: the goal, and the sum of a scorecard."""
        return (goal, total) if isinstance(total := self.get("sum"), str) else (goal,)

    def learned_among(self, rules: Sequence[Rule]) -> list[bool]:
        """Which of these rules are as they were learned. In a list, one that was moved is not."""
        found = list(map(rule_fingerprint, rules))
        if LIST not in self:
            return _each_once(found, self.fingerprints(RULES))
        from difflib import SequenceMatcher

        blocks = SequenceMatcher(None, self.fingerprints(LIST), found, autojunk=False).get_matching_blocks()
        in_place = {position for _, start, size in blocks for position in range(start, start + size)}
        return [position in in_place for position in range(len(rules))]


def _each_once(found: Iterable[str], recorded: Iterable[str]) -> list[bool]:
    left, known = Counter(recorded), []
    for mark in found:
        known.append(left[mark] > 0)
        left[mark] -= 1
    return known


def positions_of(kb: KnowledgeBase, goal: str) -> list[int]:
    """Where in `kb.rules` the rules stand that a goal's record speaks of. It knows nothing of other files."""
    record = Record(kb.learned[goal])
    recorded, names = set(record.fingerprints(RULES, LIST)), record.attributes(goal)
    rules = [(position, rule) for position, rule in enumerate(kb.rules) if rule.attribute in names]
    files = [rule.file for _, rule in rules if rule_fingerprint(rule) in recorded] or [it.file for _, it in rules]
    return [position for position, rule in rules if [rule.file] == files[-1:]]


def learned_from_blanks(kb: KnowledgeBase) -> set[Rule]:
    """The rules with a `?` that are as they were learned. Such a rule speaks of an empty cell in a record."""
    found = set()
    for goal, text in kb.learned.items():
        record = Record(text)
        recorded = set(record.fingerprints(RULES, LIST))
        for rule in (rule for name in record.attributes(goal) for rule in kb.rules_for.get(name, ())):
            if any(test.mentions_unknown for test in rule.conditions) and rule_fingerprint(rule) in recorded:
                found.add(rule)
    return found


def _was_flipped(rule: Rule) -> bool:
    """Evidence that counts the rule's own class among the others shows an edit, even without a record."""
    return bool(rule.evidence and any(value == rule.conclusion for value, _ in rule.evidence.others))


def with_edits_marked(kb: KnowledgeBase) -> KnowledgeBase:
    """Among pruned rules, one that was added or changed since the evidence was counted has no confidence."""
    rules = [rule._replace(unmeasured=True) if _was_flipped(rule) else rule for rule in kb.rules]
    for goal, text in kb.learned.items():
        if (record := Record(text)).get("exact"):
            continue
        positions, counted = positions_of(kb, goal), set(record.fingerprints(COUNTED))
        for position, is_learned in zip(positions, record.learned_among([rules[at] for at in positions]), strict=True):
            if not (is_learned or (rules[position].evidence and rule_fingerprint(rules[position]) in counted)):
                rules[position] = rules[position]._replace(unmeasured=True)
    return kb if tuple(rules) == kb.rules else replace(kb, rules=tuple(rules))


def _items(records: Iterable[str], line: str) -> list[str]:
    found = (Record(text).get(line, []) for text in records)
    return [str(item) for it in found for item in (it if isinstance(it, list) else [it])]


def figures_for_sum(kb: KnowledgeBase, name: str, line: str) -> dict[str, float]:
    """One of SHARES and WIDENING, from the record that speaks of a sum."""
    for goal, text in kb.learned.items():
        record = Record(text)
        if name in record.attributes(goal):
            figures = record.get(line, {})
            if not isinstance(figures, dict) or not all(_is_size(figure) for figure in figures.values()):
                raise InduceError(f"the line {quoted(line)} of the Learned entry cannot be read")
            return figures
    return {}


def _is_size(figure: object) -> bool:
    return isinstance(figure, int | float) and 0 <= figure <= sys.float_info.max


def missing_cells(records: Iterable[str]) -> list[str]:
    """What was said to mean "not known" in any column, when the rules were learned."""
    return _items(records, "missing")


def missing_codes(records: Iterable[str], name: str) -> list[float]:
    """The numbers that were then found to mean it in one column."""
    items = (item.partition(" in ") for item in _items(records, MISSING_CODES))
    return [code for text, _, column in items if column == name and (code := parse_number(text)) is not None]
