"""Showing the working of a learner, a line at a time."""

from collections.abc import Callable, Iterable, Sequence

from induce.kb.model import Condition
from induce.kb.writer import condition_text
from induce.tables.table import Array

Trace = Callable[[str], None] | None
"""Told each line. None when nobody is reading, so that no line is worded in vain."""


def conditions_text(conditions: Iterable[Condition], none: str = "every row") -> str:
    return " and ".join(map(condition_text, conditions)) or none


def counts_text(counts: Array, classes: Sequence[str]) -> str:
    return ", ".join(f"{counts[label]:g} {classes[label]}" for label in counts.nonzero()[0].tolist())
