"""Reading decision tables from the rows of a sheet."""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from induce.errors import InduceError, option
from induce.kb.formats.decisions.cells import CellReader, unquoted
from induce.kb.formats.decisions.declarations import carried_entries
from induce.kb.formats.decisions.logic import listed_values
from induce.kb.formats.decisions.model import (
    EVIDENCE,
    ORDER,
    Decision,
    Input,
    Model,
    Output,
    Policy,
    Row,
    Variable,
    placed,
)
from induce.kb.formula import Name
from induce.words import Matcher, fold, listing, quoted, suggestion, tidy

ENTRIES = ["entry", "about", "text"]
"""The headings of the block that holds prompts, advice and the like."""
POLICY = "hit policy"
NOTES = re.compile(rf"{EVIDENCE}|{ORDER}|(?:note|comment|description|annotation|remark)s?", re.IGNORECASE)
MARKED = re.compile(rf"(then|add to|{POLICY})(?::\s*|\s+|$)(.*?)(?:\s+(is)|\s*(=))?", re.IGNORECASE | re.DOTALL)
_NUMBERS = re.compile(r"#|no\.?|nr\.?|id|(?:rule|row)(?: ?(?:#|no\.?|id|number))?", re.IGNORECASE)
_POLICIES = {fold(spelling): it for it in Policy for spelling in (it.value, it.words, f"collect {it.words}")}


class Line(NamedTuple):
    number: int
    cells: list[str]

    def cell(self, column: int | None) -> str:
        return self.cells[column].strip() if column is not None and column < len(self.cells) else ""

    @property
    def filled(self) -> list[str]:
        return [cell.strip() for cell in self.cells if cell.strip()]


class Reading(NamedTuple):
    outputs: Sequence[str] = ()
    ignore: Sequence[str] = ()
    decimal: str | None = None
    commas: bool = False
    """Whether decimal commas are likely."""


def _is_entries(line: Line) -> bool:
    return list(map(fold, line.filled)) == ENTRIES


def is_heading(line: Line) -> bool:
    """Whether it has a mark that no row of cases would have."""
    return _is_entries(line) or any(re.match(rf"{POLICY}\b", cell, re.IGNORECASE) for cell in line.filled[:1])


def _opens_a_table(line: Line, last: Line) -> bool:
    """After an empty line, which may also be a mere spacer. The letter of a hit policy stands out among numbers."""
    has_corner = line.filled[0] in [it.value for it in Policy] and last.filled[0].isdecimal()
    return has_corner or any(map(MARKED.fullmatch, line.filled))


def _blocks(lines: Sequence[Line], comments: list[str]) -> Iterator[list[Line]]:
    """Each table, from its headings on. A line with one cell above a table is its title."""
    block: list[Line] = []
    after_a_gap = True
    for line in lines:
        if line.filled and not block and len(line.filled) == 1:
            comments += line.filled
        elif line.filled:
            if block and (is_heading(line) or (after_a_gap and _opens_a_table(line, block[-1]))):
                yield block
                block = []
            block.append(line)
        after_a_gap = not line.filled
    yield from [block] * bool(block)


def _name(heading: str) -> str:
    return tidy(" ".join(heading.split())) if (found := unquoted(heading)) is None else found


def corner_policy(head: Line, rows: Sequence[Line], column: int) -> Policy | None:
    """The hit policy in a heading. A bare letter could name an input, so it counts only above the rows' numbers."""
    if (found := MARKED.fullmatch(corner := head.cell(column))) and fold(found[1]) == POLICY:
        words = fold(found[2] or next((it.cell(column) for it in rows if it.cell(column)), "first"))
        if words not in _POLICIES:
            known = [it.words for it in Policy]
            raise InduceError(f"there is no hit policy called {quoted(words)}; {suggestion(words, known)}")
        return _POLICIES[words]
    below = [it.cell(column) for it in rows if it.cell(column)]
    is_numbering = sorted(below) == sorted(str(at + 1) for at in range(len(below)))
    is_sign = len(corner) == 2 and not corner.isalnum()
    return _POLICIES.get(fold(corner)) if is_numbering or is_sign else None


