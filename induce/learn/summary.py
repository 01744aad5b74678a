"""What was learned, in words."""

from collections.abc import Iterator

import numpy as np

from induce.errors import option
from induce.kb.model import KnowledgeBase
from induce.kb.writer import condition_text
from induce.learn.deciding import probabilities
from induce.learn.methods import METHODS
from induce.learn.model import Model
from induce.learn.tree import leaves, tree_lines
from induce.learn.weights import weights_are_counts
from induce.notices import Notice
from induce.tables.table import Table
from induce.words import count, listing, quoted

_CLASSES_SHOWN = 30
_GROUPS_SHOWN = 12
_LONGEST_GROUP = 70


def _group_risks(kb: KnowledgeBase) -> tuple[list[float], float]:
    """Each rule's risk and the average, or no risks if they do not come from the rules' evidence."""
    if (risk := kb.risks.get(kb.goals[0])) is None or risk.formula:
        return [], 0
    events = [it.votes.right if it.value == risk.value else it.votes.figure(risk.value) or 0 for it in kb.rules]
    counts = np.array([[event, rule.votes.decided - event] for event, rule in zip(events, kb.rules, strict=True)])
    return probabilities(counts)[:, 0].tolist(), float((counts[:, 0].sum() + 1) / (counts.sum() + 2))


def _figure(number: float) -> str:
    """Two significant digits, without an exponent."""
    return np.format_float_positional(number, 2, fractional=False, trim="-") if number < 10 else f"{number:,.0f}"


def _percent(share: float) -> str:
    return f"{_figure(100 * share)}%" if share < 0.995 else "over 99%"


def model_tree_lines(model: Model) -> Iterator[str]:
    """One line for each leaf, or none if the model is not a tree."""
    if not model.tree:
        return
    risks, average = _group_risks(model.kb)
    remarks = {
        leaf: f" risk {_percent(risk)}, {_figure(risk / average)} x average"
        for (_, leaf), risk in zip(leaves(model.tree), risks, strict=False)
    }
    yield from tree_lines(model.tree, model.kb.goals[0], remarks)


def tree_text(model: Model) -> str:
    return "".join(line + "\n" for line in model_tree_lines(model))


def _size_line(model: Model) -> str:
    kb, method = model.kb, METHODS[model.method]
    size = f"{count(len(kb.rules), 'rule')} with {count(sum(1 for _ in kb.conditions()), 'condition')}"
    if not (method.exact and method.pruned) or not isinstance(kb.rules[0].conclusion, str):
        return f"{size}, by {option('method', model.method)}."
    if model.exact:
        return f"{size}: exact, {model.reason}; {option('exact', False)} aims at new cases instead."
    return f"{size}: pruned, {model.reason}; {option('exact', True)} reproduces every row instead."


def _risk_lines(model: Model) -> Iterator[str]:
    kb = model.kb
    risks, average = _group_risks(kb)
    if not risks:
        return
    yield f"The risk of {quoted(kb.risks[kb.goals[0]].value)} is {_percent(average)} on average, and by rule:"
    ranked = sorted(zip(risks, kb.rules, strict=True), key=lambda pair: -pair[0])
    for risk, rule in ranked[:_GROUPS_SHOWN]:
        group = " and ".join(map(condition_text, rule.conditions)) or "otherwise"
        group = group if len(group) <= _LONGEST_GROUP else group[: _LONGEST_GROUP - 3] + "..."
        figures = f"{_percent(risk):>8} {_figure(risk / average):>6} x average {rule.votes.decided:>9,.0f} rows"
        yield f"{figures}   rule {rule.number}: {group}"
    if len(ranked) > _GROUPS_SHOWN:
        yield f"  ... and {count(len(ranked) - _GROUPS_SHOWN, 'more rule')}, down to {_percent(ranked[-1][0])}"


def _class_lines(table: Table, model: Model) -> Iterator[str]:
    wrong = (
        f"{model.wrong:,.0f} of these rows"
        if table.size.weight is None
        else f"rows of weight {model.wrong:,.0f} in all"
    )
    yield f"The rules get {wrong} wrong; induce evaluate measures accuracy on new cases."
    concluded = {rule.value for rule in model.kb.rules}
    if missing := [quoted(value) for value in table.classes.values if value not in concluded]:
        mend = ""
        if any(quoted(risk.value) in missing for risk in model.kb.risks.values()):
            mend = f"; {option('miss_cost')} or {option('balance', True)} concludes a class at a lower risk"
        elif "balance" in METHODS[model.method].options and not model.exact:
            mend = f"; {option('balance', True)} gives rare classes more weight"
        yield f"No rule concludes {listing(missing, _CLASSES_SHOWN, 'or')}{mend}."


def summary(table: Table, model: Model) -> list[Notice]:
    lines = [f"{table.overview}.", _size_line(model), *_risk_lines(model)]
    if not model.exact and weights_are_counts(table):
        lines.append("The weights were taken for counts of cases. If they mean importance, double them all.")
    if table.target and not table.target.ordered:
        lines += _class_lines(table, model)
    return [Notice(line) for line in (*lines, *model.notes)]
