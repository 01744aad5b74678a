"""Telling a sheet of rules from a table of cases whose values are bands, such as `<30`."""

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from induce.errors import InduceError, option
from induce.files import STANDARD_STREAM
from induce.tables.options import ReadOptions, listed
from induce.tables.reading import Source, open_source, read_table, table_from
from induce.tables.table import Table
from induce.values import parse_number

if TYPE_CHECKING:
    from induce.kb.formats.decisions.sheets import Line

MOST_BYTES = 1 << 18
"""People keep a few thousand rules in a sheet at most, and a larger table is not slowed by a second reading."""
_MOST_CONSTANTS = 15
"""A column with more different numbers than this holds measurements."""
_ANY_SIGN = re.compile(rb"[<>]|\.\.|not ?\(|\xe2\x89|\xe2\x80[\x93\x94]|[,;\t]-[,;\t]|\n-[,;\t]|\0|hit policy", re.I)
_NUMBER = r"[-+]?[0-9][0-9.,:-]*(?<![.,])(?: ?[^\W\d]{1,9}|%)?"
_TEST = rf"(?:[<>]=?|[≤≥]) *{_NUMBER}|[\[\](]? *{_NUMBER} *\.\. *{_NUMBER} *[\[\])]?"
_TESTS = re.compile(rf"(?:{_TEST})(?:, *(?:{_TEST}))*")
_DASHES = {"-", "\N{EN DASH}", "\N{EM DASH}"}


def _overlap(tests: set[str]) -> bool:
    """Of bands, only one can be open at the top, and one at the bottom."""
    return any(sum(test[0] in signs for test in tests) > 1 for signs in ("<≤", ">≥"))


def _tests_in(cells: set[str]) -> set[str]:
    """None if they are few, as where a laboratory writes <0.5 among plain numbers."""
    tests = set(filter(_TESTS.fullmatch, cells))
    return tests if len(tests) * 2 >= len(cells - _DASHES - {""}) else set()


def _lists_other_cells(cells: set[str]) -> bool:
    lists = ([item.strip() for item in cell.split(",")] for cell in cells if "," in cell)
    return any(not cells.isdisjoint(items) and not "".join(items).isdigit() for items in lists)


def holds_rules(lines: "Sequence[Line]") -> bool:
    """Cases repeat, or hold measurements. Rules do neither, and their cells take in each other."""
    from induce.kb.formats.decisions.sheets import is_heading

    lines = [line for line in lines if len(line.filled) > 1]
    if len(lines) < 2 or is_heading(lines[0]):
        return len(lines) > 1
    columns = [[line.cell(at) for line in lines[1:]] for at in range(len(lines[0].cells))]
    columns = [cells for cells in columns if any(cells) and cells != [str(at + 1) for at in range(len(cells))]]
    if len(set(zip(*columns, strict=True))) < len(lines) - 1:
        return False
    inputs = list(map(set, columns[:-1]))
    tests = list(map(_tests_in, inputs))
    if any(map(_overlap, tests)) or any(re.fullmatch(r"not ?\(.+\)", cell) for cells in inputs for cell in cells):
        return True
    if any(sum(parse_number(cell) is not None for cell in cells) > _MOST_CONSTANTS for cells in inputs):
        return False
    has_ranges = any(test[0] in "[](" for column in tests for test in column)
    signs = any(tests), any(cells & _DASHES for cells in inputs), any(map(_lists_other_cells, inputs))
    return has_ranges or sum(signs) > 1


def examples_only(source: Source, options: ReadOptions) -> Source:
    """The same source, unless it is a decision table. Naming columns as symbols says that it is not."""
    content, is_rules = source.content, False
    if source.format not in ("csv", "tsv", "xlsx") or len(content) > MOST_BYTES or listed(options.nominal):
        return source
    if source.format == "xlsx" or _ANY_SIGN.search(content):
        from induce.importing.grids import grids_of

        # What is wrong with the file is for the reader of tables to say.
        with suppress(InduceError):
            is_rules = any(map(holds_rules, list(grids_of(source, options).sheets.values())[:1]))
    if is_rules:
        cause = "this is a decision table, whose rows are rules and not examples; `induce import` reads it"
        raise InduceError(f"{cause}. If its cells are bands, name their columns with {option('nominal')}", source.name)
    return source


def read_examples(path: str, options: ReadOptions) -> Table:
    """A table to learn from."""
    if path == STANDARD_STREAM or (os.path.isfile(path) and os.path.getsize(path) <= MOST_BYTES):
        return table_from(examples_only(open_source(path, options), options), options)
    return read_table(path, options)
