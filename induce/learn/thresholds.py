"""Writing the boundary between two numbers."""

from induce.kb.model import Condition, Op
from induce.tables.table import Column
from induce.values import roundest_between


def comparison(column: Column, op: Op, bound: float) -> Condition:
    return Condition(column.name, op, (), bound, column.kind, unit=column.unit)


def either_side(column: Column, low: float, high: float) -> tuple[Condition, Condition]:
    """The conditions that hold up to `low` and from `high` on, with the shortest decimal that parts them."""
    bound = roundest_between(low, high, column.kind)
    below, above = (Op.LE, Op.GT) if bound == low else (Op.LT, Op.GE)
    return comparison(column, below, bound), comparison(column, above, bound)
