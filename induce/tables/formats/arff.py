"""Weka's ARFF."""

import re
from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

import numpy as np

from induce.errors import InduceError
from induce.files import unix_lines
from induce.tables.formats.declared import declared_sheet
from induce.tables.sheet import Sheet
from induce.values import Kind, parse_date, parse_number, seconds_of, spell
from induce.words import count, quoted

_MAX_CELLS = 50_000_000
_TOKEN = re.compile(r"""%.*|[{}]|'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+"|[^\s,{}%'"][^\s,{}%]*+|['"]""", re.ASCII)
_OMITTED = ""
"""Stands for a value that a sparse row leaves out, as no token is empty."""
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}
_JAVA_FIELDS = {
    **{"yyyy": "%Y", "yy": "%y", "MMMM": "%B", "MMM": "%b", "MM": "%m", "M": "%m", "dd": "%d", "d": "%d"},
    **{"HH": "%H", "H": "%H", "hh": "%I", "h": "%I", "mm": "%M", "ss": "%S", "SSS": "%f", "a": "%p"},
    **{"Z": "%z", "X": "%z", "XXX": "%z", "EEE": "%a"},
}


def _unquoted(token: str) -> str:
    if token[0] not in "'\"":
        return token
    return re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[1]), token[1:-1])


def _strptime_format(java: str) -> str:
    def translate(found: re.Match[str]) -> str:
        if found[0].startswith("'"):
            return found[0].strip("'")
        if found[0] not in _JAVA_FIELDS:
            raise InduceError(f"the date format {quoted(java)} has a field, {found[0]}, that is not supported")
        return _JAVA_FIELDS[found[0]]

    return re.sub(r"'[^']*'|([A-Za-z])\1*", translate, java.replace("%", "%%"))


class _Attribute(NamedTuple):
    name: str
    kind: Kind
    values: dict[str, None] | None = None
    date_format: str | None = None

    def cell(self, token: str) -> str | None:
        if token == _OMITTED:
            return next(iter(self.values or ()), None) if self.kind is Kind.SYMBOL else spell(0.0, self.kind)
        if token == "?":
            return None
        text = _unquoted(token)
        if self.kind is Kind.NUMBER and text.lower().lstrip("+-") in ("nan", "inf", "infinity"):
            return text  # Weka writes these. Typing takes them as missing, and says so.
        if self.kind is Kind.DATE:
            return spell(self._seconds(text), Kind.DATE)
        if self.kind is Kind.NUMBER and parse_number(text) is None:
            raise InduceError(f"{quoted(text)} is not a number, but {quoted(self.name)} is numeric")
        if self.values is not None and text not in self.values:
            raise InduceError(f"{quoted(text)} is not among the values declared for {quoted(self.name)}")
        return text

    def _seconds(self, text: str) -> float:
        try:
            seconds = seconds_of(datetime.strptime(text, self.date_format)) if self.date_format else parse_date(text)
        except (ValueError, OverflowError, re.error):
            seconds = None
        if seconds is None:
            raise InduceError(f"{quoted(text)} does not fit the date format of {quoted(self.name)}")
        return seconds


def _attribute(tokens: list[str]) -> _Attribute:
    if len(tokens) < 3:
        raise InduceError("@attribute needs a name and a type")
    name, kind = _unquoted(tokens[1]), tokens[2].lower()
    if kind == "{":
        if tokens[-1] != "}":
            raise InduceError('this list of values is never closed with "}"')
        return _Attribute(name, Kind.SYMBOL, dict.fromkeys(map(_unquoted, tokens[3:-1])))
    if kind in ("numeric", "real", "integer"):
        return _Attribute(name, Kind.NUMBER)
    if kind == "string":
        return _Attribute(name, Kind.SYMBOL)
    if kind == "date":
        return _Attribute(name, Kind.DATE, None, _strptime_format(" ".join(map(_unquoted, tokens[3:]))))
    if kind == "relational":
        raise InduceError(f"{quoted(name)} is a relational attribute, and those are not supported")
    raise InduceError(f"{quoted(tokens[2])} is not an ARFF type; put a name that holds spaces in quotes")


def _row(tokens: list[str], attributes: list[_Attribute]) -> tuple[list[str], float]:
    weight: float | None = 1.0
    if len(tokens) > 3 and tokens[-3] == "{" and tokens[-1] == "}":
        tokens, weight = tokens[:-3], parse_number(tokens[-2])
    if weight is None or weight < 0:
        raise InduceError("a row's weight must be a number of at least 0")
    if tokens[0] != "{":
        if len(tokens) != len(attributes):
            raise InduceError(f"this row has {count(len(tokens), 'value')} for {count(len(attributes), 'attribute')}")
        return tokens, weight
    if tokens[-1] != "}" or len(tokens) % 2:
        raise InduceError("a sparse row is pairs of position and value in braces, as in {1 X, 4 Y}")
    cells = [_OMITTED] * len(attributes)
    for position, token in zip(tokens[1:-1:2], tokens[2:-1:2], strict=True):
        if not re.fullmatch(r"[0-9]{1,9}", position) or int(position) >= len(attributes):
            raise InduceError(f"{quoted(position)} is not a position from 0 to {len(attributes) - 1}")
        cells[int(position)] = token
    return cells, weight


def _token_lines(text: str, source: str) -> Iterator[tuple[int, list[str]]]:
    for line, content in enumerate(unix_lines(text).split("\n"), 1):
        tokens = _TOKEN.findall(content)
        if "'" in tokens or '"' in tokens:
            column = next(found.start() for found in _TOKEN.finditer(content) if found[0] in ("'", '"')) + 1
            raise InduceError("this quote is never closed", source, line, column, content)
        if tokens and tokens[-1][0] == "%":
            tokens.pop()
        if tokens:
            yield line, tokens


def read_arff(text: str, source: str) -> Sheet:
    attributes: list[_Attribute] = []
    rows: list[list[str]] = []
    lines, weights = [], []
    in_data = False
    for line, tokens in _token_lines(text, source):
        try:
            keyword = tokens[0].lower()
            if in_data:
                if len(rows) * len(attributes) > _MAX_CELLS:
                    raise InduceError(f"the table is over the limit of {_MAX_CELLS:,} cells")
                cells, weight = _row(tokens, attributes)
                rows.append(cells)
                lines.append(line)
                weights.append(weight)
            elif keyword == "@attribute":
                attributes.append(_attribute(tokens))
            elif keyword == "@data" and attributes:
                in_data = True
            elif keyword != "@relation":
                raise InduceError("expected @relation, then each @attribute, then @data")
        except InduceError as fault:
            raise InduceError(fault.cause, source, line) from None
    if not in_data:
        raise InduceError("there is no @data line", source)
    sheet = declared_sheet(source, attributes, rows, lines)
    sheet.blanks = ()
    if any(weight != 1 for weight in weights):
        sheet.weights = np.array(weights)
    return sheet
