"""From a path or an address to a Table, or to the Sheet of cells behind one, with all the rows in memory.

Readers are imported on demand, because an `.ex` file must not pay for loading polars.
"""

import os
from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from induce.errors import InduceError
from induce.files import decode, read_bytes, source_name
from induce.tables.formats import BY_EXTENSION, c45_pair
from induce.tables.formats.recognising import format_of, unpacked
from induce.tables.options import ReadOptions, listed
from induce.tables.stores import Ask, find_table, is_one_file, open_store, stored_files

if TYPE_CHECKING:
    from induce.tables.formats.ex import ExampleFile
    from induce.tables.sheet import Sheet
    from induce.tables.table import Table

MAX_EX_BYTES = 64 << 20
_DEFAULTS = ReadOptions()


class Source(NamedTuple):
    path: str
    content: bytes
    format: str

    @property
    def name(self) -> str:
        return source_name(self.path)


def input_paths(place: str) -> list[str]:
    """Every file that reading `place` may open."""
    paths = stored_files(place)
    return [it for path in paths for it in (c45_pair(path) if _is_c45(path) else [path])]


def _is_c45(path: str) -> bool:
    return BY_EXTENSION.get(os.path.splitext(path)[1].lower()) == "c45"


def open_source(path: str, options: ReadOptions = _DEFAULTS) -> Source:
    options.check()
    path = find_table(path)
    extension = os.path.splitext(path)[1].lower()
    if _is_c45(path) and options.header_rows is not None and not options.format:
        # To speak of header rows is to say that the cases are plain delimited text, whatever lies beside them.
        return Source(data := c45_pair(path)[1], read_bytes(data), "csv")
    limit = MAX_EX_BYTES if (options.format or BY_EXTENSION.get(extension)) == "ex" else None
    return source_of(path, read_bytes(path, limit), options)


def source_of(path: str, content: bytes, options: ReadOptions) -> Source:
    name, content = unpacked(path, content)
    return Source(path, content, format_of(name, content, source_name(path), options))


def _example_file(source: Source, options: ReadOptions) -> "ExampleFile":
    from induce.tables.formats.ex import ExampleFile

    if len(source.content) > MAX_EX_BYTES:
        raise InduceError(f"is over the {MAX_EX_BYTES >> 20} MB limit for .ex; save it as CSV", source.name)
    return ExampleFile(decode(source.content, source.name, options.encoding), source.name, listed(options.missing))


def sheet_from(
    source: Source, options: ReadOptions, verbatim: bool, to_score: bool = False, wanted: Iterable[str] = ()
) -> "Sheet":
    match source.format:
        case "ex":
            from induce.tables.sheet import sheet_of_examples

            return sheet_of_examples(_example_file(source, options))
        case "xlsx":
            from induce.tables.formats.workbook import read_workbook

            return read_workbook(source.content, source.name, options, to_score, wanted)
        case "parquet":
            from induce.tables.frames import read_parquet

            return read_parquet(source.content, source.name)
        case "arff":
            from induce.tables.formats.arff import read_arff

            return read_arff(decode(source.content, source.name, options.encoding), source.name)
        case "c45":
            from induce.tables.formats.c45 import read_c45

            return read_c45(source.path, options.encoding, to_score)
        case _:
            from induce.tables.formats.delimited import read_delimited

            return read_delimited(source.content, source.name, options, verbatim, to_score)


def read_sheet(
    path: str, options: ReadOptions = _DEFAULTS, to_score: bool = False, wanted: Iterable[str] = ()
) -> "Sheet":
    """The cells as they were written, for commands that match them to a model or write them out again.

    `to_score` keeps every row that may be a case. `wanted` names the model's columns, which choose among sheets.
    """
    if is_one_file(path):
        return sheet_from(open_source(path, options), options, verbatim=True, to_score=to_score, wanted=wanted)
    with open_store(path, options) as store:
        return store.sheet(Ask(True, to_score, wanted))


def table_from(source: Source, options: ReadOptions, needs_class: bool = True) -> "Table":
    if source.format == "ex":
        from induce.tables.formats.ex import table_of_examples

        return table_of_examples(_example_file(source, options), options)
    from induce.tables.typing import table_of

    sheet = sheet_from(source, options, verbatim=False)
    del source  # The file's bytes are as large as the table that is about to be built.
    return table_of(sheet, options, needs_class)


def read_table(path: str, options: ReadOptions = _DEFAULTS, needs_class: bool = True) -> "Table":
    """Typed columns. Without `needs_class`, only `.ex` or `--class` makes a column the class."""
    if is_one_file(path):
        return table_from(open_source(path, options), options, needs_class)
    from induce.tables.typing import table_of

    with open_store(path, options) as store:
        return table_of(store.sheet(Ask()), options, needs_class)
