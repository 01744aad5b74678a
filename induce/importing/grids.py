"""The cells of a file, before anything is taken for a header."""

from typing import NamedTuple

from induce.errors import InduceError
from induce.files import decode
from induce.kb.formats.decisions.sheets import Line
from induce.tables.formats.delimited import delimited_records
from induce.tables.formats.header import Record
from induce.tables.formulas import unguarded
from induce.tables.options import ReadOptions
from induce.tables.reading import Source


class Grids(NamedTuple):
    sheets: dict[str, list[Line]]
    separator: str = ""


def _lines(records: list[Record], guarded: bool) -> list[Line]:
    return [Line(it.line, list(map(unguarded, it.cells)) if guarded else it.cells) for it in records]


def grids_of(source: Source, options: ReadOptions) -> Grids:
    if source.format == "xlsx":
        from induce.tables.formats.workbook import workbook_records

        sheets = workbook_records(source.content, source.name, options)
        return Grids({name: _lines(records, False) for name, records in sheets.items()})
    if source.format not in ("csv", "tsv"):
        raise InduceError("a decision table is read from DMN, CSV or a workbook", source.name)
    separator, records = delimited_records(decode(source.content, source.name, options.encoding), source.name)
    return Grids({"": _lines(records, True)}, separator)
