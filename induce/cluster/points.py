"""From the cells of a table to the points that are clustered."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from induce.errors import InduceError, option
from induce.notices import Notice
from induce.parallel import each
from induce.tables.features import MAX_CELLS, Encoding, fit_encoding
from induce.tables.options import ReadOptions
from induce.tables.sheet import Sheet
from induce.tables.table import Array, Column, Roles, Table
from induce.tables.typing import table_of
from induce.tables.typing.cells import CellReader
from induce.words import count, listing, quoted

_ROWS_AT_ONCE = 16_384
_LIKE_AN_ANSWER = ("class", "label", "target", "cluster")


class Space(NamedTuple):
    table: Table
    """With only the columns in use. Its class, if it has one, is not among them and may have blanks."""
    encoding: Encoding
    points: Array
    scaled: bool


def _table(sheet: Sheet, options: ReadOptions) -> Table:
    """The class is read apart, because a row without one must still get a cluster."""
    roles = Roles.of(options, sheet.names, sheet.source)
    name = roles.target or sheet.class_name
    rest = options._replace(class_name=None, weight=None, ignore=(*roles.ignored, *filter(None, [name])))
    table = table_of(replace(sheet, class_name=None), rest, needs_class=False)
    attributes = [column.as_numbers() for column in table.attributes]
    return replace(table, attributes=attributes, target=CellReader(sheet, options).symbols(name) if name else None)


def _points(encoding: Encoding, columns: list[Column], rows: int) -> Array:
    """In float64: with fewer digits, merges that are close would come in the wrong order."""
    if rows * encoding.width > MAX_CELLS:
        size = f"{count(rows, 'row')} of {count(encoding.width, 'feature')}"
        raise InduceError(f"{size} are over the limit of {MAX_CELLS:,} cells; {option('ignore')} some columns")
    points, spans = np.empty((rows, encoding.width)), encoding.spans()

    def fill(start: int) -> None:
        part = slice(start, start + _ROWS_AT_ONCE)
        features = np.empty(points[part].shape[::-1])
        for coding, column in zip(encoding.codings, columns, strict=True):
            coding.fill(features[spans[coding.name]], column._replace(data=column.data[part]))
        points[part] = features.T

    each(fill, range(0, rows, _ROWS_AT_ONCE), rows)
    return points


def space_of(sheet: Sheet, options: ReadOptions, scale: bool) -> Space:
    table = _table(sheet, options)
    if len(table) == 1:
        raise InduceError("has only one row, so there is nothing to group", table.source)
    if sheet.cells.head(2).n_unique() == 1 and sheet.cells.n_unique() == 1:
        raise InduceError("every row is the same, so there is nothing to tell apart", table.source)
    encoding, notices = fit_encoding(table, scale, centre=scale)
    spans = encoding.spans()
    columns = [column for column in table.attributes if column.name in spans]
    if answers := [quoted(column.name) for column in columns if column.name.lower() in _LIKE_AN_ANSWER]:
        mend = f"{option('class_name')} or {option('ignore')} leaves a column out"
        notices.append(Notice(f"the clusters depend on {listing(answers)} too; {mend}"))
    if sheet.weights is not None or options.weight:
        notices.append("the rows' weights are not used; each row counts once")
    table = replace(table, attributes=columns, notices=table.notices + notices)
    return Space(table, encoding, _points(encoding, columns, len(table)), scale)
