"""Adding the case of a consultation, with its right answer, to a file of examples."""

import os
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress

import numpy as np

from induce.engine.consultation import Consultation
from induce.errors import InduceError, option
from induce.files import STANDARD_STREAM, decode, read_bytes, replacing
from induce.notices import Notice
from induce.tables.matching import Expected, find_columns, match_columns
from induce.tables.options import ReadOptions
from induce.tables.reading import sheet_from, source_of
from induce.tables.sheet import Sheet
from induce.tables.table import Column
from induce.values import Kind, parse_date, parse_number, parse_ordered, spell
from induce.words import Matcher, count, fold, listing, on_lines, quoted

_ROWS_IMITATED = 200


class Contradiction(Notice):
    """Examples that give the same case another answer."""


def _conclusion(session: Consultation, text: str) -> tuple[str, str]:
    """The goal and the value that `VALUE` or `GOAL is VALUE` means. A value may be one that no rule has yet."""
    kb, goal = session.kb, session.goal
    name, is_named, value = text.partition(" is ")
    if is_named and (named := Matcher(kb.rules_for).find(name)):
        goal, text = named, value
    elif len(kb.goals) > 1:
        goal = next((it for it in kb.goals if Matcher(kb.attributes[it].values).find(text)), goal)
    if not (text := text.strip()):
        raise InduceError("say what it should be, as in: should be VALUE")
    if kb.attributes[goal].calculated and parse_ordered(text, kb.attributes[goal].kind) is None:
        raise InduceError(f"{quoted(goal)} is a {kb.attributes[goal].kind.value}, and {quoted(text)} is not")
    values = () if kb.attributes[goal].calculated else kb.attributes[goal].values
    begun = [it for it in values if fold(it).startswith(fold(text)) and parse_number(text) is None]
    return goal, Matcher(values).find(text) or (begun[0] if len(begun) == 1 else text)


def _csv_line(cells: list[str], separator: str) -> str:
    import polars as pl

    from induce.tables.writing import csv_chunks

    columns = [pl.Series([cell or None], dtype=pl.String) for cell in cells]
    return list(csv_chunks([""] * len(cells), columns, separator))[-1].decode().removesuffix("\n")


def _strangeness(case: Mapping[str, str], columns: Mapping[str, str], sheet: Sheet | None) -> int:
    """How many of the marks in the case's cells are new to their columns."""
    seen = {
        name: "".join(map(str, sheet.column(it).tail(_ROWS_IMITATED))) if sheet else "" for name, it in columns.items()
    }
    return sum(mark in case[name] and mark not in seen[name] for name in columns for mark in ".,/-") if sheet else 0


