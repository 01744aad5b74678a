"""Where a table lives: in a file, a folder or a database. Each gives its rows in batches, as often as it is asked."""

from induce.tables.options import ReadOptions
from induce.tables.stores.addresses import database_file, is_address
from induce.tables.stores.paths import files_of, find_table, is_several
from induce.tables.stores.store import Ask, Store, Watcher, unwatched

__all__ = ["Ask", "Store", "Watcher", "find_table", "is_one_file", "open_store", "stored_files", "unwatched"]


def is_one_file(place: str) -> bool:
    return not (is_address(place) or is_several(place))


def stored_files(place: str) -> list[str]:
    return [it for it in [database_file(place)] if it] if is_address(place) else files_of(place)


def open_store(place: str, options: ReadOptions, watcher: Watcher = unwatched) -> Store:
    options.check()
    if is_address(place):
        from induce.tables.stores.drivers import open_database

        return open_database(place, options, watcher)
    from induce.tables.stores.files import Files

    return Files(place, options, watcher)
