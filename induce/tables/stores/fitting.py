"""Giving every batch of a table the same columns, whichever file it came from."""

from collections.abc import Collection, Mapping

import polars as pl

from induce.errors import InduceError
from induce.notices import Layout
from induce.tables.sheet import Sheet
from induce.words import listing, quoted


def _filled(name: str, cell: str | None, rows: int) -> pl.Series:
    return pl.repeat(cell, rows, dtype=pl.String, eager=True).alias(name)


class Columns:
    """Those of the first batch, or the ones among them that are `needed`."""

    def __init__(self, table_name: str, needed: Collection[str]) -> None:
        self._table_name, self._needed = table_name, needed
        self._headings: dict[str, str] = {}
        self._first_file = ""

    def fitted(self, sheet: Sheet, partitions: Mapping[str, str | None], of_first_file: bool) -> Sheet:
        """The cells that folders give come first, so that the last column is still the files' own."""
        given = [_filled(name, cell, len(sheet)) for name, cell in partitions.items() if name not in sheet.names]
        columns = {column.name: column for column in (*given, *sheet.cells.get_columns())}
        headings = dict(zip(columns, [*(column.name for column in given), *sheet.headings], strict=True))
        headings = {name: it for name, it in headings.items() if not self._needed or name in self._needed}
        if not self._first_file:
            self._headings, self._first_file = dict.fromkeys(self._needed, "") | headings, sheet.source
        self._refuse_others(sheet, headings, of_first_file)
        if not of_first_file:
            sheet.notices = [notice for notice in sheet.notices if not isinstance(notice, Layout)]
        if list(self._headings) != sheet.names:
            sheet.written = None
            sheet.cells = pl.DataFrame([columns.get(name, _filled(name, None, len(sheet))) for name in self._headings])
        sheet.source, sheet.headings = self._table_name, list(self._headings.values())
        return sheet

    def _refuse_others(self, sheet: Sheet, headings: Mapping[str, str], of_first_file: bool) -> None:
        """A column with neither name nor cells is dropped, which may be so in only some batches."""
        extra = [name for name in headings if name not in self._headings]
        lacking = [name for name, heading in self._headings.items() if name not in headings and heading.strip()]
        if extra and of_first_file:
            cause = f"{listing(map(quoted, extra))} has cells below here but no name; give it one in the header"
            raise InduceError(cause, sheet.source, int(sheet.lines[0]))
        if extra or lacking:
            found = [f"{verb} {listing(map(quoted, it))}" for verb, it in (("has", extra), ("lacks", lacking)) if it]
            cause = f"{' and '.join(found)}, unlike {self._first_file}; the files of a table need the same columns"
            raise InduceError(cause, sheet.source)
