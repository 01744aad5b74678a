"""What a query knows of an attribute, and so the truth of a condition.

NULL is the engine's unknown, so a rule is true, false or undecided as it stands. The query may know less than the
engine, which reads more spellings and tries every way to fill in the unknowns. It never knows anything else.
"""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from induce.export.sql.dialects import Dialect
from induce.export.sql.steps import FALSE, TRUE, both, first_of, negation, only_if
from induce.infer.domain import Domain
from induce.kb.model import Range
from induce.values import Kind


class Fact(NamedTuple):
    """Each field is an expression. The flags are never NULL."""

    value: str
    vague: str = FALSE
    """Whether the engine may know more, if only the values that are still possible."""
    doubted: str = FALSE
    """Whether the engine may even know the value."""
    absent: str = FALSE
    """Whether it has no value, because all its rules are false."""
    calculated: str = FALSE
    """Whether it is a result of arithmetic, which equals a bound that it is very near."""
    whole: bool = False
    """Whether it is a sum of whole numbers, which has no error to forgive."""
    ends: tuple[str, str] | None = None
    """The range of a sum."""
    members: Mapping[str, str] | None = None
    """For a collection, whether each value is among those collected. Its `value` is that of any one that is."""

    @property
    def missing(self) -> str:
        """The truth of `is ?`."""
        return both(f"{self.value} IS NULL", unsure_where(self.doubted))


def unsure_where(flag: str) -> str:
    """NULL where the flag is set, and otherwise true."""
    return only_if(negation(flag), TRUE)


def among(dialect: Dialect, value: str, choices: Iterable[str | float], kind: Kind = Kind.SYMBOL) -> str:
    literals = [dialect.literal(choice, kind) for choice in dict.fromkeys(choices)]
    if len(literals) < 2:
        return f"{value} = {literals[0]}" if literals else f"{value} <> {value}"
    return f"{value} IN ({', '.join(literals)})"


def within(dialect: Dialect, number: str, low: float, high: float, kind: Kind) -> str:
    ends = ((">=", low), ("<=", high))
    return both(*(f"{number} {op} {dialect.literal(end, kind)}" for op, end in ends if abs(end) < float("inf")))


def clipped(dialect: Dialect, number: str, clip: Range | None) -> str:
    if clip is None:
        return number
    ends = [
        (op, dialect.literal(end, clip.kind)) for op, end in zip("<>", clip[:2], strict=True) if abs(end) < float("inf")
    ]
    return first_of(*((f"{number} {op} {end}", end) for op, end in ends), (TRUE, number))


def typed_null(dialect: Dialect, domain: Domain) -> str:
    return dialect.as_double("NULL") if domain.ordered else f"CAST(NULL AS {dialect.text_type})"
