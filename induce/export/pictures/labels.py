"""The words in a picture."""

import textwrap
from collections.abc import Sequence
from itertools import groupby

from induce.engine.compiling.attributes import examples_of
from induce.engine.program import FIRST_REGION, OTHER, Attribute
from induce.engine.reference.facts import State
from induce.kb.formula import names_in
from induce.kb.model import KnowledgeBase, Rule
from induce.kb.writer import condition_text, formula_text
from induce.values import Kind, spell
from induce.words import count, listing, printable

MOST_TERMS = 24
"""Of a sum, in its box. A scorecard has fewer."""


def wrapped(text: str, width: int = 26) -> list[str]:
    return textwrap.wrap(printable(text), width, max_lines=6, placeholder=" ...", break_on_hyphens=False) or ['""']


def _range_text(attribute: Attribute, first: int, last: int) -> str:
    """The regions from `first` to `last`. One at an odd distance from FIRST_REGION is a point; the rest lie between."""
    low, from_point = divmod(first - FIRST_REGION, 2)
    high, to_point = divmod(last - FIRST_REGION, 2)

    def point(place: int) -> str:
        return spell(attribute.points[place], Kind(attribute.kind))

    if first == last and from_point:
        return point(low)
    ends = []
    if from_point or low > 0:
        ends.append(f"≥ {point(low)}" if from_point else f"> {point(low - 1)}")
    if to_point or high < len(attribute.points):
        ends.append(f"≤ {point(high)}" if to_point else f"< {point(high)}")
    return " and ".join(ends) or "any value"


def answers_text(attribute: Attribute, states: Sequence[State]) -> list[str]:
    """The words on the arrow that some answers share."""
    examples, known = examples_of(attribute), {state for state in states if isinstance(state, int)}
    if attribute.kind != "text" and not attribute.closed:
        runs = [list(run) for chosen, run in groupby(sorted(examples), known.__contains__) if chosen]
        parts = [_range_text(attribute, run[0], run[-1]) for run in runs]
    elif len(known) == len(examples) > 1:
        parts = ["any value"]
    elif OTHER in known:
        parts = ["anything else"]
    else:
        parts = [spell(examples[region], Kind(attribute.kind)) for region in sorted(known)]
    if len(known) < len(states):
        parts.append("unknown")
    return wrapped(listing(parts, last="or"), 22)


def calculation_text(kb: KnowledgeBase, name: str) -> list[str]:
    """The rules that work out a number."""

    def line(rule: Rule) -> str:
        tests = " and ".join(map(condition_text, rule.conditions))
        sign = "=" if not kb.is_summed(name) else "" if rule.value.startswith("-") else "+"
        return f"{sign} {rule.value}".strip() + f" if {tests}" * bool(tests)

    rules = kb.rules_for[name]
    more = [f"... {count(len(rules) - MOST_TERMS, 'more rule')}"] * (len(rules) > MOST_TERMS)
    risks = (it for it in kb.risks.values() if name in names_in(it.formula))
    more += [f"risk of {it.value} = {formula_text(it.formula)}" for it in risks if it.formula]
    return [part for text in [name, *map(line, rules[:MOST_TERMS]), *more] for part in wrapped(text, 56)]


def basis_text(rule: Rule) -> list[str]:
    """Which rule gave a conclusion, and on what evidence."""
    if not rule.evidence or rule.unmeasured:
        return [f"rule {rule.label}"]
    right, decided = (f"{it:,.10g}" for it in rule.evidence[:2])
    low, high = (rule.evidence.figure(end) for end in ("low", "high"))
    if rule.formula and low is not None and high is not None:
        return [f"80% from {spell(low)} to {spell(high)}", f"rule {rule.label}: {decided} rows"]
    return [f"rule {rule.label}: {right} of {decided}"]
