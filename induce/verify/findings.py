"""What a check reports, and the wording that its messages share."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from induce.kb.model import Rule
from induce.kb.writer import name_text, value_text
from induce.values import spell
from induce.words import listing

Example = dict[str, str | float | None]
"""A case, as a consultation can be given it. None is "don't know"."""
LEFT_BLANK = ""
"""In an example, an empty cell in a record."""

HARMLESS = ("overlap", "unused-rule", "no-value", "stale-evidence", "note")
"""The kinds that are worth knowing about but are no fault."""


class Finding(NamedTuple):
    kind: str
    rules: tuple[int, ...]
    """Rule numbers, the faulty one first."""
    message: str
    example: Example | None = None
    line: int | None = None
    file: str | None = None
    """The included file that the line is in, if any."""
    forbidden: bool | None = None
    """True for an overlap that the hit policy of an imported table rules out."""

    @property
    def is_fault(self) -> bool:
        return self.kind not in HARMLESS or bool(self.forbidden)


def about(rules: Sequence[Rule], kind: str, message: str, example: Example | None = None) -> Finding:
    """A finding that is placed at the first of the rules."""
    return Finding(kind, tuple(rule.number for rule in rules), message, example, rules[0].line, rules[0].file or None)


def rules_text(rules: Sequence[Rule]) -> str:
    return f"rule{'s' * (len(rules) > 1)} {listing((rule.label for rule in rules), 10)}"


def _given_text(value: str | float | None) -> str:
    if value == LEFT_BLANK:
        return "blank"
    return value_text(value) if isinstance(value, str) else spell(value)


def case_text(example: Mapping[str, str | float | None]) -> str:
    parts = [f"{name_text(name)} is {_given_text(value)}" for name, value in example.items()]
    return " and ".join(parts) or "nothing is given"
