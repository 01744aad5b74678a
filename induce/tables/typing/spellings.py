"""Merging values that differ only in letter case, or as TRUE and 1 do, unless the difference means something."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from induce.errors import option
from induce.notices import ReadAs
from induce.same_value import TRUTHS
from induce.tables.association import chance_of, cross_table
from induce.tables.table import EXACT_BELOW_ROWS, Array, Column, Table
from induce.words import fold, listing, quoted

_INVISIBLE = re.compile(r"[\x00\xad\u200b\u200e\u200f\u2060\ufeff]")


def _variants(column: Column) -> list[list[int]]:
    groups: dict[str, list[int]] = {}
    keys = [fold(value) for value in (() if column.set_aside else column.values)]
    yes_or_no = all(key in TRUTHS for key in keys)
    for code, key in enumerate(keys):
        groups.setdefault(str(TRUTHS[key]) if yes_or_no else key, []).append(code)
    return [codes for codes in groups.values() if len(codes) > 1]


def _counts_by(spellings: Array, other: Column, rows: Array) -> Array:
    data = other.data[rows]
    if other.ordered:
        known = data[~np.isnan(data)]
        data = data > (np.median(known) if len(known) else 0)
    distinct, labels = np.unique(data, return_inverse=True)
    return cross_table(spellings, labels, int(spellings.max()) + 1, len(distinct))


def _predict_the_class(table: Table, column: Column, rows: Array, spellings: Array) -> bool:
    if table.target is None or table.target.ordered:
        return False
    counts = _counts_by(spellings, table.target, rows)
    if chance_of(counts) < 0.001:
        return True
    if len(table) >= EXACT_BELOW_ROWS:
        return False
    # Too few rows for statistics: each spelling has a class of its own, or nothing else tells two rows apart.
    if (np.count_nonzero(counts, axis=1) == 1).all() and counts.shape[1] > 1 and counts.sum(1).min() > 1:
        return True
    others = [other for other in table.attributes if other.name != column.name and not other.set_aside]
    seen: dict[tuple[object, ...], set[tuple[int, int]]] = {}
    for row, spelling in zip(rows, spellings, strict=True):
        twins = seen.setdefault(tuple(other.value_at(row) for other in others), set())
        if any(spelling != their and table.target.data[row] != label for their, label in twins):
            return True
        twins.add((spelling, table.target.data[row]))
    return False


def _are_different_classes(table: Table, column: Column, rows: Array, spellings: Array) -> bool:
    if len(rows) == len(table):
        # Merged, they would leave one class and nothing to learn.
        return True
    others = [other for other in table.attributes if not other.set_aside]
    return any(chance_of(_counts_by(spellings, other, rows)) < 0.001 / len(others) for other in others)


def _merged(
    table: Table,
    column: Column,
    matters: Callable[[Table, Column, Array, Array], bool],
    merges: list[str],
    kept: list[str],
) -> Column:
    if not (variants := _variants(column)):
        return column
    names = list(column.values)
    order = np.argsort(column.data, kind="stable")
    starts = np.searchsorted(column.data[order], np.arange(len(names) + 1))
    for codes in variants:
        parts = [order[starts[code] : starts[code + 1]] for code in codes]
        sizes = [len(part) for part in parts]
        spelled = f"{'/'.join(names[code] for code in codes)} in {quoted(column.name)}"
        if sum(sizes) and matters(table, column, np.concatenate(parts), np.repeat(np.arange(len(codes)), sizes)):
            kept.append(spelled)
            continue
        usual = names[codes[sizes.index(max(sizes))]]
        merges.append(f"{spelled} as {quoted(usual)}")
        for code in codes:
            names[code] = usual
    return column.renamed(names)


def _look_alikes(column: Column) -> list[str]:
    """Values that differ by a final period, the width of their letters or something invisible."""
    groups: dict[str, dict[str, str]] = {}
    for value in () if column.set_aside else column.values:
        plain = value if value.isascii() else unicodedata.normalize("NFKC", value)
        groups.setdefault(fold(_INVISIBLE.sub("", plain)).removesuffix("."), {}).setdefault(fold(value), value)
    alike = [group.values() for key, group in groups.items() if key and len(group) > 1]
    return [f"{'/'.join(values)} in {quoted(column.name)}" for values in alike]


def merge_spellings(table: Table, typed_by_user: Sequence[str] = ()) -> Table:
    merges: list[str] = []
    kept: list[str] = []
    if table.target and table.target.name not in typed_by_user:
        table = replace(table, target=_merged(table, table.target, _are_different_classes, merges, kept))
    remedy = f"; {option('nominal')} keeps the spellings of the class apart" if merges else ""
    attributes = [_merged(table, column, _predict_the_class, merges, kept) for column in table.attributes]
    if merges:
        table.notices.append(ReadAs(f"merged spellings: {listing(merges, 3)}{remedy}"))
    if kept:
        table.notices.append(ReadAs(f"kept spellings apart, because their rows differ: {listing(kept, 3)}"))
    if alike := [found for column in (table.target, *attributes) if column for found in _look_alikes(column)]:
        table.notices.append(ReadAs(f"kept as different values, though they look alike: {listing(alike, 3)}"))
    return replace(table, attributes=attributes)
