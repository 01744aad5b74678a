"""Telling a sheet of rules from a table of cases whose values are bands, such as `<30`."""

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from induce.errors import InduceError, option
from induce.files import STANDARD_STREAM
from induce.tables.reading import Source, open_source, read_table, table_from
from induce.tables.table import ReadOptions, Table, listed

if TYPE_CHECKING:
    from induce.kb.formats.decisions.sheets import Line

MOST_BYTES = 1 << 18
"""People keep a few thousand rules in a sheet at most, and a larger table is not slowed by a second reading."""
_ANY_SIGN = re.compile(rb"[<>]|\.\.|not ?\(|\xe2\x89|\xe2\x80[\x93\x94]|[,;\t]-[,;\t]|\n-[,;\t]|\0|hit policy", re.I)
_NUMBER = r"[-+]?[0-9][0-9.,:-]*(?<![.,])(?: ?[^\W\d]{1,9}|%)?"
_TEST = rf"(?:[<>]=?|[≤≥]) *{_NUMBER}|[\[\](]? *{_NUMBER} *\.\. *{_NUMBER} *[\[\])]?"
_TESTS = re.compile(rf"(?:{_TEST})(?:, *(?:{_TEST}))*")
_DASHES = {"-", "\N{EN DASH}", "\N{EM DASH}"}


def _overlap(tests: set[str]) -> bool:
    """Of bands, only one can be open at the top, and one at the bottom."""
    return any(sum(test[0] in signs for test in tests) > 1 for signs in ("<≤", ">≥"))


def holds_rules(lines: "Sequence[Line]") -> bool:
    """Cases repeat, and each has one value in a column. Rules do not repeat, and their cells take in each other."""
    from induce.kb.formats.decisions.sheets import is_heading

    lines = [line for line in lines if len(line.filled) > 1]
    if lines and is_heading(lines[0]):
        return True
    rows = lines[1:]
    if len({tuple(line.cells) for line in rows}) < len(rows):
        return False
    tested = wide = listing = False
    for column in range(len(lines[0].cells) - 1 if rows else 0):
        cells = [line.cell(column) for line in rows]
        distinct = set(cells) - _DASHES - {""}
        tests = set(filter(_TESTS.fullmatch, distinct))
        # A laboratory writes <0.5 among many plain numbers.
        if tests and len(tests) * 2 >= len(distinct):
            if _overlap(tests) or any(".." in it for it in tests):
                return True
            tested = True
        if any(re.fullmatch(r"not ?\(.+\)", cell) for cell in distinct):
            return True
        wide |= not _DASHES.isdisjoint(cells)
        lists = ([item.strip() for item in cell.split(",")] for cell in distinct if "," in cell)
        listing |= any(not distinct.isdisjoint(it) and not "".join(it).isdigit() for it in lists)
    return tested + wide + listing > 1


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
