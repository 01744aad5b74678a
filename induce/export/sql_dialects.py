"""How each SQL engine spells names, values and conversions."""

import re
from collections.abc import Sequence
from datetime import timedelta
from typing import ClassVar

from induce.errors import InduceError
from induce.values import EPOCH, Kind, spell
from induce.words import UNPRINTABLE, quoted

_UNPRINTABLE = re.compile(f"([{UNPRINTABLE}])")
_PLAIN_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]{0,14})(?:\.[0-9]{1,15})?")
ROW = "induce_row"
"""The column that carries the user's whole row through the steps of the query."""
SOURCE = "induce_case"


class Dialect:
    title: str
    text_type = "TEXT"
    character = "chr"
    fence = ""
    """Stops the planner from copying a step's expressions into every place that uses them."""
    packed_row: str | None = SOURCE
    unpacked_row = f"{ROW}.*"
    readers: ClassVar[dict[Kind, str]]
    """A column of any type as a number or a time, or NULL if it is none."""

    def refuse(self, what: str, text: str) -> InduceError:
        return InduceError(f"{self.title} cannot express {what}: {quoted(text)}")

    def name(self, name: str) -> str:
        if not name or "\0" in name:
            raise self.refuse("a name that is empty or has a NUL character", name)
        return self._name(name)

    def _name(self, name: str) -> str:
        return '"' + name.replace('"', '""') + '"'

    def name_key(self, name: str) -> str:
        """Names with the same key are one column."""
        return name.encode().lower().decode()

    def literal(self, value: str | float, kind: Kind = Kind.SYMBOL) -> str:
        if isinstance(value, str):
            if "\0" in value:
                raise self.refuse("a value with a NUL character", value)
            return self._text(value)
        if kind is Kind.DATE:
            return self._time((EPOCH + timedelta(seconds=value)).isoformat(" ", "seconds"))
        # Without an exponent a long number would be a decimal, and might round differently as a double.
        text = spell(value)
        return text + "e0" if len(text) > 15 and "e" not in text else text

    def _text(self, text: str) -> str:
        parts = _UNPRINTABLE.split(text)
        spelled = [f"{self.character}({ord(it)})" if at % 2 else self._plain(it) for at, it in enumerate(parts)]
        return spelled[0] if len(spelled) == 1 else f"({' || '.join(spelled)})"

    def _plain(self, text: str) -> str:
        return "'" + text.replace("'", "''") + "'"

    def _time(self, text: str) -> str:
        return f"TIMESTAMP '{text}'"

    def as_text(self, column: str) -> str:
        return f"CAST({column} AS {self.text_type})"

    def symbol(self, column: str, values: Sequence[str]) -> str:
        """Left in its own type, a column of booleans or integers still equals 'yes' or '007'."""
        return column


class SQLite(Dialect):
    title = "SQLite"
    character = "char"
    fence = "LIMIT -1 OFFSET 0"
    packed_row = None
    readers: ClassVar = {
        Kind.NUMBER: "CASE WHEN CAST({0} AS REAL) = {0} AND abs(CAST({0} AS REAL)) < 9e999 THEN CAST({0} AS REAL) END",
        Kind.DATE: "CASE WHEN {0} LIKE '____-__-__%' THEN datetime({0}) END",
    }

    def _time(self, text: str) -> str:
        return f"'{text}'"

    def symbol(self, column: str, values: Sequence[str]) -> str:
        """As text, a REAL 2 would be '2.0', so a number takes the spelling that the rules have for it."""
        if not (numbers := [value for value in values if _PLAIN_NUMBER.fullmatch(value)]):
            return self.as_text(column)
        spellings = " ".join(f"WHEN {number} THEN '{number}'" for number in numbers)
        return (
            f"CASE CASE WHEN typeof({column}) <> 'text' THEN {column} END {spellings} ELSE {self.as_text(column)} END"
        )


class DuckDB(Dialect):
    title = "DuckDB"
    readers: ClassVar = {
        Kind.NUMBER: "CASE WHEN isfinite(TRY_CAST({0} AS DOUBLE)) THEN TRY_CAST({0} AS DOUBLE) END",
        Kind.DATE: "date_trunc('second', TRY_CAST({0} AS TIMESTAMP))",
    }


class PostgreSQL(Dialect):
    title = "PostgreSQL"
    fence = "OFFSET 0"
    unpacked_row = f"({ROW}).*"
    readers: ClassVar = {
        Kind.NUMBER: "CASE WHEN CAST({0} AS TEXT) ~ '^ *[-+]?([0-9]+[.]?[0-9]*|[.][0-9]+)([eE][-+]?[0-9]+)? *$'"
        " THEN CAST(CAST({0} AS TEXT) AS DOUBLE PRECISION) END",
        Kind.DATE: "CASE WHEN CAST({0} AS TEXT) LIKE '____-__-__%'"
        " THEN date_trunc('second', CAST({0} AS TIMESTAMP)) END",
    }

    def name_key(self, name: str) -> str:
        return name.encode()[:63].decode(errors="ignore")

    def _plain(self, text: str) -> str:
        # The E form means the same whatever standard_conforming_strings is set to.
        return "E" * ("\\" in text) + super()._plain(text.replace("\\", "\\\\"))


class Spark(Dialect):
    """Spark replaces ${...} with a setting anywhere in a query, even between quotes."""

    title = "Spark"
    text_type = "STRING"
    packed_row = f"struct({SOURCE}.*)"
    readers: ClassVar = {
        Kind.NUMBER: "CASE WHEN abs(try_cast({0} AS DOUBLE)) < double('inf') THEN try_cast({0} AS DOUBLE) END",
        Kind.DATE: "date_trunc('second', try_cast({0} AS TIMESTAMP))",
    }

    def _name(self, name: str) -> str:
        if "${" in name:
            raise self.refuse("a name that contains ${", name)
        return "`" + name.replace("`", "``") + "`"

    def name_key(self, name: str) -> str:
        return name.lower()

    def _text(self, text: str) -> str:
        escaped = text.replace("\\", "\\\\").replace("'", "\\'")
        return "'" + re.sub(rf"[{UNPRINTABLE}]|\$(?=\{{)", lambda found: f"\\u{ord(found[0]):04x}", escaped) + "'"


BY_NAME: dict[str, Dialect] = {"sqlite": SQLite(), "duckdb": DuckDB(), "postgresql": PostgreSQL(), "spark": Spark()}
