"""A table that is known by a sample, and gone through again whenever something has to be counted."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import chain
from typing import TYPE_CHECKING, cast

from induce.kb.model import KnowledgeBase
from induce.learn.source import Source, TableSource, Tally, tally_of
from induce.learn.weights import row_weights, scale_for
from induce.notices import Notice, merged, subject_of
from induce.tables.options import ReadOptions
from induce.tables.sampling import Survey, likely_class, survey
from induce.tables.stores import Ask, Store
from induce.tables.table import Size, Table
from induce.tables.typing import table_of
from induce.tables.typing.batches import BatchReader

if TYPE_CHECKING:
    from induce.sources.opening import OptionsFor
    from induce.tables.stores.database import Database


class LargeSource:
    def __init__(self, store: Store, found: Survey, options: ReadOptions, needs_class: bool = True) -> None:
        assert found.stands_for is not None
        self.store, self.options = store, options
        sheet, lines, of_the_file = found.sheet, found.sheet.lines, set(found.sheet.notices)
        typed = table_of(sheet, options, needs_class)
        store.whole(Ask()).sample = sheet
        self.reader, self.scale = BatchReader(sheet, typed, options), 1.0
        self.in_memory: TableSource | None = None
        self.remarked_on = {name for it in typed.notices if isinstance(it, Notice) for name in it.columns}
        """The columns that are not plainly written."""
        size, notices = Size(round(found.stands_for.sum()), None), typed.notices
        if self.remarked_on or len(typed) < len(lines) or typed.weights is not None:
            size, exact = self._census()
            kept = [it for it in notices if it in of_the_file or subject_of(it) not in exact]
            notices = [*kept, *exact.values()]
        self.scale = scale_for(size.weight / size.rows) if size.weight else 1.0
        self.stands_for = found.stands_for[lines.searchsorted(typed.lines)]
        weights = row_weights(typed) * self.stands_for * self.scale
        self.table = replace(typed, notices=notices, weights=weights, sampled_from=size)

    def _census(self) -> tuple[Size, dict[str, str]]:
        """The sample has shown that some rows or cells do not count, but not how many."""
        rows, weight, notices = 0, 0.0, list[str]()
        for batch in self.batches(self.remarked_on):
            rows, weight, notices = rows + len(batch), weight + row_weights(batch).sum(), merged(notices, batch.notices)
        is_weighted = self.reader.table.weights is not None
        return Size(rows, float(weight) if is_weighted else None), {subject_of(it): it for it in notices}

    def sample(self, most_rows: int | None, seed: int) -> Table:
        """The sample was drawn at the start. An exact model needs every row, in memory."""
        if most_rows is None and self.in_memory is None:
            self.in_memory = TableSource(table_of(self.store.sheet(Ask()), self.options))
        return self.in_memory.table if self.in_memory else self.table

    def on_scale(self, batch: Table) -> Table:
        return batch if batch.weights is None else replace(batch, weights=batch.weights * self.scale)

    def batches(self, names: Collection[str]) -> Iterator[Table]:
        if self.in_memory:
            yield from self.in_memory.batches(names)
            return
        for sheet in self.store.batches(Ask(columns=self.reader.needed(names)), "Counting"):
            yield self.on_scale(self.reader.read(sheet, names))

    def tally(self, kb: KnowledgeBase) -> Tally:
        return tally_of(kb, self.batches(kb.attributes))


def surveyed(
    store: Store, most_rows: int, seed: int, options_for: "OptionsFor | None" = None
) -> tuple[Survey, ReadOptions]:
    def drawn(class_name: str | None) -> tuple[Survey, ReadOptions]:
        if store.runs_sql:
            from induce.sources.database import survey_in

            database = cast("Database", store)
            options = options_for(list(database.columns)) if options_for else store.options
            return survey_in(database, _with_class(options, class_name), most_rows, seed), options
        batches = store.batches(Ask())
        options = store.options
        if options_for:
            options = options_for((first := next(batches)).names)
            batches = chain([first], batches)
        return survey(batches, _with_class(options, class_name), most_rows, seed), options

    found, options = drawn(None)
    # The first rows mislead about the class if they leave its column empty.
    if found.stands_for is not None and (name := likely_class(found.sheet, options)) not in (None, found.class_name):
        return drawn(name)
    return found, options


def _with_class(options: ReadOptions, name: str | None) -> ReadOptions:
    return options._replace(class_name=name or options.class_name)


def large_or_small(store: Store, most_rows: int, seed: int, options_for: "OptionsFor | None") -> tuple[Table, Source]:
    found, options = surveyed(store, most_rows, seed, options_for)
    if found.stands_for is None:
        return (table := table_of(found.sheet, options)), TableSource(table)
    if store.runs_sql:
        from induce.sources.database import DatabaseSource

        source: LargeSource = DatabaseSource(store, found, options)
    else:
        source = LargeSource(store, found, options)
    return source.table, source
