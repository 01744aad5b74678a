"""Laying rules out in rows and columns."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from induce.engine.compiling import compile_base
from induce.kb.model import Attribute, Condition, KnowledgeBase, Op, Range, Rule
from induce.kb.writer import evidence_text
from induce.values import Kind

Cell = tuple[Condition, ...]
"""No test, one, or the lower and the upper end of a range."""


class GridRow(NamedTuple):
    rule: Rule
    cells: list[Cell]
    order: str
    """For each condition of the rule, its place among those of the row; empty if that says nothing."""


class Grid(NamedTuple):
    inputs: list[str]
    """An attribute has a further column where a rule tests it in ways that one cell cannot hold."""
    rows: list[GridRow]


def _range(one: Cell, other: Condition) -> Cell | None:
    ends = sorted([*one, other], key=lambda it: it.op in (Op.LT, Op.LE))
    if len(ends) != 2 or any(it.formula for it in ends) or ends[0].or_unknown != ends[1].or_unknown:
        return None
    low, high = ends
    is_range = low.op in (Op.GT, Op.GE) and high.op in (Op.LT, Op.LE) and low.bound < high.bound
    return (low, high) if is_range else None


def _cells(rule: Rule) -> dict[tuple[str, int], Cell]:
    cells: dict[tuple[str, int], Cell] = {}
    used = Counter[str]()
    for test in rule.conditions:
        earlier = ((test.attribute, at) for at in range(used[test.attribute]))
        if found := next(((column, both) for column in earlier if (both := _range(cells[column], test))), None):
            cells[found[0]] = found[1]
        else:
            cells[test.attribute, used[test.attribute]] = (test,)
            used[test.attribute] += 1
    return cells


def grid_of(rules: Sequence[Rule]) -> Grid:
    by_rule = list(map(_cells, rules))
    columns = list(dict.fromkeys(column for cells in by_rule for column in cells))
    order_counts = any(rule.evidence for rule in rules)
    rows = []
    for rule, cells in zip(rules, by_rule, strict=True):
        row = [cells.get(column, ()) for column in columns]
        tests = [test for cell in row for test in cell]
        moved = order_counts and tuple(tests) != rule.conditions
        rows.append(GridRow(rule, row, " ".join(str(tests.index(it) + 1) for it in rule.conditions) * moved))
    return Grid([name for name, _ in columns], rows)


def _extent(cell: Cell, attribute: Attribute) -> object:
    """The same for two cells that let the same known values through."""
    cell = tuple(test for test in cell if test.op is not Op.KNOWN)
    if any(test.formula or test.op is Op.UNKNOWN for test in cell):
        return cell
    if attribute.kind is Kind.SYMBOL or any(test.values for test in cell):
        named, is_negated = (frozenset(cell[0].values), cell[0].op is Op.IS_NOT) if cell else (frozenset(), True)
        is_closed = attribute.closed or set(attribute.values) == {"true", "false"}
        return (frozenset(attribute.values) - named, False) if is_negated and is_closed else (named, is_negated)
    low, high = (attribute.range or Range())[:2]
    lows = [(test.bound, test.op is Op.GT) for test in cell if test.op in (Op.GT, Op.GE)]
    highs = [(test.bound, test.op is Op.LE) for test in cell if test.op in (Op.LT, Op.LE)]
    return max([(low, False), *lows]), min([(high, True), *highs])


def repeats_in(grid: Grid, kb: KnowledgeBase) -> list[int]:
    """For each row, how many earlier ones have the same tests."""
    seen, repeats = Counter[object](), []
    for row in grid.rows:
        key = tuple(_extent(cell, kb.attributes[name]) for cell, name in zip(row.cells, grid.inputs, strict=True))
        repeats.append(seen[key])
        seen[key] += 1
    return repeats


def evidence_cell(rule: Rule) -> str:
    return evidence_text(rule.evidence)[1:-1] if rule.evidence else ""


def narrowed(kb: KnowledgeBase, goal: str | None) -> KnowledgeBase:
    """Only what a goal rests on, if one is chosen."""
    if goal is None:
        return kb
    names = compile_base(kb, goal).attributes.keys()
    by_name = ("prompts", "values", "ranges", "clips", "costs", "risks", "intervals", "learned")
    kept: dict[str, Any] = {
        field: {name: it for name, it in getattr(kb, field).items() if name in names} for field in by_name
    }
    return replace(
        kb,
        rules=tuple(rule._replace(continues=False) for rule in kb.rules if rule.attribute in names),
        advice={key: text for key, text in kb.advice.items() if key[0] in names},
        collected=tuple(name for name in kb.collected if name in names),
        declared_goals=(goal,),
        **kept,
    )
