"""A question, and what counts as an answer to it."""

from collections.abc import Collection
from typing import NamedTuple

from induce.errors import InduceError
from induce.infer.asking import Step
from induce.infer.wording import range_words
from induce.kb.model import Range
from induce.kb.tokens import constant
from induce.values import Kind, spell
from induce.words import fold, quoted

_EXAMPLES = {Kind.NUMBER: "12 or 2.5", Kind.DATE: "2024-03-31", Kind.TIME: "17:30"}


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
    trying: tuple[Step, ...] = ()
    """What it is needed for, from the goal down."""

    @property
    def hint(self) -> str:
        """What to type, where there is no menu."""
        whole = "whole " * bool(self.range and self.range.whole)
        forms = {Kind.DATE: "a date, as YYYY-MM-DD", Kind.TIME: "a time, as H:MM"}
        form = forms.get(self.kind, f"a {whole}number") + f", or {forms[Kind.DATE]}" * self.or_date
        return ", ".join(filter(None, [form, self.unit and f"in {self.unit}", self.range and range_words(self.range)]))

    def read_number(self, text: str) -> tuple[float, Kind]:
        number, kind, unit = constant(text) or (0.0, Kind.SYMBOL, "")
        if kind not in (self.kind, *[Kind.DATE] * self.or_date) or (unit and fold(unit) != fold(self.unit)):
            wanted = f"a {self.kind.value}{f' in {self.unit}' if self.unit else ''}{' or a date' * self.or_date}"
            raise InduceError(
                f"{quoted(text)} is not {wanted}; {quoted(self.attribute)} needs one such as {_EXAMPLES[self.kind]}"
            )
        return number, kind

    def range_fault(self, number: float) -> str | None:
        if self.range is None or self.range.holds(number):
            return None
        return f"{quoted(self.attribute)} cannot be {spell(number, self.kind)}: it is {self.hint}"
