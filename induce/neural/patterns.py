"""Patterns for a Hopfield memory, read from table rows or from grids drawn in text."""

import math
import os
from itertools import groupby
from typing import NamedTuple

import numpy as np

from induce.errors import InduceError, option
from induce.files import decode, unix_lines
from induce.neural.hopfield import MAX_UNITS
from induce.tables.formats import BY_EXTENSION
from induce.tables.matching import Expected, find_columns, match_columns
from induce.tables.options import ReadOptions
from induce.tables.reading import open_source, sheet_from
from induce.tables.sheet import Sheet
from induce.tables.table import Array, Roles
from induce.values import Kind, parse_number
from induce.words import count, fold, listing, quoted

_MARKS = dict.fromkeys("#Xx*@O1█", 1) | dict.fromkeys(".-_0·", -1) | {"?": 0}
_MOST_NEAR_BINARY = 5
"""Probes that go higher are not noisy 0s and 1s, but grey levels on a scale of their own."""
_NAME_COLUMNS = ("class", "label", "target", "name", "pattern")


class Patterns(NamedTuple):
    source: str
    states: Array
    """A row for each pattern: 1 for on, -1 for off and 0 for unknown."""
    names: list[str]
    lines: list[int]
    width: int | None = None
    """Of a grid."""
    columns: tuple[str, ...] = ()
    name_column: str = "name"
    levels: tuple[float, float] = (0, 1)
    """How the file writes off and on."""
    notices: tuple[str, ...] = ()


def _marks_of(line: str) -> str:
    return "".join("." if word == "-1" else word for word in line.split())


def _is_grid_row(line: str) -> bool:
    return set(_marks_of(line)) <= _MARKS.keys()


def _grid(block: list[tuple[int, str]], source: str) -> tuple[str, Array]:
    """The name, if there is one, and the rows. A lone X or 1 above wider rows is a name."""
    title = block[0][1].strip()
    named = not _is_grid_row(title) or (len(title) == 1 and len(_marks_of(block[-1][1])) > 1)
    if not (rows := block[named:]):
        raise InduceError(f"{quoted(title)} has no grid directly below it", source, block[0][0])
    width = len(_marks_of(rows[0][1]))
    for number, line in rows:
        if strays := [mark for mark in _marks_of(line) if mark not in _MARKS]:
            mend = "write # for on, . for off and ? for unknown, with an empty line between patterns"
            raise InduceError(f"{quoted(strays[0])} cannot be in a grid; {mend}", source, number)
        if (found := len(_marks_of(line))) != width:
            cause = f"this row has {count(found, 'cell')}, and line {rows[0][0]} has {width}"
            raise InduceError(f"{cause}; spaces do not count, so write . for off", source, number)
    cells = np.array([[_MARKS[mark] for mark in _marks_of(line)] for _, line in rows], float)
    return title.removesuffix(":") if named else "", cells


def _from_grids(text: str, source: str) -> Patterns:
    numbered = enumerate(text.split("\n"), 1)
    blocks = [list(block) for filled, block in groupby(numbered, lambda item: bool(item[1].strip())) if filled]
    names, grids = zip(*(_grid(block, source) for block in blocks), strict=True)
    lines = [block[0][0] for block in blocks]
    for line, grid in zip(lines, grids, strict=True):
        if grid.shape != grids[0].shape:
            cause = f"this grid has {_size(*grid.shape)}, and the first has {_size(*grids[0].shape)}"
            raise InduceError(cause, source, line)
    return Patterns(source, np.array(grids).reshape(len(grids), -1), list(names), lines, grids[0].shape[1])


def _size(rows: int, width: int) -> str:
    return f"{count(rows, 'row')} of {width}"


def _name_column(sheet: Sheet, roles: Roles, names: list[str]) -> str | None:
    def is_text(name: str) -> bool:
        cells = [str(cell).strip() for cell in sheet.cells[name].head(50).drop_nulls()]
        filled = [cell for cell in cells if cell not in sheet.blanks]
        return bool(filled) and not any(cell[0].isdigit() or parse_number(cell) is not None for cell in filled)

    texts = [name for name in names if is_text(name)]
    likely = [roles.target, sheet.class_name, *(name for name in names if fold(name) in _NAME_COLUMNS), *texts]
    chosen = next(filter(None, likely), None)
    if others := [quoted(name) for name in texts if name != chosen]:
        cause = f"units must be numbers, but there is text in {listing(others)}; {option('ignore')} leaves a column out"
        raise InduceError(cause, sheet.source)
    return chosen


