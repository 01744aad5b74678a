"""C4.5 and C5.0: a `.names` file that declares the columns of a `.data` file."""

import re
from collections.abc import Iterator
from itertools import compress
from typing import NamedTuple

import numpy as np

from induce.errors import InduceError, option
from induce.files import decode, read_bytes, unix_lines
from induce.notices import ColumnsUnused
from induce.tables.formats import c45_pair
from induce.tables.formats.declared import declared_sheet
from induce.tables.sheet import Sheet
from induce.tables.typing.quantities import finite
from induce.values import Kind, parse_number
from induce.words import count, listing, nearest, quoted

_PIECE = re.compile(r"\\.?|\|.*|:=|[,:]|\.(?=\s|\||$)|[^\\|,:.]+|\.")
_BEFORE_COMMENT = re.compile(r"(?:[^\\|]++|\\.)*+")
_DATA_FIELD = re.compile(r"\s*+((?:[^\\,]++|\\.)*+),")
_WEIGHT = "case weight"
"""C5.0 keeps this name for how much each row counts, which is no attribute."""
_TYPES = {"continuous": Kind.NUMBER, "date": Kind.DATE, "timestamp": Kind.DATE, "time": Kind.TIME}


class _Declared(NamedTuple):
    name: str
    kind: Kind | None
    """None for a column that is not to be used."""
    values: frozenset[str] = frozenset()

    def cell(self, token: str) -> str | None:
        text = " ".join(re.sub(r"\\(.)", r"\1", token).split())
        if text == "?" or (text == "N/A" and self.kind is not Kind.SYMBOL):
            return None
        if self.kind is Kind.NUMBER and parse_number(text) is None:
            raise InduceError(f"{quoted(text)} is not a number, but {quoted(self.name)} is continuous")
        if self.values and text not in self.values and text != "N/A":
            meant = nearest(min(self.values), _TYPES) if len(self.values) == 1 else None
            hint = f"; in the .names file, did you mean {quoted(meant)}?" if meant else ""
            raise InduceError(f"{quoted(text)} is not among the values declared for {quoted(self.name)}{hint}")
        return text


def _fields(content: str) -> Iterator[tuple[str, str]]:
    """Each field of a line, with the mark that ends it."""
    text = ""
    for found in _PIECE.finditer(content):
        piece = found[0]
        if piece.startswith("|"):
            break
        ends = piece in (",", ":", ":=", ".") and (
            piece != "." or not content[found.end() : found.end() + 1].strip(" \t|")
        )
        if ends:
            yield " ".join(text.split()), piece
            text = ""
        else:
            text += piece[1:] if piece.startswith("\\") else piece
    if text.strip():
        yield " ".join(text.split()), "."


def _entries(text: str) -> Iterator[tuple[int, list[tuple[str, str]]]]:
    """Entries end at a period or at the end of a line, unless a comma or colon says that more follows."""
    entry: list[tuple[str, str]] = []
    for line, content in enumerate(unix_lines(text).split("\n"), 1):
        for field, mark in _fields(content):
            entry.append((field, mark))
            if mark == ".":
                if field or len(entry) > 1:
                    yield line, entry
                entry = []


def _declaration(entry: list[tuple[str, str]]) -> _Declared:
    name, words = entry[0][0], [field for field, _ in entry[1:]]
    kind = words[0].lower()
    if len(words) > 1:
        return _Declared(name, Kind.SYMBOL, frozenset(w.removeprefix("[ordered]").strip() for w in words))
    if kind in ("ignore", "label"):
        return _Declared(name, None)
    if kind in _TYPES or re.fullmatch(r"discrete \d+", kind):
        return _Declared(name, _TYPES.get(kind, Kind.SYMBOL))
    return _Declared(name, Kind.SYMBOL, frozenset(words))


