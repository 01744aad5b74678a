"""Formulas as plain data."""

from induce.engine.program import SECONDS_A_UNIT, Formula, Tree
from induce.kb import formula as written
from induce.kb.writer import formula_text


def tree_of(formula: written.Formula) -> Tree:
    if isinstance(formula, written.Name):
        return formula.name
    if isinstance(formula, written.Number):
        return formula.value / SECONDS_A_UNIT.get(formula.kind.value, 1)
    tree = (formula.op, *map(tree_of, formula.arguments))
    if formula.op in ("floor", "ceil") and isinstance(tree[1], tuple) and tree[1][0] == "/":
        _, dividend, divisor = tree[1]
        if formula.op == "floor":
            return ("floor /", dividend, divisor)
        return ("-", ("floor /", ("-", dividend), divisor))
    return tree


def compile_formula(formula: written.Formula) -> Formula:
    names = written.names_in(formula)
    # A name may hold any character, so the text is cut where numbers stand in for the names.
    pieces = formula_text(formula, lambda name: f"|{names.index(name)}|").split("|")
    pieces[1::2] = [names[int(place)] for place in pieces[1::2]]
    return Formula(tree_of(formula), names, formula_text(formula), tuple(pieces))
