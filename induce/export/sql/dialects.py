"""How each SQL engine spells names, values and conversions."""

import math
import re
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from induce.errors import InduceError
from induce.values import NUMBER, Kind, spell
from induce.words import UNPRINTABLE, quoted, suggestion

_UNPRINTABLE = re.compile(f"([{UNPRINTABLE}])")
ROW = "induce_row"
"""The column that carries the user's whole row through the steps of the query."""
SOURCE = "induce_case"
UNUSED = ("induce_key", "induce_value")
"""Names for arguments that a function is given and has no use for."""
LONGEST_COMPILED = 5000
"""In characters. Spark's Java for a longer expression may not fit in one method."""
LARGEST = "1.7976931348623157e308"
LONGEST_PLAIN_NUMBER = 15
"""Without an exponent a longer number would be a decimal, and might round differently as a double."""
MOST_ARGUMENTS = 100
"""SQLite allows a function 127."""

_NUMBER = f"^{NUMBER.pattern}$"
_LEAP_YEAR = "([0-9]{2}(0[48]|[2468][048]|[13579][26])|(0[48]|[2468][048]|[13579][26])00)"
_EVERY_YEAR = "(0[1-9]|1[0-2])-(0[1-9]|1[0-9]|2[0-8])|(0[13-9]|1[0-2])-(29|30)|(0[13578]|1[02])-31"
_DAY = f"([0-9]{{4}}-({_EVERY_YEAR})|{_LEAP_YEAR}-02-29)"
_ZONE = "(Z|[-+](0[0-9]|1[0-4])(:[0-5][0-9])?)"
_MOMENT = f"^{_DAY}([ T]([01][0-9]|2[0-3]):[0-5][0-9](:[0-5][0-9]([.][0-9]+)?)?{_ZONE}?)?$"
"""Only days that the calendar has, so that converting one cannot fail."""


class Ranked(NamedTuple):
    """Expressions for a text that may be NULL, its strength, and its place among those of equal strength."""

    text: str
    strength: str
    place: str