def _schema(text: str, source: str) -> tuple[list[_Declared], str, list[str]]:
    """The columns of the data file, the name of the class, and the attributes defined by a formula."""
    entries = list(_entries(text))
    prose = (
        "this reads as prose, not as a C4.5 schema of classes and then 'name: type' lines; "
        f"{option('header_rows', 0)} reads the cases without it, as delimited text that has no header"
    )
    if len(entries) < 2 or any(mark not in ",." for _, mark in entries[0][1]):
        raise InduceError(prose, source, entries[0][0] if entries else None)
    columns: list[_Declared] = []
    formulas = []
    for line, entry in entries[1:]:
        if entry[0][1] == ":=":
            formulas.append(entry[0][0])
        elif entry[0][1] != ":" or any(mark not in ",." for _, mark in entry[1:]):
            raise InduceError(prose, source, line)
        elif entry[0][0].lower() in ("attributes included", "attributes excluded"):
            listed = {field for field, _ in entry[1:]}
            wanted = entry[0][0].lower().endswith("included")
            target = entries[0][1][0][0]
            columns = [
                c if (c.name in listed) == wanted or c.name == target else c._replace(kind=None) for c in columns
            ]
        else:
            columns.append(_declaration(entry))
    classes = [field for field, _ in entries[0][1]]
    if len(classes) > 1:
        name = "class" if all(column.name != "class" for column in columns) else "outcome class"
        return [*columns, _Declared(name, Kind.SYMBOL, frozenset(classes))], name, formulas
    if classes[0] in formulas:
        raise InduceError(f"the target {quoted(classes[0])} is a formula (:=), and those are not computed", source)
    if all(column.name != classes[0] or column.kind is None for column in columns):
        cause = f"the target {quoted(classes[0])} is not one of the columns declared below it"
        raise InduceError(cause, source, entries[0][0])
    return columns, classes[0], formulas


def _data_fields(content: str) -> list[str]:
    """A row may end with a period, and then a comment."""
    row = (found[0] if (found := _BEFORE_COMMENT.match(content)) else "").rstrip()
    if row.endswith(".") and not row.endswith("\\."):
        row = row[:-1]
    # The space keeps a last backslash from taking the closing comma with it.
    fields: list[str] = _DATA_FIELD.findall(row + " ,")
    if last := fields.pop().rstrip():
        fields.append(last)
    return fields


def read_c45(path: str, encoding: str | None, to_score: bool = False) -> Sheet:
    """`to_score` keeps the columns that are not for learning, since a label says whose result a row is."""
    names_path, data_path = c45_pair(path)
    columns, class_name, formulas = _schema(decode(read_bytes(names_path), names_path, encoding), names_path)
    rows, lines = [], []
    used = [to_score or column.kind is not None for column in columns]
    for line, content in enumerate(unix_lines(decode(read_bytes(data_path), data_path, encoding)).split("\n"), 1):
        if fields := _data_fields(content):
            if len(fields) != len(columns):
                cause = f"this row has {count(len(fields), 'value')} for {count(len(columns), 'column')}"
                raise InduceError(cause, data_path, line)
            rows.append(list(compress(fields, used)))
            lines.append(line)
    sheet = declared_sheet(data_path, list(compress(columns, used)), rows, lines)
    sheet.class_name = sheet.names[sheet.headings.index(class_name)]
    unused = [column.name for column, kept in zip(columns, used, strict=True) if not kept]
    if _WEIGHT in sheet.names and sheet.class_name != _WEIGHT and not to_score:
        # A row whose weight is not known gets the average.
        weights = finite(sheet.column(_WEIGHT))
        known = weights[~np.isnan(weights)]
        sheet.weights = np.where(np.isnan(weights), known.mean() if len(known) else 1, weights)
        del sheet.headings[sheet.names.index(_WEIGHT)]
        sheet.cells = sheet.cells.drop(_WEIGHT)
    if unused:
        sheet.notices.append(ColumnsUnused(f"left out {listing(map(quoted, unused))}, as {names_path} asks"))
    if formulas:
        sheet.notices.append(
            ColumnsUnused(f"left out {listing(map(quoted, formulas))}: formulas (:=) are not computed")
        )
    return sheet
