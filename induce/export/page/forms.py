"""Attributes, questions, tests and formulas, in the form that the page's script reads."""

import math
import re
from typing import Any

import numpy as np

from induce.infer.arithmetic import SECONDS_A_UNIT
from induce.infer.domain import Domain
from induce.infer.prompts import Prompt, is_zero_or_one
from induce.infer.wording import condition_words
from induce.kb.formula import Formula, Name, Number, names_in
from induce.kb.model import Condition, KnowledgeBase, Range
from induce.kb.writer import formula_text
from induce.same_value import same_value
from induce.tables.table import Array
from induce.values import DAY, Kind, parse_number, spell

Form = dict[str, Any]


def form(**fields: object) -> Form:
    """What is None or False is left out, which keeps the page small."""
    return {key: value for key, value in fields.items() if value is not None and value is not False}


def _edges(cells: Array) -> list[int]:
    """The cells at which a set of them starts and stops."""
    return [int(cell) for cell in np.flatnonzero(np.diff(cells, prepend=False))]


def _range_form(extent: Range | None) -> Form | None:
    if extent is None:
        return None
    low, high = (end if math.isfinite(end) else None for end in extent[:2])
    return form(low=low, high=high, whole=extent.whole)


def _tree(formula: Formula) -> object:
    if isinstance(formula, Number):
        return formula.value / SECONDS_A_UNIT.get(formula.kind, 1)
    return formula.name if isinstance(formula, Name) else [formula.op, *map(_tree, formula.arguments)]


def formula_form(formula: Formula | None) -> Form | None:
    if formula is None:
        return None
    names = names_in(formula)
    pieces = formula_text(formula, lambda name: f"|{names.index(name)}|").split("|")
    pieces[1::2] = [names[int(place)] for place in pieces[1::2]]
    return form(tree=_tree(formula), names=names, text=formula_text(formula), pieces=pieces)


def condition_form(test: Condition, domain: Domain | None) -> Form:
    """`domain` is None where the cells of its attribute do not decide it."""
    return form(
        attribute=test.attribute,
        op=test.op.value,
        values=test.values,
        formula=formula_form(test.formula),
        names=list(dict.fromkeys(test.names)),
        words=condition_words(test),
        compares=test.compares,
        mentionsUnknown=test.mentions_unknown,
        isSubject=domain is None,
        holds=domain and _edges(domain.holds(test)),
    )


def value_form(value: str, domain: Domain) -> Form:
    cell = domain.cell(value)
    return form(value=value, cell=cell, number=domain.number(value) if domain.ordered and cell else None)


def attribute_form(kb: KnowledgeBase, domain: Domain) -> Form:
    name = domain.attribute.name
    return form(
        name=name,
        kind=domain.kind.value,
        scale=SECONDS_A_UNIT.get(domain.kind, 1),
        points=domain.points.tolist() if domain.ordered else None,
        admitted=_edges(domain.admitted > 0),
        completions=domain.completions,
        gaps=sorted(domain.gaps) if domain.is_whole else None,
        calculated=domain.attribute.calculated,
        orDate=domain.attribute.or_date,
        askable=kb.askable(name),
        clip=_range_form(kb.clips.get(name)),
        cost=kb.cost(name),
    )


def _choice_form(label: str, domain: Domain) -> Form:
    """The answer that a choice on the menu gives."""
    values = domain.attribute.values
    value = (same_value(label, values) if is_zero_or_one(values) else None) or label
    if not domain.ordered:
        return form(label=label, text=value, cell=domain.cell(value))
    number = domain.number(value)
    return form(label=label, text=spell(number, domain.kind), number=number, kind=domain.kind.value)


def question_form(prompt: Prompt, domain: Domain, partners: list[str]) -> Form:
    # A question mark after a space would sometimes wrap onto a line of its own.
    question = form(name=prompt.attribute, text=re.sub(r" \?$", "?", prompt.text))
    if domain.ordered and not prompt.choices:
        # Where a date will do as well as a number, an earlier answer may have settled which it is to be.
        kinds = {it.value: prompt._replace(kind=it, or_date=False).hint for it in (Kind.NUMBER, Kind.DATE)}
        return question | form(
            hint=prompt.hint,
            hints=kinds if prompt.or_date else None,
            partners=partners,
            range=_range_form(prompt.range),
            unit=prompt.unit,
            hasHours=domain.kind is Kind.DATE and bool((domain.points % DAY).any()),
        )
    return question | form(
        choices=[_choice_form(label, domain) for label in prompt.choices],
        isOfNumbers=any(parse_number(label) is not None for label in prompt.choices),
        isOpen=not (domain.attribute.closed or domain.is_yes_or_no),
        invitesOther=domain.invites_other,
    )