class Dialect(ABC):
    title: str
    text_type = "TEXT"
    double_type = "DOUBLE"
    character = "chr"
    least, greatest = "least", "greatest"
    fence = ""
    """Stops the planner from copying a step's expressions into every place that uses them."""
    packed_row: str | None = SOURCE
    unpacked_row = f"{ROW}.*"
    renames_duplicates = False
    """Whether a view with two columns of one name renames the second, where other engines refuse it."""

    def refuse(self, what: str, text: str) -> InduceError:
        return InduceError(f"{self.title} cannot express {what}: {quoted(text)}")

    def name(self, name: str) -> str:
        if not name or "\0" in name:
            raise self.refuse("a name that is empty or has a NUL character", name)
        return self._name(name)

    def table(self, name: str) -> str:
        """Dots separate a schema."""
        return ".".join(map(self.name, name.split(".")))

    def _name(self, name: str) -> str:
        return '"' + name.replace('"', '""') + '"'

    def name_key(self, name: str) -> str:
        """Names with the same key are one column."""
        return name.encode().lower().decode()

    def literal(self, value: str | float, kind: Kind = Kind.NUMBER) -> str:
        """A date or a time is a number of seconds."""
        if isinstance(value, str):
            if "\0" in value:
                raise self.refuse("a value with a NUL character", value)
            return self._text(value)
        text = spell(value)
        if len(text) > LONGEST_PLAIN_NUMBER and "e" not in text:
            text += "e0"
        return f"{text} /* {spell(value, kind)} */" if kind in (Kind.DATE, Kind.TIME) else text

    def double(self, number: float) -> str:
        """A number to calculate with, which must not be taken for an integer or a decimal. NaN is NULL."""
        if math.isnan(number):
            return self.as_double("NULL")
        text = spell(float(number))
        return text if "e" in text else f"{text}e0"

    def _extreme_of(self, function: str, numbers: Sequence[str]) -> str:
        if len(numbers) > MOST_ARGUMENTS:
            rest = self._extreme_of(function, numbers[MOST_ARGUMENTS - 1 :])
            numbers = [*numbers[: MOST_ARGUMENTS - 1], rest]
        return f"{function}({', '.join(numbers)})" if len(numbers) > 1 else numbers[0]

    def least_of(self, numbers: Sequence[str]) -> str:
        return self._extreme_of(self.least, numbers)

    def greatest_of(self, numbers: Sequence[str]) -> str:
        return self._extreme_of(self.greatest, numbers)

    def bounded(self, expression: str) -> str:
        """The same expression, in a form that the engine can run however long it is."""
        return expression

    def sealed(self, results: Mapping[str, str]) -> list[str]:
        """The last columns of the query, by their names.

        A planner that moves an outer WHERE inwards copies each step into every place that uses it, which can take for
        ever. Where there is no `fence`, the results go through a list of one item, which it cannot move past.
        """
        return [f"{result} AS {name}" for name, result in results.items()]

    def unreadable(self, table: str, names: Sequence[str]) -> str | None:
        """A query for the name of a column whose type makes its text another than the one that induce reads.

        It gives no row if there is none. A dialect that has no such types has no query.
        """
        return None

    def type_checks(self, table: str, names: Sequence[str]) -> list[str]:
        """Conditions that are true, or else end the query with an error that names such a column."""
        return []

    def _text(self, text: str) -> str:
        spelled = []
        for place, part in enumerate(_UNPRINTABLE.split(text)):
            is_unprintable = place % 2 == 1
            spelled.append(f"{self.character}({ord(part)})" if is_unprintable else self._plain(part))
        return spelled[0] if len(spelled) == 1 else f"({' || '.join(spelled)})"

    def _plain(self, text: str) -> str:
        return "'" + text.replace("'", "''") + "'"

    def as_text(self, column: str) -> str:
        return f"CAST({column} AS {self.text_type})"

    def as_double(self, number: str) -> str:
        return f"CAST({number} AS {self.double_type})"

    def type_of(self, column: str) -> str:
        return f"lower(typeof({column}))"

    def has_type(self, column: str, *types: str) -> str:
        return f"{self.type_of(column)} IN ({', '.join(map(self.literal, types))})"

    def trimmed(self, text: str, characters: str, ends: str = "BOTH") -> str:
        return f"trim({ends} {self.literal(characters)} FROM {text})"

    def lowered(self, text: str) -> str:
        return f"lower({text})"

    def like(self, text: str, pattern: str) -> str:
        """The pattern has `*`, classes in brackets, and characters that mean nothing in a regular expression."""
        return self.matches(text, f"(?s)^{pattern.replace('*', '.*')}$")

    def matches(self, text: str, pattern: str) -> str:
        return f"regexp_like({text}, {self.literal(pattern)})"

    def number(self, column: str) -> str:
        """A column of any type as a double, which may be infinite, or NULL."""
        # Single precision goes by way of its text, so that 0.1 stays 0.1.
        is_exact = self.has_type(column, "double", "bigint", "integer", "int", "boolean")
        by_text = self.number_in(f"trim({self.as_text(column)})")
        return f"CASE WHEN {is_exact} THEN try_cast({column} AS DOUBLE) ELSE {by_text} END"

    def number_in(self, text: str) -> str:
        return f"CASE WHEN {self.matches(text, _NUMBER)} THEN try_cast({text} AS DOUBLE) END"

    def date_as_text(self, column: str) -> str:
        """A column of any type as ISO text, with its offset if it has a zone."""
        return f"trim({self.as_text(column)})"

    def seconds(self, text: str) -> str:
        """ISO text as whole seconds since 1970 in UTC, or NULL."""
        whole = f"regexp_replace({text}, '[.][0-9]+', '')"
        zoned, plain = self._epoch(whole, zoned=True), self._epoch(whole, zoned=False)
        converted = f"CASE WHEN {self.matches(text, f':.*{_ZONE}$')} THEN {zoned} ELSE {plain} END"
        return f"CASE WHEN {self.matches(text, _MOMENT)} AND {text} NOT LIKE '0000%' THEN {converted} END"

    def _epoch(self, text: str, zoned: bool) -> str:
        return f"extract(epoch FROM CAST({text} AS {'TIMESTAMPTZ' if zoned else 'TIMESTAMP'}))"

    @abstractmethod
    def spelled_date(self, seconds: str) -> str:
        """As `2024-03-01 00:00:00`."""

    @abstractmethod
    def ranked(self, items: Sequence[Ranked], separator: str) -> str:
        """The texts joined, strongest first."""


def _rows(items: Sequence[Ranked]) -> str:
    return ", ".join(f"({', '.join(item)})" for item in items)


