"""What is in a table, before anything is learned from it."""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from itertools import islice
from typing import TYPE_CHECKING, Any

import numpy as np

from induce.errors import InduceError
from induce.notices import Notice
from induce.parallel import each
from induce.tables.options import ReadOptions
from induce.tables.reading import Source, table_from
from induce.tables.table import Array, Column, Table
from induce.values import spell
from induce.words import listing

if TYPE_CHECKING:
    from induce.tables.sheet import Sheet

_VALUES_SHOWN = 5
_MOST_COUNTS = 20_000_000
_MOST_COMPARISONS = 1_000_000_000
_BLANK, _STAR, _FIRST_VALUE = 0, 1, 2
"""The ranks of a column's cells. Numbers rank by size."""


@dataclass(frozen=True)
class ColumnFacts:
    name: str
    type: str
    distinct: int
    blanks: int
    gain: float | None
    """In bits: of a branch for each symbol, or of the best threshold. Blanks are a branch too."""
    values: str
    """The range, or the commonest values."""
    set_aside: str | None
    unit: str


@dataclass(frozen=True)
class Description:
    source: str
    rows: int
    target: ColumnFacts | None
    class_reason: str
    classes: dict[str, int]
    """Each class's rows, the commonest first. Empty if the class is a number."""
    columns: list[ColumnFacts]
    duplicates: list[int]
    """The lines that repeat an earlier one, identifiers aside."""
    contradictions: list[list[int]]
    """Groups of lines that are alike but for their class."""
    notices: list[str]

    def to_json(self) -> dict[str, Any]:
        return {
            "rows": self.rows,
            "class": self.target and self.target.name,
            "class_type": self.target and self.target.type,
            "classes": self.classes,
            "columns": [asdict(column) for column in self.columns],
            "duplicates": self.duplicates,
            "contradictions": self.contradictions,
        }


def _ranks(column: Column) -> Array:
    ranks = np.unique(column.data, return_inverse=True)[1] if column.ordered else column.data.astype(np.intp)
    unknown = _BLANK if column.stars is None else np.where(column.stars, _STAR, _BLANK)
    return np.where(column.blanks(), unknown, ranks + _FIRST_VALUE)


def commonest_first(column: Column, counts: Array) -> dict[str, int]:
    return {column.values[code]: int(counts[code]) for code in (-counts).argsort(kind="stable")}


def _counts(column: Column) -> dict[str, int]:
    return commonest_first(column, np.bincount(column.data[~column.blanks()], minlength=len(column.values)))


def values_text(counts: dict[str, int], distinct: int) -> str:
    shown = [value if len(value) < 25 else value[:21] + "..." for value in islice(counts, _VALUES_SHOWN)]
    return listing([*shown, *[f"{distinct - len(shown):,} more"] * (distinct > len(shown))])


def range_text(column: Column, numbers: Array) -> str:
    # Fifteen digits hide the hair by which >100 lies above 100.
    ends = [spell(float(f"{end(numbers):.15g}"), column.kind) for end in (np.min, np.max) if len(numbers)]
    return f"{' to '.join(ends)} {column.unit}".strip()


def _values(column: Column) -> str:
    if column.ordered:
        return range_text(column, column.data[~column.blanks()])
    return values_text(_counts(column), len(column.values))


def _bits(counts: Array) -> Array:
    """For each group, what it takes to tell the classes of its rows. `counts` is groups by classes."""

    def n_log_n(sizes: Array) -> Array:
        products: Array = sizes * np.log2(np.maximum(sizes, 1))
        return products

    bits: Array = n_log_n(counts.sum(-1)) - n_log_n(counts).sum(-1)
    return bits


def _gain(column: Column, ranks: Array, target: Column | None, weights: Array | None = None) -> float | None:
    size = max(int(ranks.max()), _FIRST_VALUE) + 1
    if target is None or target.ordered or size * len(target.values) > _MOST_COUNTS:
        return None
    width = len(target.values)
    counts = np.bincount(ranks * width + target.data, weights, size * width).reshape(size, width)
    left = _bits(counts[:_FIRST_VALUE].sum(0))
    if column.ordered:
        below = counts[_FIRST_VALUE:].cumsum(0)
        left += (_bits(below) + _bits(below[-1] - below)).min()
    else:
        left += _bits(counts[_FIRST_VALUE:]).sum()
    return max(0.0, float(_bits(counts.sum(0)) - left) / float(counts.sum()))


