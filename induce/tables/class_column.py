"""Choosing the class column and reading it."""

import numpy as np

from induce.errors import InduceError
from induce.tables.cells import CellReader
from induce.tables.table import Column, Roles
from induce.values import parse_number
from induce.words import listing, quoted

_CLASS_NAMES = ("class", "label", "target")
_MOST_LIKELY_CLASSES = 20


def _looks_like_a_class(column: Column) -> bool:
    numbers = [parse_number(value) for value in column.values]
    if None in numbers:
        return 2 <= len(numbers) <= _MOST_LIKELY_CLASSES and len(numbers) <= max(2, len(column.data) / 2)
    return len(numbers) == 2 and set(numbers) <= {-1, 0, 1}


def choose_class(reader: CellReader, roles: Roles) -> tuple[str, str]:
    """The class column, and the reason for the choice."""
    sheet = reader.sheet
    if roles.target or sheet.class_name:
        return roles.target or sheet.class_name or "", "--class" if roles.target else "as the file declares"
    names = [name for name in sheet.names if name not in roles.ignored]
    if not names:
        raise InduceError("every column is ignored", sheet.source)
    named = [name for name in names if name.lower() in _CLASS_NAMES]
    if not named:
        return names[-1], "the last column"
    if len(named) == 1 and named[0] != names[-1] and _looks_like_a_class(reader.symbols(names[-1])):
        named.append(names[-1])
    if len(named) > 1:
        choices = listing(map(quoted, named), last="or")
        raise InduceError(f"the class could be {choices}; choose it with --class", sheet.source)
    return named[0], "by its name"


def read_class(reader: CellReader, name: str, insist: bool) -> Column:
    """The class as symbols. One that is a measurement is refused, unless the user insists."""
    column = reader.symbols(name)
    numbers = [parse_number(value.strip("$€£% ").replace(",", ".")) for value in column.values]
    known = np.array([number for number in numbers if number is not None])
    if insist or len(known) < 0.9 * len(numbers) or not len(known):
        return column
    rows, distinct = len(column.data), len(np.unique(known))
    many = distinct > _MOST_LIKELY_CLASSES
    if (known != np.floor(known)).any():
        continuous = many or distinct > max(4, rows / 2)
    else:
        continuous = (many and distinct > rows / 5) or distinct > 1000
    if continuous:
        raise InduceError(
            f"the class {quoted(name)} is a continuous measurement ({distinct:,} different numbers in {rows:,} "
            "rows), and rules conclude categories; choose another with --class, group it into ranges, "
            "or give it to --nominal to make each number a class",
            reader.sheet.source,
        )
    # 1 and 1.0 are one class, but 07 and 7 are two codes.
    first: dict[object, str] = {}
    keys = [value if value[:2].isdigit() and value[0] == "0" else parse_number(value) for value in column.values]
    return column.renamed(
        [v if key is None else first.setdefault(key, v) for v, key in zip(column.values, keys, strict=True)]
    )
