"""Making a new table and an old base speak of the same things."""

from dataclasses import replace

import numpy as np

from induce.engine.compiling.goals import needed_for
from induce.errors import InduceError, option
from induce.kb.model import Attribute, KnowledgeBase, Rule
from induce.same_value import value_finder
from induce.tables.options import ReadOptions, listed
from induce.tables.table import BLANK, Column, Table
from induce.values import Kind, spell
from induce.words import Matcher, quoted


def reading_for(kb: KnowledgeBase, recorded: ReadOptions, given: ReadOptions, names: list[str] | None) -> ReadOptions:
    """The options given, and for the rest those recorded, as far as they name columns that the new table has."""
    if names is None:
        return given._replace(class_name=given.class_name or recorded.class_name)
    present = Matcher(names)

    def columns(items: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(
            it for item in items for it in ([item] if present.find(item) else listed(item)) if present.find(it)
        )

    goal = given.class_name or recorded.class_name or ""
    if not (given.class_name or present.find(goal)):
        raise InduceError(
            f"there is no column called {quoted(goal)}; name the right answers with {option('class_name')}"
        )
    is_number = kb.attributes[recorded.class_name or ""].calculated
    return given._replace(
        class_name=goal,
        ignore=given.ignore or columns(recorded.ignore),
        nominal=(*(given.nominal or columns(recorded.nominal)), *[goal] * (not is_number)),
        numeric=(*(given.numeric or columns(recorded.numeric)), *[goal] * is_number),
        weight=given.weight or recorded.weight,
        missing=given.missing or recorded.missing,
    )


def _as_symbols(column: Column) -> Column:
    distinct, codes = np.unique(column.data, return_inverse=True)
    names = [None if np.isnan(it) else spell(it, column.kind) for it in distinct.tolist()]
    return Column(column.name, Kind.SYMBOL, codes.astype(np.int32), set_aside=column.set_aside).renamed(names)


def _fitted(column: Column, it: Attribute, source: str) -> Column:
    if column.unit and it.unit and column.unit != it.unit:
        raise InduceError(f"{quoted(it.name)} is in {column.unit} here, and in {it.unit} in the rules", source)
    if it.kind is not Kind.SYMBOL and not it.or_date and (column := column.as_numbers()).kind is not it.kind:
        cause = f"the rules take {quoted(it.name)} for a {it.kind.value}, and here it is not one"
        raise InduceError(f"{cause}; {option('numeric')} or {option('missing')} may mend that", source)
    if it.kind is Kind.SYMBOL and it.values:
        column, find = _as_symbols(column) if column.ordered else column, value_finder(it.values)
        column = column.renamed([find(value) or value for value in column.values])
    return column._replace(name=it.name)


def fitted(table: Table, kb: KnowledgeBase, goal: str) -> Table:
    """The table with the base's names, spellings and kinds, wherever the two have a column in common."""
    taken = {column.name for column in table.attributes}
    names = Matcher(name for name in kb.attributes if name not in taken and name != goal)

    def fit(column: Column) -> Column:
        name = column.name if column.name in kb.attributes else names.find(column.name)
        return column if name is None else _fitted(column, kb.attributes[name], table.source)

    assert table.target is not None
    target = table.target._replace(name=goal)
    if not target.ordered:
        target = _fitted(target, kb.attributes[goal]._replace(kind=Kind.SYMBOL), table.source)
    return replace(table, attributes=[fit(column) for column in table.attributes if column.name != goal], target=target)


def with_values(table: Table, lists: dict[str, tuple[str, ...]]) -> Table:
    """With the listed values that no row has, so that new rules leave no gap for them."""

    def knowing_all(column: Column) -> Column:
        values = tuple(dict.fromkeys([*column.values, *lists.get(column.name, ())]))
        return column if column.ordered else column._replace(values=values)

    return replace(table, attributes=list(map(knowing_all, table.attributes)))


def with_rows(table: Table, rows: np.ndarray) -> Table:
    """Some rows, without the classes that none of them has."""
    part = table.take(rows)
    if part.target is None or part.target.ordered:
        return part
    present = np.bincount(part.target.data[part.target.data != BLANK], minlength=len(part.target.values)) > 0
    names = [value if is_present else None for value, is_present in zip(part.target.values, present, strict=True)]
    return replace(part, target=part.target.renamed(names))


def lacking(kb: KnowledgeBase, rule: Rule, table: Table) -> list[str]:
    """What a rule needs, itself or through others, that is neither concluded nor a column."""
    below = [other for name in rule.names if name in kb.rules_for for other in needed_for(kb, name)]
    names = dict.fromkeys([*rule.names, *(other for name in below for other in kb.needs[name])])
    present = {column.name for column in table.attributes}
    return [name for name in names if name not in kb.rules_for and name not in present]