class SQLite(Dialect):
    title = "SQLite"
    double_type = "REAL"
    character = "char"
    least, greatest = "min", "max"
    fence = "LIMIT -1 OFFSET 0"
    packed_row = None
    renames_duplicates = True

    def as_text(self, column: str) -> str:
        return f"{super().as_text(column)} COLLATE BINARY"

    def trimmed(self, text: str, characters: str, ends: str = "BOTH") -> str:
        return f"{'ltrim' if ends == 'LEADING' else 'trim'}({text}, {self.literal(characters)})"

    def like(self, text: str, pattern: str) -> str:
        return f"{text} GLOB {self.literal(pattern)}"

    def number(self, column: str) -> str:
        return self.number_in(column)

    def number_in(self, text: str) -> str:
        # The comparison converts text only if all of it is a number.
        return f"CASE WHEN CAST({text} AS REAL) = {text} THEN CAST({text} AS REAL) END"

    def seconds(self, text: str) -> str:
        day, whole = f"substr({text}, 1, 10)", f"substr({text}, 1, 19) || ltrim(substr({text}, 20), '.0123456789')"
        # SQLite takes 30 February and 24:00 for the days after.
        is_real = f"date({day}, '+0 days') = {day} AND {day} >= '0001' AND substr({text}, 12, 2) < '24'"
        return f"CASE WHEN {is_real} THEN strftime('%s', {whole}) END"

    def spelled_date(self, seconds: str) -> str:
        return f"datetime({seconds}, 'unixepoch')"

    def ranked(self, items: Sequence[Ranked], separator: str) -> str:
        # The first row names the columns, and only constants leave them column1 and so on.
        ordered = f"SELECT column1 FROM (VALUES (NULL, 0, 0), {_rows(items)}) ORDER BY column2 DESC, column3"
        return f"(SELECT group_concat(column1, {self.literal(separator)}) FROM ({ordered}))"


class DuckDB(Dialect):
    title = "DuckDB"
    renames_duplicates = True

    def sealed(self, results: Mapping[str, str]) -> list[str]:
        return [f"unnest([{result}]) AS {name}" for name, result in results.items()]

    def lowered(self, text: str) -> str:
        # DuckDB would drop the dot of the Turkish capital I, which Python keeps.
        return f"lower(replace({text}, chr(304), 'i' || chr(775)))"

    def matches(self, text: str, pattern: str) -> str:
        return f"regexp_matches({text}, {self.literal(pattern)})"

    def _epoch(self, text: str, zoned: bool) -> str:
        return f"epoch(try_cast({text} AS {'TIMESTAMPTZ' if zoned else 'TIMESTAMP'}))"

    def spelled_date(self, seconds: str) -> str:
        return f"strftime(make_timestamp(CAST({seconds} AS BIGINT) * 1000000), '%Y-%m-%d %H:%M:%S')"

    def ranked(self, items: Sequence[Ranked], separator: str) -> str:
        rows = ", ".join(f"{{'s': -({item.strength}), 'p': {item.place}, 't': {item.text}}}" for item in items)
        texts = f"[induce_item.t FOR induce_item IN list_sort([{rows}]) IF induce_item.t IS NOT NULL]"
        return f"array_to_string({texts}, {self.literal(separator)})"


class PostgreSQL(Dialect):
    title = "PostgreSQL"
    double_type = "DOUBLE PRECISION"
    fence = "OFFSET 0"
    unpacked_row = f"({ROW}).*"

    def name_key(self, name: str) -> str:
        return name.encode()[:63].decode(errors="ignore")

    def _plain(self, text: str) -> str:
        # The E form means the same whatever standard_conforming_strings is set to.
        prefix = "E" if "\\" in text else ""
        return prefix + super()._plain(text.replace("\\", "\\\\"))

    def double(self, number: float) -> str:
        return self.as_double("NULL") if math.isnan(number) else f"{spell(float(number))}::float8"

    def unreadable(self, table: str, names: Sequence[str]) -> str | None:
        if not names:
            return None
        # Beside NULL, a domain is of the type that it is based on.
        types = ", ".join(
            f"({self.literal(name)}, pg_typeof(COALESCE({SOURCE}.{self.name(name)}, NULL)))" for name in names
        )
        # Arrays, composites, shapes, network addresses, ranges and intervals.
        is_unreadable = "typcategory IN ('A', 'C', 'G', 'I', 'R', 'T') OR typname IN ('money', 'bytea')"
        return (
            f"SELECT induce_type.column1 FROM (SELECT * FROM {table} AS {SOURCE} LIMIT 1) AS {SOURCE}, "
            f"LATERAL (VALUES {types}) AS induce_type "
            f"JOIN pg_catalog.pg_type ON pg_type.oid = induce_type.column2 WHERE {is_unreadable} LIMIT 1"
        )

    def type_checks(self, table: str, names: Sequence[str]) -> list[str]:
        query = self.unreadable(table, names)
        if query is None:
            return []
        # A query has no other way to raise an error than to convert the message to a number.
        message = f"'induce cannot read the type of this column; cast it to text or a number: ' || ({query})"
        return [f"CAST({message} AS INTEGER) IS NULL"]

    def as_text(self, column: str) -> str:
        return f'({super().as_text(column)} COLLATE "C")'

    def type_of(self, column: str) -> str:
        return f"CAST(pg_typeof({column}) AS TEXT)"

    def matches(self, text: str, pattern: str) -> str:
        return f"{text} ~ {self.literal(pattern)}"

    def number(self, column: str) -> str:
        text = self.as_text(column)
        by_text = self.number_in(f"trim({text})")
        return f"CASE WHEN {self.has_type(column, 'boolean')} THEN CAST({text} = 'true' AS INTEGER) ELSE {by_text} END"

    def number_in(self, text: str) -> str:
        # A number that a double cannot hold would end the whole query.
        is_number = self.matches(text, "^[-+]?([0-9]{1,99}([.][0-9]{0,99})?|[.][0-9]{1,99})([eE][-+]?[0-9]{1,3})?$")
        size = f"abs(CAST({text} AS NUMERIC))"
        fitting = f"CASE WHEN {size} BETWEEN 1e-323 AND 1.797e308 OR {size} = 0 THEN {self.as_double(text)} END"
        return f"CASE WHEN {is_number} THEN {fitting} END"

    def date_as_text(self, column: str) -> str:
        # Plain text would follow the connection's DateStyle.
        return f"trim(to_jsonb({column}) #>> '{{}}')"

    def spelled_date(self, seconds: str) -> str:
        return f"to_char(to_timestamp({seconds}) AT TIME ZONE 'UTC', 'YYYY-MM-DD HH24:MI:SS')"

    def ranked(self, items: Sequence[Ranked], separator: str) -> str:
        joined = f"string_agg(column1, {self.literal(separator)} ORDER BY column2 DESC, column3)"
        return f"(SELECT {joined} FROM (VALUES {_rows(items)}) AS induce_values)"


