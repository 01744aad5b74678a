"""The questions as the page puts them: what `induce consult` would show, for every input at once."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from induce.engine.consultation import Consultation
from induce.kb.model import KnowledgeBase
from induce.values import Kind, Value, parse_number


class Choice(NamedTuple):
    """One button of a menu, as the answer that it gives. view/answers.js describes an answer."""

    label: str
    value: Value
    text: str
    kind: str | None = None


class Question(NamedTuple):
    text: str
    choices: tuple[Choice, ...] | None = None
    """None where the answer is typed."""
    is_of_numbers: bool = False
    """Whether some choice is a number, so that a digit must not stand for a place on the menu."""
    hint: str = ""
    hint_by_kind: Mapping[str, str] = {}
    """Where a date will do as well as a number, the hints for when an earlier answer has settled which it is to be."""


def _choice(consultation: Consultation, name: str, label: str, kind: Kind) -> Choice:
    """The consultation reads the label, since "yes" may stand for 1 and "2.0" is quoted as 2."""
    if kind is Kind.SYMBOL and label in consultation.kb.attributes[name].values:
        return Choice(label, label, label)
    consultation.give(name, label)
    text = consultation.answer_text(name)
    value = consultation.answers.pop(name)
    return Choice(label, value, text, None if kind is Kind.SYMBOL else kind.value)


def _question(consultation: Consultation, name: str) -> Question:
    prompt = consultation.prompt(name)
    # A question mark after a space would sometimes wrap onto a line of its own.
    text = re.sub(r" \?$", "?", prompt.text)
    if prompt.choices or prompt.kind is Kind.SYMBOL:
        choices = tuple(_choice(consultation, name, label, prompt.kind) for label in prompt.choices)
        return Question(text, choices, is_of_numbers=any(parse_number(label) is not None for label in prompt.choices))
    kinds = [Kind.NUMBER, Kind.DATE] if prompt.or_date else []
    hint_by_kind = {kind.value: prompt._replace(kind=kind, or_date=False).hint for kind in kinds}
    return Question(text, hint=prompt.hint, hint_by_kind=hint_by_kind)


def questions_for(kb: KnowledgeBase, goals: Sequence[str]) -> dict[str, Question]:
    """One for each input of these goals."""
    questions = {}
    for goal in goals:
        consultation = Consultation(kb, goal)
        for name in consultation.engine.inputs:
            if name not in questions:
                questions[name] = _question(consultation, name)
    return questions
