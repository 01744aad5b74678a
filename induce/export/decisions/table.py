"""The rules as tables in CSV or a workbook, which `induce import` reads back."""

import io
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from induce.errors import InduceError
from induce.export.decisions.grids import Shape, evidence_cell, grid_of, narrowed
from induce.export.options import ExportOptions
from induce.kb.formats.decisions.cells import CellReader, unquoted
from induce.kb.formats.decisions.expressions import SUBJECT, Text, apply
from induce.kb.formats.decisions.model import EVIDENCE, ORDER
from induce.kb.formats.decisions.sheets import ENTRIES, MARKED, NOTES, POLICY
from induce.kb.model import Condition, KnowledgeBase, Op, Rule
from induce.kb.writer import bound_text, declaration_texts, string_text
from induce.words import printable

_LONGEST_CELL = 32_000
"""A workbook's cell holds 32,767 characters."""


class Block(NamedTuple):
    title: str
    rows: list[list[str]]
    """The headings first."""
    outputs: range = range(0)


def _word(value: str) -> str:
    """Bare where it is sure to be read back as itself, in a list of others too."""
    try:
        bare = CellReader(commas=True).test(value) == apply("=", SUBJECT, Text(value))
    except InduceError:
        bare = False
    balanced = not re.search(r'[()"\n\r]', re.sub(r'\([^()"\n\r]*\)', "", value))
    return value if bare and balanced and value == printable(value) and value[0] != "'" else string_text(value)


def _shape_of(test: Condition) -> Shape:
    bound = test.bound if test.compares and test.formula is None else None
    return Shape(test.attribute, test.op.value, bound, test.or_unknown)


def _test_text(cell: tuple[Condition, ...]) -> str:
    if not cell:
        return "-"
    test = cell[0]
    if len(cell) == 2:
        ends = f"{bound_text(test)}..{bound_text(cell[1])}"
        text = f"{'[' if test.op is Op.GE else '('}{ends}{']' if cell[1].op is Op.LE else ')'}"
    elif test.compares:
        text = f"{test.op.value} {bound_text(test)}"
    else:
        listed = ", ".join(map(_word, test.values)) or "?"
        text = f"not({listed})" if test.op in (Op.IS_NOT, Op.KNOWN) else listed
    return text + ", ?" * test.or_unknown


def _heading(name: str) -> str:
    plain = name == " ".join(printable(name).split()) and unquoted(name) is None and name[:1] not in "'"
    reserved = MARKED.fullmatch(name) or NOTES.fullmatch(name) or name.lower().endswith((" is", "="))
    return name if plain and not reserved else string_text(name)


def _output(kb: KnowledgeBase, name: str, alone: bool) -> tuple[str, list[str]]:
    """A heading and its cells. The heading has only the marks that are needed to read those back."""
    rules, heading = kb.rules_for[name], _heading(name)
    if kb.attributes[name].calculated:
        return f"add to {heading}" if kb.is_summed(name) else f"then {heading} =", [rule.value for rule in rules]
    words = {value: _word(value) for value in dict.fromkeys(rule.value for rule in rules)}
    try:
        plain = all(CellReader().result(it, "", kb.attributes) == Text(value) for value, it in words.items())
    except InduceError:
        plain = False
    return heading if alone and plain else f"then {heading}" + " is" * (not plain), [words[it.value] for it in rules]


def _policy(kb: KnowledgeBase, name: str) -> str:
    return "collect" if name in kb.collected else "sum" if kb.is_summed(name) else "first"


def _table(kb: KnowledgeBase, names: Sequence[str]) -> Block:
    rules = kb.rules_for[names[0]]
    grid = grid_of([rule.conditions for rule in rules], _shape_of, any(rule.evidence for rule in rules))
    columns = [(f"{POLICY}: {_policy(kb, names[0])}", [str(rule.number) for rule in rules])]
    columns += [(_heading(it), [_test_text(row.cells[at]) for row in grid.rows]) for at, it in enumerate(grid.inputs)]
    outputs = range(len(columns), len(columns) + len(names))
    columns += [_output(kb, name, len(names) == 1) for name in names]
    notes = (EVIDENCE, list(map(evidence_cell, rules))), (ORDER, [row.order for row in grid.rows])
    columns += [(heading, cells) for heading, cells in notes if any(cells)]
    return Block(names[0], [list(row) for row in zip(*([it, *cells] for it, cells in columns), strict=True)], outputs)


def _blocks(kb: KnowledgeBase) -> Iterator[Block]:
    def shape(name: str, rules: Sequence[Rule]) -> object:
        """Attributes that the same rules conclude share a table."""
        if name in kb.collected or any(rule.evidence for rule in rules):
            return name
        return _policy(kb, name), tuple((rule.number, rule.conditions) for rule in rules)

    groups: dict[object, list[str]] = {}
    for name, rules in kb.rules_for.items():
        groups.setdefault(shape(name, rules), []).append(name)
    yield from (_table(kb, names) for names in groups.values())
    entries = []
    for text in declaration_texts(kb).values():
        opening, _, body = text.partition("\n")
        pieces = [body[at : at + _LONGEST_CELL] for at in range(0, len(body), _LONGEST_CELL)]
        entries.append([*opening.split(" ", 1), *pieces])
    if entries:
        yield Block("Entries", [ENTRIES, *entries])


def _csv(blocks: Sequence[Block]) -> str:
    import polars as pl

    from induce.tables.formulas import guarded

    rows = [row for block in blocks for row in [*block.rows, []]][:-1]
    width = max(map(len, rows))
    cells = [[cell or None for cell in row] + [None] * (width - len(row)) for row in rows]
    frame = pl.DataFrame(cells, schema={str(at): pl.String for at in range(width)}, orient="row")
    guarded(frame).write_csv(buffer := io.BytesIO(), include_header=False)
    text = buffer.getvalue().decode()
    # Without this mark, Excel reads UTF-8 in the system's own encoding.
    return text if text.isascii() else "\N{ZERO WIDTH NO-BREAK SPACE}" + text


def render(kb: KnowledgeBase, goal: str | None, options: ExportOptions) -> str | bytes:
    blocks = list(_blocks(narrowed(kb, goal)))
    if options.extension == ".xlsx":
        from induce.export.decisions.workbook import workbook

        return workbook(blocks)
    if options.extension in (".xls", ".xlsm", ".ods", ".tsv", ".parquet"):
        raise InduceError(f"tables are not written as {options.extension}; name a .csv or .xlsx file")
    return _csv(blocks)
