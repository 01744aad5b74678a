"""The words in a picture."""

import textwrap
from collections.abc import Sequence
from itertools import groupby

from induce.infer.domain import OTHER, UNKNOWN, Domain
from induce.kb.formula import names_in
from induce.kb.model import KnowledgeBase, Rule
from induce.kb.writer import condition_text, formula_text
from induce.values import spell
from induce.words import count, listing, printable

MOST_TERMS = 24
"""Of a sum, in its box. A scorecard has fewer."""


def wrapped(text: str, width: int = 26) -> list[str]:
    return textwrap.wrap(printable(text), width, max_lines=6, placeholder=" ...", break_on_hyphens=False) or ['""']


def _range_text(domain: Domain, first: int, last: int) -> str:
    """The cells from `first` to `last`. A cell at an odd distance from OTHER is a bound; the rest lie between."""
    (low, from_bound), (high, to_bound) = divmod(first - OTHER, 2), divmod(last - OTHER, 2)

    def point(at: int) -> str:
        return spell(float(domain.points[at]), domain.kind)

    if first == last and from_bound:
        return point(low)
    lower = [f"≥ {point(low)}"] if from_bound else [f"> {point(low - 1)}"] if low else []
    upper = [f"≤ {point(high)}"] if to_bound else [f"< {point(high)}"] if high < len(domain.points) else []
    return " and ".join(lower + upper) or "any value"


def answers_text(domain: Domain, cells: Sequence[int], examples: dict[int, str | float]) -> list[str]:
    known = sorted(set(cells) - {UNKNOWN})
    if domain.ordered and not domain.attribute.closed:
        inside = set(known)
        runs = [list(run) for chosen, run in groupby(sorted(examples), inside.__contains__) if chosen]
        parts = [_range_text(domain, run[0], run[-1]) for run in runs]
    elif len(known) == len(examples) > 1:
        parts = ["any value"]
    elif OTHER in known:
        parts = ["anything else"]
    else:
        parts = [spell(examples[cell], domain.kind) for cell in known]
    return wrapped(listing(parts + ["unknown"] * (UNKNOWN in cells), last="or"), 22)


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
