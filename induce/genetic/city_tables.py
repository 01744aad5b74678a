"""Cities from a table: either a matrix of costs, or a row of coordinates for each."""

import re

import numpy as np

from induce.errors import InduceError
from induce.genetic.cities import Cities, check_count, check_sizes, distances, great_circle, straight
from induce.tables.options import ReadOptions
from induce.tables.sheet import Sheet
from induce.tables.table import Array, Roles
from induce.tables.typing.cells import CellReader
from induce.tables.typing.missing import is_no_number
from induce.words import Matcher, count, fold, listing, quoted

_GLOBE = ("lat|latitude", "lon|lng|long|longitude")
_SPACE = ("x", "y", "z")
_NO_WAY = ("inf", "infinity", "∞", "x")


def _column_called(pattern: str, names: list[str]) -> str | None:
    """A unit may follow the name, as in `x (km)`."""
    return next((name for name in names if re.fullmatch(rf"(?:{pattern})(?: ?[(\[,].*)?", fold(name))), None)


def _labels(reader: CellReader, name: str) -> list[str]:
    column = reader.symbols(name)
    return [str(column.value_at(row) or "") for row in range(len(reader.sheet))]


def _city_names(reader: CellReader, spare: list[str]) -> list[str]:
    """From the column that looks most like names, with row numbers where they are blank or repeated."""
    if not spare:
        return [str(row) for row in range(1, len(reader.sheet) + 1)]
    named = _column_called("name|city|town|place|stop", spare)
    labels = _labels(reader, named or spare[0])
    _, kinds, repeats = np.unique(labels, return_inverse=True, return_counts=True)
    return [
        label if label and repeats[kind] == 1 else f"{label} (row {row})".lstrip()
        for row, (label, kind) in enumerate(zip(labels, kinds, strict=True), 1)
    ]


def _coordinate(reader: CellReader, name: str, limit: float) -> Array:
    values, sheet = reader.numbers(name).column.data, reader.sheet
    if (faulty := ~(np.abs(values) <= limit)).any():
        row = int(faulty.argmax())
        wanted = "a number" if np.isnan(values[row]) else f"from -{limit:g} to {limit:g}"
        cause = f"{quoted(name)} must be {wanted}, not {quoted(str(sheet.cells[name][row] or ''))}"
        raise InduceError(cause, sheet.source, int(sheet.lines[row]))
    return values


def _on_a_map(points: Array) -> Array:
    """Longitude and latitude, centred on the Pacific if that keeps the cities closer together."""
    latitudes, longitudes = points.T
    return np.column_stack([min(longitudes, longitudes % 360, key=lambda it: np.ptp(it).round(6)), latitudes])


def _from_coordinates(reader: CellReader, names: list[str], axes: list[str], on_globe: bool) -> Cities:
    sheet = reader.sheet
    limits = (90, 360) if on_globe else (np.inf,) * len(axes)
    points = np.column_stack([_coordinate(reader, *axis) for axis in zip(axes, limits, strict=True)])
    check_sizes(points, sheet.source)
    cities = _city_names(reader, [name for name in names if name not in axes])
    if on_globe:
        return Cities(sheet.source, cities, distances(points, great_circle), _on_a_map(points), " km", sheet.notices)
    return Cities(sheet.source, cities, distances(points, straight), points[:, :2], "", sheet.notices)


def _rows_by_name(reader: CellReader, corner: str, cities: list[str]) -> list[int]:
    """For each city of the header, the row that bears its name."""
    sheet, matcher = reader.sheet, Matcher(cities)
    rows: dict[str, int] = {}
    for row, label in enumerate(_labels(reader, corner)):
        if (city := matcher.find(label)) is None or rows.setdefault(city, row) != row:
            cause = "has two rows" if city else "is not in the header, which must name every city of a cost matrix"
            raise InduceError(f"{quoted(label)} {cause}", sheet.source, int(sheet.lines[row]))
    return [rows[city] for city in cities]


