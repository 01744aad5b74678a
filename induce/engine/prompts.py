"""A question, and what counts as an answer to it."""

from collections.abc import Collection
from typing import NamedTuple

from induce.engine.compiling.words import range_words
from induce.errors import InduceError
from induce.kb.model import Range
from induce.kb.tokens import constant
from induce.values import Kind, spell
from induce.words import fold, quoted

_EXAMPLES = {Kind.NUMBER: "12 or 2.5", Kind.DATE: "2024-03-31", Kind.TIME: "17:30"}
_FORMS = {Kind.DATE: "a date, as YYYY-MM-DD", Kind.TIME: "a time, as H:MM"}


def is_zero_or_one(values: Collection[str]) -> bool:
    """Such an attribute is asked as yes or no."""
    return set(values) == {"0", "1"}


class Prompt(NamedTuple):
    attribute: str
    text: str
    kind: Kind
    choices: tuple[str, ...]
    """The values on the menu; none for a number or date that can be anything."""
    allows_other: bool
    """Whether a value that is not among the choices can lead anywhere."""
    range: Range | None = None
    unit: str = ""
    or_date: bool = False
    """Whether a date will do as well as a number."""
    allows_blank: bool = False
    """Whether it matters that the record has no value, as against its not being known. The answer for that is ""."""

    @property
    def hint(self) -> str:
        """What to type, where there is no menu."""
        number = "a whole number" if self.range and self.range.whole else "a number"
        parts = [_FORMS.get(self.kind, number)]
        if self.or_date:
            parts.append(f"or {_FORMS[Kind.DATE]}")
        if self.unit:
            parts.append(f"in {self.unit}")
        if self.range and range_words(self.range):
            parts.append(range_words(self.range))
        return ", ".join(parts)

    def read_number(self, text: str) -> tuple[float, Kind]:
        number, kind, unit = constant(text) or (0.0, Kind.SYMBOL, "")
        is_right_kind = kind is self.kind or (self.or_date and kind is Kind.DATE)
        if is_right_kind and (not unit or fold(unit) == fold(self.unit)):
            return number, kind
        wanted = f"a {self.kind.value}"
        if self.unit:
            wanted += f" in {self.unit}"
        if self.or_date:
            wanted += " or a date"
        example = _EXAMPLES[self.kind]
        raise InduceError(f"{quoted(text)} is not {wanted}; {quoted(self.attribute)} needs one such as {example}")

    def range_fault(self, number: float) -> str | None:
        if self.range is None or self.range.holds(number):
            return None
        return f"{quoted(self.attribute)} cannot be {spell(number, self.kind)}: it is {self.hint}"
