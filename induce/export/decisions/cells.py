"""The program's tests as the cells of a DMN table."""

from collections import Counter
from collections.abc import Mapping

from induce.engine.program import Attribute, Limits, Test
from induce.export.decisions.grids import Grid, Shape

Cell = tuple[Test, ...]
"""No test, one, or the lower and the upper end of a range."""

MARK_ALONE = ("is ?", "is not ?")


def has_or_unknown(test: Test) -> bool:
    """Whether it ends in `or ?`."""
    return test.if_blank is not None and test.op not in MARK_ALONE


def compares(test: Test) -> bool:
    return test.bound is not None or test.formula is not None


def shape_of(test: Test) -> Shape:
    return Shape(test.attribute, test.op, test.bound, has_or_unknown(test))


def _values_passed(cell: Cell, attribute: Attribute) -> tuple[frozenset[str], bool]:
    """Some values, and whether it is all the others that pass."""
    named, is_negated = (frozenset(cell[0].values), cell[0].op == "is not") if cell else (frozenset(), True)
    is_closed = attribute.closed or set(attribute.values) == {"true", "false"}
    return (frozenset(attribute.values) - named, False) if is_negated and is_closed else (named, is_negated)


def _extent(cell: Cell, attribute: Attribute) -> object:
    """The same for two cells that let the same known values through."""
    cell = tuple(test for test in cell if test.op != "is not ?")
    if any(test.formula or test.op == "is ?" for test in cell):
        return tuple(test.text for test in cell)
    if attribute.kind == "text" or any(test.values for test in cell):
        return _values_passed(cell, attribute)
    limits = attribute.range or Limits()
    # Each end has a mark of whether the cut lies just above its number.
    lows, highs = [(limits.low, False)], [(limits.high, True)]
    for test in cell:
        assert test.bound is not None
        ends = lows if test.op in (">", ">=") else highs
        ends.append((test.bound, test.op in (">", "<=")))
    return max(lows), min(highs)


def repeats_in(grid: Grid[Test], attributes: Mapping[str, Attribute]) -> list[int]:
    """For each row, how many earlier ones have the same tests."""
    seen, repeats = Counter[object](), []
    for row in grid.rows:
        key = tuple(_extent(cell, attributes[name]) for cell, name in zip(row.cells, grid.inputs, strict=True))
        repeats.append(seen[key])
        seen[key] += 1
    return repeats
