"""Arguments that the calls for clusters, networks and searches have in common."""

import os
from typing import Any

from induce.api.frames import sheet_of
from induce.api.rules import Path
from induce.errors import InduceError, option
from induce.tables.reading import read_table
from induce.tables.sheet import Sheet
from induce.tables.table import ReadOptions, Table
from induce.tables.typing import table_of

PLAIN_READING = ReadOptions()


def with_target(reading: ReadOptions, target: str | int | None) -> ReadOptions:
    return reading if target is None else reading._replace(class_name=str(target))


def path_or_sheet(data: Any, reading: ReadOptions) -> str | Sheet:
    return os.fspath(data) if isinstance(data, str | os.PathLike) else sheet_of(data, reading)


def table_in(data: Any, reading: ReadOptions) -> Table:
    given = path_or_sheet(data, reading)
    return read_table(given, reading) if isinstance(given, str) else table_of(given, reading)


def writable(path: Path, force: bool) -> str:
    """The path, if writing there loses nothing that the caller has not given up."""
    if os.path.isfile(path) and not force:
        raise InduceError(f"already exists; {option('force', True)} replaces it", os.fspath(path))
    return os.fspath(path)
