"""TSPLIB problems and tours (Reinelt, 1991). Each distance is rounded as that library prescribes."""

import re

import numpy as np

from induce.errors import InduceError
from induce.genetic.cities import Cities, Metric, check_count, check_sizes, distances, straight
from induce.tables.table import Array
from induce.values import parse_number
from induce.words import listing, quoted

_OPENING = re.compile(rb"(?im)^(?:\xef\xbb\xbf)?[ \t]*(?:DIMENSION[ \t]*:[ \t]*[0-9]|EDGE_WEIGHT_TYPE[ \t]*:)")
_KEYWORD = re.compile(r"\s*([A-Za-z_]{3,})\s*(?::(.*))?")


def is_tsplib(path: str, content: bytes) -> bool:
    return path.lower().endswith((".tsp", ".atsp")) or bool(_OPENING.search(content[:5000]))


def _nearest(lengths: Array) -> Array:
    rounded: Array = np.floor(lengths + 0.5)
    return rounded


def _degrees(points: Array) -> Array:
    """From DDD.MM, degrees and minutes."""
    whole = np.trunc(points)
    degrees: Array = whole + 5 * (points - whole) / 3
    return degrees


def _geographical(point: Array, others: Array) -> Array:
    (latitude, longitude), (latitudes, longitudes) = (3.141592 * _degrees(it).T / 180 for it in (point, others))
    across = np.cos(longitude - longitudes)
    cosine = ((1 + across) * np.cos(latitude - latitudes) - (1 - across) * np.cos(latitude + latitudes)) / 2
    lengths: Array = np.floor(6378.388 * np.arccos(cosine.clip(-1, 1)) + 1)
    return lengths


_IN_ANY_SPACE: dict[str, Metric] = {
    "EUC": lambda point, others: _nearest(straight(point, others)),
    "MAN": lambda point, others: _nearest(np.abs(others - point).sum(1)),
    "MAX": lambda point, others: _nearest(np.abs(others - point).max(1)),
}
_METRICS: dict[str, Metric] = {
    **{f"{name}_{axes}D": metric for name, metric in _IN_ANY_SPACE.items() for axes in (2, 3)},
    "CEIL_2D": lambda point, others: np.ceil(straight(point, others)),
    "ATT": lambda point, others: np.ceil(np.sqrt(((others - point) ** 2).sum(1) / 10)),
    "GEO": _geographical,
}
_TRIANGLES = [f"{half}{diag}_{by}" for half in ("UPPER", "LOWER") for diag in ("", "_DIAG") for by in ("ROW", "COL")]


class _File:
    def __init__(self, text: str, source: str) -> None:
        self.source = source
        self.fields: dict[str, tuple[str, int]] = {}
        self.sections: dict[str, list[tuple[str, int]]] = {}
        section = None
        for line, content in enumerate(text.rstrip("\x1a\r\n").splitlines(), 1):
            if keyword := _KEYWORD.fullmatch(content):
                if (name := keyword[1].upper()) == "EOF":
                    break
                self.fields[name] = (keyword[2] or "").strip(), line
                section = self.sections.setdefault(name, []) if name.endswith("_SECTION") else None
            elif section is not None:
                section.append((content, line))
            elif content.strip():
                raise InduceError(f"expected KEYWORD: value or a section, not {quoted(content)}", source, line)

    def fault(self, name: str, cause: str) -> InduceError:
        return InduceError(f"{name} {cause}", self.source, self.fields.get(name, ("", None))[1])

    def word(self, name: str, default: str = "") -> str:
        if not (words := self.fields.get(name, (default,))[0].upper().split()):
            raise self.fault(name, "is missing")
        return words[0]

    def choice(self, name: str, choices: list[str], default: str = "") -> str:
        if (word := self.word(name, default)) not in choices:
            raise self.fault(name, f"{quoted(word)} is not supported; it may be {listing(choices, 12, 'or')}")
        return word

    def numbers(self, name: str, expected: int | None = None) -> Array:
        if name not in self.sections:
            raise self.fault(name, "is missing")
        rows = [np.empty(0)]
        for content, line in self.sections[name]:
            numbers = [parse_number(word) for word in content.split()]
            if None in numbers:
                raise InduceError(f"{quoted(content.split()[numbers.index(None)])} is not a number", self.source, line)
            rows.append(np.array(numbers))
        stream = np.concatenate(rows)
        if expected is not None and len(stream) != expected:
            raise self.fault(name, f"holds {len(stream):,} numbers, but DIMENSION calls for {expected:,}")
        check_sizes(stream, self.source)
        return stream

    def points(self, name: str, size: int, axes: int) -> Array:
        rows = self.numbers(name, size * (axes + 1)).reshape(size, -1)
        self.check_nodes(name, rows[:, 0], size)
        return rows[rows[:, 0].argsort(), 1:]

    def check_nodes(self, name: str, nodes: Array, size: int) -> None:
        if not np.array_equal(np.sort(nodes), np.arange(1, size + 1)):
            raise self.fault(name, f"must list each node from 1 to {size:,} once")


def _explicit(file: _File, size: int) -> Array:
    layout = file.choice("EDGE_WEIGHT_FORMAT", ["FULL_MATRIX", *_TRIANGLES])
    if layout == "FULL_MATRIX":
        costs = file.numbers("EDGE_WEIGHT_SECTION", size * size).reshape(size, size)
    else:
        gap = int("DIAG" not in layout)
        weights = file.numbers("EDGE_WEIGHT_SECTION", (size - gap) * (size - gap + 1) // 2)
        # One triangle by columns is the other by rows.
        upper = layout.startswith("UPPER") == layout.endswith("ROW")
        rows, columns = np.triu_indices(size, gap) if upper else np.tril_indices(size, -gap)
        costs = np.zeros((size, size))
        costs[rows, columns] = costs[columns, rows] = weights
    np.fill_diagonal(costs, 0)
    return costs


def read_problem(text: str, source: str) -> Cities:
    file = _File(text, source)
    file.choice("TYPE", ["TSP", "ATSP"], default="TSP")
    if "FIXED_EDGES_SECTION" in file.sections:
        raise file.fault("FIXED_EDGES_SECTION", "is not supported")
    if not re.fullmatch("[0-9]{1,18}", dimension := file.word("DIMENSION")):
        raise file.fault("DIMENSION", f"must be a whole number, not {quoted(dimension)}")
    check_count(size := int(dimension), source)
    kind = file.choice("EDGE_WEIGHT_TYPE", ["EXPLICIT", *_METRICS])
    places = None
    if kind == "EXPLICIT":
        costs = _explicit(file, size)
    else:
        points = file.points("NODE_COORD_SECTION", size, 3 if kind.endswith("3D") else 2)
        costs = distances(points, _METRICS[kind])
        places = _degrees(points)[:, ::-1] if kind == "GEO" else points[:, :2]
    if "DISPLAY_DATA_SECTION" in file.sections:
        places = file.points("DISPLAY_DATA_SECTION", size, 2)
    return Cities(source, range(1, size + 1), costs, places)


def read_tour(text: str, source: str, size: int) -> Array:
    """The first tour of a `.tour` file, with the cities counted from 0."""
    file = _File(text, source)
    nodes = np.append(file.numbers("TOUR_SECTION"), -1)
    nodes = nodes[: (nodes == -1).argmax()]
    file.check_nodes("TOUR_SECTION", nodes, size)
    tour: Array = nodes.astype(int) - 1
    return tour
