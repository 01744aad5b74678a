"""The arguments and the warnings that the calls of the API have in common."""

import os
import sys
import warnings
from collections.abc import Iterable
from typing import Any

from induce.api.frames import sheet_of
from induce.errors import InduceError, for_python, option
from induce.importing.recognising import read_examples
from induce.tables.options import ReadOptions
from induce.tables.sheet import Sheet
from induce.tables.table import Table
from induce.tables.typing import table_of

Path = str | os.PathLike[str]
PLAIN_READING = ReadOptions()


class InduceWarning(UserWarning):
    """Something that the command would say on standard error, such as a column set aside."""


def warn(notices: Iterable[str]) -> None:
    """Each warning points at the caller's own line."""
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__name__", "").startswith("induce."):
        frame, level = frame.f_back, level + 1
    for notice in notices:
        warnings.warn(for_python(notice), InduceWarning, stacklevel=level)


def with_target(reading: ReadOptions, target: str | int | None) -> ReadOptions:
    return reading if target is None else reading._replace(class_name=str(target))


def path_or_sheet(data: Any, reading: ReadOptions) -> str | Sheet:
    return os.fspath(data) if isinstance(data, str | os.PathLike) else sheet_of(data, reading)


def table_in(data: Any, reading: ReadOptions) -> Table:
    given = path_or_sheet(data, reading)
    return read_examples(given, reading) if isinstance(given, str) else table_of(given, reading)


def writable(path: Path, force: bool) -> str:
    """The path, if writing there loses nothing that the caller has not given up."""
    if os.path.isfile(path) and not force:
        raise InduceError(f"already exists; {option('force', True)} replaces it", os.fspath(path))
    return os.fspath(path)
