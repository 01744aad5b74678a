"""What a check reports."""

from typing import NamedTuple

from induce.infer.old.stage import Outcome
from induce.verify.search import Example

HARMLESS = ("overlap", "unused-rule", "note")
"""The kinds that are worth knowing about but are no fault."""


class Finding(NamedTuple):
    kind: str
    rules: tuple[int, ...]
    """Rule numbers, the faulty one first."""
    message: str
    example: Example | None = None
    line: int | None = None

    @property
    def is_fault(self) -> bool:
        return self.kind not in HARMLESS


def outcome_text(outcome: Outcome) -> str:
    if outcome.value is None:
        return "no conclusion"
    return f"{outcome.value} ({f'rule {outcome.rule.number}' if outcome.rule else 'a guess'})"
