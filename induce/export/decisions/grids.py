"""Laying rules out in rows and columns. A sheet lays out the base's conditions, and DMN the program's tests."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from typing import Any, Generic, NamedTuple, TypeVar

from induce.engine.compiling import compile_base
from induce.kb.model import KnowledgeBase, Rule
from induce.kb.writer import evidence_text

Laid = TypeVar("Laid", bound=Hashable)
"""A condition or a test. A cell holds none, one, or the lower and the upper end of a range."""


class Shape(NamedTuple):
    """All that the layout needs to know of a condition."""

    attribute: str
    op: str
    bound: float | None
    """None unless it is a comparison with a constant."""
    or_unknown: bool


class GridRow(NamedTuple, Generic[Laid]):
    cells: list[tuple[Laid, ...]]
    order: str
    """For each condition of the rule, its place among those of the row; empty if that says nothing."""


class Grid(NamedTuple, Generic[Laid]):
    inputs: list[str]
    """An attribute has a further column where a rule tests it in ways that one cell cannot hold."""
    rows: list[GridRow[Laid]]


def _is_range(low: Shape, high: Shape) -> bool:
    if low.bound is None or high.bound is None or low.or_unknown != high.or_unknown:
        return False
    return low.op in (">", ">=") and high.op in ("<", "<=") and low.bound < high.bound


def _as_range(cell: tuple[Laid, ...], other: Laid, shape_of: Callable[[Laid], Shape]) -> tuple[Laid, ...] | None:
    if len(cell) == 1:
        for low, high in (cell[0], other), (other, cell[0]):
            if _is_range(shape_of(low), shape_of(high)):
                return low, high
    return None


def _cells(tests: Sequence[Laid], shape_of: Callable[[Laid], Shape]) -> dict[tuple[str, int], tuple[Laid, ...]]:
    """By attribute, and by which of its columns."""
    cells: dict[tuple[str, int], tuple[Laid, ...]] = {}
    used = Counter[str]()
    for test in tests:
        name = shape_of(test).attribute
        for column in range(used[name]):
            if both := _as_range(cells[name, column], test, shape_of):
                cells[name, column] = both
                break
        else:
            cells[name, used[name]] = (test,)
            used[name] += 1
    return cells


def grid_of(rules: Sequence[tuple[Laid, ...]], shape_of: Callable[[Laid], Shape], order_counts: bool) -> Grid[Laid]:
    """Each rule is given as its conditions. Their order counts where there is evidence, as it goes into a guess."""
    by_rule = [_cells(tests, shape_of) for tests in rules]
    columns = list(dict.fromkeys(column for cells in by_rule for column in cells))
    rows = []
    for tests, cells in zip(rules, by_rule, strict=True):
        row = [cells.get(column, ()) for column in columns]
        in_row = tuple(test for cell in row for test in cell)
        places = [str(in_row.index(test) + 1) for test in tests] if order_counts and in_row != tests else []
        rows.append(GridRow(row, " ".join(places)))
    return Grid([name for name, _ in columns], rows)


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