def _costs_to(reader: CellReader, city: str) -> Array:
    parsed, sheet = reader.numbers(city), reader.sheet
    for row in parsed.strays.tolist():
        cell = str(sheet.cells[city][row]).strip()
        if not is_no_number(cell) and cell.lower() not in _NO_WAY:
            cause = f"the cost {quoted(cell)} under {quoted(city)} is not a number"
            raise InduceError(cause, sheet.source, int(sheet.lines[row]))
    return parsed.column.data


def _rows_of_triangle(reader: CellReader, cities: list[str]) -> list[int] | None:
    """A triangle without row names has one empty row, which the reader has dropped. That row is -1."""
    rows, first = list(range(len(reader.sheet))), _labels(reader, cities[0])
    if not any(first):
        return [*rows, -1]
    matcher = Matcher(cities[1:])
    named = any(matcher.find(label) and not label[0].isdigit() for label in first) or all(map(matcher.find, first))
    return None if named or any(_labels(reader, cities[-1])) else [-1, *rows]


def _from_matrix(reader: CellReader, columns: list[str], ignored: list[str]) -> Cities:
    sheet = reader.sheet
    cities = columns
    rows = list(range(len(sheet))) if len(cities) == len(sheet) else _rows_of_triangle(reader, cities)
    if rows is None:
        corner, *cities = cities
        rows = _rows_by_name(reader, corner, cities)
    kept = {city: row for city, row in zip(cities, rows, strict=True) if city not in ignored}
    check_count(len(kept), sheet.source)
    costs = np.column_stack([np.append(_costs_to(reader, city), np.nan) for city in kept])[list(kept.values())]
    np.fill_diagonal(costs, 0)
    check_sizes(costs, sheet.source)
    notices, blank = list(sheet.notices), np.isnan(costs)
    above = np.triu(np.ones_like(blank), 1)
    if blank[above].all() or blank[above.T].all():
        costs = np.where(blank, costs.T, costs)
    elif not costs[above].any() or not costs[above.T].any():
        notices.append(
            "half of the matrix is zeros, taken as free legs; leave it blank if costs are the same both ways"
        )
    if missing := int(np.isnan(costs).sum()):
        notices.append(f"{count(missing, 'leg')} without a cost will not be used")
    return Cities(sheet.source, list(kept), np.where(np.isnan(costs), np.inf, costs), notices=notices)


def _has_empty_diagonal(sheet: Sheet) -> bool:
    """X and Y may be the names of cities, which their costs to themselves give away."""
    cells = (str(sheet.cells[name][row] or "") for row, name in enumerate(sheet.names[-len(sheet) :]))
    return len(sheet) > 2 and all(not cell.strip("0.,- ") or cell.lower() in _NO_WAY for cell in cells)


def cities_of(sheet: Sheet, options: ReadOptions) -> Cities:
    check_count(len(sheet), sheet.source)
    ignored = Roles.of(options, sheet.names, sheet.source).ignored
    names = [name for name in sheet.names if name not in ignored]
    reader = CellReader(sheet, options)
    square = len(sheet.names) - len(sheet) in (0, 1)
    for patterns in _GLOBE, _SPACE:
        found = [_column_called(pattern, names) for pattern in patterns]
        if all(found[:2]) and not (square and _has_empty_diagonal(sheet)):
            return _from_coordinates(reader, names, [name for name in found if name], patterns is _GLOBE)
    # What is ignored may be a city to leave out, or a column that is no part of the matrix.
    if square or len(names) - len(sheet) in (0, 1):
        return _from_matrix(reader, sheet.names if square else names, ignored)
    raise InduceError(
        f"has {count(len(sheet), 'row')} under {listing(map(quoted, sheet.names), 4)}. A cost matrix needs one row "
        "for each city in the header; coordinates need columns called x and y, or latitude and longitude",
        sheet.source,
    )
