"""What was learned, in words."""

from collections.abc import Iterator

from induce.errors import option
from induce.learn.methods import METHODS
from induce.learn.model import Model
from induce.learn.tree import tree_lines
from induce.notices import Notice
from induce.tables.table import Table
from induce.words import count, listing, quoted

_CLASSES_SHOWN = 30


def model_tree_lines(model: Model) -> Iterator[str]:
    """One line for each leaf, or none if the model is not a tree."""
    if model.tree:
        yield from tree_lines(model.tree, model.kb.goals[0])


def tree_text(model: Model) -> str:
    return "".join(line + "\n" for line in model_tree_lines(model))


def _size_line(model: Model) -> str:
    kb, method = model.kb, METHODS[model.method]
    size = f"{count(len(kb.rules), 'rule')} with {count(sum(1 for _ in kb.conditions()), 'condition')}"
    if not (method.exact and method.pruned):
        return f"{size}, by {option('method', model.method)}."
    if model.exact:
        return f"{size}: exact, {model.reason}; {option('exact', False)} aims at new cases instead."
    return f"{size}: pruned, {model.reason}; {option('exact', True)} reproduces every row instead."


def _class_lines(table: Table, model: Model) -> Iterator[str]:
    yield f"The rules get {model.wrong:,.0f} of these rows wrong; induce evaluate measures accuracy on new cases."
    concluded = {rule.value for rule in model.kb.rules}
    if missing := [quoted(value) for value in table.classes.values if value not in concluded]:
        can_balance = "balance" in METHODS[model.method].options and not model.exact
        mend = f"; {option('balance', True)} gives rare classes more weight" * can_balance
        yield f"No rule concludes {listing(missing, _CLASSES_SHOWN, 'or')}{mend}."


def summary(table: Table, model: Model) -> list[Notice]:
    lines = [f"{table.overview}.", _size_line(model)]
    if table.target and not table.target.ordered:
        lines += _class_lines(table, model)
    return [Notice(line) for line in lines]
