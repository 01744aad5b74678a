"""Drawing a sample in one pass over a table of unknown length.

Each row gets a random key, and stays while that is below its class's share, which can only fall as rows are counted.
So the order of the rows does not matter. The rows that could change how a column is typed are kept besides.
"""

from collections.abc import Iterable
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from induce.errors import InduceError
from induce.notices import merged
from induce.tables.options import ReadOptions
from induce.tables.shares import class_shares
from induce.tables.sheet import Sheet, encoded, joined
from induce.tables.table import Array, Roles
from induce.tables.typing.cells import CellReader
from induce.tables.typing.class_column import choose_class
from induce.tables.typing.kinds import CODE

MOST_VALUES = 1000
"""A column with no more than these has a row in the sample for each."""
MOST_CLASSES = 5000
"""A class with more values than this is sampled evenly, as a number is."""
_SLACK = 2.5
"""The rows in hand are thinned again once they have grown by this factor."""
_MOST_PIECES = 100
_REPEATS = 2
"""So many rows with an extreme number show whether it recurs, as a code for missing does."""
_PAST_TWELVE = "(?:1[3-9]|2[0-9]|3[01])[-/.]"
_SETTLING = (rf"^\s*{_PAST_TWELVE}", rf"^\s*[0-9]{{1,2}}[-/.]{_PAST_TWELVE}", r",[0-9]{1,2}$")
"""One such cell settles for its column that the day comes first, or the month, or that commas are decimal marks."""
_TELLING = -1.0
"""The key of a row that is kept for what it shows."""


class Survey(NamedTuple):
    sheet: Sheet
    """Its notices are about all the rows."""
    stands_for: Array | None
    """For how many rows each row stands. None if they are all here."""
    class_name: str | None = None
    """The column whose rare values were kept whole."""


def likely_class(sheet: Sheet, options: ReadOptions) -> str | None:
    with suppress(InduceError):
        return choose_class(CellReader(sheet, options), Roles.of(options, sheet.names, sheet.source))[0]
    return None


def stratum_shares(counts: Array, most_rows: int) -> Array:
    """The first stratum is the rows without a class, which take no places from those with one."""
    return np.append(class_shares(counts, most_rows)[0], class_shares(counts[1:], most_rows))


def standing_for(strata: Array, is_telling: Array, counts: Array) -> Array:
    """A telling row stands for itself, and the others share out the rest of their stratum."""
    telling, drawn = (np.bincount(strata, it, len(counts)) for it in (is_telling, ~is_telling))
    return np.where(is_telling, 1, ((counts - telling) / np.maximum(drawn, 1))[strata])


class _Lookout:
    """Finds the rows that show something new about one column: a value or, if it has many, an extreme or an oddity."""

    def __init__(self) -> None:
        self._values: set[Any] | None = set()
        self._records: dict[tuple[str, bool], tuple[Any, int]] = {}
        self._oddities: set[str] = set()

    def rows_in(self, cells: pl.Series) -> list[int]:
        if self._values is not None and len(distinct := cells.unique()) <= MOST_VALUES:
            if not (new := set(distinct.to_list()) - self._values):
                return []
            if len(self._values) + len(new) <= MOST_VALUES:
                self._values |= new
                firsts = cells.arg_unique()
                return [row for row, value in zip(firsts, cells.gather(firsts), strict=True) if value in new]
        self._values = None
        rows = self._first("blank", cells.is_null())
        if cells.dtype != pl.String:
            return rows + self._extremes("number", cells)
        numbers = cells.cast(pl.Float64, strict=False)
        rows += self._first("word", cells.is_not_null() & ~numbers.is_finite().fill_null(False))
        for pattern in {CODE, *(_SETTLING if "word" in self._oddities else ())} - self._oddities:
            rows += self._first(pattern, cells.str.contains(pattern))
        return rows + self._extremes("number", numbers) + self._extremes("text", cells)

    def _first(self, oddity: str, rows: pl.Series) -> list[int]:
        if oddity in self._oddities or not rows.any():
            return []
        self._oddities.add(oddity)
        return [rows.arg_true()[0]]

    def _extremes(self, order: str, cells: pl.Series) -> list[int]:
        rows = []
        for is_top in False, True:
            extreme: Any = cells.max() if is_top else cells.min()
            if extreme is None:
                break
            record, times = self._records.get((order, is_top), (extreme, 0))
            if extreme > record if is_top else extreme < record:
                record, times = extreme, 0
            if extreme == record and times < _REPEATS:
                rows += (found := (cells == extreme).arg_true().head(_REPEATS).to_list())
                self._records[order, is_top] = record, times + len(found)
        return rows