def gain_of(column: Column, target: Column | None, weights: Array) -> float | None:
    return _gain(column, _ranks(column), target, weights)


def _facts(column: Column, ranks: Array, target: Column | None) -> ColumnFacts:
    distinct = max(int(ranks.max()) + 1 - _FIRST_VALUE, 0) if column.ordered else len(column.values)
    blanks, gain = int((ranks == _BLANK).sum()), _gain(column, ranks, target)
    return ColumnFacts(
        column.name, column.kind.value, distinct, blanks, gain, _values(column), column.set_aside, column.unit
    )


def _clashes_through_stars(columns: list[Array], case: Array, labels: Array) -> list[Array]:
    """Each row that has a `*`, with the different rows of another class that cover some case of its own."""
    starred = np.zeros(len(case), bool)
    for ranks in columns:
        starred |= ranks == _STAR
    groups = []
    unvisited = np.ones(len(case), bool)
    for row in np.flatnonzero(starred)[: _MOST_COMPARISONS // max(1, len(case) * len(columns))]:
        unvisited[row] = False
        rivals = unvisited & (labels != labels[row]) & (case != case[row])
        for ranks in columns:
            if ranks[row] != _STAR:
                rivals &= (ranks == ranks[row]) | (ranks == _STAR)
        if rivals.any():
            groups.append(np.sort(np.append(np.flatnonzero(rivals), row)))
    return groups


def repeats(columns: list[Array], labels: Array) -> tuple[Array, list[Array]]:
    """Which rows repeat an earlier one, and the groups of rows that differ only in their label."""
    # A random linear hash; two different rows share one with a chance of about one in 2**63.
    keys = np.zeros(len(labels), np.int64)
    for ranks, factor in zip(columns, np.random.default_rng(0).integers(1, 1 << 63, len(columns)), strict=True):
        keys += ranks * factor
    case = np.unique(keys, return_inverse=True)[1]
    firsts = np.unique(case * (int(labels.max()) + 1) + labels, return_index=True)[1]
    disputed = np.flatnonzero((np.bincount(case[firsts]) > 1)[case])
    disputed = disputed[case[disputed].argsort(kind="stable")]
    groups = np.split(disputed, np.flatnonzero(np.diff(case[disputed])) + 1) if len(disputed) else []
    duplicates = np.ones(len(labels), bool)
    duplicates[firsts] = False
    return duplicates, sorted(groups + _clashes_through_stars(columns, case, labels), key=lambda rows: rows[0])


def describe(table: Table) -> Description:
    def look_at(column: Column) -> tuple[ColumnFacts, Array]:
        return _facts(column, ranks := _ranks(column), table.target), ranks

    looks, target = each(look_at, table.attributes, len(table)), table.target
    labels = _ranks(target) if target else np.zeros(len(table), int)
    duplicates, contradictions = repeats([ranks for facts, ranks in looks if not facts.set_aside], labels)
    return Description(
        table.source,
        len(table),
        target and _facts(target, labels, None),
        table.class_reason,
        _counts(target) if target and not target.ordered else {},
        [facts for facts, _ in looks],
        table.lines[duplicates].tolist(),
        [table.lines[rows].tolist() for rows in contradictions],
        table.notices,
    )


def _despite_its_class(read: Callable[[bool], Table]) -> Description:
    """A table whose class is in doubt is just the kind that people want described."""
    try:
        table = read(True)
    except InduceError as fault:
        table = read(False)
        table.notices.insert(0, Notice(fault.cause))
    return describe(table)


def describe_source(source: Source, options: ReadOptions) -> Description:
    return _despite_its_class(lambda needs_class: table_from(source, options, needs_class))


def describe_sheet(sheet: "Sheet", options: ReadOptions) -> Description:
    from induce.tables.typing import table_of

    return _despite_its_class(lambda needs_class: table_of(sheet, options, needs_class))