class Spark(Dialect):
    """Spark replaces ${...} with a setting anywhere in a query, even between quotes."""

    title = "Spark"
    text_type = "STRING"
    packed_row = f"struct({SOURCE}.*)"

    def _name(self, name: str) -> str:
        if "${" in name:
            raise self.refuse("a name that contains ${", name)
        return "`" + name.replace("`", "``") + "`"

    def name_key(self, name: str) -> str:
        return name.lower()

    def bounded(self, expression: str) -> str:
        # Spark runs out of memory compiling hundreds of rules to Java, but interprets this function's argument.
        if len(expression) <= LONGEST_COMPILED:
            return expression
        return f"map_values(transform_values(map(0, 0), ({', '.join(UNUSED)}) -> {expression}))[0]"

    def sealed(self, results: Mapping[str, str]) -> list[str]:
        return [f"inline(array(struct({', '.join(results.values())}))) AS ({', '.join(results)})"]

    def _text(self, text: str) -> str:
        escaped = text.replace("\\", "\\\\").replace("'", "\\'")
        return "'" + re.sub(rf"[{UNPRINTABLE}]|\$(?=\{{)", lambda found: f"\\u{ord(found[0]):04x}", escaped) + "'"

    def date_as_text(self, column: str) -> str:
        # The text of a timestamp is in the session's zone, and does not say so.
        zoned = f"""date_format(try_cast({column} AS TIMESTAMP), 'yyyy-MM-dd HH:mm:ssXXX')"""
        return f"CASE WHEN {self.has_type(column, 'timestamp')} THEN {zoned} ELSE {super().date_as_text(column)} END"

    def _epoch(self, text: str, zoned: bool) -> str:
        if zoned:
            return f"unix_seconds(try_cast({text} AS TIMESTAMP_LTZ))"
        return f"timestampdiff(SECOND, TIMESTAMP_NTZ '1970-01-01 00:00:00', try_cast({text} AS TIMESTAMP_NTZ))"

    def spelled_date(self, seconds: str) -> str:
        return self.as_text(f"TIMESTAMP_NTZ '1970-01-01 00:00:00' + make_dt_interval(0, 0, 0, {seconds})")

    def ranked(self, items: Sequence[Ranked], separator: str) -> str:
        rows = ", ".join(
            f"named_struct('s', -({item.strength}), 'p', {item.place}, 't', {item.text})" for item in items
        )
        return f"array_join(array_sort(array({rows})).t, {self.literal(separator)})"


_BY_NAME: dict[str, Dialect] = {"sqlite": SQLite(), "duckdb": DuckDB(), "postgresql": PostgreSQL(), "spark": Spark()}


def dialect_named(name: str) -> Dialect:
    dialect = _BY_NAME.get("postgresql" if name == "postgres" else name)
    if dialect is None:
        raise InduceError(f"there is no dialect {quoted(name)}; {suggestion(name, _BY_NAME)}")
    return dialect