class _Strata:
    """A number for each different cell of the class column, with 0 for a blank."""

    def __init__(self, name: str | None, blanks: Iterable[str]) -> None:
        self.name, self.is_even = name, name is None
        self._numbers = dict.fromkeys(blanks, 0)
        self.counts = np.zeros(2, int)

    def count(self, sheet: Sheet) -> Array:
        strata = np.ones(len(sheet), np.int32)
        if self.name and not self.is_even:
            codes, texts = encoded(sheet.column(self.name).cast(pl.String))
            new = [text for text in texts if text not in self._numbers]
            if len(self._numbers) + len(new) > MOST_CLASSES:
                self.is_even, self.counts = True, np.array([self.counts[0], self.counts[1:].sum()])
            else:
                first = max(self._numbers.values(), default=0) + 1
                self._numbers |= {text: number for number, text in enumerate(new, first)}
                strata = np.array([*map(self._numbers.get, texts), 0], np.int32)[codes]
        if self.name and self.is_even:
            strata = sheet.column(self.name).is_not_null().to_numpy().astype(np.int32)
        counts = np.bincount(strata, minlength=len(self.counts))
        self.counts = counts + np.pad(self.counts, (0, len(counts) - len(self.counts)))
        return strata

    def now(self, strata: Array) -> Array:
        """Numbers that may have been given before the classes proved too many."""
        return np.minimum(strata, 1) if self.is_even else strata


class _Held(NamedTuple):
    sheet: Sheet
    keys: Array
    strata: Array

    def thinned(self, strata: _Strata, most_rows: int) -> "_Held":
        numbers = strata.now(self.strata)
        kept = self.keys < stratum_shares(strata.counts, most_rows)[numbers]
        return _Held(self.sheet.part(kept), self.keys[kept], numbers[kept])


def survey(batches: Iterable[Sheet], options: ReadOptions, most_rows: int, seed: int) -> Survey:
    """About `most_rows` rows. A table that comes in one batch is kept whole, being in memory already."""
    held, notices, thinned_to = list[_Held](), list[str](), most_rows
    # Neither a simulation nor the learner draws these numbers from the same seed.
    rng = np.random.default_rng([seed, most_rows])
    for sheet in batches:
        if sheet.whole is None:
            return Survey(sheet, None)
        if not held:
            lookouts = {name: _Lookout() for name in sheet.names}
            strata = _Strata(likely_class(sheet, options), CellReader(sheet, options).blanks)
        notices, keys = merged(notices, sheet.notices), rng.random(len(sheet), np.float32)
        keys[[row for name, it in lookouts.items() for row in it.rows_in(sheet.column(name))]] = _TELLING
        held.append(_Held(sheet, keys, strata.count(sheet)).thinned(strata, most_rows))
        if sum(len(it.keys) for it in held) > _SLACK * thinned_to:
            for position, it in enumerate(held):
                held[position] = it.thinned(strata, most_rows)
            thinned_to = max(most_rows, sum(len(it.keys) for it in held))
            held = [_as_one(held)] if len(held) > _MOST_PIECES else held
    sheet, keys, numbers = _as_one([it.thinned(strata, most_rows) for it in held])
    sheet.notices, sheet.share = notices, len(sheet) / max(int(strata.counts.sum()), 1)
    if len(sheet) == strata.counts.sum():
        return Survey(sheet, None)
    return Survey(sheet, standing_for(numbers, keys == _TELLING, strata.counts), strata.name)


def _as_one(held: list[_Held]) -> _Held:
    sheets, keys, strata = zip(*held, strict=True)
    sheet = joined(sheets)
    sheet.cells = sheet.cells.rechunk()
    return _Held(sheet, np.concatenate(keys), np.concatenate(strata))