def _on_and_off(numbers: Array, threshold: float | None, stored: Patterns | None) -> tuple[Array, float, float]:
    known = numbers[~np.isnan(numbers)]
    low, high = (float(known.min()), float(known.max())) if len(known) else (0.0, 1.0)
    if threshold is None and np.isin(known, (-1, 0, 1)).all():
        # Beside -1, a 0 lies halfway and so says nothing.
        return np.nan_to_num(numbers if low < 0 else 2 * numbers - 1), min(low, 0), 1
    if threshold is None:
        scale = stored.levels if stored else (low, high)
        if scale in ((0, 1), (-1, 1)) and high > _MOST_NEAR_BINARY:
            scale = low, high
        threshold = scale[0] / 2 + scale[1] / 2
    return np.where(np.isnan(numbers), 0, np.where(numbers >= threshold, 1.0, -1.0)), low, high


def _from_table(sheet: Sheet, options: ReadOptions, threshold: float | None, stored: Patterns | None) -> Patterns:
    if not len(sheet):
        raise InduceError("there are no rows below the header", sheet.source)
    if stored:
        # The options may name columns that only the stored patterns have.
        def present(items: tuple[str, ...]) -> tuple[str, ...]:
            return tuple(find_columns(sheet, [n.strip() for item in items for n in item.split(",")], ReadOptions()))

        class_name = next(iter(present((stored.name_column,))), None)
        options = options._replace(class_name=class_name, ignore=present(options.ignore), nominal=(), numeric=())
    roles = Roles.of(options, sheet.names, sheet.source)
    usable = [name for name in sheet.names if name not in roles.ignored]
    if stored and stored.columns:
        units, name_column = list(stored.columns), roles.target
    else:
        name_column = _name_column(sheet, roles, usable)
        units = [name for name in usable if name != name_column]
    if not units:
        raise InduceError("there is neither a grid of # and . nor a column of numbers", sheet.source)
    expected = dict.fromkeys(units, Expected(Kind.NUMBER)) | (
        {name_column: Expected(Kind.SYMBOL)} if name_column else {}
    )
    columns, notices = match_columns(sheet, expected, options)
    states, low, high = _on_and_off(np.column_stack([columns[name].data for name in units]), threshold, stored)
    names = [str(columns[name_column].value_at(row) or "") if name_column else "" for row in range(len(sheet))]
    side = math.isqrt(len(units))
    return Patterns(
        sheet.source,
        states,
        names,
        sheet.lines.tolist(),
        side if side * side == len(units) else None,
        tuple(units),
        name_column or "name",
        (low, high),
        (*sheet.notices, *notices),
    )


def _read(given: str | Sheet, options: ReadOptions, threshold: float | None, stored: Patterns | None) -> Patterns:
    if isinstance(given, Sheet):
        return _from_table(given, options, threshold, stored)
    source = open_source(given, options)
    if source.format == "csv" and not options.format and os.path.splitext(given)[1].lower() not in BY_EXTENSION:
        text = unix_lines(decode(source.content, source.name, options.encoding))
        lines = [line for line in text.split("\n", 200)[:200] if line.strip()]
        # Under a header, numbers between tabs are a table's.
        tabbed = lines and "\t" in lines[0].strip() and not _is_grid_row(lines[0])
        if not tabbed and 3 * sum(map(_is_grid_row, lines)) > len(lines):
            return _from_grids(text, source.name)
    return _from_table(sheet_from(source, options, verbatim=True), options, threshold, stored)


def read_stored(given: str | Sheet, options: ReadOptions, threshold: float | None = None) -> Patterns:
    """The patterns to remember, from a path or a sheet. Each has a name and is known in full."""
    stored = _read(given, options, threshold, None)
    if not 2 <= (units := stored.states.shape[1]) <= MAX_UNITS:
        raise InduceError(f"a pattern has {count(units, 'unit')}; it may have from 2 to {MAX_UNITS:,}", stored.source)
    if len(unknown := np.argwhere(stored.states == 0)):
        row, unit = unknown[0]
        where = quoted(stored.columns[unit]) if stored.columns else "a cell"
        cause = f"{where} is neither on nor off; only a probe may have unknown units"
        raise InduceError(cause, stored.source, stored.lines[row])
    return stored._replace(names=[name or f"pattern {at}" for at, name in enumerate(stored.names, 1)])


def read_probes(given: str | Sheet, options: ReadOptions, stored: Patterns, threshold: float | None = None) -> Patterns:
    probes = _read(given, options, threshold, stored)
    found, needed = probes.states.shape[1], stored.states.shape[1]
    if found != needed or not (probes.columns or stored.columns or probes.width == stored.width):
        sizes = [
            _size(size // it.width, it.width) if it.width and not it.columns else count(size, "unit")
            for it, size in ((probes, found), (stored, needed))
        ]
        raise InduceError(f"a probe has {sizes[0]}, but a stored pattern has {sizes[1]}", probes.source)
    return probes