class _Table:
    """Which column is which."""

    def __init__(self, block: Sequence[Line], reading: Reading) -> None:
        self.head, self.rows = block[0], block[1:]
        headings = {at: cell.strip() for at, cell in enumerate(self.head.cells) if cell.strip()}
        first = min(headings)
        policy = corner_policy(self.head, self.rows, first)
        labels = [it.cell(first) for it in self.rows]
        is_numbering = policy or (_NUMBERS.fullmatch(headings[first]) and len(set(labels)) == len(labels))
        self.numbers = first if is_numbering else None
        self.known = {*headings, *([first - 1] if first and not is_numbering else [])}
        if is_numbering:
            del headings[first]
        headings = {at: it for at, it in headings.items() if not Matcher(reading.ignore).find(_name(it))}
        asked = {at for at, it in headings.items() if Matcher(reading.outputs).find(_name(it))}
        self.notes: dict[str, int] = {}
        while len(headings) > 1 and NOTES.fullmatch(headings[last := max(headings)]) and last not in asked:
            if len(headings) == 2 and fold(headings[last]) not in (EVIDENCE, ORDER):
                break
            self.notes[fold(headings.pop(last))] = last
        marks = {at: found for at, it in headings.items() if (found := MARKED.fullmatch(it)) and found[2]}
        self.starts_at_zero = any(fold(it[1]) == "add to" for it in marks.values())
        self.policy = policy or (Policy.SUM if self.starts_at_zero else Policy.FIRST)
        self.signs = {
            at: "=" if fold(it[1]) == "add to" else (it[3] or it[4] or "").lower() for at, it in marks.items()
        }
        names = {at: _name(marks[at][2] if at in marks else it) for at, it in headings.items()}
        self.outputs = {at: names[at] for at in sorted({*marks, *asked}) or list(names)[-1:]}
        self.inputs = {at: name for at, name in names.items() if at not in self.outputs}
        self.name = listing(self.outputs.values())
        # As DMN draws a table, a row without a number may list the allowed values below the headings.
        has_values = policy and labels[:2] == ["", "1"] and not is_heading(self.head)
        self.allowed = self.rows[0] if has_values else Line(self.head.number, [])
        self.rows = self.rows[1:] if has_values else self.rows


class _Reader:
    def __init__(self, model: Model, reading: Reading, names: Collection[str]) -> None:
        self.model, self.reading, self.names = model, reading, names
        self.values = {it.key: it.content for it in carried_entries(model) if it.keyword == "Values"}

    def _row(self, table: _Table, line: Line, position: int, readers: dict[int, CellReader]) -> Row:
        label = line.cell(table.numbers)
        number = int(label) if label.isdecimal() and len(label) < 16 else position
        with placed(self.model.source, line.number, table.name, number):
            if stray := [cell for at, cell in enumerate(line.cells) if cell.strip() and at not in table.known]:
                raise InduceError(f"{quoted(stray[0])} is under no heading; a cell with a comma needs quotes in CSV")
            tests = tuple(readers[at].test(line.cell(at)) for at in table.inputs)
            results = (readers[at].result(line.cell(at), table.signs.get(at, ""), self.names) for at in table.outputs)
            notes = {name: line.cell(at) for name, at in table.notes.items()}
            evidence, order = notes.pop(EVIDENCE, ""), notes.pop(ORDER, "")
            return Row(number, line.number, tests, tuple(results), "\n".join(notes.values()), evidence, order)

    def decision(self, table: _Table) -> Decision:
        columns, variables = table.inputs | table.outputs, self.model.variables
        readers = {at: CellReader(self.reading.decimal, self.reading.commas) for at in columns}
        rows = tuple(self._row(table, line, position, readers) for position, line in enumerate(table.rows, 1))
        for at, name in columns.items():
            known = variables.get(name, Variable())
            with placed(self.model.source, table.allowed.number):
                allowed = readers[at].test(table.allowed.cell(at)) if table.allowed.cell(at) else known.allowed
            variables[name] = known._replace(allowed=allowed, unit=known.unit or readers[at].unit)
        outputs = tuple(
            Output(name, self.values.get(name) or listed_values(variables[name].allowed))
            for name in table.outputs.values()
        )
        inputs = tuple(Input(Name(name)) for name in table.inputs.values())
        return Decision(table.name, table.head.number, outputs, rows, inputs, table.policy, "", table.starts_at_zero)


def _entries(block: Sequence[Line]) -> Iterator[tuple[str, int]]:
    """A text too long for one cell of a workbook runs on in the next."""
    first = next(at for at, cell in enumerate(block[0].cells) if cell.strip())
    for line in block[1:]:
        text = "".join(line.cells[first + 2 :])
        yield f"{line.cell(first)} {line.cell(first + 1)}" + f"\n{text}" * bool(text.strip()), line.number


def read_sheets(sheets: Sequence[Sequence[Line]], source: str, reading: Reading) -> Model:
    model, tables = Model(source), []
    for block in (block for lines in sheets for block in _blocks(lines, model.comments)):
        with placed(source, block[0].number):
            if _is_entries(block[0]):
                model.entries += _entries(block)
            else:
                tables.append(_Table(block, reading))
    if not any(table.rows and table.outputs for table in tables):
        raise InduceError("there is no decision table here: it needs a row of headings, and rules below", source)
    model.is_export = all(is_heading(table.head) for table in tables)
    names = dict.fromkeys(name for it in tables for name in (it.inputs | it.outputs).values())
    for wanted in reading.outputs:
        if not Matcher(names).find(wanted):
            hint = suggestion(wanted, names)
            raise InduceError(f"{option('class_name')}: no column is called {quoted(wanted)}; {hint}", source)
    model.decisions = list(map(_Reader(model, reading, names).decision, tables))
    return model
