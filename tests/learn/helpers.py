"""Making tables, and judging rules without the engine."""

import operator
from dataclasses import replace

import numpy as np

from induce.kb.model import Op
from induce.kb.parser import parse_kb
from induce.kb.writer import kb_text
from induce.learn.building import build_model
from induce.learn.settings import Settings
from induce.tables.table import Column, Table, symbols
from induce.values import Kind

STAR = ...
_COMPARE = {Op.LT: operator.lt, Op.LE: operator.le, Op.GT: operator.gt, Op.GE: operator.ge}


def column(name, cells, kind=None):
    """Text or numbers, with None for a blank and STAR for a don't-care."""
    cells = list(cells)
    stars = np.array([cell is STAR for cell in cells])
    cells = [None if cell is STAR else cell for cell in cells]
    kind = kind or (Kind.SYMBOL if any(isinstance(cell, str) for cell in cells) else Kind.NUMBER)
    made = symbols(name, cells) if kind is Kind.SYMBOL else Column(name, kind, np.array(cells, float))
    return made._replace(stars=stars if stars.any() else None)


def table(classes, *columns, goal="class", **named):
    attributes = [*columns, *(column(name, cells) for name, cells in named.items())]
    return Table("the table", attributes, symbols(goal, [str(it) for it in classes]), np.arange(len(classes)) + 2)


def weighted(table, weights):
    return replace(table, weights=np.array(weights, float))


def used(kb):
    return {test.attribute for test in kb.conditions()}


def cases(table):
    return [{it.name: it.value_at(row) for it in table.attributes} for row in range(len(table))]


def labels(table):
    return [table.classes.values[code] for code in table.classes.data]


def learned(table, method="tree", **settings):
    """The knowledge base, after a trip through its text."""
    return parse_kb(kb_text(build_model(table, Settings(method, **settings)).kb))


def truth(test, value):
    """True, False, or None for undecided."""
    if test.op in (Op.UNKNOWN, Op.KNOWN):
        return (value is None) == (test.op is Op.UNKNOWN)
    if value is None:
        return test.or_unknown or None
    return _COMPARE[test.op](value, test.bound) if test.compares else (value in test.values) == (test.op is Op.IS)


def holds(rule, case):
    return all(truth(test, case[test.attribute]) for test in rule.conditions)


def deciding_rule(kb, case):
    """The first rule that holds, unless an undecided rule before it concludes otherwise."""
    possible = set()
    for rule in kb.rules:
        if all(truth(test, case[test.attribute]) is not False for test in rule.conditions):
            possible.add(rule.value)
            if holds(rule, case):
                return rule if len(possible) == 1 else None
    return None


def conclusion(kb, case):
    return (rule := deciding_rule(kb, case)) and rule.value


def accuracy(kb, table):
    return np.mean([conclusion(kb, case) == label for case, label in zip(cases(table), labels(table), strict=True)])


def rule_set(kb):
    """Rules over symbols, as the values they test and the class they give."""
    return {(frozenset((it.attribute, *it.values) for it in rule.conditions), rule.value) for rule in kb.rules}


def records(rng, rows, blanks=0.0, wrong=0.1):
    """A noisy three-class concept over two numbers and two symbols."""
    x, y = rng.normal(size=(2, rows)).round(2)
    hue, size = rng.choice(list("rgbcm"), rows), rng.choice(list("sml"), rows)
    classes = np.where(np.isin(hue, ["r", "c"]) & (x > 0), 0, np.where((y < 0.3) & (size != "l"), 1, 2))
    classes = np.where(rng.random(rows) < wrong, rng.integers(3, size=rows), classes)
    cells = {"x": x, "y": y, "hue": hue, "size": size}
    # Being blank says something in two of the columns, and nothing in the others.
    chances = {"x": blanks, "y": 3 * blanks * (classes == 0), "hue": 3 * blanks * (classes == 1), "size": blanks}
    return table(
        classes, **{name: np.where(rng.random(rows) < chances[name], None, it).tolist() for name, it in cells.items()}
    )
