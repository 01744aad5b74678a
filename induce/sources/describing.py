"""What is in a table of any size."""

from dataclasses import replace

import numpy as np
import polars as pl

from induce.errors import InduceError
from induce.learn import tuning
from induce.notices import Notice
from induce.sources.large import LargeSource, surveyed
from induce.tables import describing
from induce.tables.describing import ColumnFacts, Description
from induce.tables.stores import Store
from induce.tables.table import Array, Column
from induce.words import listing, quoted

MOST_VALUES_HELD = 20_000_000
"""Among all the columns, to count those that are different."""
MOST_ROWS_COMPARED = 2_000_000


class Estimated(Notice):
    """A figure that was not taken from every row."""


def _hashes(column: Column) -> Array:
    """The same for a value in every batch."""
    if column.ordered:
        return pl.Series(column.data + 0.0, nan_to_null=True).hash().to_numpy()
    return pl.Series([*column.values, None], dtype=pl.String).hash().to_numpy()[column.data]


class _Census:
    """Of one column."""

    def __init__(self, model: Column, most_values: int) -> None:
        self._model, self._most_values = model, most_values
        self.blanks, self.counts, self._ends = 0, np.zeros(len(model.values), int), np.zeros(0)
        self._hashes: list[Array] = []
        self.share = 1.0
        """Of the values, those whose hashes lie in this share of their range are counted."""

    def see(self, column: Column, hashes: Array) -> None:
        known = ~column.blanks()
        self.blanks += len(known) - int(known.sum())
        if not column.ordered:
            self.counts += np.bincount(column.data[known], minlength=len(self.counts))[: len(self.counts)]
        elif len(numbers := np.append(column.data[known], self._ends)):
            self._ends = np.array([numbers.min(), numbers.max()])
        self._hashes.append(self._among_those_counted(hashes[known]))
        if sum(map(len, self._hashes)) > self._most_values * 1.5:
            self._merge()

    def _among_those_counted(self, hashes: Array) -> Array:
        return pl.Series(hashes[hashes <= np.uint64(int(self.share * 2**64) - 1)]).unique().to_numpy()

    def _merge(self) -> None:
        self._hashes = [self._among_those_counted(np.concatenate(self._hashes))]
        while len(self._hashes[0]) > self._most_values:
            self.share /= 2
            self._hashes = [self._among_those_counted(self._hashes[0])]

    def facts(self, gain: float | None) -> ColumnFacts:
        self._merge()
        it, distinct = self._model, round(len(self._hashes[0]) / self.share)
        values = describing.range_text(it, self._ends) if it.ordered else describing.values_text(self.sizes(), distinct)
        return ColumnFacts(it.name, it.kind.value, distinct, self.blanks, gain, values, it.set_aside, it.unit)

    def sizes(self) -> dict[str, int]:
        return describing.commonest_first(self._model, self.counts)


def _of_large(source: LargeSource) -> Description:
    table = source.table
    models = [*table.attributes, *filter(None, [table.target])]
    censuses = [_Census(model, MOST_VALUES_HELD // len(models)) for model in models]
    factors, compared = np.random.default_rng(0).integers(1, 1 << 63, len(models)) | 1, list[Array]()
    for batch in source.batches([column.name for column in models]):
        cases, labels = np.zeros((2, len(batch)), np.int64)
        for census, column, factor in zip(censuses, [*batch.attributes, batch.target], factors, strict=False):
            assert column is not None
            census.see(column, hashes := _hashes(column))
            if column is batch.target:
                labels = hashes.view(np.int64)
            elif not column.set_aside:
                cases += hashes.view(np.int64) * factor
        if room := MOST_ROWS_COMPARED - sum(it.shape[1] for it in compared):
            compared.append(np.array([cases, labels, batch.lines])[:, :room])
    cases, labels, lines = np.hstack(compared)
    duplicates, contradictions = describing.repeats([cases], np.unique(labels, return_inverse=True)[1])
    gains = [describing.gain_of(column, table.target, source.stands_for) for column in table.attributes]
    facts = [census.facts(gain) for census, gain in zip(censuses, [*gains, None], strict=False)]
    rough = [quoted(it.name) for it, census in zip(facts, censuses, strict=True) if census.share < 1]
    estimates = [
        *[f"the gains are those of a sample of {len(table):,} rows"] * any(gains),
        *[f"the distinct values of {listing(rough)} are estimated"] * bool(rough),
        *[f"duplicates and contradictions were sought in the first {len(lines):,} rows"]
        * (len(lines) < table.size.rows),
    ]
    return Description(
        table.source,
        table.size.rows,
        facts.pop() if table.target else None,
        table.class_reason,
        censuses[-1].sizes() if table.target else {},
        facts,
        lines[duplicates].tolist(),
        [lines[rows].tolist() for rows in contradictions],
        [*table.notices, *[Estimated("; ".join(estimates))] * bool(estimates)],
    )


def describe_store(store: Store) -> Description:
    found, options = surveyed(store, tuning.SAMPLE_ROWS, seed=0)
    if found.stands_for is None:
        return describing.describe_sheet(found.sheet, options)
    try:
        # Typing drops rows from its sheet.
        source = LargeSource(store, found._replace(sheet=replace(found.sheet, notices=[*found.sheet.notices])), options)
    except InduceError as fault:
        source = LargeSource(store, found, options, needs_class=False)
        source.table.notices.insert(0, Notice(fault.cause))
    return _of_large(source)
