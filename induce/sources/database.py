"""Sampling and counting inside a database, so that few rows travel."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import polars as pl

from induce.errors import InduceError
from induce.export.sql import scored_query
from induce.export.sql.dialects import dialect_named
from induce.kb.model import KnowledgeBase
from induce.learn.source import Tally, tally_of
from induce.sources.large import LargeSource
from induce.tables.options import ReadOptions
from induce.tables.sampling import MOST_CLASSES, Survey, likely_class, standing_for, stratum_shares
from induce.tables.sheet import Sheet, joined
from induce.tables.stores import Ask
from induce.tables.stores.database import Database
from induce.tables.table import Array, Table

_GLANCE = 1000
_FEW_VALUES = 200
"""A column with no more than these is searched for values that the sample lacks, and listed in the queries."""
_MOST_TELLING_ROWS = 2000
_PRIME = 2**31 - 1
"""Its square fits in the 64 bits that every database can calculate with."""
_LINE, _STRATUM, _RULE, _INSIDE, _ROWS = (f"induce_{it}" for it in ("line", "stratum", "rule", "inside", "rows"))


class _Sampler:
    def __init__(self, database: Database, options: ReadOptions) -> None:
        self.database, self.dialect = database, dialect_named(database.dialect)
        glance, *_ = database.frames(f"SELECT * FROM {database.relation} LIMIT {_GLANCE}", "Sampling")
        sheet = database.sheet_of(glance)
        self.class_name = likely_class(sheet, options) if len(sheet) else None
        self.numbered = f"(SELECT *, {database.row_number} AS {_LINE} FROM {database.relation}) AS induce_numbered"
        ways = ["'any'"]
        if self.class_name:
            column = database.columns[self.class_name]
            ways = [self.dialect.as_text(column), f"CASE WHEN {column} IS NOT NULL THEN 'any' END"]
            cells = sheet.column(self.class_name)
            ways = ways[cells.dtype.is_float() and cells.n_unique() > _FEW_VALUES :]
        for self.stratum in ways:
            self.counts = self._counts()
            if len(self.counts) <= MOST_CLASSES:
                break

    def _counts(self) -> dict[str | None, int]:
        """The rows of each stratum. Those without a class come first, and the rest in a fixed order."""
        strata = f"(SELECT {self.stratum} AS {_STRATUM} FROM {self.database.relation}) AS induce_strata"
        query = f"SELECT {_STRATUM}, count(*) AS {_ROWS} FROM {strata} GROUP BY {_STRATUM} LIMIT {MOST_CLASSES + 1}"
        counts = dict(row for frame in self.database.frames(query, "Counting") for row in frame.rows())
        return {None: counts.pop(None, 0)} | dict(sorted(counts.items()))

    def _rows(self, condition: str) -> list[pl.DataFrame]:
        query = f"SELECT *, {self.stratum} AS {_STRATUM} FROM {self.numbered} WHERE {condition}"
        return list(self.database.frames(query, "Sampling"))

    def drawn(self, most_rows: int, seed: int) -> list[pl.DataFrame]:
        """Not every database has seeded random numbers, so a row's key is a scrambling of its number."""
        factor, first, second = np.random.default_rng(seed).integers(_PRIME // 4, _PRIME, 3).tolist()
        mixed = f"((({_LINE} % {_PRIME}) * {factor} + {first}) % {_PRIME})"
        key = f"({mixed} * {mixed} + {second}) % {_PRIME}"
        shares = stratum_shares(np.array(list(self.counts.values())), most_rows)
        of_blanks, *limits = np.ceil(shares * _PRIME).astype(int).tolist()
        usual, classes = min(limits), list(self.counts)[1:]
        rare = [
            f"WHEN {self.stratum} = {self.dialect.literal(str(name))} THEN {limit}"
            for name, limit in zip(classes, limits, strict=True)
            if limit > usual
        ]
        return self._rows(
            f"{key} < CASE WHEN {self.stratum} IS NULL THEN {of_blanks} {' '.join(rare)} ELSE {usual} END"
        )

    def telling(self, drawn: list[pl.DataFrame]) -> list[pl.DataFrame]:
        """Rows with a value that the sample lacks, in the columns that have few."""
        tests = []
        for position, column in enumerate(self.database.columns.values()):
            parts = [frame.to_series(position).drop_nulls() for frame in drawn]
            if all(it.dtype == pl.String or it.dtype.is_integer() for it in parts):
                values = pl.concat([it.unique().cast(pl.String) for it in parts]).unique().sort()
                if len(values) <= _FEW_VALUES:
                    known = ", ".join(self.dialect.literal(value) for value in values if "\0" not in value)
                    tests.append(
                        f"{self.dialect.as_text(column)} NOT IN ({known})" if known else f"{column} IS NOT NULL"
                    )
        # A list, since SQLite limits how deep a chain of ORs may be.
        cases = " ".join(f"WHEN {test} THEN 1" for test in tests)
        return self._rows(f"CASE {cases} END = 1 LIMIT {_MOST_TELLING_ROWS}") if tests else []


def survey_in(database: Database, options: ReadOptions, most_rows: int, seed: int) -> Survey:
    sampler = _Sampler(database, options)
    if (rows := sum(sampler.counts.values())) <= most_rows:
        return Survey(database.sheet(Ask()), None)
    drawn = sampler.drawn(most_rows, seed)
    frames = [*drawn, *sampler.telling(drawn)]
    numbers = {name: number for number, name in enumerate(sampler.counts)}
    strata = np.array([numbers.get(name, 0) for frame in frames for name in frame[_STRATUM]], int)
    lines, order = np.unique([line for frame in frames for line in frame[_LINE].to_list()], return_index=True)
    sheet = joined([database.sheet_of(frame.drop(_LINE, _STRATUM)) for frame in frames])
    # Spark's numbers only say which row comes before which.
    sheet.cells, sheet.lines = (
        sheet.cells[order],
        lines if lines[0] > 0 and lines[-1] <= rows else np.arange(len(lines)) + 1,
    )
    sheet.share = len(sheet) / rows
    stands_for = standing_for(strata[order], order >= sum(map(len, drawn)), np.array(list(sampler.counts.values())))
    return Survey(sheet, stands_for, sampler.class_name)


class DatabaseSource(LargeSource):
    """The exported SQL counts the rows that a rule decides. The others travel, for the engine to read and guess."""

    store: Database

    def _sheet(self, frame: pl.DataFrame) -> Sheet:
        sheet = self.store.sheet_of(frame)
        sheet.whole = self.store.whole(Ask())
        return sheet

    def _sql_reads_alike(self, names: list[str]) -> bool:
        """The exported SQL leaves alone a cell that it cannot read, but knows nothing of these ways to read one."""
        target = self.reader.table.target
        summed = {self.reader.roles.weight, target.name if target and target.ordered else None}
        return not (self.options.missing or self.remarked_on & summed or self.reader.has_own_conventions(names))

    def _scored(self, kb: KnowledgeBase, names: list[str]) -> str:
        """With all of a column's values listed, no spelling is taken for another that the learner kept apart."""
        listed = {}
        for column in self.table.attributes:
            if column.name in names and 0 < len(column.values) <= _FEW_VALUES:
                listed[column.name] = column.values
        with_values = replace(kb, values=listed | dict(kb.values))
        wanted = {_RULE: "position"} | ({"induce_low": "low", "induce_high": "high"} if self._is_number else {})
        return f"({scored_query(with_values, self.store.dialect, self._rows(names), wanted)}\n) AS induce_scored"

    def _rows(self, names: list[str]) -> str:
        return f"(SELECT {self.store.selection(names)} FROM {self.store.relation})"

    def _has_unreadable_type(self, names: list[str]) -> bool:
        """Such as an array, which the driver hands over in another form than SQL would compare."""
        query = dialect_named(self.store.dialect).unreadable(self._rows(names), names)
        return query is not None and sum(map(len, self.store.frames(query, "Counting"))) > 0

    @property
    def _is_number(self) -> bool:
        return bool(self.table.target and self.table.target.ordered)

    def _decided(self, scored: str, kb: KnowledgeBase) -> tuple[Tally, bool]:
        """The tally of the rows that a rule decides, and whether there are others."""
        assert self.table.target is not None
        dialect, weight = dialect_named(self.store.dialect), self.reader.roles.weight
        label = self.store.quoted_name(self.table.target.name)
        if self._is_number:
            number = dialect.number(label)
            label = f"CASE WHEN {number} BETWEEN induce_low AND induce_high THEN 1 WHEN {number} IS NOT NULL THEN 0 END"
        size = f"sum({dialect.number(self.store.quoted_name(weight))})" if weight else "count(*)"
        query = f"SELECT {_RULE}, {label} AS {_INSIDE}, {size} AS {_ROWS} FROM {scored} GROUP BY 1, 2"
        tally, undecided = Tally(np.zeros((len(kb.rules) + 1, len(self.table.target.values) or 2)), 0), False
        for frame in self.store.frames(query, "Counting"):
            undecided |= frame[_RULE].has_nulls()
            if len(frame := frame.drop_nulls()):
                tally = tally.plus(self._tally_of_groups(frame, kb, len(tally.counts[0])))
        return tally, undecided

    def _tally_of_groups(self, groups: pl.DataFrame, kb: KnowledgeBase, width: int) -> Tally:
        places, labels, sizes = (
            groups[_RULE].to_numpy(),
            groups[_INSIDE].to_numpy(),
            groups[_ROWS].to_numpy() * self.scale,
        )
        right: Array = labels == 1
        if not self._is_number:
            classes = self.table.classes
            labels = self.reader.classes_in(self._sheet(groups[_INSIDE].alias(classes.name).to_frame()))
            concluded = np.array([rule.value for rule in kb.rules_for[kb.goals[0]]], object)
            right = concluded[places] == np.array(classes.values, object)[labels]
        counts, classed = np.zeros((len(kb.rules) + 1, width)), labels >= 0
        np.add.at(counts, (places[classed], labels[classed]), sizes[classed])
        return Tally(counts, float(sizes[classed & ~right].sum()))

    def _undecided(self, scored: str, names: list[str]) -> Iterator[Table]:
        query = f"SELECT {', '.join(map(self.store.quoted_name, names))} FROM {scored} WHERE {_RULE} IS NULL"
        for frame in self.store.frames(query, "Counting"):
            yield self.on_scale(self.reader.read(self._sheet(frame), names))

    def tally(self, kb: KnowledgeBase) -> Tally:
        names = self.reader.needed(kb.attributes)
        if self.in_memory or not self._sql_reads_alike(names) or self._has_unreadable_type(names):
            return super().tally(kb)
        try:
            scored = self._scored(kb, names)
        except InduceError:
            # Such as for two columns that the dialect cannot tell apart.
            return super().tally(kb)
        tally, undecided = self._decided(scored, kb)
        for batch in self._undecided(scored, names) if undecided else ():
            tally = tally.plus(tally_of(kb, [batch])) if len(batch) else tally
        return tally