class Lesson:
    """Nothing is written until `append`, and then only if the file reads back with just this case added."""

    def __init__(
        self, session: Consultation, answers: Mapping[str, str], text: str, path: str, reading: ReadOptions
    ) -> None:
        self.kb, self.path, self.reading = session.kb, path, reading
        self.goal, self.value = _conclusion(session, text)
        self.case = {self.goal: self.value, **answers}
        self.inputs = [name for name in self.kb.attributes if name not in self.kb.rules_for]
        if path == STANDARD_STREAM:
            raise InduceError(f"the table came through a pipe; name a file with {option('examples', 'FILE')}")
        sheet = self._with_case()[1]
        self.notices = list(self._notices(sheet))

    def __str__(self) -> str:
        facts = [f"{name} is {value}" for name, value in self.case.items()]
        return facts[0] + (f" when {listing(facts[1:], 30)}" if facts[1:] else "") + ", and the rest is unknown"

    def _content(self) -> bytes:
        """The file, or the header of a new one."""
        if os.path.exists(self.path):
            return read_bytes(self.path)
        if not self.path.lower().endswith(".ex"):
            return (
                _csv_line([*self.inputs, self.goal], "\t" if self.path.lower().endswith(".tsv") else ",") + "\n"
            ).encode()
        numbers = {name: ":number" * (self.kb.attributes[name].kind is Kind.NUMBER) for name in self.inputs}
        return (", ".join([self.goal, *(name + mark for name, mark in numbers.items())]) + "\n").encode()

    def _sheet(self, content: bytes) -> Sheet:
        return sheet_from(source_of(self.path, content, self.reading), self.reading, verbatim=True)

    def _columns(self, sheet: Sheet) -> dict[str, str]:
        """For each attribute of the case, the column that it goes in."""
        found = find_columns(sheet, [name for name in self.case if name != self.goal], self.reading._replace(ignore=()))
        goal = self.reading.class_name or self.goal
        if (column := find_columns(sheet, [goal], self.reading).get(goal)) is None:
            raise InduceError(
                f"there is no column called {quoted(goal)}; name it with {option('class_name')}", self.path
            )
        return {self.goal: column} | found

    def _read(self, sheet: Sheet) -> dict[str, Column]:
        expected = {}
        for name, column in self._columns(sheet).items():
            it = self.kb.attributes[name]
            kind = it.kind if name != self.goal or it.calculated else Kind.SYMBOL
            expected[name] = column, Expected(kind, (*it.values, self.case[name]), it.unit, or_date=it.or_date)
        found = match_columns(sheet, dict(expected.values()), self.reading._replace(ignore=()))[0]
        return {name: found[column] for name, (column, _) in expected.items()}

    def _spellings(self) -> Iterator[dict[str, str]]:
        """The case as files of different habits would have it."""
        for mark in ".,":
            for form in "", r"\3/\2/\1", r"\2/\3/\1":
                case = dict(self.case)
                for name, text in case.items():
                    if self.kb.attributes[name].kind is not Kind.SYMBOL and parse_number(text) is not None:
                        case[name] = " ".join([text.replace(".", mark), self.kb.attributes[name].unit]).strip()
                    elif form and parse_date(text) is not None:
                        case[name] = re.sub(r"^(\d+)-(\d+)-(\d+)", form, text)
                yield case

    def _with_case(self) -> tuple[bytes, Sheet]:
        content, encoding = self._content(), self.reading.encoding or "utf-8"
        source = source_of(self.path, content, self.reading)
        if source.format not in ("ex", "csv") or source.content != content:
            cause = "a case can be added only to an .ex file or to delimited text"
            raise InduceError(f"{cause}; name one with {option('examples', 'FILE')}", self.path)
        text = decode(content, self.path, self.reading.encoding)
        newline, is_ex = "\r\n" if "\r\n" in text else "\n", source.format == "ex"
        # A header alone is no table yet, so a new file is read with a first try at the row.
        is_new = not os.path.exists(self.path)
        names = [self.goal, *self.inputs] if is_ex else [*self.inputs, self.goal]
        before = None if is_new else self._sheet(content)
        columns = self._columns(before) if before else {name: name for name in self.case}
        for case in sorted(self._spellings(), key=lambda case: _strangeness(case, columns, before)):
            cells = {column: case[name] for name, column in columns.items()}
            row = [cells.get(name, "?" * is_ex) for name in (before.names if before else names)]
            separator = before.separator if before else "\t" if self.path.lower().endswith(".tsv") else ","
            line = ", ".join(row) if is_ex else _csv_line(row, separator)
            addition = newline * (not text.rstrip("\x1a").endswith(("\n", "\r"))) + line + newline
            with suppress(InduceError, UnicodeError):
                tail = ("-" + addition).encode(encoding)[len("-".encode(encoding)) :]
                if self._holds_just_one_more(before, after := self._sheet(longer := content.rstrip(b"\x1a") + tail)):
                    return longer, after
        raise InduceError("this case would not read back from the end of the file as it was given", self.path)

    def _holds_just_one_more(self, before: Sheet | None, after: Sheet) -> bool:
        if len(after) != (len(before) if before else 0) + 1 or (before and before.names != after.names):
            return False
        old, new = self._read(before) if before else {}, self._read(after)
        for name, column in new.items():
            if spell(column.value_at(-1), column.kind) != self.case[name] and column.value_at(-1) != parse_number(
                self.case[name]
            ):
                return False
            if name in old and column.ordered and not np.array_equal(old[name].data, column.data[:-1], equal_nan=True):
                return False
        return True

    def _notices(self, sheet: Sheet) -> Iterator[Notice]:
        columns, names = self._read(sheet), self._columns(sheet)
        if lost := [quoted(name) for name in self.case if name not in columns]:
            yield Notice(f"{self.path} has no column for {listing(lost)}, which will be left out")
        if self.value not in self.kb.attributes[self.goal].values and not self.kb.attributes[self.goal].calculated:
            yield Notice(f"no rule has {quoted(self.value)} yet, so it will be a new class")
        classes = columns.pop(self.goal)
        clashing = (classes.data != classes.data[-1]) & ~classes.blanks()
        for name, column in columns.items():
            any_value = (sheet.column(names[name]).cast(str) == "*").fill_null(False).to_numpy()
            clashing &= (column.data == column.data[-1]) | any_value
        if lines := sheet.lines[clashing].tolist():
            values = listing(
                dict.fromkeys(spell(classes.value_at(row), classes.kind) for row in np.flatnonzero(clashing).tolist())
            )
            cause = (
                f"this contradicts {count(len(lines), 'example')} with the same answers, where {self.goal} is {values}"
            )
            yield Contradiction(f"{cause}: {on_lines(lines, 10)} of {self.path}")

    def append(self) -> None:
        # The file is read again, as it may have changed while the user thought.
        content = self._with_case()[0]
        with replacing(self.path) as file:
            file.write(content)
