"""From where a table lives to the two things that a learner needs of it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, NamedTuple

from induce.importing.recognising import MOST_BYTES, examples_only
from induce.learn.building import sample_rows
from induce.learn.settings import Settings
from induce.learn.source import Source, TableSource
from induce.tables.options import ReadOptions
from induce.tables.reading import table_from
from induce.tables.stores import Store, Watcher, open_store, unwatched
from induce.tables.table import Table

if TYPE_CHECKING:
    from induce.tables.describing import Description

OptionsFor = Callable[[list[str] | None], ReadOptions]
"""The options for a table, given the names of its columns, or None for an `.ex` file, which declares its types."""


class Cases(NamedTuple):
    table: Table
    """All the rows, or a weighted sample. Its size and its notices are those of the whole."""
    source: Source


def in_memory(table: Table) -> Cases:
    return Cases(table, TableSource(table))


def cases_in(store: Store, settings: Settings, options_for: OptionsFor | None = None) -> Cases:
    if examples := store.examples():
        return in_memory(table_from(examples, options_for(None) if options_for else store.options))
    from induce.sources.large import large_or_small

    settings.check()
    return Cases(*large_or_small(store, sample_rows(settings), settings.seed, options_for))


def description_of(place: str, options: ReadOptions, watcher: Watcher = unwatched) -> "Description":
    with open_store(place, options, watcher) as store:
        if examples := store.examples():
            from induce.tables.describing import describe_source

            return describe_source(examples, options)
        from induce.sources.describing import describe_store

        return describe_store(store)


@contextmanager
def open_cases(
    place: str,
    options: ReadOptions,
    settings: Settings,
    watcher: Watcher = unwatched,
    options_for: OptionsFor | None = None,
) -> Iterator[Cases]:
    with open_store(place, options, watcher) as store:
        if small := store.small_file(MOST_BYTES):
            examples_only(small, options)
        yield cases_in(store, settings, options_for)
